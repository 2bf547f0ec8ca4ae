package dev.semel.operation.parts;

/** Where to find a request's span. The ids are 32 and 16 hex digits, as in a {@code traceparent}. */
public record TraceLink(String traceId, String spanId) {}
