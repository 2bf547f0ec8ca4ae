package dev.semel.gate;

import dev.semel.http.Response;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.operation.EventRule;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Reason;
import dev.semel.operation.ReconcileTransitions;
import dev.semel.operation.ReconcileTransitions.ResendRules;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.upstream.SendResult;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Works out what one caller is told, which depends on what became of its own attempt. */
final class CallerResults {
    private final GateServices services;
    private final Write write;
    private final Caller caller;
    private OwnAttempt own = Progress.NOTHING_SENT;

    private sealed interface OwnAttempt {}

    private enum Progress implements OwnAttempt {
        NOTHING_SENT,
        MAYBE_SENT
    }

    /** It was sent, and nothing is proved. */
    private record InDoubt(
            Operation operation,
            UnknownCause cause,
            @Nullable Response upstream,
            boolean relayed) implements OwnAttempt {
        CallerResult about(Operation current) {
            return relayed && upstream != null
                    ? new CallerResult.Original(current, upstream, null)
                    : new CallerResult.Lost(current, cause, upstream);
        }
    }

    CallerResults(GateServices services, Write write, Caller caller) {
        this.services = services;
        this.write = write;
        this.caller = caller;
    }

    void attempting() {
        own = Progress.MAYBE_SENT;
    }

    /** Reconciling may resend the request. */
    void reconciling() {
        own = own instanceof InDoubt ? own : Progress.MAYBE_SENT;
    }

    /** Notes that the caller's own attempt was lost. Gives what to say unless something better becomes known. */
    CallerResult lost(Operation operation, Outcome.Lost lost, SendResult.@Nullable Answered answered) {
        InDoubt doubt = answered == null
                ? new InDoubt(operation, lost.cause(), null, false)
                : new InDoubt(operation, lost.cause(), answered.answer(), lost.relayed() && answered.whole());
        own = doubt;
        return doubt.about(operation);
    }

    /** The size of the inconclusive answer that it keeps for the caller. */
    int keptBytes() {
        return own instanceof InDoubt doubt && doubt.upstream() != null
                ? doubt.upstream().body().length
                : 0;
    }

    /** For a request that the record answers, for this reason. */
    CallerResult of(Reason reason, Operation operation) {
        if (reason == Reason.REPLAYED
                && operation.status() instanceof Status.Completed completed
                && completed.answer() != null) {
            return new CallerResult.Replay(
                    own instanceof InDoubt ? Reason.RECONCILED : reason,
                    operation,
                    completed.answer(),
                    completed.evidence());
        }
        if (own instanceof InDoubt doubt && (reason == Reason.OUTCOME_UNKNOWN || reason == Reason.IN_FLIGHT)) {
            return doubt.about(operation);
        }
        String cause =
                switch (reason) {
                    case PARAMETERS_CHANGED -> otherRequest(operation);
                    case ALREADY_COMPLETED -> staleness(operation);
                    default -> "";
                };
        return held(reason, operation, cause);
    }

    /** Why an event's operation is not replayed, with the remedy; empty if its answer is merely gone. */
    private static String staleness(Operation operation) {
        if (EventRule.isPolled(operation)) {
            return "it keeps coming back in one event, so its answer may be out of date. A read or a poll needs a route"
                    + " with action: pass, and separate actions need a Semel-Intent each";
        }
        String change = operation.has(Flag.REVERSED) ? "may have undone it" : "has changed the same thing";
        return operation.has(Flag.REPLACED)
                ? "a later write of its event " + change + ". To do it again, give this request a Semel-Intent"
                : "";
    }

    /** Names the operation's request if this one has only its key in common with it. */
    private String otherRequest(Operation operation) {
        Revision ours = write.proposal().revision();
        Revision theirs = operation.revision();
        boolean samePlace = ours.method().equals(theirs.method()) && ours.path().equals(theirs.path());
        return samePlace || operation.isCompact() || !operation.state().mayHaveEffect()
                ? ""
                : "its key was used for another request, " + theirs.method() + " " + theirs.path();
    }

    CallerResult held(Reason reason, Operation operation, String cause) {
        long now = services.ledger().now();
        boolean needsAPerson = reason == Reason.OUTCOME_UNKNOWN
                && write.lookUp().isEmpty()
                && ReconcileTransitions.areResendsOver(operation, ResendRules.of(write.proposal()), now);
        long pause = needsAPerson ? CallerResult.Held.NO_RETRY : Math.max(0, operation.nextAttemptAt() - now);
        return reason == Reason.NOT_SENT && !caller.isPresent()
                ? new CallerResult.Silence(Reason.ABANDONED, operation, cause)
                : new CallerResult.Held(reason, operation, cause, pause);
    }

    CallerResult overlap(Operation inFlight) {
        return new CallerResult.Held(
                Reason.IN_FLIGHT, inFlight, "it overlaps an identical request", CallerResult.Held.NO_RETRY);
    }

    /** Another caller's operation is not named. */
    CallerResult possibleRetry(Operation resembled) {
        long seconds = Math.max(0, services.ledger().now() - resembled.sends().sentAt()) / 1000;
        String fate = resembled.tookEffect() ? "took effect" : "may have taken effect";
        String where = EventRule.mayBeRedoneBy(resembled, write.proposal()) ? " in this event" : "";
        return new CallerResult.Held(
                Reason.POSSIBLE_RETRY,
                write.proposal().hasCallerOf(resembled) ? resembled : null,
                "a similar request was sent" + where + " " + seconds + " s ago and " + fate,
                CallerResult.Held.NO_RETRY);
    }

    CallerResult failure(Throwable failure) {
        String cause = String.valueOf(failure.getMessage());
        if (failure instanceof UnusableRequest) {
            return new CallerResult.Held(Reason.BAD_REQUEST, null, cause, 0);
        }
        if (failure instanceof Handover.TurnedAway turnedAway) {
            return turnedAway.result();
        }
        if (failure instanceof CancellationException) {
            return new CallerResult.Silence(Reason.ABANDONED, null, "the caller left");
        }
        if (failure instanceof LedgerUnavailable) {
            return own instanceof InDoubt doubt
                    ? doubt.about(doubt.operation())
                    : new CallerResult.Held(Reason.LEDGER_UNAVAILABLE, null, cause, 0);
        }
        if (failure instanceof OutOfMemoryError && own == Progress.NOTHING_SENT) {
            return new CallerResult.Held(Reason.OVERLOADED, null, "Semel has no memory to spare for it", 0);
        }
        // No answer at all is the only one that is sure to be true.
        services.telemetry().bug(failure);
        return new CallerResult.Silence(Reason.ABANDONED, null, "a fault in Semel");
    }
}
