package dev.semel.ledger.store;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Query;
import dev.semel.ledger.format.Index;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fills one page by merging lists of the index. It reads a little of each list at a time, and goes only as far as the
 * shortest of those readings shows the order to be complete.
 */
final class PageReader {
    private static final int FIRST_RUN = 16;
    private static final int LONGEST_RUN = 256;
    private static final int COUNTED_A_RUN = 1024;
    private static final int MOST_LEASES_A_RUN = 16_384;
    private static final int RECORDS_A_READ = 16;
    // Past any of these the page ends early, with a cursor.
    private static final int MOST_ROUNDS = 16;
    private static final int MOST_RECORDS = 4096;
    private static final int MOST_BYTES_KEPT = 8 << 20;
    private static final int MOST_BYTES_READ = 32 << 20;

    private final Store store;
    private final RecordCodec codec;
    private final Consumer<String> warn;
    private final Plan plan;
    private final int limit;
    private final Comparator<byte[]> order;
    private final Map<OperationId, Operation> items = new LinkedHashMap<>();
    private final List<IndexEntry> inFlight = new ArrayList<>();
    private byte[] position;
    private int rounds;
    private int recordsRead;
    private long bytesKept;
    private long bytesRead;

    /**
     * What to list.
     *
     * @param leases which operations in flight to merge in by their {@code since}; null for none
     * @param narrowing has the last word, because a record may have changed since its entry was read
     */
    record Plan(
            List<byte[]> prefixes,
            @Nullable Predicate<IndexEntry> leases,
            boolean descending,
            Query.Narrowing narrowing) {}

    /** Entries in order. Those past the {@code horizon} are still to be read; without one there are no more. */
    private record Stretch(List<IndexEntry> entries, byte @Nullable [] horizon) {}

    PageReader(Store store, RecordCodec codec, Consumer<String> warn, Plan plan, @Nullable String cursor, int limit) {
        this.store = store;
        this.codec = codec;
        this.warn = warn;
        this.plan = plan;
        this.limit = Math.max(1, limit);
        Comparator<byte[]> ascending = Arrays::compareUnsigned;
        order = plan.descending() ? ascending.reversed() : ascending;
        Query.Narrowing times = plan.narrowing();
        byte[] start =
                IndexEntry.before(plan.descending() ? Math.min(times.to(), IndexEntry.END_OF_TIME) + 1 : times.from());
        position = cursor == null ? start : Base64.getUrlDecoder().decode(cursor);
        if (cursor != null && !IndexEntry.isPosition(position)) {
            throw new IllegalArgumentException("The cursor is not one that a page gave.");
        }
    }

    static Store.Range leases(int count) {
        return new Store.Range(Index.wholeList(Index.queue(Ledger.Queue.LEASES)), new byte[0], false, count);
    }

    Future<Ledger.Page> page() {
        return next(Math.min(LONGEST_RUN, FIRST_RUN << rounds)).compose(next -> read(next.entries(), next.horizon()));
    }

    Future<Integer> count(int soFar) {
        return next(COUNTED_A_RUN).compose(next -> {
            int counted = soFar + next.entries().size();
            byte[] horizon = next.horizon();
            if (horizon == null || counted >= Ledger.MOST_COUNTED) {
                return Future.succeededFuture(Math.min(counted, Ledger.MOST_COUNTED));
            }
            position = horizon;
            return count(counted);
        });
    }

    private Future<Stretch> next(int count) {
        List<Store.Range> ranges = new ArrayList<>();
        plan.prefixes().forEach(prefix -> ranges.add(new Store.Range(prefix, position, plan.descending(), count)));
        if (rounds++ == 0 && plan.leases() != null) {
            ranges.add(leases(MOST_LEASES_A_RUN));
        }
        return store.scan(ranges).map(runs -> merge(runs, count));
    }

    private Stretch merge(List<List<IndexEntry>> runs, int count) {
        List<IndexEntry> entries = new ArrayList<>();
        byte[] horizon = null;
        Predicate<IndexEntry> leases = plan.leases();
        for (List<IndexEntry> run : runs) {
            IndexEntry last = run.get(run.size() - 1);
            if (leases != null && last.topic() == Index.queue(Ledger.Queue.LEASES)) {
                run.stream().map(IndexEntry::leaseBySince).filter(leases).forEach(inFlight::add);
                continue;
            }
            entries.addAll(run);
            boolean pastTheEnd = plan.descending()
                    ? last.time() < plan.narrowing().from()
                    : last.time() > plan.narrowing().to();
            boolean moreFollow = run.size() == count && !pastTheEnd;
            if (moreFollow && (horizon == null || order.compare(last.position(), horizon) < 0)) {
                horizon = last.position();
            }
        }
        entries.addAll(inFlight);
        byte[] end = horizon;
        long now = store.now();
        String reference = plan.narrowing().reference();
        entries.removeIf(entry -> entry.expiresAt() < now
                || !plan.narrowing().spans(entry.time())
                || order.compare(entry.position(), position) <= 0
                || (end != null && order.compare(entry.position(), end) > 0)
                || (reference != null && !entry.id().reference().equals(reference)));
        entries.sort(Comparator.comparing(IndexEntry::position, order));
        return new Stretch(entries, end);
    }

    private Future<Ledger.Page> read(List<IndexEntry> entries, byte @Nullable [] horizon) {
        if (entries.isEmpty()) {
            if (horizon == null) {
                return finish(null);
            }
            position = horizon;
        }
        boolean full = items.size() == limit
                || bytesKept > MOST_BYTES_KEPT
                || bytesRead > MOST_BYTES_READ
                || recordsRead >= MOST_RECORDS;
        if (full || (entries.isEmpty() && rounds == MOST_ROUNDS)) {
            return finish(Base64.getUrlEncoder().withoutPadding().encodeToString(position));
        }
        if (entries.isEmpty()) {
            return page();
        }
        // The more records have been passed over, the more are read beyond those that would fill the page.
        int count = Math.min(entries.size(), Math.min(RECORDS_A_READ, Math.max(limit, recordsRead) - items.size()));
        List<IndexEntry> next = entries.subList(0, count);
        return store.read(next.stream().map(IndexEntry::id).toList()).compose(records -> {
            int taken = 0;
            for (; taken < records.size() && items.size() < limit; taken++) {
                take(next.get(taken), records.get(taken).orElse(null));
            }
            return read(entries.subList(taken, entries.size()), horizon);
        });
    }

    private void take(IndexEntry entry, @Nullable StoredRecord stored) {
        position = entry.position();
        recordsRead++;
        if (stored == null) {
            store.discard(entry);
            return;
        }
        bytesRead += stored.size();
        try {
            Operation operation = codec.decode(entry.id().slot(), stored);
            if (operation.id().equals(entry.id()) && plan.narrowing().wanted().test(operation)) {
                items.put(operation.id(), operation);
                bytesKept += stored.size();
            }
        } catch (LedgerUnavailable unreadable) {
            // One such record must not hide the others, or stop the sweep of their leases.
            warn.accept(unreadable.getMessage());
        }
    }

    private Future<Ledger.Page> finish(@Nullable String cursor) {
        long reached = cursor == null ? 0 : IndexEntry.timeOf(position);
        return Future.succeededFuture(new Ledger.Page(List.copyOf(items.values()), cursor, reached));
    }
}
