package dev.semel.policy.route;

import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Reading;

/**
 * One write's way of asking the target whether it may be sent. The message of an {@link UnusableRequest} says why that
 * cannot be told, and holds nothing of the request or the answer.
 */
public interface Precondition {
    /** How long the read may take, in milliseconds. */
    long timeout();

    Request call(OperationId id) throws UnusableRequest;

    /** Whether an answer with this status says that the write's own credential is no longer accepted. */
    default boolean blamesCredential(int status) {
        return false;
    }

    /** What the target's answer to that request shows. */
    Reading read(OperationId id, Response answer, long now) throws UnusableRequest;
}
