package dev.semel.ledger;

import dev.semel.operation.parts.State;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which operations to list. Null and empty mean "any". The order is by {@code since}, except that suppressed repeats
 * come by the time of the latest one.
 *
 * @param cursor a page's {@code next}; one that is malformed makes the call throw {@link IllegalArgumentException}
 */
public record Query(
        View view,
        Set<State> states,
        Set<String> routes,
        @Nullable String account,
        @Nullable String intent,
        @Nullable String resultId,
        boolean oldestFirst,
        @Nullable String cursor,
        int limit,
        @Nullable String event) {

    public Query(
            View view,
            Set<State> states,
            Set<String> routes,
            @Nullable String account,
            @Nullable String intent,
            @Nullable String resultId,
            boolean oldestFirst,
            @Nullable String cursor,
            int limit) {
        this(view, states, routes, account, intent, resultId, oldestFirst, cursor, limit, null);
    }

    public Query inEvent(@Nullable String name) {
        return new Query(view, states, routes, account, intent, resultId, oldestFirst, cursor, limit, name);
    }

    /** The newest operations of one intent. */
    public static Query ofIntent(String intent, int limit) {
        return new Query(View.ALL, Set.of(), Set.of(), null, intent, null, false, null, limit);
    }

    /** The operations in these states, on every route. */
    public static Query inStates(Set<State> states, boolean oldestFirst, @Nullable String cursor, int limit) {
        return new Query(View.ALL, states, Set.of(), null, null, null, oldestFirst, cursor, limit);
    }

    /** The lists that an operator can ask for. */
    public enum View {
        ALL,
        /** Those that recently had a repeat held back. */
        SUPPRESSED,
        /** Those that were sent although they looked like an earlier one, or are marked as duplicates. */
        POSSIBLE_DUPLICATES,
        /** Those that are approved and not yet sent. */
        APPROVED
    }
}
