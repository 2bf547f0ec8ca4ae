package dev.semel.console;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.search.Search;
import dev.semel.search.TimeSpan;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which operations a listing asks for.
 *
 * @param search words, or a whole name or id
 */
record ListFilter(Query query, @Nullable String search) {
    private static final int DEFAULT_LIMIT = 50;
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

    static ListFilter of(QueryString parameters, LocalClock clock) {
        parameters.allowOnly(NAMES);
        Set<Query.View> views = parameters.codes("view", Query.View.values());
        String order = parameters.single("order");
        Set<UnknownCause> causes = parameters.codes("cause", UnknownCause.values());
        Set<State> states = parameters.codes("state", State.values());
        Query.Narrowing narrowing = narrowing(parameters, causes, clock);
        Query query = new Query(
                listed(views),
                states.isEmpty() && !causes.isEmpty() ? Set.of(State.UNKNOWN) : states,
                parameters.values("route").collect(Collectors.toSet()),
                parameters.single("account"),
                parameters.single("intent"),
                parameters.single("result_id"),
                order != null && ApiCodes.parse(Order.values(), "order", order) == Order.OLDEST,
                parameters.single("cursor"),
                limit(parameters.single("limit")),
                parameters.single("event"),
                views.contains(Query.View.WAITING) ? narrowing.and(Query::needsAPerson) : narrowing);
        String search = parameters.single("q");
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

    /** The view whose list is read. Only {@code waiting} can narrow another. */
    private static Query.View listed(Set<Query.View> views) {
        List<Query.View> others = views.stream()
                .filter(view -> view != Query.View.ALL && view != Query.View.WAITING)
                .toList();
        if (others.size() > 1) {
            throw ApiError.badRequest("Only the view waiting can be combined with another.");
        }
        if (others.isEmpty()) {
            return views.contains(Query.View.WAITING) ? Query.View.WAITING : Query.View.ALL;
        }
        return others.get(0);
    }

    private static Query.Narrowing narrowing(QueryString parameters, Set<UnknownCause> causes, LocalClock clock) {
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

    private static Optional<TimeSpan> time(QueryString parameters, String name, LocalClock clock) {
        String forms = "a time such as 2026-03-03, 2026-03-03T14:02 or 2026-03-03T14:02:11Z, or an age such as 2h";
        return Optional.ofNullable(parameters.single(name))
                .map(text -> TimeSpan.parse(text, clock.zone(), clock.now())
                        .orElseThrow(() -> ApiError.badRequest(name + " must be " + forms + ".")));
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
            throw ApiError.badCursor();
        }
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
