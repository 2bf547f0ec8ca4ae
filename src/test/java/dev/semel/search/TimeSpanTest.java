package dev.semel.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeSpanTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final long NOW = Instant.parse("2026-03-03T12:00:00Z").toEpochMilli();

    @ParameterizedTest
    @CsvSource(textBlock = """
            2026-03-29,                2026-03-28T23:00:00Z,     2026-03-29T21:59:59.999Z
            2026-03-03 14:02,          2026-03-03T13:02:00Z,     2026-03-03T13:02:59.999Z
            2026-03-03t14:02:11z,      2026-03-03T14:02:11Z,     2026-03-03T14:02:11.999Z
            2026-03-03T14:02:11.480Z,  2026-03-03T14:02:11.480Z, 2026-03-03T14:02:11.480Z
            2026-03-03T14:02:11 05:30, 2026-03-03T08:32:11Z,     2026-03-03T08:32:11.999Z
            2h,                        2026-03-03T10:00:00Z,     2026-03-03T10:00:00Z
            """)
    void aTimeCoversAllThatItNames(String text, Instant first, Instant last) {
        assertThat(TimeSpan.parse(text, BERLIN, NOW)).contains(new TimeSpan(first.toEpochMilli(), last.toEpochMilli()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"03/04/2026", "2026-02-30", "2026-03-03T25:00", "2026-03-03T14:02+99:00", "14"})
    void anythingElseIsRefused(String text) {
        assertThat(TimeSpan.parse(text, BERLIN, NOW)).isEmpty();
    }
}
