package dev.semel.operation;

import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operation while a transition rewrites it. */
final class OperationBuilder {
    static final int JOURNAL_CAP = 64;

    private final Operation from;
    private final long now;
    private final List<JournalEntry> journal;
    private OperationId id;
    private Subject subject;
    private Revision revision;
    private RecordSettings terms;
    private Status status;
    private long since;
    private long version;
    private AttemptHistory sends;
    private @Nullable Approval approval;
    private Set<Flag> marks;
    private @Nullable PendingWebhook webhooks;
    private @Nullable SavedRequest saved;
    private OwedAnswers owed;
    private RoutineCounter routine;
    private List<String> asked;
    private List<Alias> aliases;
    private @Nullable String decider;

    OperationBuilder(Operation from, long now) {
        this.from = from;
        this.now = now;
        journal = new ArrayList<>(from.journal());
        id = from.id();
        subject = from.subject();
        revision = from.revision();
        terms = from.terms();
        status = from.status();
        since = from.since();
        version = from.version();
        sends = from.sends();
        approval = from.approval();
        marks = from.marks();
        webhooks = from.webhooks();
        saved = from.saved();
        owed = from.owed();
        routine = from.routine();
        asked = from.asked();
        aliases = from.aliases();
    }

    /** An operation that the ledger has not seen. */
    static Operation blank(
            OperationId id,
            Subject subject,
            @Nullable OperationId repeatOf,
            Revision revision,
            RecordSettings terms,
            long now) {
        return new Operation(
                id,
                subject,
                repeatOf,
                revision,
                terms,
                new Status.Ready(0),
                now,
                now,
                0,
                AttemptHistory.NONE,
                null,
                Set.of(),
                null,
                null,
                OwedAnswers.NOTHING,
                RoutineCounter.NONE,
                List.of(),
                List.of(),
                List.of(),
                0,
                1,
                null);
    }

    OperationBuilder enter(Status next) {
        return enter(next, null);
    }

    /** {@code cause} is announced ahead of what the new state itself has to say. */
    OperationBuilder enter(Status next, Notice.@Nullable Type cause) {
        since = next instanceof Status.Unknown unknown ? unknown.since() : now;
        status = next;
        saved = saved == null ? null : saved.moving(from.state(), next.state(), now);
        newVersion();
        if (cause != null) {
            announce(cause);
        }
        if (settles(next.state())) {
            announce(Notice.Type.SETTLED);
        }
        if (next instanceof Status.AwaitingApproval) {
            announce(Notice.Type.AWAITING_APPROVAL);
        } else if (next instanceof Status.Unknown unknown && unknown.checks() == 0) {
            announce(Notice.Type.UNKNOWN);
        }
        // Its request was erased while it waited, and its agent may have been told not to come back.
        Obstacle obstacle = saved == null ? null : saved.obstacle();
        if (obstacle != null && next instanceof Status.Ready && (decider != null || from.state() == State.UNKNOWN)) {
            log(JournalEntry.Kind.DELIVERY_STOPPED, obstacle.code()).announce(Notice.Type.DELIVERY_STOPPED);
        }
        return this;
    }

    /** Whether this ends a doubt, corrects a result, or ends an operation whose caller may not be there to hear it. */
    private boolean settles(State next) {
        if (next == State.IN_FLIGHT || next == State.UNKNOWN) {
            return false;
        }
        if (from.state() == State.COMPLETED) {
            return decider != null;
        }
        boolean ends = next == State.COMPLETED || next == State.FAILED || next == State.CANCELLED;
        return from.doubt() != null || (ends && (approval != null || decider != null || from.outlivedItsCaller()));
    }

    /** Owes a webhook about the operation as it stands now. */
    OperationBuilder announce(Notice.Type type) {
        Approval.First first = approval == null ? null : approval.first();
        String operator = type != Notice.Type.AWAITING_APPROVAL ? decider : first == null ? null : first.operator();
        Notice news = new Notice(type, now, version, status.state(), revision.digest(), operator);
        webhooks = webhooks == null ? PendingWebhook.of(news) : webhooks.plus(news);
        return this;
    }

    /** Enters a state without an effect, unless a newer intent was waiting for just that to cancel this one. */
    OperationBuilder enterUnlessSuperseded(Status next) {
        return marks.contains(Flag.SUPERSEDED)
                ? enter(new Status.Cancelled()).log(JournalEntry.Kind.CANCELLED, "superseded")
                : enter(next);
    }

    /** Changes a state's details in a way that no earlier verdict depends on. */
    OperationBuilder adjust(Status sameState) {
        status = sameState;
        return this;
    }

    /** Taking the clock keeps versions apart even when a record expires and its key is used again. */
    OperationBuilder newVersion() {
        version = Math.max(from.version() + 1, now);
        return this;
    }

    OperationBuilder adopt(Subject newSubject, Revision newRevision, RecordSettings newTerms) {
        saved = newRevision.isSameAs(revision) ? saved : null;
        subject = newSubject;
        revision = newRevision;
        terms = newTerms;
        return this;
    }

    OperationBuilder event(Subject.InEvent changed) {
        subject = subject.withEvent(changed);
        return this;
    }

    OperationBuilder id(OperationId changed) {
        id = changed;
        return this;
    }

    OperationBuilder webhooks(@Nullable PendingWebhook changed) {
        webhooks = changed;
        return this;
    }

    OperationBuilder saved(@Nullable SavedRequest changed) {
        saved = changed;
        return this;
    }

    OperationBuilder owed(OwedAnswers changed) {
        owed = changed;
        return this;
    }

    OperationBuilder routine(RoutineCounter changed) {
        routine = changed;
        return this;
    }

    OperationBuilder asked(List<String> changed) {
        asked = changed;
        return this;
    }

    OperationBuilder aliases(List<Alias> changed) {
        aliases = changed;
        return this;
    }

    OperationBuilder sends(AttemptHistory changed) {
        sends = changed;
        return this;
    }

    OperationBuilder approval(@Nullable Approval changed) {
        approval = changed;
        return this;
    }

    /** Whatever was decided no longer counts. One that needed consent needs it anew. */
    OperationBuilder voidApproval() {
        return approval(approval == null ? null : approval.with(null));
    }

    OperationBuilder mark(Flag mark, boolean present) {
        if (marks.contains(mark) != present) {
            Set<Flag> changed = EnumSet.noneOf(Flag.class);
            changed.addAll(marks);
            if (present) {
                changed.add(mark);
            } else {
                changed.remove(mark);
            }
            marks = Set.copyOf(changed);
        }
        return this;
    }

    OperationBuilder log(JournalEntry.Kind kind, String detail) {
        return log(kind, null, detail);
    }

    OperationBuilder log(JournalEntry.Kind kind, @Nullable String operator, String detail) {
        if (journal.size() >= JOURNAL_CAP) {
            journal.remove(leastNeededEntry());
        }
        journal.add(new JournalEntry(now, kind, operator, detail));
        decider = operator == null ? decider : operator;
        return this;
    }

    /** The opening entries and people's decisions are the last to go. */
    private int leastNeededEntry() {
        int opening = JOURNAL_CAP / 8;
        for (int i = opening; i < journal.size(); i++) {
            if (!journal.get(i).isDecision()) {
                return i;
            }
        }
        return opening;
    }

    Operation done() {
        return new Operation(
                id,
                subject,
                from.repeatOf(),
                revision,
                terms,
                status,
                from.createdAt(),
                since,
                version,
                sends,
                approval,
                marks,
                webhooks,
                saved,
                owed,
                routine,
                asked,
                aliases,
                List.copyOf(journal),
                from.etag(),
                from.requests(),
                from.locked());
    }
}
