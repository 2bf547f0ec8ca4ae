package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.T;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AliasesTest {
    private final Lives.Ask before = new Lives.Ask();
    private final Lives.Ask edited = new Lives.Ask();

    AliasesTest() {
        edited.slot = "f".repeat(32);
        edited.rules = "other rules";
    }

    @Test
    void anUnknownWithoutAKeyGainsTheGuaranteesOfTheKeyThatARouteGivesIt() {
        before.keyed = false;
        Operation unknown = before.after(LOST);
        assertThat(Aliases.continues(edited.proposal(), unknown, T + 1)).isTrue();

        Operation bound = edited.meets(unknown, T + 1).operation();
        Operation completed =
                AttemptTransitions.settle(bound, unknown, APPLIED, T + 2).orElseThrow();
        Operation replayed = edited.meets(completed, T + 3).operation();
        Operation delivered = NoKeyRule.received(replayed, replayed, T + 3).orElseThrow();

        assertThat(Aliases.continues(edited.proposal(), delivered, T + 2 * HOUR))
                .isTrue();
        assertThat(edited.meets(delivered, T + 2 * HOUR).reason()).isEqualTo(Reason.REPLAYED);
        assertThat(delivered.expiresAt()).isGreaterThan(T + 90 * 24 * HOUR);
    }

    @Test
    void theSameBytesUnderTheSameRulesInAnotherSlotAreAnotherOperation() {
        edited.rules = before.rules;

        assertThat(Aliases.continues(edited.proposal(), before.after(LOST), T)).isFalse();
    }

    @Test
    void aKeyThatWasRemovedDoesNotSwallowLaterWork() {
        edited.keyed = false;

        assertThat(Aliases.continues(edited.proposal(), before.after(LOST), T)).isTrue();
        assertThat(Aliases.continues(edited.proposal(), before.after(APPLIED), T))
                .isFalse();
    }

    @Test
    void anotherTenantIsNeverShownTheAnswer() {
        edited.account = "acme";
        edited.credential = "bob";

        Admission admission = edited.meets(before.after(APPLIED), T);

        assertThat(admission.reason()).isEqualTo(Reason.CREDENTIAL_CHANGED);
        assertThat(admission.changed()).isFalse();
    }
}
