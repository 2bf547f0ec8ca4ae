package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.BY;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.REFUSED;
import static dev.semel.operation.Lives.T;
import static dev.semel.operation.Lives.UNSENT;
import static dev.semel.operation.Lives.approved;
import static dev.semel.operation.Lives.ended;
import static dev.semel.operation.Lives.released;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.State;
import java.util.List;
import org.junit.jupiter.api.Test;

class OperatorTransitionsTest {
    private final Lives.Ask ask = new Lives.Ask();
    private final Operation waiting;

    OperatorTransitionsTest() {
        ask.amount = 5_000;
        waiting = ask.first();
    }

    @Test
    void anApprovalLetsItsRevisionThroughUntilItExpires() {
        assertThat(ask.meets(waiting, T).reason()).isEqualTo(Reason.APPROVAL_REQUIRED);
        assertThat(ask.meets(approved(waiting), T + HOUR - 1).reason()).isEqualTo(Reason.FORWARDED);
        assertThat(ask.meets(approved(waiting), T + HOUR).reason()).isEqualTo(Reason.APPROVAL_REQUIRED);
    }

    @Test
    void anyRevisionNeedsANewDecisionEvenBelowTheThresholdOrBackAgain() {
        ask.amount = 5;
        Operation lowered = ask.meets(approved(waiting), T).operation();
        ask.amount = 5_000;

        assertThat(lowered.state()).isEqualTo(State.AWAITING_APPROVAL);
        assertThat(lowered.approval().earlier().previous())
                .isEqualTo(waiting.revision().parameters());
        assertThat(OperatorTransitions.approve(lowered, waiting.revision().digest(), BY))
                .isEmpty();
        assertThat(ask.meets(lowered, T).reason()).isEqualTo(Reason.APPROVAL_REQUIRED);
    }

    @Test
    void aDenialHoldsUntilItIsOverruled() {
        Operation denied = OperatorTransitions.deny(waiting, waiting.revision().digest(), BY)
                .orElseThrow();

        assertThat(ask.meets(denied, T).reason()).isEqualTo(Reason.APPROVAL_DENIED);
        assertThat(ask.meets(approved(denied), T).reason()).isEqualTo(Reason.FORWARDED);
    }

    @Test
    void aReleaseNeedsApprovalAgain() {
        assertThat(released(unknown()).state()).isEqualTo(State.AWAITING_APPROVAL);
    }

    @Test
    void aResolutionOnAStaleViewIsRefused() {
        Operation seen = unknown();
        Operation current = ended(ask.resent(seen), LOST);

        assertThat(OperatorTransitions.resolveNotApplied(current, seen.version(), BY))
                .isEmpty();
        assertThat(OperatorTransitions.resolveCompleted(current, seen.version(), "7", BY))
                .isEmpty();
        assertThat(OperatorTransitions.resolveCompleted(current, current.version(), "7", BY)
                        .map(Operation::resultId))
                .contains("7");
    }

    @Test
    void onlyWhatHasNoEffectCanBeCancelled() {
        assertThat(Lives.oneOfEachState()).extracting(Operation::state).containsExactlyInAnyOrder(State.values());
        assertThat(Lives.oneOfEachState())
                .filteredOn(each -> OperatorTransitions.cancel(each, BY).isPresent())
                .extracting(Operation::state)
                .containsExactlyInAnyOrder(State.AWAITING_APPROVAL, State.DENIED, State.READY, State.FAILED);
    }

    @Test
    void aSupersededAttemptIsCancelledOnlyIfItHadNoEffect() {
        Operation attempt = ask.meets(approved(waiting), T).operation();
        Operation superseded = OperatorTransitions.supersede(attempt, T).orElseThrow();

        assertThat(List.of(APPLIED, LOST, REFUSED, UNSENT))
                .extracting(outcome -> AttemptTransitions.settle(superseded, attempt, outcome, T)
                        .orElseThrow()
                        .state())
                .containsExactly(State.COMPLETED, State.UNKNOWN, State.CANCELLED, State.CANCELLED);
    }

    @Test
    void anIntentThatWasWithdrawnBeforeItArrivedIsNeverSent() {
        Operation withdrawn = OperatorTransitions.supersedeUnseen(Lives.SLOT, "731", ask.proposal(), T);

        assertThat(new Lives.Ask().meets(withdrawn, T).reason()).isEqualTo(Reason.CANCELLED);
    }

    private Operation unknown() {
        return ended(ask.meets(approved(waiting), T).operation(), LOST);
    }
}
