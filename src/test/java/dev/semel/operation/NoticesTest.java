package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.BY;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.T;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Lives.Ask;
import dev.semel.operation.parts.JournalEntry;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which transitions owe a webhook. */
class NoticesTest {
    private final Ask ask = new Ask();

    private static List<String> told(Operation operation) {
        return operation.webhooks().notices().stream()
                .map(notice -> notice.type().code() + " " + notice.state().code())
                .toList();
    }

    @Test
    void anOrdinaryWriteOwesNone() {
        assertThat(List.of(ask.first(), ask.after(APPLIED), ask.after(Lives.REFUSED), ask.after(Lives.UNSENT)))
                .extracting(Operation::webhooks)
                .containsOnlyNulls();
    }

    @Test
    void anApprovalIsFollowedToItsEnd() {
        ask.amount = 5_000;
        Operation back = ApprovalTransitions.expire(Lives.approved(ask.first()), T + HOUR)
                .orElseThrow();

        assertThat(told(Lives.ended(ask.meets(Lives.approved(back), T).operation(), APPLIED)))
                .containsExactly(
                        "awaiting_approval awaiting_approval",
                        "approved ready",
                        "expired awaiting_approval",
                        "awaiting_approval awaiting_approval",
                        "approved ready",
                        "settled completed");
        assertThat(told(OperatorTransitions.supersede(back, T).orElseThrow())).endsWith("settled cancelled");
    }

    @Test
    void anUnknownIsSettledEitherWayButNotByAResendThatIsLostToo() {
        Operation unknown = Lives.ended(ask.resent(ask.after(LOST)), LOST);

        assertThat(told(Lives.ended(ask.resent(unknown), APPLIED)))
                .containsExactly("unknown unknown", "settled completed");
        assertThat(told(Lives.ended(ask.meets(Lives.released(unknown), T).operation(), APPLIED)))
                .containsExactly("unknown unknown", "settled ready", "settled completed");
    }

    @Test
    void aWriteThatSemelSentByItselfIsSettled() {
        Operation takenUp = new OperationBuilder(ask.after(Lives.UNSENT), T)
                .log(JournalEntry.Kind.DELIVERY, "")
                .done();

        assertThat(told(Lives.ended(ask.meets(takenUp, T).operation(), APPLIED)))
                .containsExactly("settled completed");
    }

    @Test
    void aCorrectionSettlesItAnew() {
        Operation completed = ask.after(APPLIED);

        assertThat(told(OperatorTransitions.correct(completed, completed.version(), null, BY)
                        .orElseThrow()))
                .containsExactly("settled ready");
    }

    @Test
    void manyRevisionsPushNoDecisionOut() {
        ask.amount = 5_000;
        Operation operation = Lives.approved(ask.first());
        for (int i = 0; i < 40; i++) {
            ask.amount++;
            operation = ask.meets(operation, T).operation();
        }

        assertThat(told(operation)).hasSize(16).contains("approved ready");
        assertThat(operation.webhooks().notices().get(15).revision())
                .isEqualTo(operation.revision().digest());
    }
}
