package dev.semel.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CheckedTrialIT {
    @Test
    void preconditionsAndPausesHoldDespiteKillsCutsAndLostAnswers() {
        assertThat(CheckedTrial.run(400, CheckedTrial.BLOWS, 2)).isEqualTo(CheckedTrial.Faults.NONE);
    }
}
