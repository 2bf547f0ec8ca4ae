package dev.semel.console;

import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.State;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.Optional;
import java.util.function.Function;

/**
 * Stores an operator's decision, if the operation is still as the operator saw it.
 *
 * @param reconciler tries to settle an unknown, and gives the record as it then stands
 */
record Decisions(Vertx vertx, Ledger ledger, Function<Operation, Future<Operation>> reconciler, Telemetry telemetry) {
    /** Nobody reads another operator's denial and overturns it sooner than this. */
    private static final long SAME_MOMENT = 2_000;

    /** A slower look-up goes on after the operator has been answered. */
    private static final long RECONCILE_WAIT = 10_000;

    Future<Operation> decide(Decision decision, Operation read, ApiRequest request) {
        DecisionBody body = DecisionBody.of(decision, request.json());
        return store(body, read, request.grant())
                .compose(stored -> decision == Decision.RECONCILE ? reconcile(stored) : Future.succeededFuture(stored));
    }

    Future<Operation> store(DecisionBody body, Operation read, Grant grant) {
        body.choice().rightsLacking(grant).forEach(grant::require);
        OperatorTransitions.By by = grant.by(read, body.note(), ledger.now());
        refuseStaleView(read, body, by);
        // A write that loses a race is applied again only if the winner, say a webhook's claim, left the version alone.
        return ledger.update(
                        read,
                        current -> unchanged(current, read)
                                ? body.choice().apply(current, body.resultId(), by)
                                : Optional.empty())
                .map(written -> {
                    Operation current = written.current();
                    if (current == null) {
                        throw ApiError.noSuchOperation();
                    }
                    if (!written.stored()) {
                        throw unchanged(current, read)
                                ? ApiError.notApplicable(body.choice().whyNot(current))
                                : changed(current);
                    }
                    telemetry.operatorDecided(
                            current, grant.name(), body.choice().decision().code());
                    return current;
                });
    }

    private static boolean unchanged(Operation current, Operation read) {
        return current.id().equals(read.id()) && current.version() == read.version();
    }

    private static void refuseStaleView(Operation read, DecisionBody body, OperatorTransitions.By by) {
        if (!body.revision().isEmpty()
                && !body.revision().equals(read.revision().digest())) {
            throw ApiError.stale("That is not the operation's current revision. Look at its parameters again.");
        }
        Long version = body.version();
        if (version != null && version != read.version()) {
            throw changed(read);
        }
        if (version == null && body.choice() == Choice.APPROVE && justDeniedByAnother(read, by)) {
            throw ApiError.stale(
                    "Another operator denied it a moment ago. To overturn that, look again and send its version too.");
        }
    }

    private static boolean justDeniedByAnother(Operation read, OperatorTransitions.By by) {
        Approval approval = read.approval();
        Approval.Decision last = approval == null ? null : approval.decision();
        return last != null
                && read.state() == State.DENIED
                && !last.operator().equals(by.operator())
                && by.now() - last.at() < SAME_MOMENT;
    }

    static ApiError changed(Operation current) {
        return ApiError.stale("The operation has changed since you saw it, and is now "
                + current.state().code() + ". Look at it again.");
    }

    private Future<Operation> reconcile(Operation requested) {
        Promise<Operation> answer = Promise.promise();
        long timer = vertx.setTimer(RECONCILE_WAIT, unused -> answer.tryComplete(requested));
        reconciler.apply(requested).onComplete(checked -> {
            vertx.cancelTimer(timer);
            answer.tryComplete(checked.succeeded() ? checked.result() : requested);
        });
        return answer.future();
    }
}
