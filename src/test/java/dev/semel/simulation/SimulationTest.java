package dev.semel.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    @Test
    void aBatchOfSchedulesMeetsEveryFaultAndBreaksNoInvariant() {
        Story story = new Story(null);

        assertThat(Simulate.firstFailure(1, 10_000, null, null, story)).isEmpty();

        List<Enum<?>> expected = new ArrayList<>(EnumSet.allOf(Fault.class));
        expected.addAll(
                EnumSet.complementOf(EnumSet.of(Kind.REPEAT, Kind.DUPLICATE, Kind.FALSE_BLOCK, Kind.UNDECIDED)));
        expected.addAll(EnumSet.allOf(Sight.class));
        expected.addAll(List.of(
                Reason.POSSIBLE_RETRY,
                Reason.PRECONDITION_FAILED,
                Reason.PAUSED,
                Reason.RECONCILED,
                Reason.ALREADY_COMPLETED,
                Reason.PARAMETERS_CHANGED,
                Reason.ATTEMPTS_EXHAUSTED));
        assertThat(expected).allSatisfy(each -> assertThat(story.times(each)).isPositive());
    }

    /** Each once showed a rare fault, which the batch above may not meet. */
    @ParameterizedTest
    @ValueSource(
            longs = {
                9_281,
                16_413,
                114_127,
                116_436,
                179_209,
                209_538,
                313_051,
                393_049,
                396_895,
                516_863,
                660_828,
                850_895,
                932_610,
                259_483,
                641_338,
                782_930,
                910_593,
                11_140_780
            })
    void aScheduleThatOnceFailedBreaksNoInvariant(long seed) {
        assertThat(Schedule.run(seed, new Story(null))).isEmpty();
    }

    @Test
    void aSeedAlwaysTellsTheSameStory() {
        for (long seed = 1; seed <= 50; seed++) {
            assertThat(told(seed)).isEqualTo(told(seed)).isNotEqualTo(told(seed + 1));
        }
    }

    @Test
    void everyMistakeStillFitsTheSource() throws IOException {
        for (Mistake mistake : Mistake.ALL) {
            assertThat(mistake.mistakenSource()).isNotEqualTo(Files.readString(mistake.source()));
        }
    }

    private static List<String> told(long seed) {
        List<String> lines = new ArrayList<>();
        Schedule.run(seed, new Story(lines::add));
        return lines;
    }
}
