package dev.semel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Stall;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The target commits, and its answer never arrives. */
class LostAnswerIT extends OnEachLedger {
    enum Loss {
        DROP(Fault::drop),
        STALL(Fault::stall),
        HALF_A_BODY(Fault::halfBody),
        ERROR(() -> Fault.errorAfterCommit(500));

        private final Supplier<Fault> fault;

        Loss(Supplier<Fault> fault) {
            this.fault = fault;
        }

        /** Only a stall needs a route that gives up soon. */
        String path(String base) {
            return this == STALL ? base + "/impatient" : base + "/";
        }
    }

    @ParameterizedTest
    @EnumSource
    void withoutEvidenceItIsUnknownAndNotSentAgain(Loss loss) {
        target.script(loss.fault.get());

        Reply lost = send(keyed(loss.path("")));
        Reply repeat = send(keyed(loss.path("")));

        assertError(lost, loss == Loss.STALL ? 504 : 502, "outcome_unknown");
        assertError(repeat, 409, "outcome_unknown");
        assertThat(List.of(lost, repeat)).allSatisfy(reply -> {
            assertThat(reply.state()).isEqualTo("unknown");
            assertThat(reply.json().path("state").asText()).isEqualTo("unknown");
            assertThat(reply.json().path("operation_id").asText()).isEqualTo(lost.operation());
        });
        assertError(send(keyed(loss.path("")).json(CHANGED_ORDER)), 422, "parameters_changed");
        assertSentOnce();
    }

    @ParameterizedTest
    @EnumSource
    void aLookUpGivesTheSameCallerTheRealResult(Loss loss) {
        target.script(loss.fault.get());

        Reply reply = send(keyed(loss.path("/looked-up")));

        assertResult(reply, "ord_1");
        assertThat(reply.header("Semel-Reconciled")).isEqualTo("lookup");
        assertReplay(send(keyed(loss.path("/looked-up"))), "ord_1");
        assertSentOnce();
    }

    @ParameterizedTest
    @EnumSource
    void aProviderKeyGivesTheSameCallerTheRealResult(Loss loss) {
        target.store().honourKeys("Idempotency-Key");
        target.script(loss.fault.get());
        Request write = unkeyed(loss.path("/provider-keyed")).intent("request-731/order/v1");

        Reply reply = send(write);

        assertResult(reply, "ord_1");
        assertThat(reply.header("Semel-Reconciled")).isEqualTo("provider-key");
        assertReplay(send(write), "ord_1");
        assertEffects(1);
        assertThat(target.writes())
                .hasSize(2)
                .allSatisfy(sent -> assertThat(sent.text()).isEqualTo(ORDER));
    }

    @Test
    void anErrorFromTheTargetIsQuoted() {
        target.script(Fault.errorAfterCommit(503));

        Reply lost = send(keyed("/orders"));

        assertError(lost, 502, "outcome_unknown");
        assertThat(lost.json().path("upstream_status").intValue()).isEqualTo(503);
        assertThat(lost.text()).contains("the target broke");
    }

    @Test
    void aLateAnswerCompletesTheOperation() {
        Stall stall = Fault.stall();
        target.script(stall);
        assertError(send(keyed("/impatient")), 504, "outcome_unknown");

        stall.release();

        assertReplay(repeatWhile(keyed("/impatient"), "outcome_unknown"), "ord_1");
        assertSentOnce();
    }

    @Test
    void anOperatorCanSayThatItTookEffect() {
        target.script(Fault.drop());
        String operation = send(keyed("/orders")).operation();

        assertThat(resolve(operation, "completed", "ord_1").status()).isEqualTo(200);

        Reply repeat = send(keyed("/orders"));
        assertError(repeat, 409, "already_completed");
        assertThat(repeat.json().path("result_id").asText()).isEqualTo("ord_1");
        assertSentOnce();
    }

    @Test
    void aCallerWithoutAKeyDoesNotGetTheResultOfARequestThatTookItsRecordOver() {
        Stall lookUp = Fault.stall();
        target.script(Fault.dropWithoutEffect()).script(MockTarget.WRITES.negate(), lookUp);
        var first = agent().sendInBackground(unkeyed("/looked-up/"));
        Patience.until("it is looked up", () -> !target.reads().isEmpty());
        String operation = semel().api("/api/operations?state=unknown&route=looked-up")
                .json()
                .at("/items/0/operation_id")
                .asText();
        assertThat(resolve(operation, "not_applied", null).status()).isEqualTo(200);
        assertResult(send(unkeyed("/looked-up/")), "ord_1");

        lookUp.release();

        assertResult(first.join(), "ord_2");
        assertEffects(2);
    }

    @Test
    void anOperatorCanReleaseItForAnotherSend() {
        target.script(Fault.dropWithoutEffect());
        String operation = send(keyed("/orders")).operation();

        assertThat(resolve(operation, "not_applied", null).status()).isEqualTo(200);

        assertCreated(send(keyed("/orders")));
        assertEffects(1);
    }
}
