package dev.semel.operation.parts;

import dev.semel.http.Response;
import org.jspecify.annotations.Nullable;

/**
 * A state with what is known in it.
 *
 * <pre>
 * awaiting_approval --approve--&gt; ready --reserve--&gt; in_flight --&gt; completed
 *    |         ^                  ^  ^                |  |  ^          ^
 *   deny    revise, expiry        |  +---not sent-----+  |  resend     | look-up, operator,
 *    v                            |      failed &lt;--------+  |          | late answer
 *  denied                         +--proven absent----- unknown -------+
 *
 * Any state without an effect can become cancelled, which is final.
 * </pre>
 */
public sealed interface Status {
    State state();

    /** Not sent; a person must consent first. */
    record AwaitingApproval() implements Status {
        @Override
        public State state() {
            return State.AWAITING_APPROVAL;
        }
    }

    /** Not sent; a person refused this revision. */
    record Denied() implements Status {
        @Override
        public State state() {
            return State.DENIED;
        }
    }

    /** Not sent, and never will be. */
    record Cancelled() implements Status {
        @Override
        public State state() {
            return State.CANCELLED;
        }
    }

    /** No effect so far. A request is sent from {@code nextAttemptAt} on; 0 means at once. */
    record Ready(long nextAttemptAt) implements Status {
        @Override
        public State state() {
            return State.READY;
        }
    }

    /** Sent, or about to be. A resend remembers the unknown that it falls back to. */
    record InFlight(@Nullable Unknown resending) implements Status {
        @Override
        public State state() {
            return State.IN_FLIGHT;
        }
    }

    /**
     * The target took it.
     *
     * @param answer null if it is not kept, or never existed
     * @param replayUntil without a key, every identical request that arrives before this time is replayed
     * @param location where a redirect leads, as {@link RequestHashes#url}
     */
    record Completed(
            Evidence evidence,
            @Nullable String resultId,
            @Nullable Response answer,
            long replayUntil,
            @Nullable String location)
            implements Status {
        public Completed(Evidence evidence, @Nullable String resultId, @Nullable Response answer, long replayUntil) {
            this(evidence, resultId, answer, replayUntil, null);
        }

        public Completed withoutAnswer() {
            return new Completed(evidence, resultId, null, replayUntil, location);
        }

        @Override
        public State state() {
            return State.COMPLETED;
        }
    }

    /** The target refused it. */
    record Failed() implements Status {
        @Override
        public State state() {
            return State.FAILED;
        }
    }

    /**
     * May have taken effect.
     *
     * @param since when the outcome was first lost, which a resend does not reset
     * @param checks how many resends and look-ups have been tried, less most of those that met an outage
     * @param checkAt when the background should try next; 0 means never
     * @param claimedUntil until then, one process has the sole right to look it up
     */
    record Unknown(UnknownCause cause, long since, int checks, long checkAt, long claimedUntil) implements Status {
        public Unknown withCheck(long newCheckAt, long newClaimedUntil) {
            return new Unknown(cause, since, checks, newCheckAt, newClaimedUntil);
        }

        @Override
        public State state() {
            return State.UNKNOWN;
        }
    }
}
