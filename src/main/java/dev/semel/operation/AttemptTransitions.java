package dev.semel.operation;

import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import java.util.Optional;

/** The transitions that end an attempt. Each gives nothing if the record needs no change. */
public final class AttemptTransitions {
    private AttemptTransitions() {}

    /**
     * Records what the attempt that was reserved as {@code attempt} proved, on the record as it is now. Applying one
     * outcome twice changes no state, so a write whose reply was lost can be tried again.
     */
    public static Optional<Operation> settle(Operation current, Operation attempt, Outcome outcome, long now) {
        if (EventRule.isReopenedSince(current, attempt)) {
            return Optional.empty();
        }
        boolean latest = current.isCompact()
                ? current.sends().total() == attempt.sends().total()
                : current.sends().token() == attempt.sends().token();
        if (outcome instanceof Outcome.Applied applied) {
            return applied.evidence() == Evidence.REDIRECT
                    ? redirected(current, attempt, applied, latest, now)
                    : applied(current, attempt, applied, latest, now);
        }
        if (latest && current.status() instanceof Status.InFlight flight) {
            Status.Unknown before = flight.resending();
            return Optional.of(before == null ? first(current, outcome, now) : resent(current, before, outcome, now));
        }
        if (latest && isLapsedFirstAttempt(current, attempt) && outcome instanceof Outcome.Unsent) {
            return Optional.of(first(current, outcome, now));
        }
        boolean answered = outcome instanceof Outcome.Refused || outcome instanceof Outcome.TryLater;
        boolean recordedAlready = latest && !current.state().mayHaveEffect();
        return answered && !recordedAlready
                ? Optional.of(new OperationBuilder(current, now)
                        .log(JournalEntry.Kind.LATE_ANSWER, outcome.detail())
                        .done())
                : Optional.empty();
    }

    /** An attempt whose owner went silent may have been sent, so it can only become unknown. */
    public static Optional<Operation> lapse(Operation current, long now) {
        return current.state() == State.IN_FLIGHT && now >= current.sends().leaseEnd()
                ? settle(
                        current,
                        current,
                        new Outcome.Lost(UnknownCause.LEASE_LAPSED, UnknownCause.LEASE_LAPSED.code()),
                        now)
                : Optional.empty();
    }

    /** Puts off the deadline of an attempt whose caller is still waiting. */
    public static Optional<Operation> prolong(Operation current, Operation attempt, long deadline, long now) {
        AttemptHistory sends = current.sends();
        return current.state() == State.IN_FLIGHT
                        && sends.token() == attempt.sends().token()
                        && sends.deadline() < deadline
                ? Optional.of(new OperationBuilder(current, now)
                        .sends(sends.withDeadline(deadline))
                        .done())
                : Optional.empty();
    }

    private static boolean isLapsedFirstAttempt(Operation current, Operation attempt) {
        return current.state() == State.UNKNOWN && !attempt.isBeingResent();
    }

    private static Operation first(Operation current, Outcome outcome, long now) {
        OperationBuilder draft = new OperationBuilder(current, now);
        if (outcome instanceof Outcome.Unsent unsent) {
            SavedRequest saved = current.saved();
            if (saved != null && current.isBeingDelivered() && unsent.equals(Outcome.Unsent.PAUSED)) {
                draft.saved(saved.withTryGivenBack());
            }
            draft.log(JournalEntry.Kind.NOT_SENT, unsent.detail())
                    .sends(current.sends().takenBack())
                    .enterUnlessSuperseded(new Status.Ready(0));
        } else if (outcome instanceof Outcome.TryLater later) {
            draft.log(JournalEntry.Kind.TRY_LATER, later.detail())
                    .enterUnlessSuperseded(new Status.Ready(later.nextAttemptAt()));
        } else if (outcome instanceof Outcome.Lost lost) {
            unknown(draft, current, lost.cause(), lost.detail(), now);
        } else {
            draft.log(JournalEntry.Kind.REFUSED, outcome.detail())
                    .sends(current.sends().withKeyRetired());
            if (outcome instanceof Outcome.Refused refused && refused.staleCredential()) {
                DeliveryTransitions.awaitFreshCredential(draft, current);
            } else {
                draft.enterUnlessSuperseded(new Status.Failed());
                return DeliveryTransitions.afterFailure(draft.done(), current.isBeingDelivered(), now);
            }
        }
        return outcome.equals(Outcome.Unsent.APPROVAL_EXPIRED)
                ? ApprovalTransitions.askAfterExpiry(draft.done(), now)
                : draft.done();
    }

    static OperationBuilder unknown(
            OperationBuilder draft, Operation current, UnknownCause cause, String detail, long now) {
        long checkAt = current.terms().reconcilable() ? now + ReconcileTransitions.backOff(0) : 0;
        return draft.log(JournalEntry.Kind.UNKNOWN, detail)
                .owed(NoKeyRule.applies(current) ? current.owed().missed(now) : current.owed())
                .enter(new Status.Unknown(cause, now, 0, checkAt, 0));
    }

    /** A resend that was refused or not sent says nothing about the attempt before it. */
    private static Operation resent(Operation current, Status.Unknown before, Outcome outcome, long now) {
        Status.Unknown after = outcome instanceof Outcome.Lost lost && lost.cause() == UnknownCause.INCONCLUSIVE_ANSWER
                ? new Status.Unknown(lost.cause(), before.since(), before.checks(), 0, 0)
                : before;
        long retryAt = outcome instanceof Outcome.TryLater later ? later.nextAttemptAt() : 0;
        return new OperationBuilder(current, now)
                .log(JournalEntry.Kind.UNKNOWN, "resend: " + outcome.detail())
                .sends(outcome instanceof Outcome.Unsent ? current.sends().takenBack() : current.sends())
                .enter(
                        outcome instanceof Outcome.Refused
                                ? ReconcileTransitions.checkedOnceMore(after, now)
                                : ReconcileTransitions.putOff(after, retryAt, now))
                .done();
    }

    /** A redirect speaks only for a first attempt that is still open, and settles no doubt that one has raised. */
    private static Optional<Operation> redirected(
            Operation current, Operation attempt, Outcome.Applied redirect, boolean latest, long now) {
        Status.Unknown doubt = current.doubt();
        boolean open =
                current.state() == State.IN_FLIGHT || (doubt != null && doubt.cause() != UnknownCause.REDIRECTED);
        return latest && open && !attempt.isBeingResent()
                ? applied(current, attempt, redirect, true, now)
                : settle(current, attempt, new Outcome.Lost(UnknownCause.REDIRECTED, redirect.detail()), now);
    }

    private static Optional<Operation> applied(
            Operation current, Operation attempt, Outcome.Applied applied, boolean latest, long now) {
        Evidence evidence = attempt.isBeingResent() && applied.evidence().provesEffect()
                ? Evidence.PROVIDER_KEY
                : applied.evidence();
        boolean onTime = latest && current.state() == State.IN_FLIGHT;
        boolean mayBeSecondEffect = !latest && !sharesProviderKey(current, attempt);
        OperationBuilder draft = new OperationBuilder(current, now);
        if (current.status() instanceof Status.Completed completed) {
            boolean byAnAnswer = completed.evidence() != Evidence.LOOKUP && completed.evidence() != Evidence.OPERATOR;
            if (byAnAnswer && latest && !current.has(Flag.DUPLICATES)) {
                return Optional.empty();
            }
            // Callers may have been given the first result already, so it stands.
            if (completed.answer() != null || byAnAnswer) {
                draft.log(JournalEntry.Kind.LATE_ANSWER, applied.detail());
                return Optional.of(flagIf(mayBeSecondEffect, draft).done());
            }
        }
        draft.adopt(attempt.subject(), attempt.revision(), attempt.terms())
                .log(onTime ? JournalEntry.Kind.COMPLETED : JournalEntry.Kind.LATE_ANSWER, applied.detail());
        Outcome.Applied result = new Outcome.Applied(
                applied.answer(), applied.resultId(), applied.detail(), evidence, applied.location());
        complete(draft, current, result, onTime && !attempt.isBeingResent() && !attempt.isBeingDelivered(), now);
        return Optional.of(flagIf(mayBeSecondEffect, draft).done());
    }

    private static boolean sharesProviderKey(Operation current, Operation attempt) {
        AttemptHistory.ProviderKey ours = attempt.sends().providerKey();
        AttemptHistory.ProviderKey theirs = current.sends().providerKey();
        return ours != null && theirs != null && ours.value().equals(theirs.value());
    }

    private static OperationBuilder flagIf(boolean mayBeSecondEffect, OperationBuilder draft) {
        return mayBeSecondEffect
                ? draft.mark(Flag.DUPLICATES, true)
                        .log(JournalEntry.Kind.DUPLICATE, "an earlier attempt took effect after another had started")
                : draft;
    }

    /** {@code attended} is whether the result is the timely answer to a caller's own attempt. */
    static OperationBuilder complete(
            OperationBuilder draft, Operation current, Outcome.Applied result, boolean attended, long now) {
        long window = current.id().keyed() ? 0 : current.terms().repeatWindow();
        return draft.owed(NoKeyRule.onCompletion(current, attended, now))
                .enter(new Status.Completed(
                        result.evidence(),
                        result.resultId(),
                        result.answer(),
                        window == 0 ? 0 : RecordSettings.after(now, window),
                        result.location()));
    }
}
