package dev.semel.ledger.store;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Future;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Redis and SQLite each provide: records with a conditional write and an expiry, one ordered index, and the
 * repeats, memos and pauses beside them. It follows {@link Ledger}'s rules for threads, timeouts and failures.
 */
public interface Store {
    int BYTES_A_READ = 1 << 20;

    String CLOCK_JUMPED = "The ledger's clock has just jumped, or this process was suspended.";
    String RECOVERED = "The ledger takes writes again.";

    LedgerClock clock();

    default long now() {
        return clock().now();
    }

    /** Whether this machine may have been suspended since the store's clock was read. */
    boolean mayHaveSlept();

    /**
     * Applies a change and its index entries together, or not at all. The record keeps the count of requests that the
     * store has. A reservation that finds an occupant adds its own count to the occupant's.
     * A change that is not {@link LedgerClock#isTimely} is refused, and a full store takes only one that
     * {@link ConditionalWrite#mayUseReserve}.
     */
    Future<Result> write(ConditionalWrite change);

    /**
     * For each id in turn, its own record or else the one in its slot. After the first, it may stop early so as to
     * stay near {@link #BYTES_A_READ}.
     */
    Future<List<Optional<StoredRecord>>> read(List<OperationId> ids);

    /** The entries in the ranges, as runs that are each in the order asked for. A list may come in several runs. */
    Future<List<List<IndexEntry>>> scan(List<Range> ranges);

    /** For each start, which is a list and perhaps a position in it, how many of that list's entries come after it. */
    Future<long[]> count(List<byte[]> starts);

    /** Removes an entry if its record is gone, as after an eviction. */
    Future<Void> discard(IndexEntry entry);

    /** Appends to each operation's repeats, keeping the last {@link RepeatJournal#KEPT_BYTES}. */
    Future<Void> note(List<Note> notes);

    Future<byte[]> repeats(OperationId id);

    /** Keeps a small value under a name that begins with a hex digit, in place of any earlier one. */
    Future<Void> putMemo(String name, byte[] value, long expiresAt, boolean evenIfFull);

    /** No bytes if there is none. */
    Future<byte[]> memo(String name);

    Future<Ledger.Condition> condition();

    default Ledger.@Nullable Memory memory() {
        return null;
    }

    /** The stored pauses, or no bytes. If they are still those that are {@code known}, they need not be fetched. */
    Future<byte[]> pauses(byte[] known);

    /** Stores the pauses if they are still as {@code read}, even in a full store. Gives whether they now stand. */
    Future<Boolean> swapPauses(byte[] read, byte[] next);

    Future<Boolean> acceptLoss();

    /** See {@link Checkpoint#generation}. */
    long generation(OperationId id);

    Future<Void> close();

    /**
     * What a write found.
     *
     * @param requests the count of the record that now stands
     * @param occupant what stood in the way, if anything did
     * @param repeated whether an earlier try, whose reply was lost, may have been applied
     */
    record Result(boolean applied, int requests, @Nullable StoredRecord occupant, boolean repeated) {}

    /** Up to {@code count} entries a run, past the position {@code from}, of each list that has the prefix. */
    record Range(byte[] prefix, byte[] from, boolean descending, int count) {}

    /** Repeats of one operation, with the entry that replaces its last among the suppressed. */
    record Note(OperationId id, byte[] events, @Nullable IndexEntry suppressed, long expiresAt) {
        /** Both as one, with only the last {@link RepeatJournal#KEPT_BYTES} of their repeats. */
        public Note followedBy(Note later) {
            byte[] all = ByteBuffer.allocate(events.length + later.events.length)
                    .put(events)
                    .put(later.events)
                    .array();
            byte[] kept = Arrays.copyOfRange(all, Math.max(0, all.length - RepeatJournal.KEPT_BYTES), all.length);
            return new Note(id, kept, later.suppressed == null ? suppressed : later.suppressed, later.expiresAt);
        }
    }
}
