package dev.semel.upstream;

import dev.semel.http.Destination;
import dev.semel.http.Request;

/** Where a connection or a tunnel leads, and whether it is in TLS. */
public record Origin(Destination destination, boolean tls) {
    static Origin of(Request request) {
        return new Origin(request.destination(), request.tls());
    }
}
