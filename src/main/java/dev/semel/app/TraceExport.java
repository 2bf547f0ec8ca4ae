package dev.semel.app;

import dev.semel.telemetry.Traces;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import jakarta.enterprise.inject.spi.CDI;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Semel's side of Quarkus' exporter: it tells of failures, and sends the last spans when Semel stops. */
final class TraceExport {
    private static final long FLUSH_MILLIS = 2_000;
    private static final Pattern STATUS = Pattern.compile("HTTP status code (\\d{3})");

    private final Consumer<String> warn;
    private final @Nullable OpenTelemetrySdk sdk;

    /** The exporter reports in no other way. */
    private final Logger exportersLog = Logger.getLogger("io.opentelemetry.exporter");

    /** Call it once Quarkus has started with the variables' properties. {@code warn} is called on any thread. */
    TraceExport(OtelVariables variables, Consumer<String> warn) {
        this.warn = warn;
        sdk = variables.tracingIsOn()
                ? (OpenTelemetrySdk) CDI.current().select(OpenTelemetry.class).get()
                : null;
        exportersLog.addHandler(new Failures());
    }

    Traces traces() {
        return sdk == null ? Traces.OFF : new Traces(sdk.getTracer("dev.semel"));
    }

    /** Call it off the event loop. */
    void flush() {
        if (sdk != null
                && !sdk.getSdkTracerProvider()
                        .forceFlush()
                        .join(FLUSH_MILLIS, TimeUnit.MILLISECONDS)
                        .isDone()) {
            dropping("does not answer");
        }
    }

    private void dropping(String why) {
        warn.accept("Spans are dropped, because the OTLP endpoint " + why + ". Writes are not affected.");
    }

    /** The exporter's own words stay out, because they quote the collector, which may echo its token. */
    private final class Failures extends Handler {
        @Override
        public void publish(LogRecord failure) {
            Matcher status = STATUS.matcher(String.valueOf(failure.getMessage()));
            dropping(status.find() ? "answers HTTP " + status.group(1) : "cannot be reached, or refuses them");
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
