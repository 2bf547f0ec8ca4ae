package dev.semel.operation;

import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import org.jspecify.annotations.Nullable;

/**
 * What a pause or a precondition makes of an {@link Admission} that would send a request or ask for approval. Each
 * takes the record as it stands {@link Admission#before} that step.
 */
public final class CheckTransitions {
    private CheckTransitions() {}

    /** The step goes ahead, and the record keeps what was read. */
    public static Admission cleared(Admission step, Reading reading, long now) {
        Operation noted = noting(step.operation(), reading, now).done();
        return new Admission(step.reason(), noted, true, false, step.before());
    }

    /** The record is stored without the step, so that a crash during the read leaves nothing in doubt. */
    public static Admission unread(@Nullable Operation found, Operation before, long now) {
        return before.equals(found)
                ? new Admission(Reason.NOT_SENT, before, false)
                : new Admission(Reason.NOT_SENT, waiting(found, before, now).done(), true);
    }

    public static Admission paused(@Nullable Operation found, Operation before, long now) {
        if (before.equals(found)) {
            return new Admission(Reason.PAUSED, before, false);
        }
        OperationBuilder draft =
                waiting(found, before, now).log(JournalEntry.Kind.NOT_SENT, Outcome.Unsent.PAUSED.detail());
        return new Admission(Reason.PAUSED, draft.done(), true);
    }

    /** An approval stays as it is. A credential that was refused is not saved, so that no delivery is promised. */
    public static Admission unreadable(
            @Nullable Operation found, Operation before, Outcome.TryLater why, boolean staleCredential, long now) {
        OperationBuilder draft = waiting(found, before, now).log(JournalEntry.Kind.NOT_SENT, why.detail());
        SavedRequest saved = before.saved();
        if (staleCredential && saved != null && saved.isKept()) {
            draft.saved(saved.erased(Obstacle.CREDENTIAL_REFUSED));
        }
        if (before.state() == State.READY && why.nextAttemptAt() > before.nextAttemptAt()) {
            draft.adjust(new Status.Ready(why.nextAttemptAt()));
        }
        return new Admission(Reason.NOT_SENT, draft.done(), true);
    }

    /** For a saved request, such a read spends a try, so that the next comes later and there is a last. */
    public static Admission undeliverable(Operation before, Outcome.TryLater why, boolean staleCredential, long now) {
        OperationBuilder draft = new OperationBuilder(before, now).log(JournalEntry.Kind.NOT_SENT, why.detail());
        SavedRequest saved = before.saved();
        if (staleCredential) {
            DeliveryTransitions.awaitFreshCredential(draft, before);
        } else {
            draft.saved(saved == null ? null : saved.triedOnceMore()).enter(new Status.Ready(why.nextAttemptAt()));
        }
        return new Admission(Reason.NOT_SENT, draft.done(), true);
    }

    /** Consent was given for a state of the target that is gone, so it is void. */
    public static Admission failed(Operation before, Reading reading, boolean delivering, long now) {
        Approval approval = before.approval();
        boolean voided = approval != null && approval.covers(before.revision(), now);
        Operation current = delivering ? DeliveryTransitions.takenUp(before, now) : before;
        OperationBuilder draft = noting(current, reading, now)
                .voidApproval()
                .log(JournalEntry.Kind.PRECONDITION_FAILED, voided ? "the approval is void" : "");
        // An agent that keeps asking must not cause a webhook each time.
        boolean again = before.state() == State.FAILED && before.endsWith(JournalEntry.Kind.PRECONDITION_FAILED);
        Operation ended = (again ? draft.newVersion() : draft.enter(new Status.Failed())).done();
        Operation failed = DeliveryTransitions.afterFailure(ended, delivering, now);
        return new Admission(Reason.PRECONDITION_FAILED, failed, true);
    }

    private static OperationBuilder noting(Operation operation, Reading reading, long now) {
        return new OperationBuilder(operation, now)
                .adopt(operation.subject(), operation.revision().with(reading), operation.terms());
    }

    /** A new or revised record has yet to enter its state. */
    private static OperationBuilder waiting(@Nullable Operation found, Operation before, long now) {
        OperationBuilder draft = new OperationBuilder(before, now);
        boolean entered = found != null && found.id().equals(before.id()) && found.state() == before.state();
        return entered ? draft : draft.enter(before.status());
    }
}
