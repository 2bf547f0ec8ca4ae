package dev.semel.reconcile;

import static dev.semel.reconcile.Backlog.GUARDED;
import static dev.semel.reconcile.Backlog.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.Destination;
import dev.semel.operation.parts.Subject;
import dev.semel.request.Credentials;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the background works off a backlog. All times here are simulated. */
class SweeperTest {
    private static final String CRM = "crm";

    private final Backlog backlog = new Backlog();
    private final Reconciler sidecar = backlog.startSidecar();
    private final List<Long> lookUps = backlog.lookUps(CRM);

    @AfterEach
    void nothingWentWrong() {
        assertThat(backlog.bugs).isEmpty();
    }

    @Test
    void anOutageGetsATrickleAndItsBacklogIsGoneInFiveMinutes() {
        backlog.targets.put(CRM, () -> answer(503));
        backlog.addUnknowns(CRM, 20_000);
        backlog.passSeconds(600);
        assertThat(lookUps.size()).isBetween(60, 70);

        backlog.targets.remove(CRM);
        backlog.passSeconds(240);

        assertThat(backlog.unknowns(CRM)).isZero();
        assertThat(lookUps.stream()
                        .collect(Collectors.groupingBy(at -> at / 10_000, Collectors.counting()))
                        .values())
                .allMatch(inTenSeconds -> inTenSeconds <= 1_005);
    }

    @ParameterizedTest
    @CsvSource({"429, false", "503, false", "429, true", "503, true"})
    void retryAfterHoldsTheWholeDestinationAndNoOther(int status, boolean asDate) {
        long until = backlog.now + 120_000;
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                Instant.ofEpochMilli(until).atZone(ZoneOffset.UTC));
        backlog.targets.put(
                CRM, () -> lookUps.size() > 1 ? answer(200) : answer(status, "Retry-After", asDate ? date : "120"));
        backlog.addUnknowns(CRM, 100);
        backlog.addUnknowns("other", 100);

        backlog.passSeconds(119);
        assertThat(lookUps).hasSizeLessThanOrEqualTo(2);
        assertThat(backlog.unknowns("other")).isZero();

        backlog.passSeconds(20);
        assertThat(backlog.unknowns(CRM)).isZero();
    }

    @Test
    void aTargetThatThrottlesWithoutSayingHowLongGetsLittleMoreThanItTakes() {
        backlog.targets.put(
                CRM,
                () -> answer(
                        lookUps.size() > 10 && lookUps.get(lookUps.size() - 11) > backlog.now - 1_000 ? 429 : 200));
        backlog.addUnknowns(CRM, 1_000);

        backlog.passSeconds(200);

        assertThat(backlog.unknowns(CRM)).isZero();
        assertThat(lookUps).hasSizeLessThan(1_250);
    }

    @Test
    void neitherADeadTargetNorUnknownsWithoutCredentialsHoldUpTheRest() {
        backlog.targets.put("dead", () -> answer(502));
        backlog.addUnknowns("dead", 26_000);
        backlog.addUnknowns(GUARDED, 2_000);
        backlog.passSeconds(60);
        backlog.recordsRead = 0;
        backlog.passSeconds(10);
        assertThat(backlog.recordsRead)
                .as("records read while nothing can be done")
                .isLessThanOrEqualTo(1_000);

        backlog.addUnknowns(CRM, 10);
        backlog.passSeconds(5);
        assertThat(backlog.unknowns(CRM)).isZero();

        assertThat(backlog.lookUps(GUARDED)).isEmpty();
        sidecar.lend(new Destination(GUARDED, 443), Subject.SINGLE, Credentials.NONE);
        backlog.passSeconds(270);
        assertThat(backlog.unknowns(GUARDED)).isZero();
    }

    @Test
    void unknownsThatAreNeverFoundYieldToNewOnes() {
        backlog.targets.put(CRM, () -> answer(204));
        backlog.addUnknowns(CRM, 3_000);
        backlog.passSeconds(600);
        backlog.targets.put(CRM, () -> answer(429, "Retry-After", "400"));
        backlog.passSeconds(350);
        backlog.targets.remove(CRM);
        long restEnd = lookUps.get(lookUps.size() - 1) + 400_000;
        backlog.addUnknowns(CRM, 50);
        long newest = backlog.now - 1;

        backlog.passSeconds((int) (restEnd - backlog.now) / 1_000 + 10);

        assertThat(backlog.unknowns(CRM)).isGreaterThan(2_000);
        assertThat(backlog.unknownsSince(newest)).isZero();
    }

    @Test
    void sidecarsOnOneLedgerShareTheWork() {
        backlog.startSidecar();
        backlog.startSidecar();
        backlog.addUnknowns(CRM, 3_000);

        backlog.passSeconds(45);

        assertThat(backlog.unknowns(CRM)).isZero();
        assertThat(lookUps).hasSize(3_000);
    }
}
