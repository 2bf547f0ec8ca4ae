package dev.semel.gate;

import dev.semel.attempt.Attempt;
import dev.semel.attempt.StopSwitch;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Memo;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.route.Write;
import dev.semel.telemetry.TraceSpan;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.OptionalLong;

/** Decides whether a request can be answered now, or should first wait, reconcile an unknown, or try again. */
final class FollowUp {
    private final Gate gate;
    private final GateServices services;
    private final Capacity.Place place;
    private final Write write;
    private final Caller caller;
    private final Reservation reservation;
    private final CallerResults results;
    private final TraceSpan span;
    private int tries;
    private boolean reconciled;
    private boolean waited;
    private long upstreamNanos;

    /** What the flow does next. */
    sealed interface Next {}

    record Done(CallerResult result) implements Next {}

    /** Ask the ledger again, on this later reading of the record. */
    record Again(Operation seen) implements Next {}

    FollowUp(
            Gate gate,
            Capacity.Place place,
            Write write,
            Caller caller,
            Reservation reservation,
            CallerResults results,
            TraceSpan span) {
        this.gate = gate;
        this.place = place;
        this.write = write;
        this.caller = caller;
        this.reservation = reservation;
        this.results = results;
        this.span = span;
        services = gate.services();
    }

    Future<Next> withoutAttempt(Reservation.Result result) {
        Operation operation = result.operation();
        if (result instanceof Reservation.PossibleRetry) {
            services.ledger().noteRepeat(operation, Reason.POSSIBLE_RETRY);
            noteOtherParameters(operation);
            return done(results.possibleRetry(operation));
        }
        if (!(result instanceof Reservation.Held held)) {
            noteRepeat(operation, Reason.IN_FLIGHT);
            return done(results.overlap(operation));
        }
        if (held.reason() == Reason.NOT_SENT && reservation.checks().isDue(operation)) {
            return readPrecondition(operation);
        }
        if (caller.delivers() != null) {
            // Semel's own pass is no repeat, and does not wait: the request falls due again.
            return done(results.held(held.reason(), operation, ""));
        }
        if (held.reason() == Reason.OUTCOME_UNKNOWN
                && !reconciled
                && write.proposal().repeats(operation)) {
            return reconcile(operation);
        }
        String unreadable = reservation.checks().whyUnreadable();
        reservation.checks().forget();
        if (held.reason() == Reason.NOT_SENT && unreadable != null) {
            tries++;
            return mayRetry(operation)
                    ? await(operation, retryAt(operation))
                    : done(results.held(Reason.NOT_SENT, operation, unreadable));
        }
        long until = waitsUntil(held);
        if (now() >= until || !mayWait() || !findsRoomToWait()) {
            return conclude(held.reason(), operation);
        }
        if (held.reason() == Reason.IN_FLIGHT) {
            reservation.bindTo(operation);
        }
        return await(operation, until);
    }

    Future<Next> afterAttempt(Attempt.Recorded attempt, CallerAttempt listener) {
        tries++;
        reservation.checks().forget();
        upstreamNanos += attempt.judged().upstreamNanos();
        listener.releaseOnceStored();
        Operation operation = attempt.operation();
        if (caller.delivers() != null) {
            return done(new CallerResult.Silence(Reason.FORWARDED, operation, "Semel sent it by itself"));
        }
        Outcome outcome = attempt.judged().outcome();
        SendResult.Answered answered = attempt.judged().sent() instanceof SendResult.Answered given ? given : null;
        if (outcome instanceof Outcome.Lost lost) {
            services.reconciler().remember(operation, write);
            // A stream that its target ended in good order is the client's to resume.
            if (answered == null || !listener.isStreaming()) {
                listener.discardAnswer();
                CallerResult inDoubt = results.lost(operation, lost, answered);
                return attempt.stored() ? Future.succeededFuture(again(operation)) : done(inDoubt);
            }
        }
        if (outcome.equals(Outcome.Unsent.PAUSED)) {
            return done(results.held(Reason.PAUSED, operation, ""));
        }
        if (outcome.equals(Outcome.Unsent.APPROVAL_EXPIRED) && operation.state() == State.AWAITING_APPROVAL) {
            return done(results.held(Reason.APPROVAL_REQUIRED, operation, ""));
        }
        if (outcome.equals(StopSwitch.NOT_KNOWN) && !attempt.stored()) {
            return done(new CallerResult.Held(Reason.LEDGER_UNAVAILABLE, null, outcome.detail(), 0));
        }
        if (operation.state() == State.READY && attempt.stored() && !listener.isStreaming() && mayRetry(operation)) {
            listener.discardAnswer();
            reservation.unbind();
            return await(operation, retryAt(operation));
        }
        // The target's own "try later" would hide from the agent that Semel is going to.
        boolean takenOver = DeliveryTransitions.isPending(operation)
                && operation.sends().ofRevision() < write.proposal().sendLimit()
                && !listener.isStreaming();
        return done(
                answered == null || takenOver
                        ? results.held(Reason.NOT_SENT, operation, outcome.detail())
                        : listener.handOver(operation, answered));
    }

    private Future<Next> readPrecondition(Operation unsent) {
        long began = System.nanoTime();
        return reservation.readPrecondition(unsent).map(read -> {
            upstreamNanos += System.nanoTime() - began;
            return caller.isPresent()
                    ? new Again(unsent)
                    : new Done(results.held(Reason.NOT_SENT, unsent, "the caller left"));
        });
    }

    private boolean mayRetry(Operation ready) {
        return tries < write.retry().attempts()
                && mayWait()
                && retryAt(ready) - now() <= Math.max(write.proposal().timeout(), write.waitMillis());
    }

    private long retryAt(Operation ready) {
        return Math.max(ready.nextAttemptAt(), now() + (write.retry().backoff() << Math.min(tries - 1, 16)));
    }

    private Future<Next> reconcile(Operation unknown) {
        // Joining a check that is under way is only waiting.
        if (services.reconciler().isChecking(unknown) && !findsRoomToWait()) {
            services.reconciler().remember(unknown, write);
            return conclude(Reason.OUTCOME_UNKNOWN, unknown);
        }
        reconciled = true;
        waited = true;
        results.reconciling();
        return services.reconciler()
                .check(unknown, write, span)
                .recover(failure -> failure instanceof LedgerUnavailable
                        ? Future.succeededFuture(unknown)
                        : Future.failedFuture(failure))
                .map(this::again);
    }

    private long waitsUntil(Reservation.Held held) {
        long patience =
                RecordSettings.after(services.ledger().asSeenFrom(now(), caller.arrivedAt()), write.waitMillis());
        long nextAttemptAt = held.operation().nextAttemptAt();
        return switch (held.reason()) {
            case IN_FLIGHT, OUTCOME_UNKNOWN, APPROVAL_REQUIRED -> patience;
            case NOT_SENT -> nextAttemptAt <= patience ? nextAttemptAt : 0;
            default -> 0;
        };
    }

    private boolean mayWait() {
        return caller.isPresent() && !gate.isDraining();
    }

    /** The parameters of a compressed request can be larger than it is. */
    private boolean findsRoomToWait() {
        byte[] parameters = write.proposal().revision().parameters();
        long size = Math.max(write.call().size(), parameters == null ? 0 : parameters.length);
        return place.moveToWaiting(size + results.keptBytes());
    }

    private Future<Next> await(Operation seen, long until) {
        waited = true;
        return OperationPoller.awaitChange(services, seen, until, this::mayWait, gate.capacity()::millisBetweenReads)
                .compose(current -> {
                    // Revising it back would void the approval of the newer request, which would then do the same.
                    boolean overtaken = write.isRevisionOf(seen)
                            && !write.isRevisionOf(current)
                            && !current.state().mayHaveEffect();
                    return overtaken
                            ? conclude(Reason.PARAMETERS_CHANGED, current)
                            : Future.succeededFuture(again(current));
                });
    }

    private Next again(Operation current) {
        boolean sendable = current.state() == State.READY || current.state() == State.FAILED;
        if (sendable && (tries >= write.retry().attempts() || !mayWait())) {
            String cause = tries > 0 ? "its attempt had no effect" : "it stopped waiting";
            return new Done(results.held(Reason.NOT_SENT, current, cause));
        }
        return new Again(current);
    }

    private Future<Next> conclude(Reason reason, Operation operation) {
        noteRepeat(operation, reason);
        return done(results.of(reason, operation));
    }

    private void noteRepeat(Operation operation, Reason reason) {
        if (tries == 0 && reservation.isRepeat() && reason != Reason.PRECONDITION_FAILED) {
            services.ledger().noteRepeat(operation, reason);
        }
        if (reason == Reason.PARAMETERS_CHANGED || reason == Reason.CREDENTIAL_CHANGED) {
            noteOtherParameters(operation);
        }
    }

    /** They are shown to the operation's operators, so they must be of its route and account. */
    private void noteOtherParameters(Operation operation) {
        Subject ours = write.proposal().subject();
        byte[] parameters = write.proposal().revision().parameters();
        if (parameters != null
                && operation.state().mayHaveEffect()
                && !write.proposal().hasParametersOf(operation)
                && ours.route().equals(operation.subject().route())
                && Objects.equals(ours.account(), operation.subject().account())) {
            byte[] kept = parameters.length > Memo.MOST_BYTES ? new byte[0] : parameters;
            services.ledger().noteMemo(operation, new Memo(Memo.Kind.HELD, now(), kept));
        }
    }

    /** The time that Semel added, unless the request spent some on waiting or reconciling. */
    OptionalLong overheadSince(long receivedNanos) {
        return waited || reservation.hasWaited()
                ? OptionalLong.empty()
                : OptionalLong.of(System.nanoTime() - receivedNanos - upstreamNanos);
    }

    private long now() {
        return services.ledger().now();
    }

    private static Future<Next> done(CallerResult result) {
        return Future.succeededFuture(new Done(result));
    }
}
