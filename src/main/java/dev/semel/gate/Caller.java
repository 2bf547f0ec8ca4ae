package dev.semel.gate;

import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import dev.semel.upstream.BodySink;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** The client behind one protected write. */
public interface Caller {
    /** When its request began to arrive, by the ledger's clock. */
    long arrivedAt();

    boolean isPresent();

    /** The same just before a send, when it is worth testing a connection that is half closed. */
    default boolean confirmPresent() {
        return isPresent();
    }

    /** If the caller is Semel itself, the record whose saved request it brings, as it was claimed. */
    default @Nullable Operation delivers() {
        return null;
    }

    /** The operation in flight that this caller's connection was last told to come back for. */
    default @Nullable OperationId turnedAwayFrom() {
        return null;
    }

    /** Runs {@code then} once if the caller closes or half-closes before its answer is written, or has done so. */
    default void onHangUp(Runnable then) {}

    /** Begins an answer that is a stream of events, before its outcome is known. */
    BodySink stream(Response head, Operation operation);

    /** Ends the exchange. Gives whether the caller had the whole answer. */
    Future<Boolean> answer(CallerResult result);
}
