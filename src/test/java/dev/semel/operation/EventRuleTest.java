package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.RANDOM;
import static dev.semel.operation.Lives.T;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.Subject.Change;
import dev.semel.operation.parts.Subject.InEvent;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventRuleTest {
    private static final Overwrite LATER = new Overwrite("/orders", "7", List.of("state"), false, null, List.of());

    private final Lives.Ask ask = new Lives.Ask();

    EventRuleTest() {
        ask.event = event("");
    }

    private static InEvent event(String randomHeaders) {
        return new InEvent(
                "7", true, "", randomHeaders, "", "", Change.SETS, List.of("state"), null, List.of(), List.of());
    }

    /** What identical requests get at these seconds after the result. */
    private List<Reason> repeatsAt(int... seconds) {
        Operation operation = ask.after(APPLIED);
        List<Reason> reasons = new ArrayList<>();
        for (int second : seconds) {
            Admission admission = ask.meets(operation, T + 1_000L * second);
            operation = admission.operation();
            reasons.add(admission.reason());
        }
        return reasons;
    }

    @Test
    void aPollStaysRefusedUntilItPauses() {
        List<Reason> reasons = repeatsAt(0, 15, 30, 45, 60, 75, 90, 160);

        assertThat(reasons.subList(0, 3)).containsOnly(Reason.REPLAYED);
        assertThat(reasons.subList(3, 7)).containsOnly(Reason.ALREADY_COMPLETED);
        assertThat(reasons.get(7)).isEqualTo(Reason.REPLAYED);
    }

    @Test
    void threeReplaysAMinuteAreNoPoll() {
        assertThat(repeatsAt(0, 20, 40, 60, 80, 100)).containsOnly(Reason.REPLAYED);
    }

    @Test
    void aBusyPollDoesNotWriteToTheLedgerEachTime() {
        Operation operation = ask.after(APPLIED);
        for (int i = 0; i < 4; i++) {
            operation = ask.meets(operation, T + i).operation();
        }

        assertThat(ask.meets(operation, T + 500).changed()).isFalse();
    }

    @Test
    void aStateGoesOutAgainUnderANewProviderKey() {
        Operation replaced = LATER.applyTo(ask.after(APPLIED), T).orElseThrow();

        Admission again = ask.meets(replaced, T + 1);

        assertThat(again.reason()).isEqualTo(Reason.FORWARDED);
        assertThat(again.operation().marks()).isEmpty();
        assertThat(again.operation().sends().providerKey().value())
                .isNotEqualTo(replaced.sends().providerKey().value());
    }

    @Test
    void theFirstResultStoredOnceMoreDoesNotCompleteTheSecondSend() {
        Operation first = ask.first();
        Operation again = ask.meets(
                        LATER.applyTo(Lives.ended(first, APPLIED), T).orElseThrow(), T)
                .operation();

        assertThat(AttemptTransitions.settle(again, first, APPLIED, T)).isEmpty();
        assertThat(Lives.ended(again, APPLIED).tookEffect()).isTrue();
    }

    @Test
    void itsOwnCallerIsGivenTheResultAndAnUnknownIsNotSentAgain() {
        Operation replaced = LATER.applyTo(ask.after(APPLIED), T).orElseThrow();
        Arrival waiter = Arrival.at(T).bound(replaced.id());

        assertThat(Admission.next(replaced, ask.proposal(), waiter, T, RANDOM).reason())
                .isEqualTo(Reason.REPLAYED);
        assertThat(ask.meets(LATER.applyTo(ask.after(Lives.LOST), T).orElseThrow(), T)
                        .reason())
                .isEqualTo(Reason.OUTCOME_UNKNOWN);
    }

    @Test
    void oneApprovalIsGoodForOneEffect() {
        ask.amount = 5_000;
        Operation done = Lives.ended(ask.meets(Lives.approved(ask.first()), T).operation(), APPLIED);

        assertThat(ask.meets(LATER.applyTo(done, T).orElseThrow(), T).reason()).isEqualTo(Reason.APPROVAL_REQUIRED);
    }

    @Test
    void anotherRandomHeaderInTheSameSlotIsNotShownTheAnswer() {
        Operation done = ask.after(APPLIED);
        ask.event = event("other");

        assertThat(ask.meets(done, T).reason()).isEqualTo(Reason.CREDENTIAL_CHANGED);
    }
}
