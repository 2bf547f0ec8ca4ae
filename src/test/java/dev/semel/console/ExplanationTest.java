package dev.semel.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Lives;
import dev.semel.operation.Operation;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    @Test
    void anUnknownSaysWhenItsApprovalHasEndedItsResends() {
        Operation unknown = Lives.approvedAndLost();
        long end = unknown.approval().expiresAt();

        assertThat(Explanation.of(unknown, LocalClock.of(null, end - 1))).endsWith("It has not been sent again.");
        assertThat(Explanation.of(unknown, LocalClock.of(null, end)))
                .endsWith("Its approval has run out, so Semel no longer resends it.");
    }
}
