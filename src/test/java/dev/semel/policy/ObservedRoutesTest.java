package dev.semel.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.observe.SearchShape;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.parts.RecordSettings;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Observing never opens a way round an approval or a deny. */
class ObservedRoutesTest {
    private static final Destination CRM = new Destination("crm.example.com", 443);
    private static final Request ORDER = new Request(
            "POST",
            true,
            CRM,
            "/orders",
            Headers.of("Content-Type", "application/json"),
            "{\"total\":40}".getBytes(StandardCharsets.UTF_8));

    private static Policy policy(String yaml) {
        return Policy.parse("semel.yaml", yaml, Map.of(), Limits.DEFAULTS, "default");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "unmatched: deny",
                "defaults: {approval: required}",
                "routes: [{match: crm.example.com, action: deny}]",
                "routes: [{match: POST crm.example.com/pay, approval: required}]"
            })
    void theModeRefusesASafeguard(String yaml) {
        assertThatThrownBy(policy(yaml)::observingAll).hasMessageContaining("--mode observe would switch off");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "routes: [{match: POST crm.example.com/pay, approval: required, action: observe}]",
                "{defaults: {action: observe}, routes: [{match: POST crm.example.com/pay, approval: required}]}",
                "{unmatched: observe, defaults: {approval: required}}"
            })
    void soDoesTheAction(String yaml) {
        assertThatThrownBy(() -> policy(yaml)).hasMessageContaining("off");
    }

    @ParameterizedTest
    @ValueSource(strings = {"action: deny", "approval: required"})
    void aConditionThatFailsIsNoWayRoundALaterRoute(String safeguard) {
        Policy policy = policy("routes: [{match: POST crm.example.com/orders, action: observe, when: 'error(\"no\")'},"
                + " {name: guarded, match: POST crm.example.com/orders, " + safeguard + "}]");

        assertThat(policy.screen(ORDER))
                .isInstanceOfSatisfying(
                        RouteDecision.NeedsBody.class,
                        needs -> assertThat(needs.optional()).isFalse());
        assertThat(policy.rule(ORDER)).isInstanceOf(RouteDecision.Refuse.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{routes: [{PAY, action: deny}, {match: POST crm.example.com/mcp, action: observe}]}",
                "{routes: [{PAY, approval: required}, {match: POST crm.example.com/mcp, action: observe}]}",
                "{routes: [{PAY, approval: required}, {match: POST crm.example.com/mcp, action: pass}]}",
                "{routes: [{PAY}, {match: POST crm.example.com/mcp, action: observe}]}",
                "{unmatched: observe, routes: [{PAY, action: deny}]}",
                "{unmatched: pass, routes: [{PAY, action: deny}]}"
            })
    void aBatchIsNoWayRoundAnEarlierRoute(String yaml) {
        Policy policy = policy(
                yaml.replace("PAY", "match: POST crm.example.com/mcp, when: '[.body.params?.name?] == [\"pay\"]'"));
        String call = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"%s\"}}";

        assertThat(policy.rule(post("/mcp", "[" + call.formatted("pay") + "]")))
                .isInstanceOfSatisfying(
                        RouteDecision.Refuse.class,
                        refusal -> assertThat(refusal.detail()).contains("batch"));
        assertThat(policy.rule(post("/mcp", call.formatted("note"))))
                .isInstanceOfAny(RouteDecision.Observe.class, RouteDecision.Pass.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/unrouted", "/notes/../pay"})
    void anUnreadableBodyIsNoWayRoundAHostsApprovals(String path) {
        Policy policy = policy("{unmatched: observe, routes: [{match: POST crm.example.com/pay, approval: required},"
                + " {match: crm.example.com/notes/**, action: observe}]}");

        assertThat(policy.rule(post(path, "[".repeat(500) + "]".repeat(500)))).isInstanceOf(RouteDecision.Refuse.class);
    }

    private static Request post(String path, String json) {
        return new Request("POST", true, CRM, path, ORDER.headers(), json.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void anObservedHostIsDecryptedButNotGuarded() {
        assertThat(policy("{unmatched: pass, routes: [{match: crm.example.com, action: observe}]}")
                        .host(CRM))
                .isEqualTo(HostRule.INSPECT);
    }

    @Test
    void anObservedPresetStillPassesItsReads() {
        Policy policy = policy("routes: [{preset: github, action: observe}]");
        Function<String, RouteDecision> post = path -> policy.rule(
                new Request("POST", true, new Destination("api.github.com", 443), path, ORDER.headers(), ORDER.body()));

        assertThat(post.apply("/app/installations/1/access_tokens")).isInstanceOf(RouteDecision.Pass.class);
        assertThat(post.apply("/repos/acme/shop/issues")).isInstanceOf(RouteDecision.Observe.class);
    }

    @Test
    void evenAnObservedWriteInFlightExpires() {
        RouteDecision.Observe observe =
                (RouteDecision.Observe) policy("unmatched: observe").rule(ORDER);

        assertThat(Admission.first(observe.write().proposal(), Arrival.at(5), 5, new Random(1))
                        .operation()
                        .expiresAt())
                .isEqualTo(5 + RecordSettings.OBSERVED_FOR);
    }

    @Test
    void aSearchKeepsNamesAndNoValues() {
        Request search =
                new Request("GET", true, CRM, "/v3/users/731/orders?ref=ada&secret&limit=5", Headers.NONE, new byte[0]);

        assertThat(SearchShape.of(search, "/v3/users/731/orders"))
                .contains(new SearchShape(true, CRM, "/v3/users/*/orders", List.of("limit", "ref")));
    }
}
