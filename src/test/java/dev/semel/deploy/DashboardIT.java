package dev.semel.deploy;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Every query of the dashboard, against a real Prometheus that scrapes two sidecars and a console. {@link Traffic} is
 * played twice: once before the first scrape, and once in a period with quiet scrapes at both ends.
 */
@Tag("tooling")
class DashboardIT {
    /** Prometheus stretches a rise to the period's ends, by at most 2.2 of the 11 gaps between 12 scrapes. */
    private static final double STRETCH = 1.21;

    private static final Map<String, Map<String, Double>> GAUGES = Map.of(
            "Ledger", Map.of("ledger", 1.0),
            "Stale routes", Map.of("processes", 0.0),
            "Paused routes", Map.of("paused", 0.0),
            "Observing", Map.of("processes", 0.0),
            "Deliveries waiting", Map.of("waiting", 0.0),
            "Oldest undelivered", Map.of("age", 0.0),
            "Unknown now", Map.of("unknown", 6.0),
            "Awaiting approval", Map.of("waiting", 4.0),
            "Open operations", Map.of("unknown", 6.0, "awaiting_approval", 4.0, "ready", 2.0, "in_flight", 0.0));
    private static final List<String> AGES =
            List.of("Oldest unknown", "Longest wait for approval", "Oldest approved, not sent");
    private static final Map<String, Map<String, Integer>> TOTALS_A_ROUND = Map.ofEntries(
            Map.entry("Retries", Map.of("retries", 12)),
            Map.entry("Replays", Map.of("replays", 8)),
            Map.entry("Unknowns", Map.of("unknowns", 5)),
            Map.entry("Unkeyed repeats", Map.of("unkeyed repeats", 3)),
            Map.entry("False blocks", Map.of("false blocks", 2)),
            Map.entry("Duplicates found", Map.of("duplicates found", 1)),
            Map.entry("Unknowns by cause", Map.of("connection_lost", 4, "inconclusive_answer", 1)),
            Map.entry("Operator decisions", Map.of("false-block", 2, "approve", 1, "deny", 1, "resolve", 1)),
            Map.entry("Sent or replayed", Map.of("forwarded", 6, "replayed", 8, "reconciled", 1)),
            Map.entry("Held back", Map.of("parameters_changed", 4, "outcome_unknown", 4, "approval_required", 4)),
            Map.entry("Refused or failed", Map.of("ca_distrusted", 1)),
            Map.entry("Writes that ended", Map.of("completed", 19)),
            Map.entry("Writes left open", Map.of("unknown", 4, "awaiting_approval", 4)));
    private static final Map<String, Map<String, Integer>> RATES_A_ROUND = Map.of(
            "Retries, replays and unknowns", Map.of("retries", 12, "replays", 8, "unknowns", 5),
            "Retries by route", Map.of("orders", 12, "notes", 0, "refunds", 0, "quotes", 0, "unmatched", 0),
            "Requests by decision",
                    Map.of(
                            "forwarded", 6,
                            "replayed", 8,
                            "parameters_changed", 4,
                            "outcome_unknown", 4,
                            "reconciled", 1,
                            "approval_required", 4,
                            "ca_distrusted", 1));
    private static final Map<String, String> HISTOGRAMS = Map.of(
            "Added latency", "semel_overhead_seconds",
            "Ledger round trip", "semel_ledger_seconds",
            "Target latency", "semel_upstream_seconds");

    private static final Map<String, Buckets> TIMES = new HashMap<>();
    private static RedisServer redis;
    private static MockTarget target;
    private static List<Semel> processes;
    private static Prometheus prometheus;
    private static Dashboard dashboard;
    private static long began;
    private static long from;
    private static long secondRound;
    private static long to;

    @BeforeAll
    static void play() {
        redis = RedisServer.start();
        target = Traffic.slowTarget();
        processes = Stream.of("sidecar", "sidecar", "console")
                .map(role -> Semel.with()
                        .redis(redis)
                        .flag("--redis-timeout", "30s")
                        .config(Traffic.routes(target))
                        .flag("--role", role)
                        .start())
                .toList();
        var traffic = new Traffic(target, processes.get(0), processes.get(1), processes.get(2));
        began = System.currentTimeMillis();
        traffic.play();
        // The console is scraped a second time, to stand for another ledger with the same backlog.
        prometheus = new Prometheus(Map.of("main", processes, "other", processes.subList(2, 3)));
        dashboard = new Dashboard(prometheus, "main", ".*");
        prometheus.awaitScrapes(1);

        HISTOGRAMS.values().forEach(name -> TIMES.put(name, Buckets.of(name, processes)));
        from = System.currentTimeMillis();
        prometheus.awaitScrapes(2);
        secondRound = System.currentTimeMillis();
        traffic.play();
        long played = System.currentTimeMillis();
        Patience.until(
                "each process has seen the whole backlog",
                () -> processes.stream()
                        .allMatch(semel -> semel.metric("semel_open_operations", "state=ready") == 2
                                && semel.metric("semel_open_operations") == 12));
        prometheus.awaitScrapes(played, 10);
        prometheus.awaitScrapes(1);
        to = System.currentTimeMillis();
        TIMES.replaceAll((name, before) -> Buckets.of(name, processes).since(before));
    }

    @AfterAll
    static void stop() {
        prometheus.close();
        processes.forEach(Semel::close);
        target.close();
        redis.close();
    }

    @Test
    void everyPanelIsChecked() {
        assertThat(Stream.of(
                                GAUGES,
                                TOTALS_A_ROUND,
                                RATES_A_ROUND,
                                HISTOGRAMS,
                                Map.of(
                                        "Reconciliations",
                                        0,
                                        "Observed duplicates",
                                        0,
                                        "Not protected",
                                        0,
                                        "Deliveries",
                                        0,
                                        "Deliveries stopped",
                                        0))
                        .flatMap(checked -> checked.keySet().stream()))
                .containsExactlyInAnyOrderElementsOf(Dashboard.titles().stream()
                        .filter(title -> !AGES.contains(title) && !title.equals("Redis memory"))
                        .toList());
    }

    @Test
    void ledgerWideGaugesCountOnceForEachLedger() {
        GAUGES.forEach((title, values) ->
                assertThat(dashboard.panel(title, from, to)).describedAs(title).isEqualTo(values));
        assertThat(new Dashboard(prometheus, ".*", ".*").panel("Unknown now", from, to))
                .containsExactly(entry("unknown", 12.0));
    }

    @Test
    void agesAreThoseOfTheFirstRound() {
        assertThat(AGES)
                .allSatisfy(title -> assertThat(dashboard.panel(title, from, to).get("age"))
                        .isBetween((secondRound - from) / 1000.0, (to - began) / 1000.0 + 1));
    }

    @Test
    void totalsIncludeWhatWasCountedBeforeTheFirstScrape() {
        TOTALS_A_ROUND.forEach((title, counts) -> {
            Map<String, Double> bothRounds = new HashMap<>();
            counts.forEach((legend, count) -> bothRounds.put(legend, 2.0 * count));
            assertThat(lastDay(dashboard, title)).describedAs(title).isEqualTo(bothRounds);
        });
    }

    @Test
    void totalsLeaveOutWhatCameBeforeThePeriod() {
        TOTALS_A_ROUND.forEach((title, counts) -> assertOneRound(title, counts, 1, 0.5));
    }

    @Test
    void ratesAddUpToTheRound() {
        RATES_A_ROUND.forEach((title, counts) -> assertOneRound(title, counts, (to - from) / 1000.0, 0));
    }

    @Test
    void reconciliationsAreShownByResult() {
        // The background may look again before the operator resolves the duplicate.
        double duplicates = processes.stream()
                .mapToDouble(semel -> semel.metric("semel_reconciliations_total", "result=duplicates"))
                .sum();

        assertThat(duplicates).isGreaterThanOrEqualTo(2);
        assertThat(lastDay(dashboard, "Reconciliations"))
                .containsOnly(entry("lookup: completed", 2.0), entry("lookup: duplicates", duplicates));
    }

    @Test
    void observedDuplicatesAreShownByKind() {
        try (Semel observer = Semel.with().flag("--mode", "observe").start();
                MockTarget shop = MockTarget.http()) {
            Request order = Request.post(shop.url("/orders"), "{}").intent("ticket-731");
            observer.agent().send(order);
            observer.agent().send(order);
            Patience.eventually().until(() -> observer.metric("semel_observed_duplicates_total") == 1);
            try (Prometheus own = new Prometheus(Map.of("main", List.of(observer)))) {
                own.awaitScrapes(1);
                long now = System.currentTimeMillis();
                Dashboard view = new Dashboard(own, "main", ".*");

                assertThat(view.panel("Observed duplicates", now - 60_000, now)).containsExactly(entry("certain", 1.0));
                assertThat(view.panel("Not protected", now - 60_000, now)).containsExactly(entry("observed", 2.0));
                assertThat(view.panel("Observing", now - 60_000, now)).containsExactly(entry("processes", 1.0));
            }
        }
    }

    @Test
    void deliveriesAndPausesAreShown() {
        try (MockTarget shop = MockTarget.http().script(Fault.refuse(401));
                Semel semel =
                        Semel.with().config(Traffic.deliveringRoutes(shop)).start()) {
            new Traffic(shop, semel, semel, semel).deliver();
            Patience.eventually().until(() -> semel.metric("semel_deliveries_waiting") == 1);
            Patience.eventually().until(() -> semel.metric("semel_oldest_undelivered_seconds") > 0);
            try (Prometheus own = new Prometheus(Map.of("main", List.of(semel)))) {
                own.awaitScrapes(1);
                long now = System.currentTimeMillis();
                Dashboard view = new Dashboard(own, "main", ".*");

                assertThat(Stream.of("Deliveries", "Deliveries stopped", "Deliveries waiting", "Paused routes"))
                        .map(title -> view.panel(title, now - 60_000, now))
                        .containsExactly(
                                Map.of("completed", 1.0, "ready", 1.0),
                                Map.of("credential_refused", 1.0),
                                Map.of("waiting", 1.0),
                                Map.of("paused", 1.0));
                assertThat(view.panel("Oldest undelivered", now - 60_000, now).get("age"))
                        .isPositive();
            }
        }
    }

    @Test
    void memoryIsShownWithoutALimitThatRedisDoesNotHave() {
        assertThat(dashboard.panel("Redis memory", from, to))
                .containsOnlyKeys("main used")
                .allSatisfy((legend, bytes) -> assertThat(bytes).isBetween(1e5, 1e8));
    }

    @Test
    void quantilesLieInTheBucketsThatTheProcessesFilled() {
        HISTOGRAMS.forEach((title, name) -> {
            Buckets times = TIMES.get(name);
            Map<String, Double> shown = dashboard.panel(title, from, to);
            // The margins allow for each process being stretched by its own factor.
            assertThat(shown.get("median")).describedAs(title).isBetween(times.below(0.25), times.above(0.75));
            assertThat(shown.get("99th percentile")).describedAs(title).isBetween(times.below(0.9), times.above(1));
        });
        assertThat(dashboard.panel("Target latency", from, to).get("median")).isGreaterThan(0.1);
    }

    @Test
    void theVariablesOfferAndSelectLedgersAndRoutes() {
        assertThat(dashboard.choices("ledger", to)).containsExactlyInAnyOrder("main", "other");
        assertThat(dashboard.choices("route", to))
                .containsExactlyInAnyOrder("orders", "notes", "refunds", "quotes", "unmatched");
        assertThat(lastDay(new Dashboard(prometheus, "main", "quotes"), "Unknowns"))
                .containsExactly(entry("unknowns", 4.0));
    }

    @Test
    void theAlertsForEventsFireOnTheRealMetrics() {
        assertThat(prometheus
                        .query("last_over_time(ALERTS{ledger='main'}[1m])", to)
                        .findValuesAsText("alertname"))
                .containsExactlyInAnyOrder("SemelDuplicateFound", "SemelCaDistrusted");
    }

    @Test
    void theLedgerShowsAsDownWithoutRedis() {
        redis.kill();

        Patience.eventually()
                .untilAsserted(() -> assertThat(dashboard.panel("Ledger", from, System.currentTimeMillis()))
                        .containsExactly(entry("ledger", 0.0)));
    }

    @Test
    void everyMetricIsDocumented() throws Exception {
        String docs = Files.readString(Path.of("docs/monitoring.md"));

        assertThat(prometheus.query("{__name__=~'semel.*'}", to).findValuesAsText("__name__"))
                .map(name -> name.replaceFirst("_(bucket|count|sum|max)$", ""))
                .isNotEmpty()
                .allMatch(name -> docs.contains("| `" + name + "` |"));
    }

    private static Map<String, Double> lastDay(Dashboard view, String title) {
        return view.panel(title, to - Duration.ofDays(1).toMillis(), to);
    }

    private static void assertOneRound(String title, Map<String, Integer> counts, double scale, double rounding) {
        Map<String, Double> shown = dashboard.panel(title, from, to);
        assertThat(shown).describedAs(title).containsOnlyKeys(counts.keySet());
        counts.forEach((legend, count) -> assertThat(shown.get(legend) * scale)
                .describedAs(title + ": " + legend)
                .isBetween(count * 0.999, count * STRETCH + rounding));
    }
}
