package dev.semel.telemetry;

import dev.semel.operation.State;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What was last seen of the ledger as a whole. Every process on one ledger reports the same values. */
public final class LedgerGauges {
    private static final List<State> OPEN =
            List.of(State.AWAITING_APPROVAL, State.READY, State.IN_FLIGHT, State.UNKNOWN);

    /** The operations in one state. */
    public record Waiting(long count, long oldestMillis) {}

    private volatile boolean up;
    private volatile boolean emptied;
    private volatile @Nullable Map<State, Waiting> waiting;

    public void register(MeterRegistry registry) {
        Gauge.builder("semel.ledger.up", () -> up ? 1 : 0)
                .description("Whether the ledger accepts writes")
                .register(registry);
        Gauge.builder("semel.ledger.emptied", () -> emptied ? 1 : 0)
                .description("Whether the ledger lost its data and no operator has accepted the loss")
                .register(registry);
        for (State state : OPEN) {
            Gauge.builder("semel.open.operations", () -> read(state, Waiting::count))
                    .description("Operations that wait for something, across the ledger")
                    .tag("state", state.code())
                    .register(registry);
            Gauge.builder("semel.oldest.open.seconds", () -> read(state, some -> some.oldestMillis() / 1000.0))
                    .description("How long the oldest such operation has waited")
                    .tag("state", state.code())
                    .register(registry);
        }
    }

    public void condition(boolean acceptsWrites, boolean wasEmptied) {
        up = acceptsWrites;
        emptied = wasEmptied;
    }

    /** Null while the ledger cannot be read, which shows as NaN: 0 would claim that nothing waits. */
    public void waiting(@Nullable Map<State, Waiting> seen) {
        waiting = seen;
    }

    private Number read(State state, Function<Waiting, Number> figure) {
        Map<State, Waiting> seen = waiting;
        return seen == null ? Double.NaN : figure.apply(seen.getOrDefault(state, new Waiting(0, 0)));
    }
}
