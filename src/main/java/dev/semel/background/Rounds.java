package dev.semel.background;

import dev.semel.ledger.LedgerUnavailable;
import dev.semel.runtime.Timers;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs work that no caller waits for, a round at a time, until the process stops. */
public record Rounds(Timers timers, Telemetry telemetry, BooleanSupplier stopped) {
    /** Runs a round and gives {@code then} its result, which is null if it failed or threw. */
    public <T> void run(Supplier<Future<T>> round, Consumer<@Nullable T> then) {
        if (!isStopped()) {
            Future.succeededFuture()
                    .compose(begun -> round.get())
                    .onFailure(this::report)
                    .onComplete(ended -> then.accept(ended.result()));
        }
    }

    public <T> void runAfter(long millis, Supplier<Future<T>> round, Consumer<@Nullable T> then) {
        timers.after(millis, () -> run(round, then));
    }

    public boolean isStopped() {
        return stopped.getAsBoolean();
    }

    /** Logs a failure as a bug, unless it is an outage of the ledger, which reports its own. */
    public void report(Throwable failure) {
        if (!(failure instanceof LedgerUnavailable)) {
            telemetry.bug(failure);
        }
    }
}
