package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.REFUSED;
import static dev.semel.operation.Lives.T;
import static dev.semel.operation.Lives.TIMEOUT;
import static dev.semel.operation.Lives.UNSENT;
import static dev.semel.operation.Lives.ended;
import static dev.semel.operation.Lives.released;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import java.util.List;
import org.junit.jupiter.api.Test;

class AttemptTransitionsTest {
    private final Lives.Ask ask = new Lives.Ask();
    private final Operation attempt = ask.first();

    @Test
    void aLeaseLapsesFiveSecondsPastTheDeadlineAndOnlyIntoUnknown() {
        assertThat(AttemptTransitions.lapse(attempt, T + TIMEOUT + 4_999)).isEmpty();
        assertThat(AttemptTransitions.lapse(attempt, T + TIMEOUT + 5_000).map(Operation::state))
                .contains(State.UNKNOWN);
        assertThat(AttemptTransitions.lapse(ended(attempt, APPLIED), T + HOUR)).isEmpty();
    }

    @Test
    void anOutcomeCanBeStoredTwice() {
        assertThat(List.of(APPLIED, REFUSED, UNSENT, LOST))
                .allSatisfy(
                        outcome -> assertThat(AttemptTransitions.settle(ended(attempt, outcome), attempt, outcome, T))
                                .isEmpty());
    }

    @Test
    void afterALapseOnlyASuccessOrTheOwnersWordThatNothingLeftSettles() {
        Operation lapsed = AttemptTransitions.lapse(attempt, T + HOUR).orElseThrow();

        assertThat(late(lapsed, APPLIED).state()).isEqualTo(State.COMPLETED);
        assertThat(late(lapsed, UNSENT).state()).isEqualTo(State.READY);
        assertThat(late(lapsed, REFUSED).state()).isEqualTo(State.UNKNOWN);
        assertThat(late(lapsed, REFUSED).endsWith(JournalEntry.Kind.LATE_ANSWER))
                .isTrue();
    }

    @Test
    void anOldAttemptCannotReleaseANewOne() {
        Operation second = ask.meets(released(ended(attempt, LOST)), T).operation();

        assertThat(List.of(REFUSED, UNSENT, LOST))
                .extracting(outcome -> late(second, outcome).state())
                .containsOnly(State.IN_FLIGHT);
    }

    @Test
    void aLateSuccessAfterANewAttemptIsFlaggedUnlessOneKeyCoversBoth() {
        Operation unknown = ended(attempt, LOST);
        Operation afterRelease = late(ask.meets(released(unknown), T).operation(), APPLIED);
        Operation afterResend = late(ask.resent(unknown), APPLIED);

        assertThat(List.of(afterRelease, afterResend))
                .extracting(Operation::state)
                .containsOnly(State.COMPLETED);
        assertThat(afterRelease.marks()).contains(Flag.DUPLICATES);
        assertThat(afterResend.marks()).doesNotContain(Flag.DUPLICATES);
    }

    @Test
    void aLateSuccessBringsBackTheParametersThatTookEffect() {
        ask.amount = 5_000;
        Operation revised = ask.meets(released(ended(attempt, LOST)), T).operation();

        assertThat(late(revised, APPLIED).revision().fingerprint()).isEqualTo("500");
    }

    @Test
    void aResendThatFailsSaysNothingAboutTheFirstAttempt() {
        Operation resend = ask.resent(ended(attempt, LOST));

        assertThat(List.of(REFUSED, UNSENT, LOST, new Outcome.TryLater(0, "429")))
                .extracting(outcome -> ended(resend, outcome).state())
                .containsOnly(State.UNKNOWN);
    }

    @Test
    void whatIsOpenNeverExpiresAndAKeyOutlastsItsAnswer() {
        Operation completed = ended(attempt, APPLIED);

        assertThat(List.of(attempt, ended(attempt, LOST)))
                .extracting(Operation::expiresAt)
                .containsOnly(RecordSettings.FOREVER);
        assertThat(completed.answerExpiresAt()).isEqualTo(T + 24 * HOUR);
        assertThat(completed.expiresAt()).isEqualTo(T + 90 * 24 * HOUR);
    }

    @Test
    void aFullJournalKeepsItsOpeningAndPeoplesDecisions() {
        Operation operation = attempt;
        for (int round = 0; round < 100; round++) {
            Operation ready = round == 20 ? released(ended(operation, LOST)) : ended(operation, REFUSED);
            long version = operation.version();
            operation = ask.meets(ready, T).operation();
            assertThat(operation.version()).isGreaterThan(ready.version()).isGreaterThan(version);
        }

        assertThat(operation.journal())
                .hasSize(OperationBuilder.JOURNAL_CAP)
                .startsWith(attempt.journal().get(0));
        assertThat(operation.journal()).extracting(JournalEntry::operator).containsOnlyOnce("finance");
    }

    private Operation late(Operation current, Outcome outcome) {
        return AttemptTransitions.settle(current, attempt, outcome, T + HOUR).orElse(current);
    }
}
