package dev.semel.ledger;

import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where operations are kept. Call it on the event loop, where its futures also complete. Every future ends within the
 * store's timeout, and fails only with {@link LedgerUnavailable}.
 */
public interface Ledger {
    int MOST_COUNTED = 100_000;

    /**
     * The ledger's clock in milliseconds, as its latest reply showed it. Leases, approvals and provider keys are judged
     * by this clock alone, so that sidecars need not agree on the time. It follows the store's clock when that jumps,
     * either way, so a proof that rests on time takes {@link #earliest} or {@link #latest}.
     */
    long now();

    /** What the clock would show at least, had it run steadily since it showed {@code since}. */
    long earliest(long since);

    /** What the clock would show at most, had it run steadily since it showed {@code since}. */
    long latest(long since);

    /** A recent {@code time} as the clock would have shown it at least, had it run steadily since {@code since}. */
    default long asSeenFrom(long since, long time) {
        long jumped = earliest(time) - earliest(since);
        // Less than this is no jump, but the time between two readings.
        return Math.abs(jumped) < LedgerClock.SMALLEST_STEP ? time : time - jumped;
    }

    /** How long it is at least until {@code until}, which this process has just fixed at {@code from}; 0 if in doubt. */
    long timeLeft(long from, long until);

    /** Whether less than {@code millis} has passed since this process read {@code time}; false if in doubt. */
    default boolean isRecent(long time, long millis) {
        return timeLeft(time, time + millis) > 0;
    }

    /**
     * Stores {@code fresh} if its slot is empty. Otherwise gives back the occupant, and adds {@code fresh.requests()}
     * to its count of requests.
     */
    default Future<Written> reserve(Operation fresh) {
        return write(null, fresh);
    }

    /**
     * Stores {@code next} if the record is still the one that was {@code read}; otherwise gives back what stands there
     * now. If {@code next} has another id it takes over the slot, and {@code read} stays reachable under its own id.
     */
    default Future<Written> swap(Operation read, Operation next) {
        return write(read, next);
    }

    /**
     * A {@link #swap} of {@code basis}, or without it a {@link #reserve}. A full store takes no new work, does not count
     * requests, and keeps a result without its answer if that is large.
     */
    Future<Written> write(@Nullable Operation basis, Operation next);

    Future<Optional<Operation>> find(OperationId id);

    /** Some of the latest operations that have each of these {@link dev.semel.operation.IndexTag}s now, and perhaps others. */
    Future<List<Operation>> tagged(List<String> tags, String exceptSlot);

    /** The operations that stand in these slots. */
    Future<List<Operation>> occupants(List<String> slots);

    /** Journals a request that was not sent. Nobody waits for this, and a failure loses only the journal line. */
    void noteRepeat(Operation operation, Reason reason);

    /** The latest repeats that were noted, oldest first. */
    Future<List<JournalEntry>> repeats(OperationId id);

    /** Keeps a memo for {@code keep-answer}, and a week at most. Nobody waits for this, and a full store drops it. */
    void noteMemo(Operation operation, Memo memo);

    Future<Optional<Memo>> memo(OperationId id, Memo.Kind kind);

    /** Remembers for so long that a session of the console has ended. Its id begins with a hex digit. */
    Future<Void> endSession(String id, long millis);

    Future<Boolean> hasSessionEnded(String id);

    Future<Page> list(Query query);

    /**
     * How many operations the query's lists hold, up to {@link #MOST_COUNTED}. It reads no record, so it goes only by
     * the view, the states, the routes and one of account, intent, event and result id. Stopped deliveries have no list
     * for the last three.
     */
    Future<Integer> count(Query query);

    /** The operations whose time in {@code queue} is at most {@code upTo}, earliest first. */
    Future<Page> due(Queue queue, long upTo, @Nullable String cursor, int limit);

    /** How many operations {@link #due} would give. It reads none of them. */
    Future<Long> countDue(Queue queue, long upTo);

    /** The count and oldest {@code since} of each state that is waiting for something. */
    Future<Map<State, Tally>> census();

    /** Never fails: an unreachable store is a condition like any other. */
    Future<Condition> condition();

    /** The problem of the latest {@link #condition}, for those who must not make the store work. */
    default @Nullable String lastProblem() {
        return null;
    }

    /** That of Redis' fullest master at the latest look; null for a file, or if Redis does not say. */
    default @Nullable Memory memory() {
        return null;
    }

    /** The ids of the keys that it lacks, as far as the records that it has met show. */
    default List<String> missingKeys() {
        return List.of();
    }

    /** The pauses as they stood at some moment after this call. */
    Future<Pauses> pauses();

    /** Applies a change to the pauses as they stand, even in a store that is full. The change may refuse by throwing. */
    Future<Pauses> changePauses(UnaryOperator<Pauses> change);

    /** Grows whenever a loss of records is accepted where this operation lies. It is exact just after a reservation there. */
    long generation(OperationId id);

    /** Lets writes go on after the store was found to have lost records. It erases the saved requests, and gives whether there was a loss to accept. */
    Future<Boolean> acceptLoss(String operator);

    /** Writes what is still buffered and lets go of the store. */
    Future<Void> close();

    /**
     * Applies a transition to {@code read}, and again to whatever got there first, until it is stored or no longer
     * applies.
     */
    default Future<Written> update(Operation read, Function<Operation, Optional<Operation>> transition) {
        Optional<Operation> next = transition.apply(read);
        if (next.isEmpty()) {
            return Future.succeededFuture(new Written(false, read));
        }
        return swap(read, next.get()).compose(written -> {
            Operation occupant = written.occupant();
            return occupant == null ? Future.succeededFuture(written) : update(occupant, transition);
        });
    }

    /**
     * The result of a conditional write.
     *
     * @param current the record as it now stands, with its etag; null only if it has expired
     */
    record Written(boolean stored, @Nullable Operation current) {
        public @Nullable Operation ifStored() {
            return stored ? current : null;
        }

        /** The record that was in the way. */
        public @Nullable Operation occupant() {
            return stored ? null : current;
        }
    }

    /**
     * Some operations, with the cursor of those that follow if there may be more.
     *
     * @param reached the time at which that cursor stands, or 0
     */
    record Page(List<Operation> items, @Nullable String next, long reached) {
        public Page(List<Operation> items, @Nullable String next) {
            this(items, next, 0);
        }
    }

    record Tally(long count, long oldestSince) {}

    /** One server's bytes. {@code most} is 0 if it has no limit. */
    record Memory(long used, long most) {
        public double share() {
            return most == 0 ? 0 : (double) used / most;
        }
    }

    /**
     * How the store is doing.
     *
     * @param problem why writes are refused, in one sentence; null if they are not
     * @param emptied whether the problem is a loss that an operator can accept
     * @param full whether the problem is a lack of room, under which what the store holds is still served
     * @param warnings settings under which the store can lose records
     */
    record Condition(@Nullable String problem, boolean emptied, boolean full, List<String> warnings) {}

    /** Work that falls due with time. */
    enum Queue {
        /** In flight, by the lease's end. */
        LEASES,
        /** Unknown with a next check, by its time. */
        CHECKS,
        /** With a saved request, by when it is to be sent or erased. */
        DELIVERIES,
        /** Approved and not sent, or undecided, by when that runs out. */
        APPROVALS,
        /** Settled and whole, by when {@code keep-record} ends. */
        COMPACTIONS,
        /** With a pending webhook and not in doubt, by its due time. */
        NOTICES,
        /** Unknown with a pending webhook, by its due time. */
        UNKNOWN_NOTICES
    }
}
