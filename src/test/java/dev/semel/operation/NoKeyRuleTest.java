package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.BY;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.T;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import org.junit.jupiter.api.Test;

class NoKeyRuleTest {
    private static final long MINUTE = 60_000;

    private final Lives.Ask ask = new Lives.Ask();

    NoKeyRuleTest() {
        ask.keyed = false;
    }

    @Test
    void aRequestAfterAReceiptIsNewWorkHoweverSlowTheAnswerWas() {
        Operation attempt = ask.first();
        Operation received = received(completed(attempt, attempt, T + HOUR), T + HOUR);

        Admission next = ask.meets(received, T + HOUR);

        assertThat(next.reason()).isEqualTo(Reason.FORWARDED);
        assertThat(next.operation().repeatOf()).isEqualTo(received.id());
        assertThat(((Status.Completed) received.status()).answer()).isNull();
    }

    @Test
    void aResultThatWasNeverMarkedAsReceivedIsOwedOnceForTheMissedWindow() {
        Operation completed = ask.after(APPLIED);

        assertThat(NoKeyRule.awaitsReceipt(completed, T + 1)).isTrue();
        assertThat(replaysOwed(completed, T + HOUR - 1)).isEqualTo(1);
        assertThat(replaysOwed(completed, T + HOUR)).isZero();
        assertThat(completed.answerExpiresAt()).isEqualTo(T + HOUR);
    }

    @Test
    void aCallerGetsTheResultOfItsResendButNotThatOfARequestThatTookItsRecordOver() {
        Operation attempt = ask.first();
        Arrival caller = Arrival.at(T).sending(attempt, false);
        Operation unknown = Lives.ended(attempt, LOST);
        Operation resend = ask.resent(unknown);
        Operation takeover = ask.meets(Lives.released(unknown), T + 1).operation();
        Operation theirs = received(completed(takeover, takeover, T + 2), T + 2);

        assertThat(resend.sends().token()).isNotEqualTo(attempt.sends().token());
        assertThat(caller.isBoundTo(completed(resend, resend, T + 2))).isTrue();
        assertThat(theirs.id()).isEqualTo(attempt.id());
        assertThat(Admission.next(theirs, ask.proposal(), caller, T + 3, Lives.RANDOM)
                        .reason())
                .isEqualTo(Reason.FORWARDED);
        assertThat(Arrival.at(T).sending(attempt, true).isBoundTo(theirs)).isTrue();
    }

    @Test
    void anOverlapWithinASecondIsOwedNothing() {
        Admission overlap = ask.meets(ask.first(), T + 999);

        assertThat(overlap.overlap()).isTrue();
        assertThat(overlap.changed()).isFalse();
    }

    @Test
    void callersThatWereTurnedAwayTogetherAreOwedOneEachForAMinute() {
        Operation result = turnedAwayAt(1_000, 1_400, 1_999, 3_000, 4_000);

        assertThat(replaysOwed(result, T + 5_000 + MINUTE - 1)).isEqualTo(3);
        assertThat(replaysOwed(result, T + 5_000 + MINUTE)).isZero();
        assertThat(replaysOwed(turnedAwayAt(1_000, 2_000, 3_000), T + 5_000)).isEqualTo(1);
    }

    @Test
    void aCallerThatHungUpAndWasThenTurnedAwayIsOneCaller() {
        Operation attempt = ask.first();
        Admission retry = ask.meets(NoKeyRule.missed(attempt, attempt, T + 10).orElseThrow(), T + 20);

        assertThat(retry.overlap()).isFalse();
        assertThat(replaysOwed(completed(retry.operation(), attempt, T + 30), T + HOUR))
                .isEqualTo(1);
    }

    @Test
    void aReplayThatIsMissedIsStillOwed() {
        Operation completed = ask.after(APPLIED);
        Operation replaying = ask.meets(
                        NoKeyRule.missed(completed, completed, T).orElseThrow(), T + 1)
                .operation();

        Operation missed = NoKeyRule.missedReplay(replaying, replaying, T + 2).orElseThrow();

        assertThat(replaysOwed(missed, T + 3)).isEqualTo(1);
    }

    @Test
    void aMissedReplayIsOwedThoughAnotherCallersMarkCountedItAsReceived() {
        Operation completed = ask.after(APPLIED);
        Operation replaying = ask.meets(
                        NoKeyRule.missed(completed, completed, T).orElseThrow(), T + 1)
                .operation();
        Operation marked = NoKeyRule.received(replaying, completed, T + 2).orElseThrow();

        Operation missed = NoKeyRule.missedReplay(marked, replaying, T + 3).orElseThrow();

        assertThat(ask.meets(missed, T + 4).reason()).isEqualTo(Reason.ALREADY_COMPLETED);
    }

    @Test
    void anUnknownHoldsForItsWindowAndOwesNothingIfItIsSettledLater() {
        Operation unknown = ask.after(LOST);

        assertThat(ask.meets(unknown, T + HOUR - 1).reason()).isEqualTo(Reason.OUTCOME_UNKNOWN);
        assertThat(ask.meets(unknown, T + HOUR).reason()).isEqualTo(Reason.FORWARDED);
        assertThat(replaysOwed(completed(unknown, unknown, T + HOUR - 1), T + HOUR))
                .isEqualTo(1);
        assertThat(replaysOwed(completed(unknown, unknown, T + HOUR), T + HOUR)).isZero();
    }

    @Test
    void anOvertakenUnknownGoesOnHoldingButIsNeverReplayed() {
        Operation unknown = NoKeyRule.overtake(ask.after(LOST), T).orElseThrow();

        assertThat(ask.meets(unknown, T + 1).reason()).isEqualTo(Reason.OUTCOME_UNKNOWN);
        assertThat(replaysOwed(completed(unknown, unknown, T + 2), T + 3)).isZero();
    }

    @Test
    void replaysDoNotStretchARepeatWindow() {
        ask.repeatWindow = 3_000;
        Admission inside = ask.meets(received(ask.after(APPLIED), T), T + 2_999);

        assertThat(inside.reason()).isEqualTo(Reason.REPLAYED);
        assertThat(ask.meets(inside.operation(), T + 3_000).reason()).isEqualTo(Reason.FORWARDED);
    }

    @Test
    void tenReceiptsInTenMinutesAreRoutineUntilTheyPause() {
        ask.route = Subject.UNMATCHED;
        long last = T + 10 * MINUTE;
        Operation routine = lostAfterDeliveries(10, MINUTE);

        assertThat(ask.meets(routine, last + 10 * MINUTE - 1).reason()).isEqualTo(Reason.FORWARDED);
        assertThat(ask.meets(routine, last + 10 * MINUTE).reason()).isEqualTo(Reason.OUTCOME_UNKNOWN);
        assertThat(IndexTag.of(routine)).isEmpty();
        assertThat(NoKeyRule.holds(lostAfterDeliveries(9, MINUTE), last)).isTrue();
        assertThat(NoKeyRule.holds(lostAfterDeliveries(10, 2 * MINUTE), T + 20 * MINUTE))
                .isTrue();
    }

    @Test
    void aFalseBlockLetsTheNextRequestThroughOnlyWithoutAKey() {
        Lives.Ask keyed = new Lives.Ask();

        assertThat(ask.meets(falselyBlocked(ask), T).reason()).isEqualTo(Reason.FORWARDED);
        assertThat(keyed.meets(falselyBlocked(keyed), T).reason()).isEqualTo(Reason.REPLAYED);
        assertThat(OperatorTransitions.falseBlock(ask.after(APPLIED), BY))
                .as("without a repeat")
                .isEmpty();
    }

    @Test
    void otherProseIsDoubtedForTwoMinutesAndAnotherCookieForAsLongAsTheHold() {
        Operation unknown = ask.after(LOST);

        ask.context = "another cookie";
        assertThat(PossibleRetries.mayBeRetryOf(ask.proposal(), unknown, T + HOUR - 1))
                .isTrue();
        assertThat(PossibleRetries.mayBeRetryOf(ask.proposal(), unknown, T + HOUR))
                .isFalse();
        ask.amount++;
        assertThat(PossibleRetries.mayBeRetryOf(ask.proposal(), unknown, T + 2 * MINUTE - 1))
                .isTrue();
        assertThat(PossibleRetries.mayBeRetryOf(ask.proposal(), unknown, T + 2 * MINUTE))
                .isFalse();
    }

    private Operation lostAfterDeliveries(int count, long pause) {
        Operation attempt = ask.first();
        for (int i = 0; i < count; i++) {
            long now = T + i * pause;
            attempt = ask.meets(received(completed(attempt, attempt, now), now), now + pause)
                    .operation();
        }
        return AttemptTransitions.settle(attempt, attempt, LOST, T + count * pause)
                .orElseThrow();
    }

    /** The first caller is given its answer after five seconds. */
    private Operation turnedAwayAt(long... offsets) {
        Operation attempt = ask.first();
        Operation current = attempt;
        for (long offset : offsets) {
            current = ask.meets(current, T + offset).operation();
        }
        return received(completed(current, attempt, T + 5_000), T + 5_000);
    }

    private int replaysOwed(Operation completed, long now) {
        Admission next = ask.meets(completed, now);
        return next.reason() == Reason.REPLAYED ? 1 + replaysOwed(received(next.operation(), now), now) : 0;
    }

    private static Operation completed(Operation current, Operation attempt, long now) {
        return AttemptTransitions.settle(current, attempt, APPLIED, now).orElseThrow();
    }

    private static Operation received(Operation completed, long now) {
        return NoKeyRule.received(completed, completed, now).orElseThrow();
    }

    private static Operation falselyBlocked(Lives.Ask ask) {
        return OperatorTransitions.falseBlock(ask.after(APPLIED).stored(1, 2), BY)
                .orElseThrow();
    }
}
