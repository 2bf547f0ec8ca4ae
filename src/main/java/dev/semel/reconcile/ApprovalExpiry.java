package dev.semel.reconcile;

import dev.semel.attempt.BackgroundFailures;
import dev.semel.ledger.Ledger;
import dev.semel.operation.ApprovalTransitions;
import dev.semel.operation.Operation;
import dev.semel.runtime.Timers;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Future;
import java.util.function.BooleanSupplier;

/** Notices approvals that run out and requests that nobody decides. Every process may look, and only one writes. */
public record ApprovalExpiry(Ledger ledger, Timers timers, Telemetry telemetry, BooleanSupplier stopped) {
    private static final long PERIOD_MILLIS = 1_000;
    private static final int PAGE = 100;

    public void start() {
        timers.after(PERIOD_MILLIS, () -> {
            if (!stopped.getAsBoolean()) {
                Future.succeededFuture()
                        .compose(begun -> round())
                        .onFailure(BackgroundFailures.reportTo(telemetry))
                        .onComplete(ended -> start());
            }
        });
    }

    public Future<?> round() {
        return ledger.due(Ledger.Queue.APPROVALS, ledger.now(), null, PAGE)
                .compose(page ->
                        Future.join(page.items().stream().map(this::expire).toList()));
    }

    private Future<Ledger.Written> expire(Operation due) {
        return ledger.update(due, current -> ApprovalTransitions.expire(current, ledger.now()));
    }
}
