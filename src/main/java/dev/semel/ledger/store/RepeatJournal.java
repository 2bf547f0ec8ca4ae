package dev.semel.ledger.store;

import dev.semel.ledger.format.FieldReader;
import dev.semel.ledger.format.FieldWriter;
import dev.semel.ledger.format.Index;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The journal of requests that were not sent. Nobody waits for it, so it is written late, and a few operations at a time:
 * Redis does nothing else while it takes a batch.
 */
public final class RepeatJournal {
    public static final int KEPT = 32;
    private static final int EVENT_LENGTH = 32;
    public static final int KEPT_BYTES = KEPT * EVENT_LENGTH;

    private static final long KEPT_FOR = 7 * 24 * 3_600_000L;
    private static final int MOST_OPERATIONS = 2048;
    private static final int MOST_UNDER_WAY = 4 * MOST_OPERATIONS;
    private static final int BATCH = 32;
    private static final long SHORTEST_DELAY = 20;
    private static final long LONGEST_DELAY = 1000;

    private final Vertx vertx;
    private final Store store;
    private final Map<OperationId, Store.Note> pending = new LinkedHashMap<>();
    private Future<Void> written = Future.succeededFuture();
    private int underWay;
    private boolean trickling;

    RepeatJournal(Vertx vertx, Store store) {
        this.vertx = vertx;
        this.store = store;
    }

    void note(Operation operation, Reason reason) {
        if (!trickling) {
            trickling = true;
            vertx.setTimer(SHORTEST_DELAY, fired -> trickle());
        }
        long now = store.now();
        long expiresAt = Math.min(operation.expiresAt(), now + KEPT_FOR);
        IndexEntry suppressed = reason.suppressesRepeat() ? Index.suppressed(operation.id(), now, expiresAt) : null;
        Store.Note note = new Store.Note(operation.id(), encode(now, reason), suppressed, expiresAt);
        pending.merge(note.id(), note, Store.Note::followedBy);
        if (pending.size() == MOST_OPERATIONS) {
            writeBatch();
        }
    }

    Future<List<JournalEntry>> of(OperationId id) {
        return flush().compose(flushed -> store.repeats(id)).map(RepeatJournal::decode);
    }

    /** Ends when what was noted so far is written or lost, and never fails. */
    Future<Void> flush() {
        while (!pending.isEmpty()) {
            writeBatch();
        }
        return written;
    }

    private void trickle() {
        int waiting = pending.size();
        writeBatch();
        trickling = !pending.isEmpty();
        if (trickling) {
            // In a storm of retries a longer round lets one write carry many repeats.
            long round = Math.min(LONGEST_DELAY, SHORTEST_DELAY + waiting);
            vertx.setTimer(round * BATCH / waiting, fired -> trickle());
        }
    }

    private void writeBatch() {
        List<Store.Note> notes = pending.values().stream().limit(BATCH).toList();
        notes.forEach(note -> pending.remove(note.id()));
        if (!notes.isEmpty() && underWay < MOST_UNDER_WAY) {
            underWay += notes.size();
            Future<Void> batch = store.note(notes).otherwiseEmpty().andThen(ended -> underWay -= notes.size());
            written = written.compose(earlier -> batch);
        }
    }

    private static byte[] encode(long at, Reason reason) {
        byte[] code = reason.code().getBytes(StandardCharsets.US_ASCII);
        return Arrays.copyOf(
                new FieldWriter().fixed(at, IndexEntry.TIME_LENGTH).raw(code).done(), EVENT_LENGTH);
    }

    private static List<JournalEntry> decode(byte[] bytes) {
        List<JournalEntry> events = new ArrayList<>();
        FieldReader in = new FieldReader(bytes, 0);
        for (int i = 0; i < bytes.length / EVENT_LENGTH; i++) {
            long at = in.fixed(IndexEntry.TIME_LENGTH);
            String padded = new String(in.raw(EVENT_LENGTH - IndexEntry.TIME_LENGTH), StandardCharsets.US_ASCII);
            events.add(new JournalEntry(at, JournalEntry.Kind.REPEAT, null, padded.trim()));
        }
        // Sidecars write their batches in any order.
        events.sort(Comparator.comparingLong(JournalEntry::at));
        return events;
    }
}
