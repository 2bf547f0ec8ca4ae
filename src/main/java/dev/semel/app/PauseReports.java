package dev.semel.app;

import dev.semel.ledger.Pauses;
import dev.semel.policy.LivePolicy;
import dev.semel.telemetry.Telemetry;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts the pauses that this process goes by into its log and its metrics. */
final class PauseReports implements Consumer<Pauses> {
    private final MeterRegistry registry;
    private final Telemetry telemetry;
    private final LivePolicy live;
    private volatile Pauses seen = Pauses.NONE;

    PauseReports(MeterRegistry registry, Telemetry telemetry, LivePolicy live) {
        this.registry = registry;
        this.telemetry = telemetry;
        this.live = live;
        register(null);
    }

    @Override
    public void accept(Pauses now) {
        List<Pauses.Change> known = seen.journal();
        // A process that has just started does not retell the past.
        List<Pauses.Change> news = known.isEmpty() ? now.inForce() : now.journal();
        seen = now;
        now.inForce().forEach(pause -> register(pause.route()));
        news.stream()
                .filter(change -> !known.contains(change))
                .forEach(change -> telemetry.warn("Operator " + change.operator()
                        + (change.pauses() ? " paused " : " lifted the pause of ")
                        + (change.route() == null ? "all routes" : "the route " + change.route()) + " at "
                        + Instant.ofEpochMilli(change.at()) + "." + doubt(change)));
    }

    private String doubt(Pauses.Change change) {
        return !change.pauses()
                        || change.route() == null
                        || live.current().protectedNames().contains(change.route())
                ? ""
                : " This Semel protects no route of that name. If it was renamed, its new writes are NOT paused.";
    }

    private void register(@Nullable String route) {
        Gauge.builder("semel.paused", () -> seen.has(route) ? 1 : 0)
                .description("Whether an operator has stopped the route's sends; the route * stands for all")
                .tag("route", route == null ? "*" : route)
                .register(registry);
    }
}
