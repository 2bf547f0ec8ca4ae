package dev.semel.observe;

import dev.semel.ledger.LazyLedger;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import dev.semel.operation.parts.State;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ledger of observed traffic, which shares no record with that of protected writes. It opens on its first use, and
 * follows {@link Ledger}'s rules for threads and failures.
 */
public final class Observations {
    private static final int MOST_SEARCHES = 1_000;

    private final Ledger ledger;
    private final BooleanSupplier exists;
    private boolean recovering;

    /** Some observations, with the cursor of those that follow if there may be more. */
    public record Batch(List<Observation> items, @Nullable String next) {}

    /** {@code exists} keeps a mere reader from creating the store. */
    public Observations(Supplier<Future<Ledger>> opener, BooleanSupplier exists) {
        this.exists = exists;
        ledger = new LazyLedger(
                () -> opener.get().compose(open -> acceptLoss(open).map(open)));
    }

    /** No promise rests on these records, so no operator need consent to their loss. */
    private static Future<Boolean> acceptLoss(Ledger open) {
        return open.acceptLoss("").otherwise(false);
    }

    /** Opens the store, and lets it take records again if it has lost some. Never fails. */
    public void recover() {
        if (!recovering) {
            recovering = true;
            acceptLoss(ledger).onComplete(ended -> recovering = false);
        }
    }

    /** For the operations that protection would have made, which no list shows. */
    public Ledger ledger() {
        return ledger;
    }

    public Future<?> add(Observation observation) {
        return ledger.reserve(observation.stored());
    }

    public Future<?> add(SearchShape search) {
        return ledger.reserve(search.stored(ledger.now()));
    }

    /** Observed writes, the newest first. */
    public Future<Batch> list(@Nullable String cursor, int limit) {
        return list(Query.inStates(Set.of(), false, cursor, limit));
    }

    /** The query's states are ignored. Fails with {@link IllegalArgumentException} for a malformed cursor. */
    public Future<Batch> list(Query asked) {
        Query query = new Query(
                asked.view(),
                Set.of(State.COMPLETED),
                asked.routes(),
                asked.account(),
                asked.intent(),
                asked.resultId(),
                asked.oldestFirst(),
                asked.cursor(),
                asked.limit(),
                asked.event(),
                asked.narrowing());
        return page(query)
                .map(page ->
                        new Batch(page.items().stream().map(Observation::new).toList(), page.next()));
    }

    /** The latest kinds of search that were seen while observing. */
    public Future<List<SearchShape>> searches() {
        return page(Query.inStates(Set.of(State.CANCELLED), false, null, MOST_SEARCHES))
                .map(page -> page.items().stream()
                        .flatMap(stored -> SearchShape.from(stored).stream())
                        .toList());
    }

    private Future<Ledger.Page> page(Query query) {
        return exists.getAsBoolean()
                ? Future.succeededFuture(query).compose(ledger::list)
                : Future.succeededFuture(new Ledger.Page(List.of(), null));
    }

    public Future<Void> close() {
        return ledger.close();
    }
}
