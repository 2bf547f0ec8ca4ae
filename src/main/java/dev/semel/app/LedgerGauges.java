package dev.semel.app;

import dev.semel.ledger.Ledger;
import dev.semel.operation.parts.State;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What was last seen of the ledger as a whole. Every process on one ledger reports the same values. */
final class LedgerGauges {
    private static final List<State> OPEN =
            List.of(State.AWAITING_APPROVAL, State.READY, State.IN_FLIGHT, State.UNKNOWN);

    private volatile boolean up;
    private volatile boolean emptied;
    private volatile boolean full;
    private volatile @Nullable Map<State, Ledger.Tally> census;
    private volatile long countedAt;
    private volatile double approvedSeconds = Double.NaN;
    private volatile double undeliveredSeconds = Double.NaN;
    private volatile double deliveries = Double.NaN;
    private volatile Ledger.@Nullable Memory memory;

    void register(MeterRegistry registry) {
        Gauge.builder("semel.ledger.up", () -> up ? 1 : 0)
                .description("Whether the ledger accepts writes")
                .register(registry);
        Gauge.builder("semel.ledger.emptied", () -> emptied ? 1 : 0)
                .description("Whether the ledger lost its data and no operator has accepted the loss")
                .register(registry);
        Gauge.builder("semel.ledger.full", () -> full ? 1 : 0)
                .description("Whether the ledger refuses new writes for lack of memory or disk")
                .register(registry);
        Gauge.builder("semel.oldest.approved.seconds", () -> approvedSeconds)
                .description("How long the oldest approved operation has waited to be sent")
                .register(registry);
        Gauge.builder("semel.oldest.undelivered.seconds", () -> undeliveredSeconds)
                .description("How long the oldest operation whose delivery has stopped or failed has waited")
                .register(registry);
        Gauge.builder("semel.deliveries.waiting", () -> deliveries)
                .description("Saved requests that Semel is about to send, or to try again")
                .register(registry);
        Gauge.builder("semel.ledger.memory.used.bytes", () -> read(Ledger.Memory::used))
                .description("The memory that Redis, or its fullest master, uses")
                .register(registry);
        Gauge.builder("semel.ledger.memory.max.bytes", () -> read(Ledger.Memory::most))
                .description("That server's maxmemory, or 0 if it has none")
                .register(registry);
        for (State state : OPEN) {
            Gauge.builder("semel.open.operations", () -> read(state, Ledger.Tally::count))
                    .description("Operations that wait for something, across the ledger")
                    .tag("state", state.code())
                    .register(registry);
            Gauge.builder(
                            "semel.oldest.open.seconds",
                            () -> read(state, tally -> Math.max(0, countedAt - tally.oldestSince()) / 1000.0))
                    .description("How long the oldest such operation has waited")
                    .tag("state", state.code())
                    .register(registry);
        }
    }

    void condition(Ledger.Condition seen) {
        up = seen.problem() == null;
        emptied = seen.emptied();
        full = seen.full();
    }

    /** Null while the ledger cannot be read, which shows as NaN: 0 would claim that nothing waits. */
    void census(@Nullable Map<State, Ledger.Tally> seen, long now) {
        census = seen;
        countedAt = now;
    }

    void oldestApproved(Ledger.@Nullable Page oldest, long now) {
        approvedSeconds = age(oldest, now);
    }

    void oldestUndelivered(Ledger.@Nullable Page oldest, long now) {
        undeliveredSeconds = age(oldest, now);
    }

    private static double age(Ledger.@Nullable Page oldest, long now) {
        return oldest == null
                ? Double.NaN
                : oldest.items().stream()
                        .mapToDouble(operation -> Math.max(0, now - operation.since()) / 1000.0)
                        .sum();
    }

    void deliveries(@Nullable Long waiting) {
        deliveries = waiting == null ? Double.NaN : waiting.doubleValue();
    }

    void memory(Ledger.@Nullable Memory seen) {
        memory = seen;
    }

    private double read(ToDoubleFunction<Ledger.Memory> figure) {
        Ledger.Memory seen = memory;
        return seen == null ? Double.NaN : figure.applyAsDouble(seen);
    }

    private double read(State state, ToDoubleFunction<Ledger.Tally> figure) {
        Map<State, Ledger.Tally> seen = census;
        if (seen == null) {
            return Double.NaN;
        }
        Ledger.Tally tally = seen.get(state);
        return tally == null || tally.count() == 0 ? 0 : figure.applyAsDouble(tally);
    }
}
