package dev.semel.upstream;

import dev.semel.http.Response;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.runtime.BodyBuffer;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** What became of one attempt on the wire. Each detail is a fixed phrase. */
public sealed interface SendResult {
    /** Lets go of whatever is still to come. */
    default void discardRemaining() {}

    /** Why a read has no answer. */
    default String whyUnanswered() {
        return this instanceof MaybeSent lost ? "no answer: " + lost.cause().code() : ((NotSent) this).detail();
    }

    /**
     * No byte of the request was written.
     *
     * @param unreachable whether the target is to blame
     */
    record NotSent(String detail, boolean unreachable) implements SendResult {
        public static final NotSent CALLER_LEFT = new NotSent("the caller left", false);
        public static final NotSent TOO_LATE = new NotSent("its deadline passed first", false);
    }

    /**
     * The target answered.
     *
     * @param room unless that was enough, the body is empty in {@code answer}
     * @param remaining what the caller has yet to be given of a streamed body; it must be piped or discarded
     */
    record Answered(
            Response answer, BodyBuffer.Room room, @Nullable RemainingBody remaining) implements SendResult {
        public boolean whole() {
            return room == BodyBuffer.Room.ENOUGH;
        }

        @Override
        public void discardRemaining() {
            if (remaining != null) {
                remaining.discard();
            }
        }
    }

    /**
     * The request may have arrived, and no whole answer did.
     *
     * @param late what still comes of it, if the connection is kept open past the deadline
     */
    record MaybeSent(UnknownCause cause, @Nullable Future<SendResult> late) implements SendResult {
        @Override
        public void discardRemaining() {
            if (late != null) {
                late.onSuccess(SendResult::discardRemaining);
            }
        }
    }
}
