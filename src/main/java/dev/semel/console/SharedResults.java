package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.State;
import dev.semel.policy.Operator.Right;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.Set;

/** Notices when an operator gives one result id to several writes of a route, which is nearly always a slip. */
record SharedResults(Ledger ledger, Grant grant) {
    /** Gives 0 if it cannot tell, because a decision that is stored must not look refused. */
    Future<Integer> others(Operation operation, String resultId, int most) {
        if (resultId.isEmpty() || !grant.can(Right.VIEW)) {
            return Future.succeededFuture(0);
        }
        Query query = Query.inStates(Set.of(State.COMPLETED), false, null, most)
                .within(Set.of(operation.subject().route()), operation.subject().account())
                .named(null, resultId)
                .narrowed(Query.Narrowing.NONE.and(
                        other -> grant.covers(other) && !other.id().equals(operation.id())));
        return ledger.list(query).map(page -> page.items().size()).otherwise(0);
    }

    /** Adds a {@code warning} to the answer to a resolution, if one is due. */
    Future<JsonNode> warn(Operation resolved, JsonNode answer) {
        String resultId = Objects.requireNonNullElse(resolved.resultId(), "");
        return others(resolved, resultId, ListFilter.MAX_LIMIT)
                .map(others -> others == 0 ? answer : ((ObjectNode) answer).put("warning", warning(others, resultId)));
    }

    private static String warning(int others, String resultId) {
        return (others == ListFilter.MAX_LIMIT ? "At least " : "") + others
                + (others == 1 ? " other operation of this route has" : " other operations of this route have")
                + " the result id " + resultId + ". If that is a mistake, resolve this one again with its own.";
    }
}
