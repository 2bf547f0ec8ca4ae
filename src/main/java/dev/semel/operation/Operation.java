package dev.semel.operation;

import dev.semel.http.Response;
import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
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
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The ledger's record of one intended write.
 *
 * @param repeatOf the operation that this one was sent in spite of, as an identical or a similar request
 * @param since when it entered its state
 * @param version changes with the state, the revision or a decision, and never repeats
 * @param saved the request that Semel sends by itself, on a route that delivers
 * @param asked the slots of the requests that were told that they may be its retries
 * @param journal its transitions, oldest first; the ledger keeps mere repeats beside the record
 * @param etag set by the ledger on every write, and compared by the next
 * @param requests how many requests named this operation, counted by the ledger
 * @param locked its encrypted parts, if this process lacks their key; they are then null above
 */
public record Operation(
        OperationId id,
        Subject subject,
        @Nullable OperationId repeatOf,
        Revision revision,
        RecordSettings terms,
        Status status,
        long createdAt,
        long since,
        long version,
        AttemptHistory sends,
        @Nullable Approval approval,
        Set<Flag> marks,
        @Nullable PendingWebhook webhooks,
        @Nullable SavedRequest saved,
        OwedAnswers owed,
        RoutineCounter routine,
        List<String> asked,
        List<Alias> aliases,
        List<JournalEntry> journal,
        long etag,
        int requests,
        @Nullable EncryptedFields locked) {

    public State state() {
        return status.state();
    }

    /** Whether a key names it, be it only since its route was edited. */
    public boolean keyed() {
        return id.keyed() || aliases.stream().anyMatch(Alias::keyed);
    }

    public boolean answersTo(String slot) {
        return id.slot().equals(slot)
                || aliases.stream().anyMatch(alias -> alias.slot().equals(slot));
    }

    /** Whether it is one of many identical requests, such as a poll. */
    public boolean isRoutine() {
        return routine.holdsAt(createdAt);
    }

    /** What is known of an outcome that was lost, also while a resend is under way. */
    public Status.@Nullable Unknown doubt() {
        if (status instanceof Status.InFlight flight) {
            return flight.resending();
        }
        return status instanceof Status.Unknown unknown ? unknown : null;
    }

    /** Whether there is proof that it took effect. */
    public boolean tookEffect() {
        return status instanceof Status.Completed completed
                && completed.evidence().provesEffect();
    }

    /** Whether its parameters or answer are under a key that this process lacks. */
    public boolean isUnreadable() {
        return locked != null && locked.essential();
    }

    /** Whether its request is forgotten, but for a few short hashes. See {@link Compaction}. */
    public boolean isCompact() {
        return terms.compact();
    }

    public boolean has(Flag mark) {
        return marks.contains(mark);
    }

    /** Whether the attempt in flight is a resend under the provider key. */
    public boolean isBeingResent() {
        return status instanceof Status.InFlight flight && flight.resending() != null;
    }

    /** For the record of a reserved attempt: whether Semel makes it by itself, with the saved request. */
    public boolean isBeingDelivered() {
        return saved != null && saved.isKept() && saved.tries() > 0 && !isBeingResent();
    }

    public boolean endsWith(JournalEntry.Kind kind) {
        return !journal.isEmpty() && journal.get(journal.size() - 1).kind() == kind;
    }

    public @Nullable String resultId() {
        return status instanceof Status.Completed completed ? completed.resultId() : null;
    }

    public @Nullable Response answer() {
        return status instanceof Status.Completed completed ? completed.answer() : null;
    }

    /** When a request would next be sent, if that is later than its state began; otherwise 0. */
    public long nextAttemptAt() {
        return status instanceof Status.Ready ready ? ready.nextAttemptAt() : 0;
    }

    /** Whether a person ever decided on it. Its journal and parameters are then kept for {@code keep-key}. */
    public boolean wasDecided() {
        return hasEntry(JournalEntry::isDecision);
    }

    /** Whether it went on without its caller: it was in doubt, or Semel sent it by itself. */
    boolean outlivedItsCaller() {
        return hasEntry(
                entry -> entry.kind() == JournalEntry.Kind.UNKNOWN || entry.kind() == JournalEntry.Kind.DELIVERY);
    }

    /** Every write asks this, so it makes no iterator. */
    private boolean hasEntry(Predicate<JournalEntry> test) {
        for (int i = 0; i < journal.size(); i++) {
            if (test.test(journal.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** Whether it has consent, be it expired, and waits to be sent. */
    public boolean isApprovedUnsent() {
        return status instanceof Status.Ready && approval != null && approval.expiresAt() != 0;
    }

    /** Whether Semel does not deliver it after all, or has failed to. Its agent may have been told not to come back. */
    public boolean hasStoppedDelivery() {
        return hasFailedDelivery() || (status instanceof Status.Ready && saved != null && saved.obstacle() != null);
    }

    public boolean hasFailedDelivery() {
        return state() == State.FAILED && saved != null && saved.obstacle() == Obstacle.FAILED;
    }

    /** Whether it has no key, and would be forgotten by now if nobody had decided on it. */
    boolean isKeptForItsDecision(long at) {
        return wasDecided() && !keyed() && at >= neededUntil();
    }

    /** Whether no request belongs to it any more. One that can still be sent keeps its slot, or both might be. */
    public boolean isOnlyHistory(long at) {
        boolean over = state() == State.COMPLETED || state() == State.DENIED || state() == State.CANCELLED;
        return over && isKeptForItsDecision(at);
    }

    /** When the ledger may forget the operation, or {@link RecordSettings#FOREVER}. */
    public long expiresAt() {
        return wasDecided() ? Math.max(neededUntil(), RecordSettings.after(since, terms.keepKey())) : neededUntil();
    }

    /** Until when requests must be able to find it. */
    long neededUntil() {
        if (status instanceof Status.InFlight || status instanceof Status.Unknown) {
            return terms.observed() ? since + RecordSettings.OBSERVED_FOR : RecordSettings.FOREVER;
        }
        long kept = keyed() ? Math.max(terms.keepKey(), terms.keepAnswer()) : terms.keepAnswer();
        long needed = status instanceof Status.Completed
                ? NoKeyRule.heldUntil(this)
                : Math.max(nextAttemptAt(), approval == null ? 0 : RecordSettings.after(since, approval.lasts()));
        boolean waits = status instanceof Status.Ready || status instanceof Status.AwaitingApproval;
        long promised = waits && saved != null ? saved.neededUntil() : 0;
        return Math.max(RecordSettings.after(since, kept), Math.max(needed, promised));
    }

    /** When the ledger must forget a completed operation's parameters, or {@link RecordSettings#FOREVER}. */
    public long parametersExpireAt() {
        return wasDecided() ? expiresAt() : RecordSettings.after(since, terms.keepAnswer());
    }

    /** When the ledger must forget its answer. Without a key that is as soon as nobody can be owed it. */
    public long answerExpiresAt() {
        long kept = RecordSettings.after(since, terms.keepAnswer());
        return keyed() || !(status instanceof Status.Completed) ? kept : Math.min(kept, NoKeyRule.heldUntil(this));
    }

    /** This operation as the ledger holds it. */
    public Operation stored(long newEtag, int newRequests) {
        return new Operation(
                id,
                subject,
                repeatOf,
                revision,
                terms,
                status,
                createdAt,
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
                journal,
                newEtag,
                newRequests,
                locked);
    }

    /** This operation with less of its result. The version stays. */
    public Operation withStatus(Status.Completed reduced) {
        return new OperationBuilder(this, since).adjust(reduced).done();
    }

    /** This operation with other webhooks owed, or none. The version stays. */
    public Operation withWebhooks(@Nullable PendingWebhook changed) {
        return new OperationBuilder(this, since).webhooks(changed).done();
    }

    /** This operation under another name, for showing what would be sent. */
    public Operation withId(OperationId other) {
        return new OperationBuilder(this, since).id(other).done();
    }
}
