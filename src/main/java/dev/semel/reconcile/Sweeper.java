package dev.semel.reconcile;

import dev.semel.background.Rounds;
import dev.semel.ledger.Ledger;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.UnknownCause;
import io.vertx.core.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The background round: lapsed leases become unknown, and unknowns whose turn has come are queued for a check. */
public final class Sweeper {
    private static final long PERIOD_MILLIS = 1_000;
    private static final int PAGE = 50;
    private static final int PAGES_A_ROUND = 10;

    private final Ledger ledger;
    private final Reconciler reconciler;
    private final Rounds rounds;
    private final CheckQueue queue;
    private @Nullable String newCursor;
    private @Nullable String oldCursor;
    private boolean caughtUp;

    public Sweeper(Ledger ledger, Reconciler reconciler, Rounds rounds) {
        this.ledger = ledger;
        this.reconciler = reconciler;
        this.rounds = rounds;
        queue = new CheckQueue(ledger, reconciler, rounds);
    }

    public void start() {
        rounds.runAfter(PERIOD_MILLIS, this::round, ended -> start());
    }

    private Future<Void> round() {
        reconciler.forgetOldRequests();
        return lapseLeases().compose(lapsed -> queueUnknowns());
    }

    /** Makes overdue attempts unknown, as many as one round takes. */
    public Future<Void> lapseLeases() {
        return lapseLeases(null, PAGES_A_ROUND);
    }

    private Future<Void> lapseLeases(@Nullable String cursor, int pages) {
        return ledger.due(Ledger.Queue.LEASES, ledger.now(), cursor, PAGE)
                .compose(page -> Future.join(
                                page.items().stream().map(this::lapse).toList())
                        .map(page))
                .compose(page -> page.next() == null || pages == 1
                        ? Future.succeededFuture()
                        : lapseLeases(page.next(), pages - 1));
    }

    private Future<Ledger.Written> lapse(Operation overdue) {
        return ledger.update(
                        overdue,
                        current ->
                                hasLapsed(current) ? AttemptTransitions.lapse(current, ledger.now()) : Optional.empty())
                .onSuccess(written -> {
                    Operation lapsed = written.ifStored();
                    if (lapsed != null && !overdue.isBeingResent()) {
                        rounds.telemetry().becameUnknown(lapsed, UnknownCause.LEASE_LAPSED);
                    }
                });
    }

    private boolean hasLapsed(Operation attempt) {
        return attempt.sends().hasLapsed(ledger::earliest);
    }

    /** Each unknown is read once as it falls due, so those that stay due cannot hold up the ones behind them. */
    private Future<Void> queueUnknowns() {
        if (caughtUp && (queue.takeHasRoomAgain() || reconciler.takeCanCheckMore())) {
            newCursor = null;
        }
        return readNew(PAGES_A_ROUND).compose(read -> newCursor == null ? Future.succeededFuture() : readOld());
    }

    private Future<Void> readNew(int pages) {
        return queuePage(newCursor).compose(page -> {
            caughtUp = page.next() == null;
            newCursor = caughtUp ? newCursor : page.next();
            return caughtUp || pages == 1 ? Future.succeededFuture() : readNew(pages - 1);
        });
    }

    /** One page a round finds those that were written late, or that time has made fit for a resend. */
    private Future<Void> readOld() {
        return queuePage(oldCursor)
                .onSuccess(page -> {
                    boolean allOnOnePage = oldCursor == null && page.next() == null;
                    newCursor = allOnOnePage ? null : newCursor;
                    oldCursor = page.next();
                })
                .mapEmpty();
    }

    private Future<Ledger.Page> queuePage(@Nullable String cursor) {
        return ledger.due(Ledger.Queue.CHECKS, ledger.now(), cursor, PAGE).map(page -> {
            page.items().forEach(queue::add);
            return page;
        });
    }
}
