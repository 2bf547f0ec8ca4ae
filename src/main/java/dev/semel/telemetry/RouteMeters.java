package dev.semel.telemetry;

import dev.semel.operation.Reason;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.UnknownCause;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One route's counters. Those without further labels exist, at 0, from the start. */
final class RouteMeters {
    /** An alert on a counter's increase misses the first event unless the series already stood at 0. */
    private static final List<Reason> ALERTED =
            List.of(Reason.CA_DISTRUSTED, Reason.LEDGER_UNAVAILABLE, Reason.OVERLOADED, Reason.UNPROTECTED);

    final Counter retries;
    final Counter replays;
    final Counter unkeyedRepeats;
    final Counter duplicates;
    final Counter falseBlocks;
    private final MeterRegistry registry;
    private final Tags route;
    private final Map<Reason, Counter> requests = new EnumMap<>(Reason.class);
    private final Map<State, Counter> writes = new EnumMap<>(State.class);

    RouteMeters(MeterRegistry registry, String name) {
        this.registry = registry;
        this.route = Tags.of("route", name);
        retries = counter("retries", "Requests that named an existing operation");
        replays = counter("replays", "Requests answered with a stored answer");
        unkeyedRepeats = counter("unkeyed.repeats", "Writes without a key that were sent although they looked alike");
        duplicates = counter("duplicates", "Operations found to have had more than one effect");
        falseBlocks = counter("false.blocks", "Suppressed repeats that an operator called new work");
    }

    void startAtZero() {
        ALERTED.forEach(this::requests);
        Arrays.asList(UnknownCause.values()).forEach(this::unknowns);
    }

    Counter requests(Reason reason) {
        return requests.computeIfAbsent(
                reason, first -> counter("requests", "Requests and tunnels by decision", "decision", first.code()));
    }

    Counter writes(State state) {
        return writes.computeIfAbsent(
                state,
                first -> counter("writes", "Protected requests, by the state that they left", "state", first.code()));
    }

    Counter unknowns(UnknownCause cause) {
        return counter("unknowns", "Attempts whose outcome was unknown", "cause", cause.code());
    }

    Counter reconciliations(Evidence method, String result) {
        return counter("reconciliations", "Resends and look-ups by result", "method", method.code(), "result", result);
    }

    Counter deliveries(State state) {
        return counter(
                "deliveries", "Attempts that Semel made by itself, by the state that they left", "state", state.code());
    }

    Counter deliveriesStopped(Obstacle why) {
        return counter("deliveries.stopped", "Saved requests that Semel could not deliver", "reason", why.code());
    }

    Counter operatorDecisions(String decision) {
        return counter("operator.decisions", "Decisions by operators", "decision", decision);
    }

    Counter observed(Reason would) {
        return counter("observed.writes", "Observed writes, by what protection would have done", "would", would.code());
    }

    Counter observedDuplicates(String kind) {
        return counter("observed.duplicates", "Observed writes that repeated an effect", "kind", kind);
    }

    Counter observationsDropped() {
        return counter("observations.dropped", "Observed writes that were sent but not recorded");
    }

    private Counter counter(String name, String help, String... labels) {
        return Counter.builder("semel." + name)
                .description(help)
                .tags(route.and(labels))
                .register(registry);
    }
}
