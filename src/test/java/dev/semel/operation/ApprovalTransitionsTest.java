package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.REFUSED;
import static dev.semel.operation.Lives.T;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Lives.Ask;
import dev.semel.operation.OperatorTransitions.By;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Approvals by two people, and what time does to an approval. */
class ApprovalTransitionsTest {
    private static final By ADA = new By("ada", "", T, "a");
    private static final By BOB = new By("bob", "", T, "b");

    private final Ask ask = new Ask();

    private Operation waitingFor(int approvers) {
        ask.amount = 5_000;
        ask.approvers = approvers;
        return ask.first();
    }

    private static Optional<Operation> approve(Operation waiting, By by) {
        return OperatorTransitions.approve(waiting, waiting.revision().digest(), by);
    }

    @Test
    void onlyAnotherNameWithAnotherTokenGivesTheSecondApproval() {
        Operation half = approve(waitingFor(2), ADA).orElseThrow();

        assertThat(ask.meets(half, T).reason()).isEqualTo(Reason.APPROVAL_REQUIRED);
        assertThat(List.of(ADA, new By("ada", "", T, "new"), new By("eve", "", T, "a"), new By("admin", "", T, null)))
                .allSatisfy(by -> assertThat(approve(half, by)).isEmpty());
        assertThat(approve(waitingFor(2), new By("admin", "", T, null))).isEmpty();
        assertThat(ask.meets(approve(half, BOB).orElseThrow(), T).reason()).isEqualTo(Reason.FORWARDED);
    }

    @Test
    void aDenialARevisionAnExpiryOrAReleaseVoidsTheFirstApproval() {
        Operation half = approve(waitingFor(2), ADA).orElseThrow();
        Operation lost =
                Lives.ended(ask.meets(approve(half, BOB).orElseThrow(), T).operation(), Lives.LOST);
        ask.amount = 5;

        for (Operation reset : List.of(
                OperatorTransitions.deny(half, half.revision().digest(), BOB).orElseThrow(),
                ask.meets(half, T).operation(),
                ApprovalTransitions.expire(half, T + HOUR).orElseThrow(),
                Lives.released(lost))) {
            assertThat(approve(reset, BOB).orElseThrow().state()).isEqualTo(State.AWAITING_APPROVAL);
        }
        assertThat(approve(half, new By("bob", "", T + HOUR, "b")).orElseThrow().state())
                .isEqualTo(State.AWAITING_APPROVAL);
    }

    @Test
    void theHigherOfTheRecordsAndTheRoutesNumberHolds() {
        Operation one = waitingFor(1);
        Operation two = waitingFor(2);
        for (Operation raised : List.of(one, Lives.approved(one))) {
            Operation asked = ask.meets(raised, T).operation();
            assertThat(asked.state()).isEqualTo(State.AWAITING_APPROVAL);
            assertThat(asked.approval().approvers()).isEqualTo(2);
        }
        ask.approvers = 1;
        ask.amount = 6_000;
        assertThat(ask.meets(two, T).operation().approval().approvers()).isEqualTo(2);
    }

    @Test
    void onlyAnUnusedApprovalGoesBackBeforeAPerson() {
        Operation approved = Lives.approved(waitingFor(1));
        Operation sent = ask.meets(approved, T).operation();

        assertThat(ApprovalTransitions.expire(approved, T + HOUR - 1)).isEmpty();
        Operation back = ApprovalTransitions.expire(approved, T + HOUR).orElseThrow();
        assertThat(back.state()).isEqualTo(State.AWAITING_APPROVAL);
        assertThat(ApprovalTransitions.isBackAfterExpiry(back)).isTrue();
        assertThat(ApprovalTransitions.dueAt(Lives.ended(sent, Lives.UNSENT))).isEqualTo(T + HOUR);
        assertThat(List.of(sent, Lives.ended(sent, APPLIED), Lives.ended(sent, REFUSED), Lives.ended(sent, Lives.LOST)))
                .extracting(ApprovalTransitions::dueAt)
                .containsOnly(RecordSettings.FOREVER);
    }

    @Test
    void anUndecidedRequestIsPointedOutOnceAndStaysAsItWas() {
        Operation waiting = waitingFor(1);
        long due = T + 81 * 24 * HOUR;

        assertThat(ApprovalTransitions.expire(waiting, due - 1)).isEmpty();
        Operation warned = ApprovalTransitions.expire(waiting, due).orElseThrow();
        assertThat(warned.version()).isEqualTo(waiting.version());
        assertThat(warned.expiresAt()).isEqualTo(waiting.expiresAt());
        assertThat(ApprovalTransitions.expire(warned, due + HOUR)).isEmpty();
    }
}
