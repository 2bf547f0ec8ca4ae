package dev.semel.ledger.store;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Memo;
import dev.semel.ledger.Pauses;
import dev.semel.ledger.Query;
import dev.semel.ledger.SecretHandling;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.policy.yaml.Written;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The ledger over either store. */
public final class StoredLedger implements Ledger {
    private static final int MOST_WRITES_WAITING = 16_384;
    private static final int ERASED_AT_ONCE = 200;
    private static final String SIGNED_OUT = ":signed-out";

    private final Store store;
    private final RecordCodec codec;
    private final LargeAnswers largeAnswers;
    private final RepeatJournal repeats;
    private final Memos memos;
    private final IndexQueries queries;
    private final TagSearch tagSearch;
    private final StoredPauses pauses;
    private final Consumer<String> warn;
    private final LongConsumer roundTripNanos;
    private final SplittableRandom etags = new SplittableRandom(new SecureRandom().nextLong());
    private int writesWaiting;
    private @Nullable String lastProblem;

    public StoredLedger(
            Vertx vertx, Store store, SecretHandling secrets, Consumer<String> warn, LongConsumer roundTripNanos) {
        this.store = store;
        this.warn = warn;
        this.roundTripNanos = roundTripNanos;
        Context loop = vertx.getOrCreateContext();
        HourlyWarnings hourly = new HourlyWarnings(warn);
        codec = new RecordCodec(secrets, warning -> loop.runOnContext(back -> hourly.accept(warning)));
        largeAnswers = new LargeAnswers(loop);
        repeats = new RepeatJournal(vertx, store);
        pauses = new StoredPauses(store);
        memos = new Memos(vertx, store, codec.encryption());
        tagSearch = new TagSearch(loop, store);
        queries = new IndexQueries(store, codec, new HourlyWarnings(warn));
    }

    @Override
    public long now() {
        return store.now();
    }

    @Override
    public long earliest(long since) {
        return store.clock().earliest(since);
    }

    @Override
    public long latest(long since) {
        return store.clock().latest(since);
    }

    @Override
    public long timeLeft(long from, long until) {
        return store.mayHaveSlept() ? 0 : store.clock().timeLeft(from, until);
    }

    @Override
    public Future<Written> write(@Nullable Operation basis, Operation next) {
        if (writesWaiting >= MOST_WRITES_WAITING) {
            return Future.failedFuture(new LedgerUnavailable("Too many writes are waiting for the ledger.", false));
        }
        long began = System.nanoTime();
        long etag = etags.nextLong();
        writesWaiting++;
        return largeAnswers
                .inTurn(RecordCodec.work(basis, next), () -> codec.change(basis, next, etag), this::store)
                .andThen(ended -> {
                    writesWaiting--;
                    roundTripNanos.accept(System.nanoTime() - began);
                });
    }

    private Future<Written> store(ConditionalWrite change) {
        EncryptedFields encrypted = RecordCodec.inTheWayOf(change);
        if (encrypted != null) {
            return Future.failedFuture(new LedgerUnavailable(encrypted.sentence(), false));
        }
        return store.write(change)
                .recover(failure -> LedgerUnavailable.isFull(failure)
                        ? despiteFullStore(change, (LedgerUnavailable) failure)
                        : Future.failedFuture(failure))
                .onFailure(failure -> {
                    if (!change.isNewWork()) {
                        largeAnswers.failWaiting(failure);
                    }
                })
                .map(result -> written(change, result));
    }

    /** New work is refused, but a repeat still learns what stands in its slot, for which reading is enough. */
    private Future<Store.Result> despiteFullStore(ConditionalWrite change, LedgerUnavailable full) {
        if (!change.isNewWork()) {
            return store.write(codec.forFullStore(change));
        }
        if (change.kind() != ConditionalWrite.Kind.RESERVE) {
            return Future.failedFuture(full);
        }
        return store.read(List.of(new OperationId(change.next().id().slot(), "")))
                .transform(read -> {
                    StoredRecord occupant =
                            read.failed() ? null : read.result().get(0).orElse(null);
                    return occupant == null || !occupant.hasKnownHeader()
                            ? Future.failedFuture(full)
                            : Future.succeededFuture(
                                    new Store.Result(false, occupant.requests(), occupant, full.mayHaveRun()));
                });
    }

    private Written written(ConditionalWrite change, Store.Result result) {
        Operation next = change.next();
        if (result.applied()) {
            return new Written(true, next.stored(change.stored().etag(), result.requests()));
        }
        StoredRecord occupant = result.occupant();
        if (occupant == null) {
            return new Written(false, null);
        }
        Operation current = codec.decode(next.id().slot(), occupant);
        if (result.repeated()
                && change.startsAttempt()
                && current.sends().token() == next.sends().token()) {
            // The caller would take its own reservation, which somebody has changed since, for an identical request's.
            throw new LedgerUnavailable("The ledger's confirmation was lost.", true);
        }
        boolean wantsSlot = change.kind() != ConditionalWrite.Kind.SWAP;
        return new Written(
                false,
                wantsSlot || current.id().equals(next.id()) ? current.stored(current.etag(), result.requests()) : null);
    }

    @Override
    public Future<Optional<Operation>> find(OperationId id) {
        return store.read(List.of(id))
                .map(found -> found.get(0)
                        .map(stored -> codec.decode(id.slot(), stored))
                        .filter(operation -> operation.id().equals(id)));
    }

    @Override
    public Future<List<Operation>> tagged(List<String> tags, String exceptSlot) {
        return tagSearch.find(tags, exceptSlot).compose(ids -> read(ids, new ArrayList<>()));
    }

    @Override
    public Future<List<Operation>> occupants(List<String> slots) {
        List<OperationId> ids = new ArrayList<>();
        slots.forEach(slot -> ids.add(new OperationId(slot, "")));
        return read(ids, new ArrayList<>());
    }

    /** A store may give fewer records than it was asked for. */
    private Future<List<Operation>> read(List<OperationId> ids, List<Operation> into) {
        if (ids.isEmpty()) {
            return Future.succeededFuture(into);
        }
        return store.read(ids).compose(records -> {
            for (int i = 0; i < records.size(); i++) {
                String slot = ids.get(i).slot();
                records.get(i).ifPresent(stored -> into.add(codec.decode(slot, stored)));
            }
            return read(ids.subList(records.size(), ids.size()), into);
        });
    }

    @Override
    public void noteRepeat(Operation operation, Reason reason) {
        repeats.note(operation, reason);
    }

    @Override
    public Future<List<JournalEntry>> repeats(OperationId id) {
        return repeats.of(id);
    }

    @Override
    public void noteMemo(Operation operation, Memo memo) {
        memos.note(operation, memo);
    }

    @Override
    public Future<Optional<Memo>> memo(OperationId id, Memo.Kind kind) {
        return memos.of(id, kind);
    }

    @Override
    public Future<Void> endSession(String id, long millis) {
        return store.putMemo(id + SIGNED_OUT, new byte[] {1}, now() + millis, true);
    }

    @Override
    public Future<Boolean> hasSessionEnded(String id) {
        return store.memo(id + SIGNED_OUT).map(mark -> mark.length > 0);
    }

    @Override
    public Future<Page> list(Query query) {
        PageReader reader = queries.of(query);
        return query.view() == Query.View.SUPPRESSED
                ? repeats.flush().compose(flushed -> reader.page())
                : reader.page();
    }

    @Override
    public Future<Integer> count(Query query) {
        return queries.of(query).count(0);
    }

    @Override
    public Future<Page> due(Queue queue, long upTo, @Nullable String cursor, int limit) {
        return queries.due(queue, upTo, cursor, limit).page();
    }

    @Override
    public Future<Long> countDue(Queue queue, long upTo) {
        return queries.countDue(queue, upTo);
    }

    @Override
    public Future<Map<State, Tally>> census() {
        return queries.census();
    }

    @Override
    public List<String> missingKeys() {
        return codec.missingKeys();
    }

    @Override
    public Future<Condition> condition() {
        return store.condition().andThen(seen -> lastProblem = seen.result().problem());
    }

    @Override
    public @Nullable Memory memory() {
        return store.memory();
    }

    @Override
    public @Nullable String lastProblem() {
        return lastProblem;
    }

    @Override
    public long generation(OperationId id) {
        return store.generation(id);
    }

    @Override
    public Future<Pauses> pauses() {
        return pauses.read();
    }

    @Override
    public Future<Pauses> changePauses(UnaryOperator<Pauses> change) {
        return pauses.change(change);
    }

    @Override
    public Future<Boolean> acceptLoss(String operator) {
        return store.acceptLoss()
                .compose(accepted -> accepted ? afterLoss(operator).map(true) : Future.succeededFuture(false));
    }

    private Future<Void> afterLoss(String operator) {
        warn.accept("Operator " + operator
                + " accepted the loss of the ledger's records. A repeat of an earlier write will be sent as new.");
        return eraseSavedRequests(Queue.LEASES, null)
                .compose(erased -> eraseSavedRequests(Queue.DELIVERIES, null))
                .onFailure(failure ->
                        warn.accept("Some saved requests could not be erased yet. None of them will be sent."))
                .otherwiseEmpty();
    }

    /** One that is missed here is of an older generation all the same, and is erased when it falls due. */
    private Future<Void> eraseSavedRequests(Queue queue, @Nullable String cursor) {
        return due(queue, Long.MAX_VALUE, cursor, ERASED_AT_ONCE)
                .compose(page -> Future.join(page.items().stream()
                                .map(each -> update(
                                        each,
                                        current -> DeliveryTransitions.end(
                                                current, now(), generation(current.id()), now())))
                                .toList())
                        .compose(erased -> page.next() == null
                                ? Future.succeededFuture()
                                : eraseSavedRequests(queue, page.next())));
    }

    @Override
    public Future<Void> close() {
        return Future.all(repeats.flush(), memos.flush()).compose(flushed -> store.close());
    }
}
