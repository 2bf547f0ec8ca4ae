package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Connection;
import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Stall;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A route with {@code action: observe} passes its writes, and records what protection would have done. */
class ObserveIT extends OnEachLedger {
    /** The target's observations, oldest first, once there are this many. */
    private List<JsonNode> observed(MockTarget at, int count) {
        return eventually()
                .until(
                        () -> semel().api("/api/observations?order=oldest&limit=200")
                                .json()
                                .path("items")
                                .valueStream()
                                .filter(item ->
                                        item.path("destination").asText().equals(at.authority()))
                                .toList(),
                        items -> items.size() == count);
    }

    private void assertObserved(String... wouldAndDuplicate) {
        assertThat(observed(target, wouldAndDuplicate.length))
                .map(item -> item.path("would").asText() + " "
                        + item.path("duplicate").asText())
                .containsExactly(wouldAndDuplicate);
    }

    /** Observations are listed by the millisecond, and several requests can fit into one. */
    @Override
    Reply send(Request request) {
        Reply reply = super.send(request);
        Patience.sleep(3);
        return reply;
    }

    private Request intended(String path) {
        return unkeyed(path).intent("ticket-731");
    }

    @Test
    void bothSidesGetWhatPassingGivesThem() {
        Request write = intended("/observed/stamped").with("Accept-Encoding", "br, gzip");
        target.on("POST /.*", request -> Reply.json(500, "{}").plus("Set-Cookie", "a=b"));
        Reply observed = send(write);
        Reply passed = send(new Request("POST", target.url("/observed/passed"), write.headers(), write.body()));

        assertThat(target.writes().get(0).headers())
                .isEqualTo(target.writes().get(1).headers());
        assertThat(target.writes().get(0).text()).isEqualTo(ORDER);
        assertThat(observed.status()).isEqualTo(500);
        assertThat(observed.headers()).isEqualTo(passed.headers());
        assertThat(observed(target, 1).get(0).path("outcome").asText()).isEqualTo("unknown");
    }

    @Test
    void aRepeatedIntentIsACertainDuplicate() {
        double before = semel().metric("semel_observed_duplicates_total", "kind=certain");
        send(intended("/observed/orders"));
        Reply second = deployment.first().agent().send(intended("/observed/orders"));

        assertThat(second.json().path("id").asText()).isEqualTo("ord_2");
        assertObserved("forwarded none", "replayed certain");
        assertThat(observed(target, 2).get(1).path("earlier_result_id").asText())
                .isEqualTo("ord_1");
        eventually()
                .untilAsserted(() -> assertThat(semel().metric("semel_observed_duplicates_total", "kind=certain"))
                        .isEqualTo(before + 1));
        assertEffects(2);
    }

    @Test
    void anAnsweredWriteWithoutAKeyMayBeMeantTwice() {
        send(unkeyed("/observed/orders"));
        send(unkeyed("/observed/orders"));

        assertObserved("forwarded none", "forwarded possible");
    }

    @Test
    void aRepeatWithoutASecondEffectIsNoDuplicate() {
        target.store().honourKeys("Idempotency-Key");
        target.script(Fault.refuse(400), Fault.none(), Fault.none(), Fault.refuse(400));
        for (int i = 0; i < 4; i++) {
            send(keyed("/observed/orders"));
        }

        assertObserved("forwarded none", "forwarded none", "replayed none", "replayed none");
        assertEffects(1);
    }

    @Test
    void theRetryOfACallerThatGaveUpIsProvedByTheLateAnswer() {
        try (MockTarget secure = secureTarget()) {
            for (MockTarget slow : List.of(target, secure)) {
                Request write = Request.post(slow.url("/observed/orders"), ORDER);
                try (Stall stall = Fault.stall()) {
                    slow.script(stall);
                    try (Connection impatient = agent().begin(write)) {
                        stall.awaitArrival();
                    }
                    assertThat(send(write).status()).isEqualTo(201);
                }

                List<JsonNode> seen = observed(slow, 2);
                assertThat(seen.get(0).path("missed").asBoolean()).isTrue();
                assertThat(seen.get(1).path("duplicate").asText())
                        .as("%s", seen)
                        .isEqualTo("certain");
                assertThat(slow.effects()).hasSize(2);
            }
        }
    }

    @Test
    void aWriteInFlightHoldsNothing() {
        try (Stall stall = Fault.stall()) {
            target.script(stall);
            CompletableFuture<Reply> first = agent().sendInBackground(intended("/observed/orders"));
            stall.awaitArrival();
            assertThat(send(intended("/observed/orders")).status()).isEqualTo(201);
            stall.release();
            assertThat(first.join().status()).isEqualTo(201);
        }

        assertThat(observed(target, 2).get(1).path("duplicate").asText()).isEqualTo("certain");
    }

    @Test
    void aLostAnswerProvesNoDuplicateAndNeedsNobody() {
        target.script(Fault.drop());

        assertThat(send(intended("/observed/orders")).error()).isEqualTo("upstream_failed");
        send(intended("/observed/orders"));
        send(intended("/observed/orders"));

        assertObserved("forwarded none", "outcome_unknown none", "replayed certain");
        assertThat(semel().api("/api/operations?route=observed").json().path("items"))
                .isEmpty();
        assertThat(semel().metric("semel_unknowns_total", "route=observed")).isZero();
    }

    @Test
    void observedAndProtectedWritesNeverMeet() {
        send(intended("/observed/orders"));
        assertObserved("forwarded none");

        // The same intent on the same host is the same operation, whatever the path.
        Reply guarded = send(intended("/orders"));
        assertCreated(guarded);
        JsonNode record = semel().operation(guarded.operation());
        send(intended("/observed/orders"));

        assertObserved("forwarded none", "replayed certain");
        assertThat(semel().operation(guarded.operation())).isEqualTo(record);
        assertEffects(3);
    }

    @Test
    void whatProtectionWouldRefuseIsSent() {
        send(unkeyed("/observed/needs-key"));
        send(unkeyed("/observed/broken"));
        send(unkeyed("/observed/broken-condition"));
        send(unkeyed("/observed/needs-key").intent("large").body("text/plain", new byte[17 << 20]));

        assertObserved("key_required none", "bad_request none", "bad_request none", "too_large none");
        assertEffects(4);
    }

    @Test
    void secretsStayOutOfTheLedger() {
        String secret = "hunter2-" + UUID.randomUUID();
        String body = "{\"password\":\"" + secret + "\"}";
        send(Request.post(target.url("/observed/orders"), body).intent("secret").bearer(secret));
        send(Request.get(target.url("/orders?customer=" + secret)));
        send(Request.post(target.url("/observed/needs-key"), body));

        assertObserved("forwarded none", "key_required none");
        assertThat(deployment.ledgerBytes()).contains("/observed/needs-key").doesNotContain(secret);
        assertThat(semel().log()).doesNotContain(secret);
    }
}
