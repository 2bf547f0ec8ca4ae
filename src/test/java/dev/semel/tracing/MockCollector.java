package dev.semel.tracing;

import static dev.semel.harness.Patience.eventually;

import dev.semel.harness.MockTarget;
import dev.semel.harness.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Takes OTLP over HTTP. The field numbers are those of OpenTelemetry's {@code trace.proto}. */
record MockCollector(MockTarget server) implements AutoCloseable {
    record Span(
            String trace,
            String id,
            String parent,
            String name,
            Map<String, String> attributes,
            List<String> links,
            Map<String, String> resource) {}

    MockCollector {
        server.on("POST /v1/traces", request -> Reply.of(200));
    }

    List<Span> spans() {
        List<Span> spans = new ArrayList<>();
        server.requests().stream()
                .flatMap(request -> new Protobuf(request.body()).all(1).stream())
                .forEach(batch -> batch.all(2).stream()
                        .flatMap(scope -> scope.all(2).stream())
                        .forEach(span -> spans.add(span(span, batch.get(1)))));
        return spans;
    }

    /** A trace's spans in the order in which they ended, once one of this name has come. */
    List<Span> await(String trace, String name) {
        return eventually()
                .until(
                        () -> spans().stream()
                                .filter(span -> span.trace().equals(trace))
                                .toList(),
                        spans -> spans.stream().anyMatch(span -> span.name().equals(name)));
    }

    private static Span span(Protobuf span, Protobuf resource) {
        return new Span(
                span.get(1).hex(),
                span.get(2).hex(),
                span.get(4).hex(),
                span.get(5).text(),
                attributes(span.all(9)),
                span.all(13).stream()
                        .map(link -> link.get(1).hex() + "-" + link.get(2).hex())
                        .toList(),
                attributes(resource.all(1)));
    }

    /** A value is a text or a number. */
    private static Map<String, String> attributes(List<Protobuf> pairs) {
        return pairs.stream()
                .collect(Collectors.toMap(
                        pair -> pair.get(1).text(),
                        pair -> pair.get(2).get(1).text() + pair.get(2).get(3).text()));
    }

    @Override
    public void close() {
        server.close();
    }
}
