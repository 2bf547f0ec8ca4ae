package dev.semel.operation;

import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.util.Optional;

/**
 * The no-key rule: an identical request is a retry only on evidence that somebody lacks the answer, and not for long.
 * Each transition gives nothing if the record needs no change.
 */
public final class NoKeyRule {
    /** No caller gives up this soon, so identical requests that are closer together are separate callers'. */
    public static final long TOGETHER = 1_000;

    /** How long past the result a caller that was turned away has to come back. */
    static final long AFTER_TURNING_AWAY = 60_000;

    private NoKeyRule() {}

    /** Whether receipts are recorded: without a key, and under one that an SDK may make anew for each call. */
    public static boolean applies(Operation operation) {
        return !operation.has(Flag.OVERTAKEN)
                && (!operation.id().keyed()
                        || !operation.revision().hashes().outline().isEmpty());
    }

    /** Whether an identical request without a key that arrives at this time belongs to the operation. */
    public static boolean holds(Operation found, long at) {
        if (found.has(Flag.FALSE_BLOCK) || found.isOnlyHistory(at)) {
            return false;
        }
        return !found.state().mayHaveEffect() || (!found.routine().holdsAt(at) && at < heldUntil(found));
    }

    /** For an operation that may have had an effect. */
    static long heldUntil(Operation operation) {
        RecordSettings terms = operation.terms();
        if (operation.status() instanceof Status.Completed completed) {
            return Math.max(completed.replayUntil(), owedUntil(operation));
        }
        Status.Unknown doubt = operation.doubt();
        // A record of format 1 was promised a hold until it is settled.
        return doubt == null || !operation.revision().hashes().areKnown()
                ? RecordSettings.FOREVER
                : RecordSettings.after(doubt.since(), Math.max(terms.missedWindow(), terms.repeatWindow()));
    }

    /** Until when somebody is owed a completed operation's answer, or may be; 0 if nobody is. */
    public static long owedUntil(Operation completed) {
        OwedAnswers owed = completed.owed();
        long afterMiss = owed.missedAt() != 0 || owed.unreceived() > 0
                ? RecordSettings.after(
                        Math.max(owed.missedAt(), completed.since()),
                        completed.terms().missedWindow())
                : 0;
        // A replay that is taken but not received is still owed.
        boolean turnedAway = owed.total() > 0 && owed.burst() > 0;
        return Math.max(afterMiss, turnedAway ? completed.since() + AFTER_TURNING_AWAY : 0);
    }

    /** Whether only the mark of a receipt that is under way can tell an identical request from a retry. */
    public static boolean awaitsReceipt(Operation found, long at) {
        return found.status() instanceof Status.Completed completed
                && at >= completed.replayUntil()
                && found.owed().answers() == 0
                && holds(found, at);
    }

    /** Whether a request that meets a first attempt came too soon to be anybody's retry. */
    static boolean overlaps(Operation inFlight, Arrival arrival) {
        return arrival.at() - inFlight.sends().sentAt() < TOGETHER
                && !inFlight.isBeingResent()
                && inFlight.owed().missedAt() == 0
                && inFlight.terms().repeatWindow() == 0
                && !arrival.waits();
    }

    /**
     * Requests that come apart, or on one connection, are taken for one caller that keeps trying. Those that wait are
     * all there at once.
     */
    static Operation turnAway(Operation inFlight, Arrival arrival, long now) {
        if (!applies(inFlight)
                || (inFlight.id().equals(arrival.turnedAwayFrom())
                        && inFlight.owed().burst() > 0)) {
            return inFlight;
        }
        OwedAnswers owed = inFlight.owed();
        boolean together = owed.burst() > 0 && (arrival.waits() || arrival.at() - owed.burstAt() < TOGETHER);
        int burst = together ? owed.burst() + 1 : 1;
        long burstAt = together ? owed.burstAt() : arrival.at();
        return new OperationBuilder(inFlight, now)
                .owed(new OwedAnswers(
                        Math.max(owed.answers(), burst), owed.unreceived(), owed.missedAt(), burstAt, burst))
                .done();
    }

    /**
     * What is owed once an operation completes. Its result is stored as unreceived, so that a crash gives a replay.
     *
     * @param attended whether this is the timely answer to a caller's own attempt
     */
    static OwedAnswers onCompletion(Operation current, boolean attended, long now) {
        OwedAnswers owed = current.owed();
        if (!applies(current) || current.state() == State.COMPLETED) {
            return owed;
        }
        if (attended) {
            return owed.missedAt() == 0 ? owed.with(owed.answers(), 1, 0) : owed;
        }
        return !current.state().mayHaveEffect() || now < heldUntil(current) ? owed.missed(now) : OwedAnswers.NOTHING;
    }

    /** Takes one owed answer for a replay, which stays unreceived until its caller has it. */
    static Operation replay(Operation completed, long now) {
        OwedAnswers owed = completed.owed();
        return owed.answers() == 0
                ? completed
                : new OperationBuilder(completed, now)
                        .owed(owed.with(owed.answers() - 1, owed.unreceived() + 1, 0))
                        .done();
    }

    /** The caller of the attempt or replay that left the operation as {@code seen} has its answer. */
    public static Optional<Operation> received(Operation current, Operation seen, long now) {
        OwedAnswers owed = current.owed();
        if (!isSameAttempt(current, seen) || owed.unreceived() == 0) {
            return Optional.empty();
        }
        OperationBuilder draft = new OperationBuilder(current, now)
                .owed(owed.with(owed.answers(), owed.unreceived() - 1, owed.missedAt()));
        // A crowd that is replayed one result is no sign of a poll.
        if (owed.burst() == 0 && !current.keyed() && mayBecomeRoutine(current.subject(), current.terms())) {
            draft.routine(current.routine().received(now));
        }
        return Optional.of(withoutNeedlessAnswer(draft.done(), now));
    }

    static boolean mayBecomeRoutine(Subject subject, RecordSettings terms) {
        return subject.route().equals(Subject.UNMATCHED) && terms.repeatWindow() == 0;
    }

    /** The caller of an attempt that was in doubt for a while has been given its answer after all. */
    public static Optional<Operation> receivedLate(Operation current, Operation seen, long now) {
        OwedAnswers owed = current.owed();
        if (!isSameAttempt(current, seen) || owed.missedAt() == 0) {
            return Optional.empty();
        }
        OwedAnswers left = owed.with(owed.burst() > 0 ? owed.answers() : 0, owed.unreceived(), 0);
        return Optional.of(withoutNeedlessAnswer(
                new OperationBuilder(current, now).owed(left).done(), now));
    }

    /** The caller of an attempt hung up or cancelled before it had its answer. */
    public static Optional<Operation> missed(Operation current, Operation attempt, long now) {
        if (!applies(current) || !current.state().mayHaveEffect() || !isSameAttempt(current, attempt)) {
            return Optional.empty();
        }
        OwedAnswers owed = current.owed().missed(now);
        return Optional.of(new OperationBuilder(current, now)
                .owed(owed.with(owed.answers(), owed.unreceived() - 1, now))
                .log(JournalEntry.Kind.MISSED, "")
                .done());
    }

    /** The caller of a replay hung up before it had it, and so is still owed it. */
    public static Optional<Operation> missedReplay(Operation current, Operation seen, long now) {
        OwedAnswers owed = current.owed();
        if (!applies(current) || current.state() != State.COMPLETED || !isSameAttempt(current, seen)) {
            return Optional.empty();
        }
        // Marks name no caller, so another caller's may have counted this replay as received.
        OwedAnswers left =
                owed.unreceived() > 0 ? owed.with(owed.answers() + 1, owed.unreceived() - 1, now) : owed.missed(now);
        return Optional.of(new OperationBuilder(current, now).owed(left).done());
    }

    private static boolean isSameAttempt(Operation current, Operation seen) {
        return current.id().equals(seen.id())
                && current.sends().token() == seen.sends().token();
    }

    /** A later write to the same URL has made the answer stale. An unknown goes on holding, since that is no answer. */
    public static Optional<Operation> overtake(Operation current, long now) {
        if (!applies(current) || !current.state().mayHaveEffect()) {
            return Optional.empty();
        }
        return Optional.of(withoutNeedlessAnswer(
                new OperationBuilder(current, now)
                        .owed(OwedAnswers.NOTHING)
                        .mark(Flag.OVERTAKEN, true)
                        .log(JournalEntry.Kind.OVERTAKEN, "")
                        .done(),
                now));
    }

    static Operation withoutNeedlessAnswer(Operation operation, long now) {
        if (operation.keyed()
                || !(operation.status() instanceof Status.Completed completed)
                || now < heldUntil(operation)) {
            return operation;
        }
        return new OperationBuilder(operation, now)
                .adjust(completed.withoutAnswer())
                .done();
    }
}
