package dev.semel.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.operation.parts.TraceLink;
import org.jspecify.annotations.Nullable;

/** Where people look at traces, as a URL with {@link #PLACE} in it; null if Semel was not told. */
public record TraceViewer(@Nullable String template) {
    public static final String PLACE = "{trace_id}";

    void addTo(ObjectNode document, @Nullable TraceLink trace) {
        String id = trace == null ? null : trace.traceId();
        document.put("trace_id", id)
                .put("trace_url", id == null || template == null ? null : template.replace(PLACE, id));
    }
}
