package dev.semel.upstream;

import dev.semel.http.Response;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** Whoever waits for an attempt's answer. */
public interface AttemptListener {
    /** For a request that Semel makes by itself. */
    AttemptListener BACKGROUND = new AttemptListener() {};

    /** For a read whose answer may wait for its turn to be used, and counts against the memory budget until then. */
    static AttemptListener holdingUntil(Future<Void> used) {
        return new AttemptListener() {
            @Override
            public void occupy(Runnable giveBack) {
                used.onSuccess(done -> giveBack.run());
            }
        };
    }

    /** Asked just before the first byte is written. */
    default boolean stillWanted() {
        return true;
    }

    /** Offers an answer that is a stream of events. Gives where to write them as they come, or null to wait. */
    default @Nullable BodySink stream(Response head) {
        return null;
    }

    /** Whether it has begun to pass a stream on, and so wants its end even after the deadline. */
    default boolean isStreaming() {
        return false;
    }

    /** Asked when the deadline comes for a request that is wholly written. Gives the milliseconds to put it off by. */
    default long moreTime() {
        return 0;
    }

    /** From now on an answer is late, and whoever waited is told something else. */
    default void deadlinePassed() {}

    /** Sees a stream's chunks in order, and says when one completes the answer although the stream stays open. */
    default boolean endsAnswer(byte[] chunk) {
        return false;
    }

    /** Takes over the room that an answer fills, to give it back once that is stored. */
    default void occupy(Runnable giveBack) {
        giveBack.run();
    }
}
