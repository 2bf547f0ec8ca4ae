package dev.semel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Connection;
import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Stall;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Within one event identical writes are one operation, wherever the event is named. */
class EventIT extends EventScenario {
    private static final String CALL = """
            {"jsonrpc":"2.0","id":%d,"method":"%s","params":{"name":"order","_meta":{"baggage":"%s"}}}""";

    @Test
    void identicalWritesAreOneAndOthersAreSeparate() {
        assertCreated(send(inEvent(unkeyed("/orders"))));
        assertCreated(send(inEvent(unkeyed("/orders").json(CHANGED_ORDER))));

        assertReplay(deployment.second().agent().send(inEvent(unkeyed("/orders"))), "ord_1");
        assertCreated(send(unkeyed("/orders").with("Semel-Event", event + "b")));
        assertCreated(send(unkeyed("/orders")));
        assertEffects(4);
        assertThat(target.requests()).noneMatch(sent -> sent.toString().contains(event));
    }

    @Test
    void anUnknownHoldsOnlyItsOwnEventAndAFailureIsSentAgain() {
        target.script(Fault.refuse(400), Fault.drop());
        assertThat(send(inEvent(unkeyed("/orders"))).status()).isEqualTo(400);
        Reply lost = send(inEvent(unkeyed("/orders")));

        assertError(send(inEvent(unkeyed("/orders"))), 409, "outcome_unknown");
        assertCreated(send(unkeyed("/orders").with("Semel-Event", event + "b")));
        resolve(lost.operation(), "completed", "ord_1");
        assertError(send(inEvent(unkeyed("/orders"))), 409, "already_completed");
        assertEffects(2);
    }

    @Test
    void anIntentAsksForTheSameThingTwice() {
        assertCreated(send(inEvent(unkeyed("/orders").intent(event + "/1"))));
        assertCreated(send(inEvent(unkeyed("/orders").intent(event + "/2"))));

        Reply elsewhere = send(unkeyed("/comments").intent(event + "/1"));
        assertError(elsewhere, 422, "parameters_changed");
        assertThat(elsewhere.text()).contains("Semel-Event", "semel run --event");
        assertEffects(2);
    }

    @Test
    void readsAndReceivesPassWithoutShowingTheEvent() {
        for (int round = 0; round < 2; round++) {
            send(inEvent(unkeyed("/search")));
            send(inEvent(Request.of("DELETE", target.url("/jobs/messages/head"))));
            send(Request.get(target.url("/orders")).with("baggage", "semel.event=" + event));
        }

        assertThat(target.requests())
                .hasSize(6)
                .noneMatch(sent -> sent.toString().contains(event));
    }

    @Test
    void aLauncherOutranksTheRequestOverHttpAndInATunnel() {
        assertCreated(send(inRun(1, unkeyed("/orders").with("Semel-Event", "first"))));
        assertReplay(send(inRun(1, unkeyed("/orders").with("Semel-Event", "second"))), "ord_1");

        try (Connection tunnel = agent().connect()) {
            tunnel.write("CONNECT " + target.authority() + " HTTP/1.1\r\nProxy-Authorization: "
                    + basic("semel-event:" + event) + "\r\n\r\n");
            assertThat(tunnel.readHead().status()).isEqualTo(200);
            Request inside = unkeyed("/orders").with("Proxy-Authorization", basic("semel-event:other"));
            assertReplay(tunnel.send(inside), "ord_1");
        }
        assertSentOnce();
        assertThat(target.requests().get(0).header("Proxy-Authorization")).isNull();
    }

    @Test
    void aLoginForAnotherProxyIsNoEvent() {
        Request write = unkeyed("/orders").with("Proxy-Authorization", basic("ada:hunter2"));

        assertCreated(send(write));
        assertThat(semel().operation(send(write).operation()).get("event").isNull())
                .isTrue();
        assertEffects(2);
    }

    @Test
    void baggageNamesItAndKeepsItsOtherMembers() {
        assertCreated(send(unkeyed("/orders").with("baggage", "user=ada, semel.event=" + event + ";ttl=1,zone=eu")));

        assertReplay(send(inEvent(unkeyed("/orders"))), "ord_1");
        assertThat(target.requests().get(0).header("baggage")).isEqualTo("user=ada,zone=eu");
    }

    @Test
    void aResumedMcpClientHasANewSessionAndNewIds() {
        target.on(
                "POST /mcp",
                call -> Reply.json(
                        200, "{\"jsonrpc\":\"2.0\",\"id\":" + call.json().get("id") + ",\"result\":{}}"));
        String baggage = "semel.event=" + event + ",user=ada";
        send(Request.post(target.url("/mcp"), CALL.formatted(1, "tools/list", baggage)));
        send(Request.post(target.url("/mcp"), CALL.formatted(2, "tools/call", baggage))
                .with("Mcp-Session-Id", "a"));

        Reply resumed = send(Request.post(target.url("/mcp"), CALL.formatted(7, "tools/call", baggage))
                .with("Mcp-Session-Id", "b"));

        assertThat(resumed.replayed()).as("%s", resumed).isTrue();
        assertThat(resumed.json().get("id").intValue()).isEqualTo(7);
        assertThat(target.requests())
                .map(Request::text)
                .containsExactly(
                        CALL.formatted(1, "tools/list", "user=ada"), CALL.formatted(2, "tools/call", "user=ada"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "ticket-undefined", "${TICKET}"})
    void aBadNameIsRefused(String name) {
        assertError(send(unkeyed("/orders").with("Semel-Event", name)), 400, "key_invalid");
        assertError(
                send(unkeyed("/orders").with("Proxy-Authorization", basic("semel-event:" + name))), 400, "key_invalid");
        assertNothingSent();
    }

    @Test
    void aRandomKeyYieldsToTheEventButKeepsItsOwnPromise() {
        String key = UUID.randomUUID().toString();
        assertCreated(send(inEvent(unkeyed("/orders").key(key))));

        assertReplay(send(inEvent(unkeyed("/orders").key("stripe-node-retry-" + UUID.randomUUID()))), "ord_1");
        assertReplay(send(unkeyed("/orders").key(key)), "ord_1");
        assertError(send(inEvent(unkeyed("/orders").json(CHANGED_ORDER).key(key))), 422, "parameters_changed");
        assertSentOnce();
        assertThat(target.requests().get(0).header("Idempotency-Key")).isEqualTo(key);
    }

    @Test
    void aLaterRunResendsUnderTheFirstRunsProviderKey() {
        target.store().honourKeys("Idempotency-Key");
        target.script(Fault.drop(), Fault.refuse(503));
        String key = UUID.randomUUID().toString();
        assertError(send(inRun(1, unkeyed("/provider-keyed").key(key).bearer(jwt("ada", 1)))), 502, "outcome_unknown");

        Request resumed = inRun(
                2, unkeyed("/provider-keyed").key(UUID.randomUUID().toString()).bearer(jwt("ada", 2)));

        assertReplay(repeatWhile(resumed, "in_flight", "outcome_unknown"), "ord_1");
        assertThat(target.writes())
                .extracting(sent -> sent.header("Idempotency-Key"))
                .containsOnly(key);
        assertEffects(1);
    }

    @Test
    void aLookUpFindsItsStamp() {
        target.script(Fault.drop());

        assertResult(send(inRun(1, unkeyed("/looked-up"))), "ord_1");
        assertReplay(send(inRun(2, unkeyed("/looked-up"))), "ord_1");
        assertSentOnce();
    }

    @Test
    void anApprovalServesALaterRunOfItsEventOnly() {
        try (var bank = MockTarget.http(Deployment.PAYMENTS_PORT)) {
            Request payment = Request.post(bank.url("/payments"), "{\"total\":5000}");
            Reply held = send(inRun(1, payment.bearer(jwt("ada", 1))));
            String revision =
                    "{\"revision\":" + semel().operation(held.operation()).get("revision") + "}";
            semel().api("/api/operations/" + held.operation() + "/approve", revision);

            assertError(send(payment.bearer(jwt("ada", 1)).with("Semel-Event", event + "b")), 428, "approval_required");
            assertCreated(send(inRun(2, payment.bearer(jwt("ada", 2)))));
            assertReplay(send(inRun(3, payment.bearer(jwt("ada", 3)))), "ord_1");
            assertThat(bank.effects()).hasSize(1);
        }
    }

    @Test
    void operatorsAndTheAgentListWhatItHasDoneButLogsDoNot() {
        String first = send(inEvent(unkeyed("/orders"))).operation();
        send(inEvent(unkeyed("/orders")));
        send(unkeyed("/orders").with("Semel-Event", event + "b"));
        try (Stall one = Fault.stall();
                Stall other = Fault.stall()) {
            target.script(one, other);
            agent().sendInBackground(inEvent(unkeyed("/notes")));
            one.awaitArrival();
            agent().sendInBackground(inEvent(unkeyed("/notes").intent(event + "/note")));
            other.awaitArrival();

            JsonNode listed =
                    semel().api("/api/operations?order=oldest&event=" + event).json();
            Reply asked = send(Request.get("http://semel.internal/operations?event=" + event));

            assertThat(listed.findValuesAsText("event")).containsExactly(event, event, event);
            assertThat(semel().api("/api/operations?q=" + event).json().findValuesAsText("event"))
                    .as("a search also finds the names that begin so")
                    .containsExactlyInAnyOrder(event, event, event, event + "b");
            assertThat(asked.json().findValuesAsText("state")).containsExactly("completed", "in_flight", "in_flight");
            assertThat(asked.text()).contains(first).doesNotContain("Ada", "/orders", "ord_1");
        }
        assertThat(semel().log() + semel().metrics()).doesNotContain(event);
    }
}
