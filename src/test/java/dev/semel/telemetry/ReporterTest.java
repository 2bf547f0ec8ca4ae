package dev.semel.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.Destination;
import dev.semel.operation.Reason;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReporterTest {
    private static final Destination CRM = new Destination("crm.example.com", 443);

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private Instant now = Instant.EPOCH;

    @ParameterizedTest
    @CsvSource({"ALL, 3", "NOTABLE, 2", "WARNINGS, 1"})
    void theLevelThinsTheLogButNotTheCounts(LogLevel level, int lines) {
        List<String> log = logged(level, reporter -> {
            for (Reason reason : List.of(Reason.FORWARDED, Reason.REPLAYED, Reason.CA_DISTRUSTED)) {
                reporter.decided("orders", "POST", CRM, reason, 201, null, "");
                assertThat(reporter.count(reason)).isOne();
            }
        });

        assertThat(log).hasSize(lines);
        assertThat(log.get(lines - 1))
                .endsWith("decision=ca_distrusted route=orders method=POST destination=crm.example.com:443 status=201");
        assertThat(registry.get("semel.replays")
                        .tag("route", "orders")
                        .counter()
                        .count())
                .isOne();
    }

    @Test
    void theSeriesThatAlertsWatchExistBeforeTheirFirstEvent() {
        logged(LogLevel.ALL, reporter -> reporter.startAtZero(List.of("orders")));

        assertThat(registry.get("semel.requests")
                        .tags("route", "orders", "decision", "ca_distrusted")
                        .counter()
                        .count())
                .isZero();
        assertThat(registry.get("semel.duplicates")
                        .tag("route", "unmatched")
                        .counter()
                        .count())
                .isZero();
    }

    @Test
    void aWarningIsRepeatedOnlyAfterAMinute() {
        List<String> log = logged(LogLevel.WARNINGS, reporter -> {
            reporter.warn("Redis is down.");
            now = now.plusSeconds(59);
            reporter.warn("Redis is down.");
            reporter.warn("Redis is full.");
            now = now.plusSeconds(1);
            reporter.warn("Redis is down.");
        });

        assertThat(log)
                .containsExactly(
                        "1970-01-01T00:00:00.000Z warning Redis is down.",
                        "1970-01-01T00:00:59.000Z warning Redis is full.",
                        "1970-01-01T00:01:00.000Z warning Redis is down.");
    }

    @Test
    void aBugNamesItsPlaceButNotItsMessage() {
        var fault = new IllegalStateException("Bearer hunter2", new NumberFormatException("hunter2"));

        assertThat(logged(LogLevel.WARNINGS, reporter -> reporter.bug(fault)))
                .singleElement()
                .asString()
                .contains("IllegalStateException", "ReporterTest.java", "NumberFormatException")
                .doesNotContain("hunter2");
    }

    private List<String> logged(LogLevel level, Consumer<Reporter> reports) {
        var out = new ByteArrayOutputStream();
        try (Log log = new Log(new PrintStream(out), LogFormat.TEXT, level, () -> now)) {
            reports.accept(new Reporter(registry, log, Traces.OFF, () -> now));
        }
        return out.toString().lines().toList();
    }
}
