package dev.semel.operation;

import dev.semel.http.Response;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.UnknownCause;
import org.jspecify.annotations.Nullable;

/** What one attempt proved. Each detail is a status or a fixed phrase, never the target's text. */
public sealed interface Outcome {
    String detail();

    /**
     * The target took it.
     *
     * @param answer null if it is not kept
     * @param location where a redirect leads, as {@link RequestHashes#url}
     */
    record Applied(
            @Nullable Response answer,
            @Nullable String resultId,
            String detail,
            Evidence evidence,
            @Nullable String location)
            implements Outcome {}

    /**
     * The target refused it, and waiting will not help.
     *
     * @param staleCredential whether it was a saved request that a fresh credential may get through
     */
    record Refused(String detail, boolean staleCredential) implements Outcome {
        public Refused(String detail) {
            this(detail, false);
        }
    }

    /** The target did nothing and asked to come back; {@code nextAttemptAt} is 0 if it named no time. */
    record TryLater(long nextAttemptAt, String detail) implements Outcome {}

    /** No byte was written. */
    record Unsent(String detail) implements Outcome {
        public static final Unsent PAUSED = new Unsent("its route is paused");
        public static final Unsent APPROVAL_EXPIRED = new Unsent("its approval ran out first");
    }

    /**
     * Nothing is proved.
     *
     * @param relayed whether the caller needs the target's answer as it came, and not Semel's account of it
     */
    record Lost(UnknownCause cause, String detail, boolean relayed) implements Outcome {
        public Lost(UnknownCause cause, String detail) {
            this(cause, detail, false);
        }
    }
}
