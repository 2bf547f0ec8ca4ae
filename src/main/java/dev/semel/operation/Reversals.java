package dev.semel.operation;

import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.Subject.InEvent;
import dev.semel.operation.parts.Subject.Toggle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a start means for an earlier stop of its event: a second stop must not be answered with the replay of the first. */
final class Reversals {
    private Reversals() {}

    /** What it switched, for as long as the opposite call could change what a repeat gets. */
    static @Nullable Toggle reversible(Operation operation) {
        return operation.subject().isNamedByEvent()
                        && operation.state().mayHaveEffect()
                        && !(operation.has(Flag.REVERSED) && operation.has(Flag.REPLACED))
                ? operation.subject().toggle()
                : null;
    }

    /** Notes that these runs send its opposite. They may be new to it, if they were resumed after it. */
    static Operation reverse(Operation operation, List<String> runs, long now) {
        OperationBuilder reversed = new OperationBuilder(operation, now).mark(Flag.REVERSED, true);
        InEvent event = operation.subject().event();
        if (event != null && !isBehind(operation, runs)) {
            reversed.event(event.seenBy(EventRule.withRuns(event, asReversing(runs)), event.replays()));
        }
        return reversed.done();
    }

    /** Whether these runs have had its result or sent its opposite. An unknown run may have. */
    static boolean isBehind(Operation operation, List<String> runs) {
        InEvent event = operation.subject().event();
        return event == null || event.runs().containsAll(runs) || event.runs().containsAll(asReversing(runs));
    }

    /** No run has such a name. These have not had the result, so a rewording of theirs is still asked about. */
    private static List<String> asReversing(List<String> runs) {
        return runs.stream().map(run -> "!" + run).toList();
    }
}
