package dev.semel.background;

import dev.semel.ledger.Ledger;
import dev.semel.operation.ApprovalTransitions;
import dev.semel.operation.Operation;
import io.vertx.core.Future;

/** Notices approvals that run out and requests that nobody decides. Every process may look, and only one writes. */
public record ApprovalExpiry(Ledger ledger, Rounds rounds) {
    private static final long PERIOD_MILLIS = 1_000;
    private static final int PAGE = 100;

    public void start() {
        rounds.runAfter(PERIOD_MILLIS, this::round, ended -> start());
    }

    public Future<Void> round() {
        return ledger.due(Ledger.Queue.APPROVALS, ledger.now(), null, PAGE)
                .compose(page ->
                        Future.join(page.items().stream().map(this::expire).toList()))
                .mapEmpty();
    }

    private Future<Ledger.Written> expire(Operation due) {
        return ledger.update(due, current -> ApprovalTransitions.expire(current, ledger.now()));
    }
}
