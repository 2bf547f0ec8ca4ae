package dev.semel.observe;

import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.operation.EventRule;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Overwrite;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Status;
import dev.semel.policy.route.KeyHeaders;
import dev.semel.policy.route.Write;
import java.util.Locale;

/** Whether an observed write repeated the effect of an earlier one. */
public enum Duplicate {
    /** Nothing proves that both took effect. */
    NONE,
    /** Both took effect, and may have been meant to. */
    POSSIBLE,
    /** Both took effect, and a key, an event or a missed answer shows that they were one piece of work. */
    CERTAIN;

    public String code() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * Compares what a write's own answer proved with the operation that it repeats or resembles.
     *
     * @param sameWork whether the rules take it for that very operation, and would not have sent it
     */
    public static Duplicate of(Write write, Outcome outcome, Operation earlier, boolean sameWork) {
        if (!(outcome instanceof Outcome.Applied second)
                || !(earlier.status() instanceof Status.Completed first)
                || first.evidence() == Evidence.REDIRECT
                || second.evidence() == Evidence.REDIRECT) {
            return NONE;
        }
        boolean twoEffects = (first.resultId() != null && second.resultId() != null)
                ? !first.resultId().equals(second.resultId())
                : earlier.tookEffect() && second.evidence().provesEffect() && !mayBeIdempotent(write);
        if (!twoEffects) {
            return NONE;
        }
        return sameWork && isRetry(write.proposal(), earlier) ? CERTAIN : POSSIBLE;
    }

    /** Without two result ids, two successes may be one effect: a state set twice, or a key that the target honours. */
    private static boolean mayBeIdempotent(Write write) {
        Request call = write.call();
        return Overwrite.isMethod(call.method())
                || write.proposal().clientKey() != null
                || KeyHeaders.areIn(call.headers().without(Headers::isSemels));
    }

    private static boolean isRetry(Proposal request, Operation earlier) {
        if (request.keyed()) {
            return !EventRule.isPolled(earlier) && !earlier.has(Flag.REPLACED) && !earlier.has(Flag.REVERSED);
        }
        return earlier.journal().stream().anyMatch(entry -> entry.kind() == JournalEntry.Kind.MISSED);
    }
}
