package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.semel.http.Limits;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.State;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.protocol.Judgement;
import dev.semel.policy.protocol.Proof;
import dev.semel.policy.protocol.ResponseBodies;
import dev.semel.policy.protocol.RpcCall;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.SettingLayers;
import dev.semel.request.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a route takes an answer to prove, and where it finds the result's id. Its expressions may throw. */
final class OutcomeRules {
    private record Rule(Expression when, State state) {}

    private final List<Rule> rules;
    private final @Nullable Expression resultId;

    OutcomeRules(SettingLayers layers) {
        rules = layers.all("outcomes").stream().map(OutcomeRules::rule).toList();
        resultId = layers.read("result-id", Expression::onAnswer);
    }

    private static Rule rule(Setting setting) {
        Section section = setting.named("an outcome").section(List.of("when", "state"));
        return new Rule(
                Expression.onAnswer(section.required("when", "'.body.ok == false'.")),
                section.required("state", "failed.")
                        .choice(new State[] {State.COMPLETED, State.FAILED, State.READY, State.UNKNOWN}));
    }

    boolean readsBody() {
        return rules.stream().anyMatch(rule -> rule.when().mentions(Expression.BODY));
    }

    /** The answer as the route's expressions see it. It is only parsed if there are any. */
    JsonNode document(Judgement found, Limits limits) {
        return rules.isEmpty() && resultId == null
                ? NullNode.getInstance()
                : ResponseBodies.document(found.answer(), found.body(), limits);
    }

    Proof proof(Judgement found, JsonNode document, Expression.Bindings bindings) {
        Proof proof = found.proof();
        boolean blind = false;
        for (Rule rule : rules) {
            blind |= found.body() == null && rule.when().mentions(Expression.BODY);
            if (rule.when().holds(document, bindings)) {
                proof = new Proof(rule.state(), Evidence.ANSWER, proof.relayed(), proof.remark());
                break;
            }
        }
        // A rule that could not see the body has not ruled out an effect.
        return blind && proof.state() != State.COMPLETED && proof.state() != State.UNKNOWN ? Proof.NOTHING : proof;
    }

    @Nullable
    String resultId(JsonNode document, byte @Nullable [] body, @Nullable RpcCall rpc, Expression.Bindings bindings) {
        if (resultId == null) {
            if (body == null) {
                return null;
            }
            return rpc != null ? rpc.resultId(body) : ResponseBodies.asId(Json.member(body, "id"));
        }
        List<JsonNode> ids =
                body == null && resultId.mentions(Expression.BODY) ? List.of() : resultId.values(document, bindings);
        return ids.isEmpty() ? null : ResponseBodies.asId(ids.get(0));
    }
}
