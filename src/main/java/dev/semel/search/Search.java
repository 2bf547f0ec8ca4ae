package dev.semel.search;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.Ledger.Page;
import dev.semel.ledger.Query;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One page of a search. Whole names come first, from the index. No word is stored, so the rest come from reading
 * records in the query's order, as many as one of the ledger's pages may read.
 */
public record Search(Ledger ledger, Query query, String text) {
    /** Begins the cursor of a search whose first page gave all that have the text as a whole name. */
    private static final String NAMED_ARE_GIVEN = "~";

    /** Throws {@link IllegalArgumentException} for a malformed cursor. */
    public Future<Page> page() {
        String lower = text.toLowerCase(Locale.ROOT);
        Optional<OperationId> id = OperationId.parse(lower);
        if (id.isPresent()) {
            return ledger.find(id.get())
                    .map(found -> new Page(found.filter(this::passes).stream().toList(), null));
        }
        if (OperationId.REFERENCE.matcher(lower).matches()) {
            return byReference(lower);
        }
        String cursor = query.cursor();
        if (cursor == null) {
            return firstPage();
        }
        if (!cursor.startsWith(NAMED_ARE_GIVEN)) {
            return scan(cursor, query.limit(), operation -> true);
        }
        String rest = cursor.substring(NAMED_ARE_GIVEN.length());
        return afterNamed(List.of(), rest.isEmpty() ? null : rest);
    }

    /** Without a key the reference has too little of the slot, so the index is searched for it. */
    private Future<Page> byReference(String reference) {
        Query.Narrowing asked = query.narrowing();
        Query inIndex = query.narrowed(new Query.Narrowing(asked.from(), asked.to(), reference, asked.wanted()));
        if (query.cursor() != null) {
            return ledger.list(inIndex).map(Search::lastIfFound);
        }
        return ledger.occupants(OperationId.keyedSlots(reference)).compose(candidates -> {
            List<Operation> found = candidates.stream()
                    .filter(operation -> operation.id().reference().equals(reference) && passes(operation))
                    .toList();
            return found.isEmpty()
                    ? ledger.list(inIndex).map(Search::lastIfFound)
                    : Future.succeededFuture(new Page(found, null));
        });
    }

    private static Page lastIfFound(Page page) {
        return page.items().isEmpty() ? page : new Page(page.items(), null);
    }

    private boolean passes(Operation operation) {
        return query.matches(operation) && query.narrowing().spans(operation.since());
    }

    private Future<Page> firstPage() {
        List<Future<Page>> lookUps = List.of(
                ledger.list(query.named(text, null)),
                ledger.list(query.named(null, text)),
                ledger.list(query.inEvent(text)));
        return Future.all(lookUps).compose(all -> {
            Map<OperationId, Operation> named = new LinkedHashMap<>();
            lookUps.forEach(page -> page.result().items().forEach(operation -> named.put(operation.id(), operation)));
            boolean fit = named.size() <= query.limit()
                    && lookUps.stream().allMatch(page -> page.result().next() == null);
            // More than a page of them come in their turn instead, among the other matches.
            return fit && !named.isEmpty()
                    ? afterNamed(List.copyOf(named.values()), null)
                    : scan(null, query.limit(), operation -> true);
        });
    }

    private Future<Page> afterNamed(List<Operation> named, @Nullable String cursor) {
        if (named.size() == query.limit()) {
            return Future.succeededFuture(new Page(named, NAMED_ARE_GIVEN));
        }
        return scan(cursor, query.limit() - named.size(), operation -> !isNamed(operation))
                .map(page -> {
                    List<Operation> items = new ArrayList<>(named);
                    items.addAll(page.items());
                    return new Page(items, page.next() == null ? null : NAMED_ARE_GIVEN + page.next(), page.reached());
                });
    }

    private Future<Page> scan(@Nullable String cursor, int limit, Predicate<Operation> notGiven) {
        SearchWords words = new SearchWords(text);
        return ledger.list(query.page(cursor, limit)
                .narrowed(query.narrowing().and(notGiven).and(words::areIn)));
    }

    private boolean isNamed(Operation operation) {
        return text.equals(operation.subject().intent())
                || text.equals(operation.subject().eventName())
                || text.equals(operation.resultId());
    }
}
