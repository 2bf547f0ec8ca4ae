package dev.semel.ledger;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Subject;
import java.util.Set;
import java.util.function.Predicate;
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
        @Nullable String event,
        Narrowing narrowing) {

    /** The states in which every operation is in the view {@code WAITING}. */
    public static final Set<State> NEEDING_A_PERSON = Set.of(State.AWAITING_APPROVAL, State.UNKNOWN);

    /** The states in which only an operation whose delivery has stopped is in that view. */
    public static final Set<State> UNDELIVERED = Set.of(State.READY, State.FAILED);

    public Query inEvent(@Nullable String name) {
        return new Query(view, states, routes, account, intent, resultId, oldestFirst, cursor, limit, name, narrowing);
    }

    public Query named(@Nullable String key, @Nullable String result) {
        return new Query(view, states, routes, account, key, result, oldestFirst, cursor, limit, event, narrowing);
    }

    public Query within(Set<String> names, @Nullable String tenant) {
        return new Query(view, states, names, tenant, intent, resultId, oldestFirst, cursor, limit, event, narrowing);
    }

    public Query page(@Nullable String after, int size) {
        return new Query(view, states, routes, account, intent, resultId, oldestFirst, after, size, event, narrowing);
    }

    public Query narrowed(Narrowing changed) {
        return new Query(view, states, routes, account, intent, resultId, oldestFirst, cursor, limit, event, changed);
    }

    /** Whether the record is one that is asked for. The times and the reference are left to the index, as are most views. */
    public boolean matches(Operation operation) {
        Subject subject = operation.subject();
        return (view != View.APPROVED || operation.isApprovedUnsent())
                && (view != View.WAITING || needsAPerson(operation))
                && (states.isEmpty() || states.contains(operation.state()))
                && (routes.isEmpty() || routes.contains(subject.route()))
                && (account == null || account.equals(subject.account()))
                && (intent == null || intent.equals(subject.intent()))
                && (event == null || event.equals(subject.eventName()))
                && (resultId == null || resultId.equals(operation.resultId()))
                && narrowing.wanted().test(operation);
    }

    public static boolean needsAPerson(Operation operation) {
        return NEEDING_A_PERSON.contains(operation.state()) || operation.hasStoppedDelivery();
    }

    /**
     * What the index has no list for.
     *
     * @param from with {@code to}, the first and the last millisecond of the list's order
     * @param wanted is asked of each record that is read. A page reads only so many, and may end early
     */
    public record Narrowing(long from, long to, @Nullable String reference, Predicate<Operation> wanted) {
        public static final Narrowing NONE = new Narrowing(0, Long.MAX_VALUE, null, operation -> true);

        public boolean spans(long time) {
            return from <= time && time <= to;
        }

        public Narrowing and(Predicate<Operation> also) {
            return new Narrowing(from, to, reference, wanted.and(also));
        }
    }

    /** The newest operations of one intent. */
    public static Query ofIntent(String intent, int limit) {
        return inView(View.ALL, false, null, limit).named(intent, null);
    }

    /** The operations in these states, on every route. */
    public static Query inStates(Set<State> states, boolean oldestFirst, @Nullable String cursor, int limit) {
        return new Query(
                View.ALL, states, Set.of(), null, null, null, oldestFirst, cursor, limit, null, Narrowing.NONE);
    }

    /** The oldest operation in these states that needs a person. */
    public static Query oldestWaiting(Set<State> states) {
        return new Query(View.WAITING, states, Set.of(), null, null, null, true, null, 1, null, Narrowing.NONE);
    }

    public static Query inView(View view, boolean oldestFirst, @Nullable String cursor, int limit) {
        return new Query(view, Set.of(), Set.of(), null, null, null, oldestFirst, cursor, limit, null, Narrowing.NONE);
    }

    /** The lists that an operator can ask for. */
    public enum View {
        ALL,
        /** Those that need a person: approvals, unknowns and deliveries that have stopped. */
        WAITING,
        /** Those that recently had a repeat held back. */
        SUPPRESSED,
        /** Those that were sent although they looked like an earlier one, or are marked as duplicates. */
        POSSIBLE_DUPLICATES,
        /** Those that are approved and not yet sent. */
        APPROVED
    }
}
