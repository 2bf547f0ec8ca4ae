package dev.semel.operation;

import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.RANDOM;
import static dev.semel.operation.Lives.T;
import static dev.semel.operation.Lives.TIMEOUT;
import static dev.semel.operation.Lives.ended;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.ReconcileTransitions.ResendRules;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.UnknownCause;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReconcileTransitionsTest {
    private static final long ABSENT_AFTER = 30_000;
    private static final long PROVEN_FROM = T + TIMEOUT + ABSENT_AFTER;
    private static final LookUpResult NONE = new LookUpResult.None(ABSENT_AFTER, "an empty list");

    private final Lives.Ask ask = new Lives.Ask();
    private final Operation unknown = ask.after(LOST);

    @Test
    void aProviderThatTakesNoLockGetsNoResendWhileTheFirstMayRunOrAfterAnError() {
        Lives.Ask unlocked = new Lives.Ask();
        unlocked.locks = false;
        Operation silent = unlocked.after(Lives.LOST);
        Operation erred = unlocked.after(new Outcome.Lost(UnknownCause.INCONCLUSIVE_ANSWER, "500"));
        long over = silent.sends().deadline() + AttemptHistory.TRANSIT_MARGIN;

        assertThat(ReconcileTransitions.resend(silent, unlocked.proposal(), over - 1, Lives.RANDOM))
                .isEmpty();
        assertThat(ReconcileTransitions.resend(silent, unlocked.proposal(), over, Lives.RANDOM))
                .isPresent();
        assertThat(ReconcileTransitions.resend(erred, unlocked.proposal(), over, Lives.RANDOM))
                .isEmpty();
    }

    @Test
    void aResendsDeadlineMustFallInsideValidFor() {
        assertThat(resend(unknown, T + HOUR - TIMEOUT - 1).orElseThrow().sends().providerKey())
                .isEqualTo(unknown.sends().providerKey());
        assertThat(resend(unknown, T + HOUR - TIMEOUT)).isEmpty();
    }

    @Test
    void aShorterTimeoutDoesNotBringTheDeadlineForward() {
        ResendRules shorter = new ResendRules(100, HOUR, true, 9, 0);
        long deadline = unknown.sends().deadline();

        assertThat(ReconcileTransitions.allowsResend(unknown, shorter, deadline - 101))
                .isFalse();
        assertThat(ReconcileTransitions.allowsResend(unknown, shorter, deadline - 100))
                .isTrue();
        assertThat(resend(unknown, T - 5))
                .as("by a clock that is a little behind")
                .isPresent();
    }

    @Test
    void aWriteThatNowNeedsApprovalIsNotResent() {
        assertThat(ReconcileTransitions.areResendsOver(unknown, new ResendRules(TIMEOUT, HOUR, true, 9, 0), T))
                .isFalse();
        assertThat(ReconcileTransitions.areResendsOver(unknown, new ResendRules(TIMEOUT, HOUR, true, 9, 1), T))
                .isTrue();
    }

    @Test
    void onlyTheSameRevisionIsResent() {
        ask.memo = "reworded";

        assertThat(resend(unknown, T)).isEmpty();
    }

    @Test
    void aWithdrawnIntentIsNotResent() {
        assertThat(resend(OperatorTransitions.supersede(unknown, T).orElseThrow(), T))
                .isEmpty();
    }

    @Test
    void aClaimKeepsOthersOffUntilItEnds() {
        Operation claimed = ReconcileTransitions.claim(unknown, T, T + 100).orElseThrow();

        assertThat(ReconcileTransitions.claim(claimed, T + 99, T + 200)).isEmpty();
        assertThat(resend(claimed, T + 99)).isEmpty();
        assertThat(ReconcileTransitions.claim(claimed, T + 100, T + 200)).isPresent();
    }

    @Test
    void anEmptyLookUpIsProofOnlyIfItBeganLateEnough() {
        assertThat(after(unknown, NONE, PROVEN_FROM - 1).state()).isEqualTo(State.UNKNOWN);
        assertThat(after(unknown, NONE, PROVEN_FROM).state()).isEqualTo(State.READY);
        assertThat(after(unknown, new LookUpResult.None(RecordSettings.FOREVER, "an empty list"), PROVEN_FROM + HOUR)
                        .state())
                .isEqualTo(State.UNKNOWN);
    }

    @Test
    void oneObjectCompletesAndSeveralStayUnknownForGood() {
        Operation flagged = after(unknown, new LookUpResult.Several(2), T);

        assertThat(after(unknown, new LookUpResult.One(null, "7"), T).resultId())
                .isEqualTo("7");
        assertThat(flagged.marks()).contains(Flag.DUPLICATES);
        assertThat(after(flagged, NONE, PROVEN_FROM).state()).isEqualTo(State.UNKNOWN);
        assertThat(resend(flagged, T + 60_000)).isEmpty();
    }

    @Test
    void aVerdictOnAnOlderVersionIsDropped() {
        Operation unknownAgain = ended(ask.resent(unknown), LOST);

        assertThat(ReconcileTransitions.conclude(unknownAgain, unknown, T + HOUR, NONE, T + HOUR))
                .isEmpty();
    }

    @Test
    void checksBackOffToFiveMinutes() {
        assertThat(List.of(0, 1, 8, 9, 64, Integer.MAX_VALUE))
                .extracting(ReconcileTransitions::backOff)
                .containsExactly(1_000L, 2_000L, 256_000L, 300_000L, 300_000L, 300_000L);
    }

    @Test
    void anOutageNeverMakesThePauseLongerThanAMinuteUnlessTheTargetAsks() {
        Operation lookedUp = unknown;
        Operation resent = unknown;
        for (int i = 0; i < 20; i++) {
            lookedUp = after(lookedUp, new LookUpResult.Unavailable("HTTP 503", 0), T);
            Operation attempt = ask.resent(resent);
            resent = AttemptTransitions.settle(attempt, attempt, LOST, T).orElseThrow();
        }

        assertThat(lookedUp.doubt().checkAt()).isEqualTo(T + TIMEOUT + 60_000);
        assertThat(resent.doubt().checkAt()).isEqualTo(T + 60_000);
        assertThat(List.of(lookedUp, resent)).noneMatch(ReconcileTransitions::isStubborn);
        assertThat(after(lookedUp, NONE, T)).matches(ReconcileTransitions::isStubborn);
        assertThat(after(unknown, new LookUpResult.Unavailable("HTTP 429", T + HOUR), T)
                        .doubt()
                        .checkAt())
                .isEqualTo(T + HOUR);
    }

    private Optional<Operation> resend(Operation current, long now) {
        return ReconcileTransitions.resend(current, ask.proposal(), now, RANDOM);
    }

    /** The look-up takes a long time, which must not count. */
    private static Operation after(Operation current, LookUpResult finding, long beganAt) {
        return ReconcileTransitions.conclude(current, current, beganAt, finding, beganAt + TIMEOUT)
                .orElseThrow();
    }
}
