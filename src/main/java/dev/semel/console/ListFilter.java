package dev.semel.console;

import dev.semel.ledger.Query;
import dev.semel.operation.parts.State;
import io.vertx.core.MultiMap;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The query string of a listing. An empty value is the same as none.
 *
 * @param search an operation id, an event, an intent or a result id
 */
record ListFilter(Query query, @Nullable String search) {
    static final int DEFAULT_LIMIT = 50;
    static final int MAX_LIMIT = 200;
    static final List<String> NAMES = List.of(
            "state", "route", "event", "intent", "account", "result_id", "q", "view", "order", "limit", "cursor");

    static ListFilter of(MultiMap parameters) {
        for (String name : parameters.names()) {
            if (!NAMES.contains(name)) {
                throw ApiError.badRequest("There is no parameter " + name + ". Use " + String.join(", ", NAMES) + ".");
            }
        }
        Set<State> states = values(parameters, "state")
                .flatMap(list -> Arrays.stream(list.split(",")))
                .map(name -> ApiCodes.parse(State.values(), "state", name))
                .collect(Collectors.toSet());
        String view = single(parameters, "view");
        String order = single(parameters, "order");
        Query query = new Query(
                view == null ? Query.View.ALL : ApiCodes.parse(Query.View.values(), "view", view),
                states,
                values(parameters, "route").collect(Collectors.toSet()),
                single(parameters, "account"),
                single(parameters, "intent"),
                single(parameters, "result_id"),
                order != null && ApiCodes.parse(Order.values(), "order", order) == Order.OLDEST,
                single(parameters, "cursor"),
                limit(single(parameters, "limit")),
                single(parameters, "event"));
        String search = single(parameters, "q");
        if (search != null
                && (query.event() != null
                        || query.intent() != null
                        || query.resultId() != null
                        || query.cursor() != null)) {
            throw ApiError.badRequest("q cannot be combined with event, intent, result_id or cursor.");
        }
        return new ListFilter(query, search == null ? null : search.strip());
    }

    private static Stream<String> values(MultiMap parameters, String name) {
        return parameters.getAll(name).stream().filter(value -> !value.isBlank());
    }

    private static @Nullable String single(MultiMap parameters, String name) {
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
