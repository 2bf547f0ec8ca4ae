package dev.semel.operation;

import dev.semel.http.Request;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The transitions by which Semel saves a request, and sends it by itself. Each gives nothing if there is no change. */
public final class DeliveryTransitions {
    /** An agent that is waiting gets to send the request itself, and so has the answer as it comes. */
    private static final long HEAD_START = 1_000;

    /** For so long the process that has taken a request up has it to itself. */
    private static final long CLAIM = 5_000;

    /** A process that cannot send a request leaves it to the others for so long, and only then says so. */
    private static final long LEFT_TO_OTHERS = 10_000;

    private static final long AFTER_NOBODY_COULD = 30_000;

    /** Long enough for the process that can send it to be restarted. */
    private static final long KEPT_FOR_OTHERS = 10 * 60_000;

    private DeliveryTransitions() {}

    /** When some process must next look at the saved request, to send it or to erase it. */
    public static OptionalLong dueAt(Operation operation) {
        SavedRequest saved = operation.saved();
        if (saved == null || !saved.isKept() || operation.state() == State.IN_FLIGHT) {
            return OptionalLong.empty();
        }
        long sendAt = operation.state() == State.READY ? sendAt(operation, saved) : RecordSettings.FOREVER;
        return OptionalLong.of(Math.min(sendAt, saved.bounds().expiresAt()));
    }

    private static long sendAt(Operation ready, SavedRequest saved) {
        return Math.max(saved.notBefore(), Math.max(ready.nextAttemptAt(), ready.since() + HEAD_START));
    }

    /** Whether Semel is going to send the operation by itself, once it may. */
    public static boolean isPending(Operation operation) {
        SavedRequest saved = operation.saved();
        return saved != null && saved.obstacle() == null && !operation.state().mayHaveEffect();
    }

    /**
     * Adds an agent's request to what was decided about it, in place of an earlier one.
     *
     * @param offered null if the request's route does not deliver
     */
    public static Admission save(Admission decided, Proposal request, @Nullable SavedRequest offered, long now) {
        Operation operation = decided.operation();
        SavedRequest earlier = operation.saved();
        if ((offered == null && earlier == null) || !isOpenTo(decided, request)) {
            return decided;
        }
        Operation before = decided.before();
        // If a pause or a precondition holds the step back, a failed operation stays failed, and nothing would send or
        // erase it.
        return saving(operation, request, offered, now)
                .map(next -> new Admission(
                        decided.reason(),
                        next,
                        true,
                        false,
                        before == null || before.state() == State.FAILED
                                ? before
                                : saving(before, request, offered, now).orElse(before)))
                .orElse(decided);
    }

    private static Optional<Operation> saving(
            Operation operation, Proposal request, @Nullable SavedRequest offered, long now) {
        SavedRequest earlier = operation.saved();
        if (offered == null || !operation.id().slot().equals(request.slot())) {
            return stop(operation, Obstacle.ROUTE_CHANGED, now);
        }
        return earlier != null && isAsGood(earlier, offered)
                ? Optional.empty()
                : Optional.of(holding(operation, offered, now).done());
    }

    private static boolean isOpenTo(Admission decided, Proposal request) {
        return switch (decided.reason()) {
            case FORWARDED, APPROVAL_REQUIRED, NOT_SENT -> true;
            case OUTCOME_UNKNOWN ->
                request.isRevisionOf(decided.operation()) && request.hasCallerOf(decided.operation());
            default -> false;
        };
    }

    /** An agent that keeps asking must not cause a write each time. */
    private static boolean isAsGood(SavedRequest earlier, SavedRequest offered) {
        Request old = earlier.request();
        Request fresh = offered.request();
        if (old == null || fresh == null) {
            return !earlier.isKept() && earlier.tries() == 0 && earlier.obstacle() == offered.obstacle();
        }
        return earlier.tries() == 0
                && earlier.obstacle() == null
                && earlier.endAt(offered.bounds().savedAt(), offered.bounds().generation()) == null
                && old.target().equals(fresh.target())
                && old.headers().equals(fresh.headers())
                && Arrays.equals(old.body(), fresh.body())
                && Objects.equals(old.launch(), fresh.launch());
    }

    /** Whether the request, as some routes see it, is the very operation and revision that it was saved for. */
    public static boolean fits(Proposal request, Operation operation) {
        return operation.id().keyed()
                && operation.id().slot().equals(request.slot())
                && request.isRevisionOf(operation);
    }

    /** Erases a saved request that is too old, out of tries, or from before a loss. {@code latest} is the most that the time can be. */
    public static Optional<Operation> end(Operation current, long latest, long generation, long now) {
        SavedRequest saved = current.saved();
        if (saved == null) {
            return Optional.empty();
        }
        Obstacle end = current.state() == State.READY && !saved.hasTriesLeft()
                ? Obstacle.TRIES_USED
                : saved.endAt(latest, generation);
        return end == null ? Optional.empty() : stop(current, end, now);
    }

    /** Erases the saved request, and leaves the operation to its agent or a person. */
    public static Optional<Operation> stop(Operation current, Obstacle why, long now) {
        SavedRequest saved = current.saved();
        return saved == null || !saved.isKept() ? Optional.empty() : Optional.of(with(current, saved.erased(why), now));
    }

    /** Takes up a request that is due. That spends no try, and it falls due again if no attempt follows. */
    public static Optional<Operation> claim(Operation current, long now) {
        return putOff(current, null, 0, CLAIM, now);
    }

    /**
     * Says why a request that has long been due is not sent. That spends no try, but it is not kept for long: the write
     * may be done another way, and must then not go out when its route returns.
     */
    public static Optional<Operation> leave(Operation current, Obstacle why, long now) {
        SavedRequest saved = current.saved();
        Obstacle met = saved == null ? null : saved.obstacle();
        Obstacle next = met == null ? why : now - stoppedAt(current) < KEPT_FOR_OTHERS ? met : Obstacle.UNCLAIMED;
        return putOff(current, next, LEFT_TO_OTHERS, AFTER_NOBODY_COULD, now);
    }

    private static long stoppedAt(Operation operation) {
        return operation.journal().stream()
                .filter(entry -> entry.kind() == JournalEntry.Kind.DELIVERY_STOPPED)
                .mapToLong(JournalEntry::at)
                .max()
                .orElse(operation.since());
    }

    private static Optional<Operation> putOff(
            Operation current, @Nullable Obstacle why, long overdueBy, long millis, long now) {
        SavedRequest saved = current.saved();
        return saved != null
                        && saved.isKept()
                        && current.state() == State.READY
                        && now >= sendAt(current, saved) + overdueBy
                ? Optional.of(with(current, saved.facing(why, now + millis), now))
                : Optional.empty();
    }

    /** People hear of it once it is final and the write is ready to go, so that they can safely do it another way. */
    private static Operation with(Operation current, SavedRequest saved, long now) {
        OperationBuilder draft = holding(current, saved, now);
        if (!saved.isKept() && current.state() == State.READY) {
            draft.newVersion().announce(Notice.Type.DELIVERY_STOPPED);
        }
        return draft.done();
    }

    private static OperationBuilder holding(Operation current, SavedRequest saved, long now) {
        OperationBuilder draft = new OperationBuilder(current, now).saved(saved);
        SavedRequest before = current.saved();
        Obstacle met = saved.obstacle();
        return met != null && (before == null || before.obstacle() != met)
                ? draft.log(JournalEntry.Kind.DELIVERY_STOPPED, met.code())
                : draft;
    }

    /**
     * What to do with the request that was saved on {@code claimed}. It meets the rules of an agent's request, but only
     * while the operation is as it was claimed, so it never begins an operation or a revision.
     *
     * @param rival what other operations have done that forbids the send, if anything
     */
    public static Admission admit(
            Operation found,
            Operation claimed,
            Proposal request,
            @Nullable Obstacle rival,
            long now,
            RandomGenerator random) {
        SavedRequest saved = found.saved();
        SavedRequest taken = claimed.saved();
        if (saved == null
                || taken == null
                || !saved.isKept()
                || !saved.bounds().equals(taken.bounds())
                || found.version() != claimed.version()
                || !fits(request, found)) {
            return new Admission(Reason.NOT_SENT, found, false);
        }
        Obstacle end = found.sends().ofRevision() >= request.sendLimit()
                ? Obstacle.TRIES_USED
                : rival != null ? rival : saved.endAt(now, saved.bounds().generation());
        if (end != null) {
            return new Admission(Reason.NOT_SENT, with(found, saved.erased(end), now), true);
        }
        Operation trying = new OperationBuilder(takenUp(found, now), now)
                .saved(saved.triedOnceMore())
                .done();
        Admission attempt = Admission.next(trying, request, Arrival.at(now), now, random);
        // Only an attempt spends a try. An approval that has expired, say, is asked for again.
        return attempt.reason() == Reason.FORWARDED
                ? new Admission(Reason.FORWARDED, attempt.operation(), true, false, found)
                : Admission.next(found, request, Arrival.at(now), now, random);
    }

    /** Notes that Semel goes on without the agent, so that people are told how it ends. */
    static Operation takenUp(Operation current, long now) {
        return new OperationBuilder(current, now)
                .log(JournalEntry.Kind.DELIVERY, "")
                .done();
    }

    /** A failure that Semel met by itself needs a person, until the agent has met it too. */
    static Operation afterFailure(Operation ended, boolean delivering, long now) {
        SavedRequest saved = ended.saved();
        return saved == null || ended.state() != State.FAILED
                ? ended
                : new OperationBuilder(ended, now)
                        .saved(saved.facing(delivering ? Obstacle.FAILED : Obstacle.SETTLED, 0))
                        .done();
    }

    /** After the target refused the saved credential, the write waits for a fresh one, and its approval stands. */
    static void awaitFreshCredential(OperationBuilder draft, Operation current) {
        SavedRequest saved = current.saved();
        draft.saved(saved == null ? null : saved.erased(Obstacle.CREDENTIAL_REFUSED))
                .log(JournalEntry.Kind.DELIVERY_STOPPED, Obstacle.CREDENTIAL_REFUSED.code())
                .enterUnlessSuperseded(new Status.Ready(0));
        if (!current.has(Flag.SUPERSEDED)) {
            draft.announce(Notice.Type.DELIVERY_STOPPED);
        }
    }
}
