package dev.semel.app;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Looks at the ledger every few seconds, so that neither a scrape nor a probe ever waits for it. */
record LedgerMonitor(Vertx vertx, Ledger ledger, LedgerGauges gauges, Readiness readiness, BooleanSupplier stopping) {
    private static final long EVERY_MILLIS = 5000;

    /** The longest wait between two tries of a delivery. */
    private static final long SOON_MILLIS = TimeUnit.MINUTES.toMillis(15);

    private static final Query OLDEST_APPROVED = Query.inView(Query.View.APPROVED, true, null, 1);
    private static final Query OLDEST_UNDELIVERED = Query.oldestWaiting(Query.UNDELIVERED);

    /** Looks now, and goes on looking until Semel stops. Never fails. */
    Future<Void> look() {
        if (stopping.getAsBoolean()) {
            return Future.succeededFuture();
        }
        Future<?> condition = ledger.condition().onSuccess(gauges::condition).onSuccess(readiness::ledger);
        Future<?> census = ledger.census().onComplete(seen -> gauges.census(seen.result(), ledger.now()));
        Future<?> approved =
                ledger.list(OLDEST_APPROVED).onComplete(seen -> gauges.oldestApproved(seen.result(), ledger.now()));
        Future<?> undelivered = ledger.list(OLDEST_UNDELIVERED)
                .onComplete(seen -> gauges.oldestUndelivered(seen.result(), ledger.now()));
        Future<?> deliveries = ledger.countDue(Ledger.Queue.DELIVERIES, ledger.now() + SOON_MILLIS)
                .onComplete(seen -> gauges.deliveries(seen.result()));
        return Future.join(condition, census, approved, undelivered, deliveries).transform(done -> {
            gauges.memory(ledger.memory());
            vertx.setTimer(EVERY_MILLIS, timer -> look());
            return Future.succeededFuture();
        });
    }
}
