package dev.semel.operation;

import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A request that may be a changed retry of a write in doubt is neither replayed nor sent: its caller is asked, once. */
public final class PossibleRetries {
    /** A model that rewords does so in its next turn. Later, other prose is other work. */
    static final long REWORDING = 120_000;

    static final int MOST_QUESTIONS = 3;

    private PossibleRetries() {}

    /** Until when the operation's sender is known to lack its result; 0 if nobody does. */
    static long inDoubtUntil(Operation operation) {
        if (!operation.state().mayHaveEffect() || operation.has(Flag.FALSE_BLOCK)) {
            return 0;
        }
        if (operation.doubt() == null && operation.owed().answers() == 0) {
            return 0;
        }
        return operation.state() == State.COMPLETED ? NoKeyRule.owedUntil(operation) : NoKeyRule.heldUntil(operation);
    }

    public static boolean mayBeRetryOf(Proposal request, Operation earlier, long now) {
        RequestHashes ours = request.revision().hashes();
        RequestHashes theirs = earlier.revision().hashes();
        if (ours.outline().isEmpty() || !ours.outline().equals(theirs.outline())) {
            return false;
        }
        if (EventRule.mayBeRedoneBy(earlier, request)) {
            return true;
        }
        if (now >= inDoubtUntil(earlier)) {
            return false;
        }
        Status.Unknown doubt = earlier.doubt();
        long lastSign = Math.max(
                doubt == null ? earlier.since() : doubt.since(),
                Math.max(earlier.owed().missedAt(), earlier.owed().burstAt()));
        return request.hasParametersOf(earlier) || (now - lastSign < REWORDING && ours.hasFiguresLike(theirs));
    }

    /**
     * Those of the resembled operations that the question is about, the likeliest first. A later run may reword each of
     * many similar writes, so there one question uses up the share of only one.
     */
    public static List<Operation> subjectsOfQuestion(Proposal request, List<Operation> resembled) {
        if (request.subject().event() == null) {
            return resembled;
        }
        return resembled.stream()
                .min(Comparator.comparingInt(earlier -> earlier.asked().contains(request.slot())
                        ? -1
                        : earlier.asked().size()))
                .stream()
                .toList();
    }

    /** Whether this request's caller must be asked before it goes out beside these operations. */
    public static boolean needsQuestion(Proposal request, List<Operation> resembled) {
        return resembled.stream().noneMatch(earlier -> earlier.asked().contains(request.slot()))
                && resembled.stream().anyMatch(earlier -> earlier.asked().size() < MOST_QUESTIONS);
    }

    /** Notes the question, so that the same request goes out when it comes again. */
    public static Optional<Operation> ask(Operation current, Proposal request, long now) {
        if (current.asked().contains(request.slot()) || current.asked().size() >= MOST_QUESTIONS) {
            return Optional.empty();
        }
        return Optional.of(new OperationBuilder(current, now)
                .asked(Stream.concat(current.asked().stream(), Stream.of(request.slot()))
                        .toList())
                .done());
    }
}
