package dev.semel.console;

import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;

/** One call by a known operator, with its whole body. */
record ApiRequest(RoutingContext http, Grant grant, Buffer body) {
    QueryString query() {
        try {
            return new QueryString(http.queryParams());
        } catch (HttpException e) {
            throw ApiError.badRequest("The query string has a malformed % escape.");
        }
    }

    JsonMembers json() {
        return JsonMembers.parse(body.getBytes());
    }

    /** Words times in the zone that the caller's {@code Time-Zone} header names. */
    LocalClock clock(long now) {
        return LocalClock.of(http.request().getHeader("Time-Zone"), now);
    }
}
