package dev.semel.gate;

import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.upstream.RemainingBody;
import org.jspecify.annotations.Nullable;

/** What a protected write's caller is told. */
public sealed interface CallerResult {
    Reason reason();

    @Nullable
    Operation operation();

    /** The target's answer to this very request. What remains of its body must be piped or discarded. */
    record Original(
            Operation operation, Response answer, @Nullable RemainingBody remaining) implements CallerResult {
        @Override
        public Reason reason() {
            return Reason.FORWARDED;
        }
    }

    /** The stored answer. The reason is {@link Reason#RECONCILED} if this request's own attempt was the lost one. */
    record Replay(Reason reason, Operation operation, Response answer, Evidence evidence) implements CallerResult {}

    /**
     * This request was not sent.
     *
     * @param cause a phrase that says more, or empty
     * @param retryInMillis how long a repeat would be held too, if that is known; else 0, or {@link #NO_RETRY}
     */
    record Held(Reason reason, @Nullable Operation operation, String cause, long retryInMillis)
            implements CallerResult {
        /** Only somebody who knows what was meant should send it again. */
        public static final long NO_RETRY = -1;
    }

    /**
     * This request was sent, and nothing is proved.
     *
     * @param upstream the target's inconclusive answer, if there was one
     */
    record Lost(
            Operation operation,
            UnknownCause cause,
            @Nullable Response upstream) implements CallerResult {
        @Override
        public Reason reason() {
            return Reason.OUTCOME_UNKNOWN;
        }
    }

    /** Nothing: the caller has left, or a drill hangs up on it. */
    record Silence(Reason reason, @Nullable Operation operation, String cause) implements CallerResult {}
}
