package dev.semel.ledger.store;

import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.operation.Compaction;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One conditional write: a record, and the index entries that must change with it.
 *
 * @param basis the record that must still stand; null if the slot must be empty
 * @param mayUseReserve whether to store it although the store is full
 */
public record ConditionalWrite(
        Kind kind,
        @Nullable Operation basis,
        Operation next,
        StoredRecord stored,
        Content content,
        List<IndexEntry> removed,
        List<IndexEntry> added,
        boolean mayUseReserve) {
    /** What happens to the slot. */
    public enum Kind {
        RESERVE,
        SWAP,
        /** Another operation takes over the slot. The request that opened it no longer counts for the old one. */
        SUCCEED
    }

    /** What happens to the content that the store has. */
    public enum Content {
        /** It gives way to that of {@code stored}, or to none. */
        REPLACE,
        KEEP,
        /** It stays, but expires sooner. */
        SHORTEN
    }

    /** Whether it takes on work, which a full store refuses. All else only brings the work that it has to an end. */
    boolean isNewWork() {
        return basis == null
                || needsEveryRecord()
                || (!next.state().mayHaveEffect()
                        && !compacts()
                        && !next.revision().isSameAs(basis.revision()));
    }

    /** Whether it only makes room. If it is lost, the record before it gives every request the same answer. */
    boolean compacts() {
        return basis != null && Compaction.isBare(next) && !Compaction.isBare(basis);
    }

    ConditionalWrite intoReserve(StoredRecord reduced) {
        return new ConditionalWrite(kind, basis, next, reduced, content, removed, added, true);
    }

    /** Whether it rests on there being no other record, or no later one, which only an intact store can promise. */
    public boolean needsEveryRecord() {
        return kind != Kind.SWAP || startsAttempt();
    }

    /** Whether a request leaves once this is stored. */
    boolean startsAttempt() {
        return next.state() == State.IN_FLIGHT
                && (basis == null || basis.sends().token() != next.sends().token());
    }

    /**
     * Whether losing this in a failover could cause a send that must not happen. Losing an attempt's result cannot: the
     * record falls back to in flight, and from there to unknown. Saving a request counts too, because its agent is told
     * not to repeat it.
     */
    public boolean guardsAgainstSending() {
        if (compacts()) {
            return false;
        }
        boolean couldBeSent = basis == null || !basis.state().mayHaveEffect();
        State state = next.state();
        return startsAttempt()
                || (couldBeSent && (state == State.CANCELLED || state == State.DENIED || state == State.COMPLETED))
                || replacesSavedRequest()
                || (couldBeSent && (isSaved(basis) != isSaved(next) || voidsApproval()))
                || gains(Flag.SUPERSEDED)
                || gains(Flag.DUPLICATES);
    }

    /** Semel would send the earlier revision by itself, although its agent has changed it. */
    private boolean replacesSavedRequest() {
        return basis != null && basis.saved() != null && !basis.revision().isSameAs(next.revision());
    }

    private static boolean isSaved(@Nullable Operation operation) {
        SavedRequest saved = operation == null ? null : operation.saved();
        return saved != null && saved.isKept();
    }

    /** A precondition that fails does. */
    private boolean voidsApproval() {
        return basis != null && next.state() == State.FAILED && !Objects.equals(basis.approval(), next.approval());
    }

    private boolean gains(Flag flag) {
        return next.has(flag) && (basis == null || !basis.has(flag));
    }
}
