package dev.semel.console;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.search.Search;
import dev.semel.search.TimeSpan;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query string of a listing. An empty value is the same as none.
 *
 * @param search words, or a whole name or id
 */
record ListFilter(Query query, @Nullable String search) {
    static final int DEFAULT_LIMIT = 50;
    static final int MAX_LIMIT = 200;
    static final List<String> NAMES = List.of(
            "state",
            "route",
            "event",
            "intent",
            "account",
            "result_id",
            "cause",
            "from",
            "to",
            "q",
            "view",
            "order",
            "limit",
            "cursor");
    private static final int LONGEST_SEARCH = 1_000;
    private static final int MOST_WORDS = 32;

    /** Refuses every parameter but those named. */
    static void allowOnly(List<String> names, MultiMap parameters) {
        for (String name : parameters.names()) {
            if (!names.contains(name)) {
                throw ApiError.badRequest("There is no parameter " + name + ". Use " + String.join(", ", names) + ".");
            }
        }
    }

    static ListFilter of(MultiMap parameters, LocalClock clock) {
        allowOnly(NAMES, parameters);
        String view = single(parameters, "view");
        String order = single(parameters, "order");
        Set<UnknownCause> causes = codes(parameters, "cause", UnknownCause.values());
        Set<State> states = codes(parameters, "state", State.values());
        Query query = new Query(
                view == null ? Query.View.ALL : ApiCodes.parse(Query.View.values(), "view", view),
                states.isEmpty() && !causes.isEmpty() ? Set.of(State.UNKNOWN) : states,
                values(parameters, "route").collect(Collectors.toSet()),
                single(parameters, "account"),
                single(parameters, "intent"),
                single(parameters, "result_id"),
                order != null && ApiCodes.parse(Order.values(), "order", order) == Order.OLDEST,
                single(parameters, "cursor"),
                limit(single(parameters, "limit")),
                single(parameters, "event"),
                narrowing(parameters, causes, clock));
        String search = single(parameters, "q");
        if (search == null) {
            return new ListFilter(query, null);
        }
        if (query.event() != null || query.intent() != null || query.resultId() != null) {
            throw ApiError.badRequest("q cannot be combined with event, intent or result_id.");
        }
        if (search.length() > LONGEST_SEARCH || search.strip().split("\\s+", -1).length > MOST_WORDS) {
            throw ApiError.badRequest(
                    "q may have at most " + MOST_WORDS + " words and " + LONGEST_SEARCH + " characters.");
        }
        return new ListFilter(query, search.strip());
    }

    private static Query.Narrowing narrowing(MultiMap parameters, Set<UnknownCause> causes, LocalClock clock) {
        long from = time(parameters, "from", clock).map(TimeSpan::first).orElse(0L);
        long to = time(parameters, "to", clock).map(TimeSpan::last).orElse(Long.MAX_VALUE);
        if (from > to) {
            throw ApiError.badRequest("from is later than to.");
        }
        return new Query.Narrowing(
                from,
                to,
                null,
                operation -> causes.isEmpty()
                        || (operation.status() instanceof Status.Unknown unknown && causes.contains(unknown.cause())));
    }

    private static Optional<TimeSpan> time(MultiMap parameters, String name, LocalClock clock) {
        return Optional.ofNullable(single(parameters, name))
                .map(
                        text -> TimeSpan.parse(text, clock.zone(), clock.now())
                                .orElseThrow(
                                        () -> ApiError.badRequest(
                                                name
                                                        + " must be a time such as 2026-03-03, 2026-03-03T14:02 or 2026-03-03T14:02:11Z, or an age such as 2h.")));
    }

    /** This filter within an operator's routes and accounts. The ledger narrows by routes and by one account. */
    ListFilter within(Grant grant) {
        Set<String> routes = grant.operator().routes();
        Set<String> accounts = grant.operator().accounts();
        String account = query.account() == null && accounts.size() == 1
                ? accounts.iterator().next()
                : query.account();
        if ((!routes.isEmpty() && !routes.containsAll(query.routes()))
                || (account != null && !accounts.isEmpty() && !accounts.contains(account))) {
            throw ApiError.forbidden("That route or account is not among those of " + grant.name() + ".");
        }
        Query narrowed = query.within(query.routes().isEmpty() ? routes : query.routes(), account)
                .narrowed(query.narrowing().and(grant::covers));
        return new ListFilter(narrowed, search);
    }

    Future<Ledger.Page> read(Ledger ledger, @Nullable String cursor, int limit) {
        Query page = query.page(cursor, limit);
        try {
            return search == null ? ledger.list(page) : new Search(ledger, page, search).page();
        } catch (IllegalArgumentException e) {
            throw ApiError.badRequest("cursor must be the next of an earlier page, unchanged.");
        }
    }

    private static <E extends Enum<E>> Set<E> codes(MultiMap parameters, String name, E[] choices) {
        return values(parameters, name)
                .flatMap(list -> Arrays.stream(list.split(",")))
                .map(code -> ApiCodes.parse(choices, name, code))
                .collect(Collectors.toSet());
    }

    private static Stream<String> values(MultiMap parameters, String name) {
        return parameters.getAll(name).stream().filter(value -> !value.isBlank());
    }

    static @Nullable String single(MultiMap parameters, String name) {
        List<String> values = values(parameters, name).toList();
        if (values.size() > 1) {
            throw ApiError.badRequest(name + " may be given only once.");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    private static int limit(@Nullable String text) {
        if (text == null) {
            return DEFAULT_LIMIT;
        }
        int limit = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw ApiError.badRequest("limit must be a number from 1 to " + MAX_LIMIT + ".");
        }
        return limit;
    }

    private enum Order {
        NEWEST,
        OLDEST
    }
}
