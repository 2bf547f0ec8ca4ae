package dev.semel.telemetry;

import dev.semel.operation.LookUpResult;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Proposal;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.TraceLink;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.Context;
import io.vertx.core.Future;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One span. Every attribute that Semel exports is set here. There is no path, header, detail or exception's message
 * among them, because any of those may quote a secret.
 */
public final class TraceSpan {
    /** For work that is not traced. Its methods allocate nothing. */
    public static final TraceSpan NONE = new TraceSpan(TracerProvider.noop().get(""), Span.getInvalid());

    /** Holding back a repeat, or a write that needs a person, is Semel's job and no error. */
    private static final Set<Reason> ERRORS =
            Set.of(Reason.OUTCOME_UNKNOWN, Reason.NOT_SENT, Reason.LEDGER_UNAVAILABLE, Reason.OVERLOADED);

    private final Tracer tracer;
    private final Span span;

    TraceSpan(Tracer tracer, Span span) {
        this.tracer = tracer;
        this.span = span;
    }

    /** What the record keeps of it. */
    public @Nullable TraceLink link() {
        return span.isRecording()
                ? new TraceLink(
                        span.getSpanContext().getTraceId(),
                        span.getSpanContext().getSpanId())
                : null;
    }

    /** Begins a step inside Semel or its ledger. */
    public TraceSpan step(String name) {
        return child(name, SpanKind.INTERNAL);
    }

    /** Begins a request to the operation's target. */
    public TraceSpan request(String name, Operation operation) {
        TraceSpan child = child(name, SpanKind.CLIENT);
        if (child.span.isRecording()) {
            child.describe(operation.subject());
            child.span.setAttribute("semel.operation", operation.id().toString());
        }
        return child;
    }

    private TraceSpan child(String name, SpanKind kind) {
        if (!span.getSpanContext().isValid()) {
            return NONE;
        }
        Context parent = Context.root().with(span);
        return new TraceSpan(
                tracer,
                tracer.spanBuilder(name).setParent(parent).setSpanKind(kind).startSpan());
    }

    /** Ends the span when {@code work} ends, and gives that work back. */
    public <T> Future<T> until(Future<T> work) {
        if (!span.isRecording()) {
            return work;
        }
        return work.andThen(ended -> {
            if (ended.failed()) {
                failed(ended.cause().getClass().getSimpleName());
            }
            span.end();
        });
    }

    /** The same for work that gives the record as it then stands. */
    public <T> Future<T> until(Future<T> work, Function<T, Operation> record) {
        return span.isRecording() ? until(work.onSuccess(result -> leaves(record.apply(result)))) : work;
    }

    TraceSpan describe(Proposal proposal) {
        describe(proposal.subject());
        span.setAttribute("http.request.method", proposal.revision().method());
        return this;
    }

    private void describe(Subject subject) {
        span.setAttribute("semel.route", subject.route());
        span.setAttribute("server.address", subject.destination().host());
        span.setAttribute("server.port", subject.destination().port());
        if (subject.event() != null) {
            span.setAttribute("semel.event", subject.event().name());
        }
    }

    /** The request has met an operation that was there before it. */
    public void repeats(Operation original) {
        TraceLink link = original.subject().trace();
        if (link != null && span.isRecording()) {
            span.addLink(Traces.context(link));
        }
    }

    public void decided(Reason reason, @Nullable Operation operation) {
        span.setAttribute("semel.decision", reason.code());
        if (ERRORS.contains(reason)) {
            failed(reason.code());
        }
        if (operation != null) {
            leaves(operation);
        }
    }

    private void leaves(Operation operation) {
        if (span.isRecording()) {
            span.setAttribute("semel.operation", operation.id().toString());
            span.setAttribute("semel.state", operation.state().code());
        }
    }

    /** Ends an attempt's span. {@code status} is 0 if the target gave no answer. */
    public void end(Outcome outcome, int status) {
        if (!span.isRecording()) {
            return;
        }
        if (status != 0) {
            span.setAttribute("http.response.status_code", status);
        }
        if (outcome instanceof Outcome.Applied) {
            end("applied", null);
        } else if (outcome instanceof Outcome.Lost lost) {
            end("unknown", lost.cause().code());
        } else if (outcome instanceof Outcome.Unsent) {
            end("not_sent", "not_sent");
        } else {
            end(outcome instanceof Outcome.TryLater ? "try_later" : "refused", Integer.toString(status));
        }
    }

    /** Ends a look-up's span. */
    public void end(LookUpResult result) {
        if (result instanceof LookUpResult.One) {
            end("found", null);
        } else if (result instanceof LookUpResult.None) {
            end("none", null);
        } else if (result instanceof LookUpResult.Several) {
            end("several", "duplicates");
        } else {
            end("unknown", result instanceof LookUpResult.Unavailable ? "unavailable" : "inconclusive_answer");
        }
    }

    private void end(String result, @Nullable String error) {
        span.setAttribute("semel.result", result);
        if (error != null) {
            failed(error);
        }
        span.end();
    }

    private void failed(String type) {
        span.setAttribute("error.type", type);
        span.setStatus(StatusCode.ERROR);
    }
}
