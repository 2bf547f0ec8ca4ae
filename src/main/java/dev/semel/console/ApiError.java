package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.netty.handler.codec.http.HttpResponseStatus;

/** A call that the API refuses. The message tells an operator why, and what to do. */
final class ApiError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;
    private final String code;

    ApiError(int status, String code, String detail) {
        super(detail, null, false, false);
        this.status = status;
        this.code = code;
    }

    static ApiError badRequest(String detail) {
        return new ApiError(400, "bad_request", detail);
    }

    static ApiError badCursor() {
        return badRequest("cursor must be the next of an earlier page, unchanged.");
    }

    static ApiError forbidden(String detail) {
        return new ApiError(403, "forbidden", detail);
    }

    /** One outside the operator's routes and accounts gets the same answer as one that does not exist. */
    static ApiError noSuchOperation() {
        return new ApiError(
                404, "not_found", "There is no such operation among those you may see. It may have expired.");
    }

    static ApiError stale(String detail) {
        return new ApiError(409, "stale_view", detail);
    }

    static ApiError notApplicable(String detail) {
        return new ApiError(409, "not_applicable", detail);
    }

    int status() {
        return status;
    }

    String code() {
        return code;
    }

    JsonNode document() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("type", "urn:semel:" + code)
                .put("title", HttpResponseStatus.valueOf(status).reasonPhrase())
                .put("status", status)
                .put("code", code)
                .put("detail", getMessage());
    }
}
