package dev.semel.operation;

import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The transitions that a person or a newer intent asks for. Each gives nothing if the view was stale. */
public final class OperatorTransitions {
    private OperatorTransitions() {}

    /**
     * Who decided, why and when.
     *
     * @param token stands for the operator's token; null if that is shared, and so names no one person
     */
    public record By(
            String operator,
            String note,
            long now,
            @Nullable String token) {}

    /** Consents to one revision. A denied one may still be approved. */
    public static Optional<Operation> approve(Operation current, String revision, By by) {
        boolean open = current.state() == State.AWAITING_APPROVAL || current.state() == State.DENIED;
        return open && !current.isOnlyHistory(by.now()) ? decide(current, revision, true, by) : Optional.empty();
    }

    /** Refuses one revision. Consent that was given already is withdrawn by {@link #cancel}. */
    public static Optional<Operation> deny(Operation current, String revision, By by) {
        return current.state() == State.AWAITING_APPROVAL ? decide(current, revision, false, by) : Optional.empty();
    }

    private static Optional<Operation> decide(Operation current, String revision, boolean granted, By by) {
        Approval approval = current.approval();
        if (approval == null || !current.revision().digest().equals(revision)) {
            return Optional.empty();
        }
        if (granted && approval.approvers() > 1) {
            return approveAsOneOfTwo(current, approval, by);
        }
        return Optional.of(decided(current, approval, granted, by));
    }

    private static Optional<Operation> approveAsOneOfTwo(Operation current, Approval approval, By by) {
        String token = by.token();
        Approval.First first = approval.first();
        if (token == null) {
            return Optional.empty();
        }
        if (first == null || by.now() >= approval.runsOutAt()) {
            return Optional.of(journal(current, JournalEntry.Kind.FIRST_APPROVAL, by)
                    .approval(approval.begunBy(new Approval.First(by.operator(), token, by.now())))
                    .enter(new Status.AwaitingApproval())
                    .done());
        }
        return first.operator().equals(by.operator()) || first.token().equals(token)
                ? Optional.empty()
                : Optional.of(decided(current, approval, true, by));
    }

    private static Operation decided(Operation current, Approval approval, boolean granted, By by) {
        String revision = current.revision().digest();
        return journal(current, granted ? JournalEntry.Kind.APPROVED : JournalEntry.Kind.DENIED, by)
                .approval(approval.with(new Approval.Decision(granted, revision, by.operator(), by.now())))
                .enter(
                        granted ? new Status.Ready(0) : new Status.Denied(),
                        granted ? Notice.Type.APPROVED : Notice.Type.DENIED)
                .done();
    }

    public static Optional<Operation> cancel(Operation current, By by) {
        return current.state().mayHaveEffect() || current.state() == State.CANCELLED
                ? Optional.empty()
                : Optional.of(journal(current, JournalEntry.Kind.CANCELLED, by)
                        .enter(new Status.Cancelled())
                        .done());
    }

    public static Optional<Operation> resolveCompleted(Operation current, long version, String resultId, By by) {
        if (current.version() != version || current.state() != State.UNKNOWN) {
            return Optional.empty();
        }
        return Optional.of(AttemptTransitions.complete(
                        journal(current, JournalEntry.Kind.RESOLVED_COMPLETED, by),
                        current,
                        onWord(resultId),
                        false,
                        by.now())
                .done());
    }

    private static Outcome.Applied onWord(String resultId) {
        return new Outcome.Applied(null, resultId.isEmpty() ? null : resultId, "", Evidence.OPERATOR, null);
    }

    /** Gives a completed operation another result id or, with none, releases it. Its stored answer goes either way. */
    public static Optional<Operation> correct(Operation current, long version, @Nullable String resultId, By by) {
        if (current.version() != version || current.state() != State.COMPLETED) {
            return Optional.empty();
        }
        OperationBuilder corrected = resultId == null
                ? release(current, by)
                : AttemptTransitions.complete(
                        journal(current, JournalEntry.Kind.CORRECTED, by), current, onWord(resultId), false, by.now());
        return Optional.of(corrected.done());
    }

    /** Releases an unknown, or an operation that may have used up its sends. One that needed consent needs it anew. */
    public static Optional<Operation> resolveNotApplied(Operation current, long version, By by) {
        boolean sentInVain = (current.state() == State.READY || current.state() == State.FAILED)
                && current.sends().ofRevision() > 0;
        if (current.version() != version || !(current.state() == State.UNKNOWN || sentInVain)) {
            return Optional.empty();
        }
        return Optional.of(release(current, by).done());
    }

    private static OperationBuilder release(Operation current, By by) {
        return journal(current, JournalEntry.Kind.RESOLVED_NOT_APPLIED, by)
                .sends(current.sends().countedAfresh().withKeyRetired())
                .voidApproval()
                .enterUnlessSuperseded(
                        current.approval() == null ? new Status.Ready(0) : new Status.AwaitingApproval());
    }

    /** Makes an unknown's next check due, for whichever process holds the credentials. */
    public static Optional<Operation> requestReconcile(Operation current, By by) {
        if (!(current.status() instanceof Status.Unknown unknown)) {
            return Optional.empty();
        }
        long checkAt = Math.max(by.now(), unknown.claimedUntil());
        return Optional.of(journal(current, JournalEntry.Kind.RECONCILE_REQUESTED, by)
                .adjust(unknown.withCheck(checkAt, unknown.claimedUntil()))
                .done());
    }

    /** Says that a suppressed repeat was new work. Without a key, the next identical request is a new operation. */
    public static Optional<Operation> falseBlock(Operation current, By by) {
        return current.requests() < 2 || current.has(Flag.FALSE_BLOCK)
                ? Optional.empty()
                : Optional.of(journal(current, JournalEntry.Kind.FALSE_BLOCK, by)
                        .mark(Flag.FALSE_BLOCK, true)
                        .newVersion()
                        .done());
    }

    /** Withdraws an intent. One that may have had an effect is cancelled only if it turns out to have had none. */
    public static Optional<Operation> supersede(Operation current, long now) {
        if (current.state() == State.CANCELLED || current.has(Flag.SUPERSEDED)) {
            return Optional.empty();
        }
        OperationBuilder draft =
                new OperationBuilder(current, now).mark(Flag.SUPERSEDED, true).log(JournalEntry.Kind.SUPERSEDED, "");
        return Optional.of((current.state().mayHaveEffect() ? draft : draft.enter(new Status.Cancelled())).done());
    }

    /** The record of an intent that is withdrawn before its request has arrived. */
    public static Operation supersedeUnseen(String slot, String intent, Proposal newer, long now) {
        Subject like = newer.subject();
        Subject subject = new Subject(like.route(), like.tls(), like.destination(), like.account(), intent);
        Operation blank =
                OperationBuilder.blank(new OperationId(slot, ""), subject, null, Revision.NONE, newer.terms(), now);
        return supersede(blank.stored(0, 0), now).orElseThrow();
    }

    private static OperationBuilder journal(Operation current, JournalEntry.Kind kind, By by) {
        return new OperationBuilder(current, by.now()).log(kind, by.operator(), by.note());
    }
}
