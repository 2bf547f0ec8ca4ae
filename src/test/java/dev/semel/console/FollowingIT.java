package dev.semel.console;

import static dev.semel.console.Desk.assertRefused;
import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.resolution;
import static dev.semel.console.Desk.revisionOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Stall;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Follows operations from their first need of a person to their end, with a receiver that asks for every event. */
class FollowingIT {
    private static RedisServer redis;
    private static MockTarget receiver;
    private static Desk desk;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        receiver = MockTarget.http();
        MockTarget target = MockTarget.http();
        String notify = """
                notify:
                  url: %s
                  secret: hush
                  console: https://example.com/semel
                  events: [awaiting_approval, unknown, approved, denied, expired, expiring, settled]
                """.formatted(receiver.url("/hook"));
        desk = new Desk(Desk.setup(target, notify).redis(redis).start(), target);
    }

    @AfterAll
    static void stop() {
        desk.close();
        receiver.close();
        redis.close();
    }

    private static List<Request> hooksFor(String id) {
        return receiver.writes().stream()
                .filter(hook -> hook.text().contains(id))
                .toList();
    }

    private static List<JsonNode> awaitHooks(JsonNode operation, String... types) {
        Patience.until(List.of(types).toString(), () -> hooksFor(id(operation)).size() >= types.length);
        List<JsonNode> hooks =
                hooksFor(id(operation)).stream().map(Request::json).toList();
        assertThat(hooks)
                .extracting(hook -> hook.get("type").asText().replace("operation.", ""))
                .containsExactly(types);
        return hooks.stream().map(hook -> hook.get("data")).toList();
    }

    @Test
    void whatHappensDuringAFailingTryFollowsItInOrder() {
        String recipient = newIntent();
        Request payment =
                desk.payment(newIntent(), Desk.object().put("to", recipient).put("amount", 500), "acme");
        JsonNode seen;
        try (Stall stall = Fault.stall()) {
            receiver.script(hook -> hook.text().contains(recipient), stall, Fault.refuse(500));
            seen = desk.held(payment);
            stall.awaitArrival();
            desk.decide("finance", seen, "approve", revisionOf(seen));
            assertThat(desk.listed("finance", "view=approved")).containsExactly(id(seen));
            assertThat(desk.send(payment).status()).isEqualTo(201);
        }

        List<JsonNode> told = awaitHooks(seen, "awaiting_approval", "approved", "approved", "settled");
        List<String> ids = hooksFor(id(seen)).stream()
                .map(hook -> hook.header("webhook-id"))
                .toList();
        assertThat(ids.stream().distinct()).containsExactly(ids.get(0), ids.get(1), ids.get(3));
        assertThat(told)
                .extracting(data -> data.get("state").asText())
                .containsExactly("awaiting_approval", "ready", "ready", "completed");
        assertThat(told.get(1).get("operator").asText()).isEqualTo("finance");
        assertThat(told.get(3).get("result_id")).isEqualTo(desk.current(seen).get("result_id"));
        assertThat(told.get(3).get("url").asText()).isEqualTo("https://example.com/semel/#op=" + id(seen));
        assertThat(desk.listed("finance", "view=approved")).isEmpty();
        assertThat(desk.send(payment).replayed()).isTrue();
    }

    @Test
    void anApprovalThatRunsOutGoesBackBeforeAPersonWithoutTheAgent() {
        JsonNode seen = desk.held(Request.post(desk.target().url("/refunds"), "{\"amount\":5}"));
        desk.decide("admin", seen, "approve", revisionOf(seen));

        awaitHooks(seen, "awaiting_approval", "approved", "expired", "awaiting_approval");
        assertThat(desk.listed("admin", "state=awaiting_approval")).contains(id(seen));
        assertThat(Desk.lastEntry(desk.current(seen)).get("detail").asText()).isEqualTo("the approval expired");

        desk.decide("admin", seen, "deny", revisionOf(seen));
        awaitHooks(seen, "awaiting_approval", "approved", "expired", "awaiting_approval", "denied");
    }

    @Test
    void anUnknownIsSettledAndAnOrdinaryWriteIsNotMentioned() {
        Reply ordinary = desk.send(desk.order(1).intent(newIntent()));
        JsonNode lost = desk.lost(desk.order(2).intent(newIntent()));
        desk.decide("admin", lost, "resolve", resolution(lost, "completed"));

        assertThat(awaitHooks(lost, "unknown", "settled")
                        .get(1)
                        .get("took_effect")
                        .asBoolean())
                .isTrue();
        assertThat(hooksFor(ordinary.operation())).isEmpty();
    }

    @Test
    void twoDifferentNamedOperatorsMustApprove() {
        Request wire = Request.post(desk.target().url("/wires"), "{}").intent(newIntent());
        JsonNode seen = desk.held(wire);
        int effects = desk.target().effects().size();
        assertRefused(
                desk.decide("admin", seen, "approve", revisionOf(seen)), 409, "not_applicable", "admin does not count");

        JsonNode half =
                desk.decide("approver", seen, "approve", revisionOf(seen)).json();
        assertThat(half.at("/approval/first_operator").asText()).isEqualTo("approver");
        assertThat(half.get("explanation").asText()).contains("approver has approved");
        assertThat(half.get("choices").findValuesAsText("decision")).containsExactly("deny", "cancel");
        assertRefused(
                desk.decide("approver", seen, "approve", revisionOf(seen)), 409, "not_applicable", "approved already");
        assertThat(desk.send(wire).json().get("detail").asText()).contains("two people's approval, has one so far");
        assertThat(desk.target().effects()).hasSize(effects);

        desk.decide("bot", seen, "approve", revisionOf(seen));
        assertThat(desk.current(seen).get("explanation").asText()).contains("approved by approver and bot");
        assertThat(desk.send(wire).status()).isEqualTo(201);
        assertThat(desk.target().effects()).hasSize(effects + 1);
        assertThat(awaitHooks(seen, "awaiting_approval", "awaiting_approval", "approved", "settled"))
                .extracting(data -> data.path("operator").asText())
                .containsExactly("", "approver", "bot", "");
    }
}
