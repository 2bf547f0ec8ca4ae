package dev.semel.policy.protocol;

import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.request.Encodings;
import org.jspecify.annotations.Nullable;

/** A write in JSON-RPC. Its id only pairs it with its response, so a repeat under another id is the same write. */
public sealed interface RpcCall extends ErrorDialect permits ToolCall, JsonRpcCall {
    RpcEnvelope envelope();

    /** What a cancellation names it by, if its protocol has any. */
    default @Nullable String callId() {
        return null;
    }

    /**
     * Reads a whole answer.
     *
     * @param body without its coding; null if it cannot be had
     * @param byStatus what the answer would prove without JSON-RPC
     */
    Judgement read(Response answer, byte @Nullable [] body, Proof byStatus);

    /** The result id, if the route names no other. */
    @Nullable
    String resultId(byte[] response);

    static boolean isStream(Headers headers) {
        return Encodings.mediaType(headers.first("Content-Type")).equals("text/event-stream");
    }

    /**
     * Whether an error's code says more than the status does. Any other 4xx comes from the transport, which turned the
     * call away; but some servers choose a 400 or a 404 by the code, wherever the error arose.
     */
    static boolean codeDecides(int status, int code) {
        return status / 100 != 4 || ((status == 400 || status == 404) && code >= -32603 && code <= -32600);
    }
}
