package dev.semel.ledger.store;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import dev.semel.ledger.format.Index;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.operation.parts.State;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns questions about many operations into ranges of the index. */
record IndexQueries(Store store, RecordCodec codec, Consumer<String> warn) {
    private static final int LEASES_A_CENSUS = 256;

    PageReader of(Query query) {
        long topic =
                switch (query.view()) {
                    case ALL -> narrowestTopic(query);
                    case WAITING -> Index.stopped(query.account());
                    case SUPPRESSED -> Index.SUPPRESSED;
                    case POSSIBLE_DUPLICATES -> Index.POSSIBLE_DUPLICATES;
                    case APPROVED -> Index.APPROVED_UNSENT;
                };
        boolean mayBeInFlight = query.states().isEmpty() || query.states().contains(State.IN_FLIGHT);
        Predicate<IndexEntry> leases = null;
        if (mayBeInFlight && query.view() == Query.View.ALL && query.resultId() == null) {
            String event = query.event();
            leases = lease -> query.intent() != null
                    ? lease.topic() == topic
                    : event == null || Index.mayBeInEvent(lease.topic(), event);
        }
        List<byte[]> prefixes = topic == Index.SUPPRESSED
                ? List.of(Index.wholeList(topic))
                : Index.prefixes(topic, query.states(), query.routes());
        if (query.view() == Query.View.WAITING) {
            prefixes = withApprovalsAndUnknowns(prefixes, query);
        }
        Query.Narrowing asked = query.narrowing();
        Query.Narrowing narrowing = new Query.Narrowing(asked.from(), asked.to(), asked.reference(), query::matches);
        PageReader.Plan plan = new PageReader.Plan(prefixes, leases, !query.oldestFirst(), narrowing);
        return new PageReader(store, codec, warn, plan, query.cursor(), query.limit());
    }

    private static List<byte[]> withApprovalsAndUnknowns(List<byte[]> stopped, Query query) {
        List<byte[]> prefixes = new ArrayList<>(stopped);
        for (State state : Query.NEEDING_A_PERSON) {
            if (query.states().isEmpty() || query.states().contains(state)) {
                prefixes.addAll(Index.prefixes(narrowestTopic(query), Set.of(state), query.routes()));
            }
        }
        return prefixes;
    }

    PageReader due(Ledger.Queue queue, long upTo, @Nullable String cursor, int limit) {
        PageReader.Plan plan = new PageReader.Plan(
                List.of(Index.wholeList(Index.queue(queue))),
                null,
                false,
                new Query.Narrowing(
                        0,
                        upTo,
                        null,
                        operation -> Index.dueAt(operation, queue).stream().anyMatch(time -> time <= upTo)));
        return new PageReader(store, codec, warn, plan, cursor, limit);
    }

    Future<Long> countDue(Ledger.Queue queue, long upTo) {
        return store.count(List.of(Index.wholeList(Index.queue(queue)), Index.firstAfter(queue, upTo)))
                .map(counts -> counts[0] - counts[1]);
    }

    Future<Map<State, Ledger.Tally>> census() {
        Map<State, Ledger.Tally> census = new EnumMap<>(State.class);
        List<byte[]> starts = Index.WAITING_STATES.stream()
                .map(state -> Index.firstLive(state, store.now()))
                .toList();
        return store.count(starts)
                .compose(counts -> {
                    List<Future<?>> tallies = new ArrayList<>();
                    for (int i = 0; i < counts.length; i++) {
                        State state = Index.WAITING_STATES.get(i);
                        long count = counts[i];
                        Future<Long> oldest = count == 0 ? Future.succeededFuture(0L) : oldestSince(state);
                        tallies.add(oldest.onSuccess(since -> census.put(state, new Ledger.Tally(count, since))));
                    }
                    return Future.all(tallies);
                })
                .map(census);
    }

    private Future<Long> oldestSince(State state) {
        if (state == State.IN_FLIGHT) {
            // Every process asks this again and again, so the oldest is sought only among the leases that end first.
            return store.scan(List.of(PageReader.leases(LEASES_A_CENSUS)))
                    .map(runs -> runs.stream()
                            .flatMap(List::stream)
                            .mapToLong(lease -> lease.leaseBySince().time())
                            .min()
                            .orElse(store.now()));
        }
        return of(Query.inStates(Set.of(state), true, null, 1))
                .page()
                .map(oldest -> oldest.items().isEmpty()
                        ? store.now()
                        : oldest.items().get(0).since());
    }

    private static long narrowestTopic(Query query) {
        if (query.intent() != null) {
            return Index.intent(query.intent());
        }
        if (query.resultId() != null) {
            return Index.result(query.resultId());
        }
        if (query.event() != null) {
            return Index.event(query.event());
        }
        return query.account() == null ? Index.ALL : Index.account(query.account());
    }
}
