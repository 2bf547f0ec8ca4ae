package dev.semel.operation;

import dev.semel.http.LaunchEvent;
import dev.semel.http.Request;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject.Change;
import dev.semel.operation.parts.Subject.InEvent;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An event makes a key of a write's content. These are the cases in which that is not enough: a later run that rewords,
 * a poll, and a state that is set, changed and set again.
 */
public final class EventRule {
    static final int MOST_REPLAYS = 3;
    static final long PERIOD = 60_000;

    /** A poll that is refused already is noted only this often, so that a busy one does not keep the ledger busy. */
    private static final long NOTED_EVERY = 1_000;

    private static final int MOST_RUNS = 8;

    private static final Comparator<Operation> OLDEST_FIRST = Comparator.comparingLong(Operation::createdAt)
            .thenComparing(operation -> operation.id().slot());

    private EventRule() {}

    static Change changeOf(Operation operation) {
        InEvent event = operation.subject().event();
        return event == null || !event.identifies() ? Change.ACTS : event.change();
    }

    /** Whether a later write to its URL could still change what a repeat gets. */
    static boolean mayBeReplaced(Operation operation) {
        return changeOf(operation) != Change.ACTS && operation.state().mayHaveEffect() && !operation.has(Flag.UNDONE);
    }

    /** Lets a request set its state again after a later write has changed it. One that needed consent needs it anew. */
    static Optional<Operation> reopen(Operation found, Proposal request, Arrival arrival, long now) {
        if (!found.has(Flag.UNDONE)
                || found.state() != State.COMPLETED
                || arrival.isBoundTo(found)
                || !request.repeats(found)) {
            return Optional.empty();
        }

        return Optional.of(new OperationBuilder(found, now)
                .log(JournalEntry.Kind.REOPENED, "")
                .sends(found.sends().countedAfresh().withKeyRetired())
                .voidApproval()
                .enter(new Status.Ready(0))
                .done());
    }

    /** Whether the operation was reopened since this attempt, whose result then says nothing about the present one. */
    static boolean isReopenedSince(Operation current, Operation attempt) {
        return current.subject().event() != null
                && current.journal().stream()
                        .anyMatch(entry -> entry.kind() == JournalEntry.Kind.REOPENED
                                && !attempt.journal().contains(entry));
    }

    /** Only an approval's slot leaves random headers out, so that the approval outlasts them. No answer may. */
    static boolean differsInHeaders(Operation found, Proposal request) {
        InEvent ours = request.subject().event();
        InEvent theirs = found.subject().event();
        return ours != null
                && theirs != null
                && ours.identifies()
                && found.id().slot().equals(request.slot())
                && !Compaction.isSame(ours.randomHeaders(), theirs.randomHeaders(), found);
    }

    /** Whether a launcher vouches that two tokens are one caller's. */
    static boolean isRefreshed(Proposal request, Operation operation) {
        InEvent ours = request.subject().event();
        InEvent theirs = operation.subject().event();
        return ours != null
                && theirs != null
                && !ours.credential().isEmpty()
                && Compaction.isSame(ours.credential(), theirs.credential(), operation);
    }

    /** Notes who came for a completed operation's result, and withholds an answer that is likely to be stale. */
    static Admission replay(Reason reason, Operation completed, Proposal request, Arrival arrival, long now) {
        InEvent ours = request.subject().event();
        InEvent theirs = completed.subject().event();
        if (ours == null || theirs == null || !isCompared(completed)) {
            return new Admission(reason, completed, true);
        }
        boolean newRun = !theirs.runs().containsAll(ours.runs());
        boolean counts = ours.identifies() && !arrival.isBoundTo(completed);
        // However often a job is resumed, its first request is no poll.
        List<Long> replays = newRun ? List.of() : theirs.replays();
        // A run that is resumed after this refusal asks for the same again, so the refusal must last.
        boolean wantedTwice = counts && completed.has(Flag.REVERSED) && Reversals.isBehind(completed, ours.runs());
        Operation noted = new OperationBuilder(completed, now)
                .mark(Flag.REPLACED, wantedTwice || completed.has(Flag.REPLACED))
                .event(theirs.seenBy(
                        newRun ? withRuns(theirs, ours.runs()) : theirs.runs(),
                        counts ? withReplay(replays, now) : replays))
                .done();
        boolean stale = counts && (isPolled(noted) || noted.has(Flag.REPLACED));
        return new Admission(stale ? Reason.ALREADY_COMPLETED : reason, noted, true);
    }

    static List<String> withRuns(InEvent event, List<String> newer) {
        return latest(MOST_RUNS, event.runs(), newer);
    }

    private static List<Long> withReplay(List<Long> replays, long now) {
        // Another sidecar's reading of the clock may be a little ahead.
        List<Long> recent =
                replays.stream().filter(at -> Math.abs(now - at) < PERIOD).toList();
        return recent.size() > MOST_REPLAYS && now - recent.get(recent.size() - 1) < NOTED_EVERY
                ? recent
                : latest(MOST_REPLAYS + 1, recent, List.of(now));
    }

    private static <T> List<T> latest(int most, List<T> older, List<T> newer) {
        return Stream.concat(older.stream(), newer.stream())
                .skip(Math.max(0, older.size() + newer.size() - most))
                .toList();
    }

    /** Whether the latest request for its result was one too many within a minute. */
    public static boolean isPolled(Operation operation) {
        InEvent event = operation.subject().event();
        return event != null && event.replays().size() > MOST_REPLAYS;
    }

    /** Whether the later runs of its event are compared with it. They are not if its key is beyond doubt. */
    static boolean isCompared(Operation operation) {
        return operation.subject().event() != null
                && !operation.revision().hashes().outline().isEmpty()
                && operation.state().mayHaveEffect()
                && !operation.has(Flag.FALSE_BLOCK);
    }

    /** Whether a request may be what another run did as this operation, which has the same outline. */
    public static boolean mayBeRedoneBy(Operation earlier, Proposal request) {
        return isCompared(earlier) && isOtherRunsWording(earlier, request);
    }

    /** Whether the saved requests of other runs are compared with it, because Semel sends it as soon as it can. */
    static boolean isAboutToGo(Operation operation) {
        return operation.subject().event() != null
                && operation.state() == State.READY
                && DeliveryTransitions.isPending(operation);
    }

    /**
     * Whether another operation may do what the request that is saved on {@code waiting} asks for. A pause or an outage
     * makes several fall due at once, when none could see the other in flight, so then the oldest run's goes.
     */
    public static boolean forestalls(Operation other, Operation waiting, Proposal request) {
        if (Aliases.sharesKeyAcrossEvent(request, other)) {
            // Under one key, a later request takes the place of an earlier one.
            return other.state().mayHaveEffect() || OLDEST_FIRST.compare(waiting, other) < 0;
        }
        String outline = request.revision().hashes().outline();
        if (outline.isEmpty()
                || !outline.equals(other.revision().hashes().outline())
                || other.asked().contains(request.slot())) {
            return false;
        }
        if (isAboutToGo(other)) {
            return OLDEST_FIRST.compare(other, waiting) < 0
                    && !isSavedByRunOf(other, request)
                    && isOtherRunsWording(other, request);
        }
        // Of a write that was sent before this one came, its agent was told.
        return other.sends().sentAt() >= waiting.createdAt() && mayBeRedoneBy(other, request);
    }

    /** A run that repeats a waiting write is noted only in the saved request, until that is sent. */
    private static boolean isSavedByRunOf(Operation operation, Proposal request) {
        SavedRequest saved = operation.saved();
        Request call = saved == null ? null : saved.request();
        LaunchEvent launch = call == null ? null : call.launch();
        InEvent ours = request.subject().event();
        return launch != null && ours != null && ours.runs().contains(launch.run());
    }

    private static boolean isOtherRunsWording(Operation earlier, Proposal request) {
        InEvent ours = request.subject().event();
        InEvent theirs = earlier.subject().event();
        if (ours == null || theirs == null) {
            return false;
        }
        boolean sameParameters = request.hasParametersOf(earlier);
        if (ours.runs().isEmpty()) {
            // Nothing tells a later run from a second write here, but a random header would make every run a new one.
            return sameParameters && !ours.randomHeaders().equals(theirs.randomHeaders());
        }
        boolean reworded = ours.identifies()
                && request.revision().hashes().hasFiguresLike(earlier.revision().hashes());
        return !theirs.runs().containsAll(ours.runs()) && (sameParameters || reworded);
    }
}
