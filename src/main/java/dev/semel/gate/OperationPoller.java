package dev.semel.gate;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.State;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Watches a record for a caller that waits. Polling hears a change from any process, on either ledger. */
final class OperationPoller {
    private static final long FIRST_PAUSE = 5;
    private static final long LONGEST_PAUSE = 200;

    private final GateServices services;
    private final Operation seen;
    private final long began;
    private final long until;
    private final BooleanSupplier wanted;
    private final LongSupplier betweenReads;
    private final Promise<Operation> over = Promise.promise();
    private long unreadFor;

    private OperationPoller(
            GateServices services, Operation seen, long until, BooleanSupplier wanted, LongSupplier betweenReads) {
        this.services = services;
        this.seen = seen;
        began = services.ledger().now();
        this.until = until;
        this.wanted = wanted;
        this.betweenReads = betweenReads;
    }

    /** Gives the record once it has a new version or a mark of receipt, the time is {@code until}, or nobody wants it any more. */
    static Future<Operation> awaitChange(GateServices services, Operation seen, long until, BooleanSupplier wanted) {
        return awaitChange(services, seen, until, wanted, () -> 0);
    }

    /** The same for a long wait, which after its first moments leaves at least {@code betweenReads} milliseconds between reads. */
    static Future<Operation> awaitChange(
            GateServices services, Operation seen, long until, BooleanSupplier wanted, LongSupplier betweenReads) {
        OperationPoller poller = new OperationPoller(services, seen, until, wanted, betweenReads);
        poller.lookAfter(FIRST_PAUSE);
        return poller.over.future();
    }

    private boolean isUnchanged(Operation current) {
        return current.version() == seen.version()
                && (seen.state() != State.COMPLETED || current.owed().equals(seen.owed()));
    }

    private boolean goesOn() {
        return services.ledger().earliest(began) < until && wanted.getAsBoolean();
    }

    /** It wakes more often than a crowd may read, so that a caller that has left, or a drain, is noticed soon. */
    private void lookAfter(long pause) {
        services.timers()
                .pause(Math.max(1, Math.min(pause, until - services.ledger().earliest(began))))
                .andThen(woken -> {
                    unreadFor += pause;
                    if (pause == LONGEST_PAUSE && unreadFor < betweenReads.getAsLong() && goesOn()) {
                        lookAfter(pause);
                    } else {
                        read(Math.min(LONGEST_PAUSE, 2 * pause));
                    }
                })
                .onFailure(over::tryFail);
    }

    private void read(long nextPause) {
        unreadFor = 0;
        Future.succeededFuture(seen.id())
                .compose(services.ledger()::find)
                .otherwise(Optional.empty())
                .andThen(found -> {
                    Operation current = found.result().orElse(seen);
                    if (goesOn() && isUnchanged(current)) {
                        lookAfter(nextPause);
                    } else {
                        over.complete(current);
                    }
                })
                .onFailure(over::tryFail);
    }
}
