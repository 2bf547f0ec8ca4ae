package dev.semel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A resend is safe only under the first attempt's key, and only while the target remembers it. */
class ProviderKeyIT extends OnEachLedger {
    private static final String UUID_SHAPE = "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}";

    private volatile boolean throttled = true;

    @BeforeEach
    void honourKeys() {
        target.store().honourKeys("Idempotency-Key");
    }

    @Test
    void afterTheKeyHasExpiredOnlyALookUpOrAnOperatorSettles() {
        Request found = unkeyed("/key-expires").intent("found");
        Request resolved = unkeyed("/key-expires").intent("resolved");
        target.store().hide(true);
        loseNextAnswerAndThrottle();
        assertThat(send(found).state()).isEqualTo("unknown");
        target.script(write -> MockTarget.WRITES.test(write) && !sameKeyAsFirst(write), Fault.drop());
        String operation = send(resolved).operation();
        Patience.sleep(3000);
        target.store().forgetKeys();
        throttled = false;
        int sent = target.writes().size();

        Reply held = repeatWhile(found, "in_flight");
        assertError(held, 409, "outcome_unknown");
        assertThat(held.header("x-should-retry")).isEqualTo("true");
        assertError(repeatWhile(resolved, "in_flight"), 409, "outcome_unknown");
        assertThat(resolve(operation, "completed", "ord_2").status()).isEqualTo(200);
        assertError(send(resolved), 409, "already_completed");
        target.store().hide(false);
        Reply reconciled = repeatWhile(found, "outcome_unknown");

        assertResult(reconciled, "ord_1");
        assertThat(reconciled.header("Semel-Reconciled")).isEqualTo("lookup");
        assertThat(target.writes()).hasSize(sent);
        assertEffects(2);
    }

    @Test
    void onceOnlyAnOperatorCanSettleItTheAgentIsNotToldToRetry() {
        Request write = keyed("/key-expires/unchecked");
        loseNextAnswerAndThrottle();
        assertThat(repeatWhile(write, "not_sent").state()).isIn("unknown", "in_flight");
        Patience.sleep(3000);

        Reply held = repeatWhile(write, "in_flight");

        assertError(held, 409, "outcome_unknown");
        assertThat(held.header("x-should-retry")).isEqualTo("false");
        assertThat(held.header("Retry-After")).isNull();
        assertThat(held.json().path("detail").asText()).endsWith("tell the user that somebody must.");
        assertEffects(1);
    }

    @Test
    void aThrottledResendLeavesItUnknown() {
        loseNextAnswerAndThrottle();

        assertError(send(keyed("/provider-keyed")), 502, "outcome_unknown");
        assertThat(target.writes()).hasSizeGreaterThan(1);
        Reply held = repeatWhile(keyed("/provider-keyed"), "in_flight");
        assertError(held, 409, "outcome_unknown");
        assertThat(held.header("Retry-After")).isEqualTo("1");

        throttled = false;
        assertResult(repeatWhile(keyed("/provider-keyed"), "in_flight", "outcome_unknown"), "ord_1");
        assertThat(target.writes())
                .extracting(write -> write.header("Idempotency-Key"))
                .containsOnly("event-731");
        assertEffects(1);
    }

    @Test
    void aRefusedResendDoesNotMakeItFailed() {
        target.script(Fault.drop(), Fault.refuse(400));

        assertError(send(keyed("/provider-keyed")), 502, "outcome_unknown");

        assertError(send(keyed("/provider-keyed").json(CHANGED_ORDER)), 422, "parameters_changed");
        assertEffects(1);
    }

    @Test
    void theResendGoesOnInTheBackground() {
        target.script(Fault.drop(), Fault.refuse(429));

        awaitState(send(keyed("/provider-keyed")).operation(), "completed");

        assertEffects(1);
    }

    @Test
    void semelsOwnKeyChangesOnlyAfterARefusal() {
        target.script(Fault.answer(Reply.of(429).plus("Retry-After", 0)), Fault.refuse(400));
        Request write = unkeyed("/provider-keyed").intent("order/v1");

        assertThat(send(write).status()).isEqualTo(429);
        assertThat(repeatWhile(write, "not_sent").status()).isEqualTo(400);
        assertCreated(send(write));

        List<String> keys = target.writes().stream()
                .map(sent -> sent.header("Idempotency-Key"))
                .toList();
        assertThat(keys).hasSize(3).allMatch(key -> key.matches(UUID_SHAPE));
        assertThat(keys.get(1)).isEqualTo(keys.get(0)).isNotEqualTo(keys.get(2));
    }

    @Test
    void theKeyCanTravelInTheBody() {
        target.script(Fault.dropWithoutEffect());

        assertResult(send(unkeyed("/key-in-body").intent("order/v1")), "ord_1");

        assertThat(target.writes()).hasSize(2);
        assertThat(target.writes().get(0).json().path("idempotency_key").asText())
                .matches(UUID_SHAPE);
        assertThat(target.writes().get(1).body())
                .isEqualTo(target.writes().get(0).body());
    }

    /** The target answers each write with 429 until {@link #throttled} is cleared, apart from one that meets a fault. */
    private void loseNextAnswerAndThrottle() {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        target.script(Fault.drop());
        target.on(
                "POST /.*",
                write -> !seen.add(write.header("Idempotency-Key")) && throttled
                        ? Reply.of(429)
                        : target.store().answer(write));
    }

    private boolean sameKeyAsFirst(Request write) {
        return write.header("Idempotency-Key").equals(target.writes().get(0).header("Idempotency-Key"));
    }
}
