package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.BY;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.T;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Lives.Ask;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.Subject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is kept of an operation that a person decided. */
class DecidedOperationTest {
    private static final long DAY = 24 * HOUR;

    private final Ask ask = new Ask();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void itsParametersLastForKeepKeyAndItsAnswerDoesNot(boolean keyed) {
        ask.keyed = keyed;
        ask.amount = 5_000;
        Operation completed =
                Lives.ended(ask.meets(Lives.approved(ask.first()), T).operation(), APPLIED);

        assertThat(completed.wasDecided()).isTrue();
        assertThat(completed.expiresAt()).isEqualTo(T + 90 * DAY);
        assertThat(completed.parametersExpireAt()).isEqualTo(T + 90 * DAY);
        assertThat(completed.answerExpiresAt()).isEqualTo(T + (keyed ? DAY : HOUR));
    }

    @Test
    void aRoutineOutlastsAnOperationThatIsOnlyHistory() {
        ask.keyed = false;
        ask.route = Subject.UNMATCHED;
        Operation decided = new OperationBuilder(
                        OperatorTransitions.cancel(ask.after(Lives.UNSENT), BY).orElseThrow(), T)
                .routine(new RoutineCounter(List.of(), T + 2 * DAY))
                .done();

        assertThat(ask.meets(decided, T + DAY).operation().isRoutine()).isTrue();
    }

    @Test
    void oneThatCanStillBeSentKeepsItsSlotButNotItsCountOfSends() {
        ask.keyed = false;
        ask.sendLimit = 1;
        Operation refused =
                Lives.ended(ask.meets(Lives.released(ask.after(LOST)), T).operation(), Lives.REFUSED);
        assertThat(ask.meets(refused, T + DAY - 1).reason()).isEqualTo(Reason.ATTEMPTS_EXHAUSTED);

        Admission later = ask.meets(refused, T + DAY);

        assertThat(later.reason()).isEqualTo(Reason.FORWARDED);
        assertThat(later.operation().id()).isEqualTo(refused.id());
    }

    @Test
    void askingForACheckDecidesNothing() {
        Operation unknown = ask.after(LOST);

        assertThat(OperatorTransitions.requestReconcile(unknown, BY)
                        .orElseThrow()
                        .wasDecided())
                .isFalse();
        assertThat(Lives.released(unknown).wasDecided()).isTrue();
    }

    @Test
    void withoutAKeyARefusalBlocksIdenticalRequestsOnlyForKeepAnswer() {
        ask.keyed = false;
        ask.amount = 5_000;
        Operation waiting = ask.first();
        String revision = waiting.revision().digest();
        for (Operation refused : List.of(
                OperatorTransitions.deny(waiting, revision, BY).orElseThrow(),
                OperatorTransitions.cancel(waiting, BY).orElseThrow())) {
            assertThat(refused.expiresAt()).isEqualTo(T + 90 * DAY);
            assertThat(ask.meets(refused, T + DAY - 1).operation()).isEqualTo(refused);

            Admission later = ask.meets(refused, T + DAY);
            assertThat(later.reason()).isEqualTo(Reason.APPROVAL_REQUIRED);
            assertThat(later.operation().id()).isNotEqualTo(refused.id());
            assertThat(later.operation().repeatOf()).isNull();
            assertThat(OperatorTransitions.approve(
                            refused, revision, new OperatorTransitions.By("ada", "", T + DAY, null)))
                    .isEmpty();
        }
    }
}
