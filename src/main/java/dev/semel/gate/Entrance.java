package dev.semel.gate;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.operation.Admission;
import dev.semel.operation.Call;
import dev.semel.operation.Cause;
import dev.semel.operation.Deciding;
import dev.semel.operation.Operation;
import dev.semel.operation.OperationId;
import dev.semel.operation.Proposal;
import dev.semel.operation.Reason;
import dev.semel.operation.State;
import dev.semel.policy.UnusableRequest;
import dev.semel.policy.Write;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Gets the ledger's word on one request: reads its slot, and stores what {@link Admission} decides. */
final class Entrance {
    private final Services services;
    private final Ledger ledger;
    private final Write write;
    private final Proposal proposal;
    private final long arrivedAt;
    private @Nullable OperationId retryOf;
    private boolean repeat;
    private boolean counted;

    Entrance(Services services, Write write, long arrivedAt, @Nullable OperationId retryOf) {
        this.services = services;
        this.write = write;
        this.retryOf = retryOf;
        ledger = services.ledger();
        proposal = write.proposal();
        this.arrivedAt = arrivedAt;
    }

    /**
     * A decision that the ledger holds.
     *
     * @param outgoing the request to send, if the operation was reserved for it
     */
    record Entry(
            Reason reason, Operation operation, @Nullable Call outgoing) {}

    /** Whether the operation was there before this request. */
    boolean isRepeat() {
        return repeat;
    }

    /** Fails with {@link LedgerUnavailable} or {@link UnusableRequest}. */
    Future<Entry> enter() {
        Write.Superseded older = write.supersedes();
        Future<Void> caughtUp = older == null ? catchUp() : withdraw(older).compose(withdrawn -> catchUp());
        return caughtUp.compose(nothing -> enterEmptySlot());
    }

    private Future<Void> catchUp() {
        return services.backlog().catchUp(proposal.slot());
    }

    /** Decides anew, on a later reading of the record. */
    Future<Entry> reenter(Operation found) {
        Admission admission = Admission.next(found, proposal, arrivedAt, retryOf, ledger.now(), services.random());
        if (admission.operation().id().equals(found.id())) {
            retryOf = found.id();
            noteRepeat();
        }
        return admission.changed()
                ? store(found, admission)
                : Future.succeededFuture(new Entry(admission.reason(), found, null));
    }

    private void noteRepeat() {
        if (!counted) {
            counted = true;
            repeat = true;
            services.telemetry().retried(proposal.subject().route());
        }
    }

    /** The older intent is withdrawn first, so that the two can never both be on their way. */
    private Future<?> withdraw(Write.Superseded older) {
        return ledger.reserve(Deciding.supersedeUnseen(older.slot(), older.intent(), proposal, ledger.now()))
                .compose(written -> {
                    Operation occupant = written.occupant();
                    return occupant == null
                            ? Future.succeededFuture(written)
                            : ledger.update(occupant, each -> Deciding.supersede(each, ledger.now()));
                });
    }

    private Future<Entry> enterEmptySlot() {
        return store(null, Admission.first(proposal, ledger.now(), services.random()));
    }

    private Future<Entry> store(@Nullable Operation found, Admission admission) {
        Operation next = admission.operation();
        Call outgoing;
        try {
            // Before the reservation, so that a request that cannot be stamped leaves no trace.
            outgoing = admission.reason() == Reason.FORWARDED ? write.outgoing(next) : null;
        } catch (UnusableRequest unusable) {
            return Future.failedFuture(unusable);
        }
        Future<Ledger.Written> writing =
                outgoing != null ? services.recorder().reserve(found, next) : ledger.write(found, next);
        return writing.compose(written -> {
            Operation current = written.current();
            if (current == null) {
                return enterEmptySlot();
            }
            if (!written.stored()) {
                return reenter(current);
            }
            report(found, current);
            return Future.succeededFuture(new Entry(admission.reason(), current, outgoing));
        });
    }

    private void report(@Nullable Operation before, Operation after) {
        counted = true;
        retryOf = after.id();
        if (before == null) {
            return;
        }
        if (!before.id().equals(after.id())) {
            repeat = false;
            services.telemetry().unkeyedRepeat(proposal.subject().route());
        } else if (before.state() == State.IN_FLIGHT && !before.isBeingResent() && after.state() == State.UNKNOWN) {
            services.telemetry().becameUnknown(after, Cause.LEASE_LAPSED);
        }
    }
}
