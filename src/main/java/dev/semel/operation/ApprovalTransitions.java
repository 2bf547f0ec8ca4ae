package dev.semel.operation;

import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.Optional;

/** Puts an operation before a person: when a request needs consent, and when time has passed. */
public final class ApprovalTransitions {
    /** A request that nobody decides is pointed out when one of this many parts of its record's life is left. */
    private static final int PARTS_OF_A_LIFE = 10;

    private static final String EXPIRED = "the approval expired";

    private ApprovalTransitions() {}

    /** A record keeps its number of approvers if the route's is lowered. */
    static Operation ask(Operation operation, long lasts, int approvers, long now) {
        Approval old = operation.approval();
        return ask(operation, lasts, approvers, old != null && old.runsOutAt() != 0 && now >= old.runsOutAt(), now);
    }

    private static Operation ask(Operation operation, long lasts, int approvers, boolean ranOut, long now) {
        Approval old = operation.approval();
        Approval asked = old == null
                ? new Approval(lasts, approvers, null, null, EarlierRevisions.NONE)
                : new Approval(lasts, Math.max(approvers, old.approvers()), null, null, old.earlier());
        boolean unused = ranOut && operation.state() != State.FAILED;
        return new OperationBuilder(operation, now)
                .approval(asked)
                .enter(new Status.AwaitingApproval(), unused ? Notice.Type.EXPIRED : null)
                .log(JournalEntry.Kind.APPROVAL_REQUIRED, ranOut ? EXPIRED : "")
                .done();
    }

    /** An attempt found that the approval had run out, which a clock that was set back may not show for long. */
    static Operation askAfterExpiry(Operation unsent, long now) {
        Approval approval = unsent.approval();
        return approval == null || unsent.state() != State.READY
                ? unsent
                : ask(unsent, approval.lasts(), approval.approvers(), true, now);
    }

    public static boolean isBackAfterExpiry(Operation waiting) {
        return waiting.journal()
                .contains(new JournalEntry(waiting.since(), JournalEntry.Kind.APPROVAL_REQUIRED, null, EXPIRED));
    }

    /** When {@link #expire} next has something to do, or {@link RecordSettings#FOREVER}. */
    public static long dueAt(Operation operation) {
        return Math.min(runsOutAt(operation), warnAt(operation));
    }

    /** Asks anew if an approval has run out unused, and warns once before an undecided request is forgotten. */
    public static Optional<Operation> expire(Operation current, long now) {
        Approval approval = current.approval();
        if (approval != null && now >= runsOutAt(current)) {
            return Optional.of(ask(current, approval.lasts(), approval.approvers(), now));
        }
        return now < warnAt(current)
                ? Optional.empty()
                : Optional.of(new OperationBuilder(current, now)
                        .log(JournalEntry.Kind.UNDECIDED, "")
                        .announce(Notice.Type.EXPIRING)
                        .done());
    }

    private static long runsOutAt(Operation operation) {
        Approval approval = operation.approval();
        boolean waits = operation.state() == State.READY || operation.state() == State.AWAITING_APPROVAL;
        return waits && approval != null && approval.runsOutAt() != 0 ? approval.runsOutAt() : RecordSettings.FOREVER;
    }

    private static long warnAt(Operation operation) {
        if (operation.state() != State.AWAITING_APPROVAL || operation.endsWith(JournalEntry.Kind.UNDECIDED)) {
            return RecordSettings.FOREVER;
        }
        long end = operation.expiresAt();
        return end == RecordSettings.FOREVER ? end : end - (end - operation.since()) / PARTS_OF_A_LIFE;
    }
}
