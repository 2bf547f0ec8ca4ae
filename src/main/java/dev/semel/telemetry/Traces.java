package dev.semel.telemetry;

import dev.semel.operation.Operation;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.TraceLink;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where spans begin. Each names its parent itself, because one thread takes turns at every request. */
public final class Traces {
    public static final Traces OFF = new Traces(null);

    private static final String TRACEPARENT = "traceparent";

    private final @Nullable Tracer tracer;

    public Traces(@Nullable Tracer tracer) {
        this.tracer = tracer;
    }

    /**
     * Begins a protected write's span, under the first of the agent's {@code traceparents} that is valid.
     *
     * @param delivers the record, if Semel itself sends its saved request; the span then goes under that request's
     */
    public TraceSpan write(Proposal proposal, Supplier<List<String>> traceparents, @Nullable Operation delivers) {
        if (tracer == null) {
            return TraceSpan.NONE;
        }
        if (delivers != null) {
            return of(delivers).step("delivery " + proposal.subject().route()).describe(proposal);
        }
        Span span = tracer.spanBuilder("write " + proposal.subject().route())
                .setParent(firstValid(traceparents.get()))
                .setSpanKind(SpanKind.SERVER)
                .startSpan();
        return span.isRecording() ? new TraceSpan(tracer, span).describe(proposal) : TraceSpan.NONE;
    }

    /** The span that the record names, for work that no request waits for. It has ended, but takes children. */
    public TraceSpan of(Operation operation) {
        TraceLink original = operation.subject().trace();
        return tracer == null || original == null
                ? TraceSpan.NONE
                : new TraceSpan(tracer, Span.wrap(context(original)));
    }

    static SpanContext context(TraceLink link) {
        return SpanContext.createFromRemoteParent(
                link.traceId(), link.spanId(), TraceFlags.getSampled(), TraceState.getDefault());
    }

    private static Context firstValid(List<String> traceparents) {
        return traceparents.stream()
                .map(value -> W3CTraceContextPropagator.getInstance().extract(Context.root(), value, new OnlyParent()))
                .filter(context -> Span.fromContextOrNull(context) != null)
                .findFirst()
                .orElse(Context.root());
    }

    /** Leaves {@code tracestate} out, which may hold any text. */
    private static final class OnlyParent implements TextMapGetter<String> {
        @Override
        public Iterable<String> keys(String traceparent) {
            return List.of(TRACEPARENT);
        }

        @Override
        public @Nullable String get(@Nullable String traceparent, String key) {
            return key.equals(TRACEPARENT) ? traceparent : null;
        }
    }
}
