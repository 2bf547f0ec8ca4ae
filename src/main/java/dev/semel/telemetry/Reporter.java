package dev.semel.telemetry;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;

import dev.semel.http.Destination;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.runtime.LruMap;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns each report into a count and a log line. */
public final class Reporter implements Telemetry {
    private static final long[] QUICK_MICROS = {
        100, 250, 500, 1_000, 2_500, 5_000, 10_000, 25_000, 50_000, 100_000, 250_000, 1_000_000, 2_500_000
    };
    private static final long[] SLOW_MILLIS = {5, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 120_000};
    private static final int FRAMES = 12;
    private static final long QUIET_MILLIS = 60_000;
    private static final int REMEMBERED_WARNINGS = 256;

    /** Each route has some twenty series, so thousands of routes would fill the heap. */
    private static final int MOST_ROUTES = 500;

    private static final String OTHER_ROUTES = "(other)";

    private final MeterRegistry registry;
    private final Log log;
    private final Traces traces;
    private final InstantSource clock;
    private final Map<String, RouteMeters> routes = new HashMap<>();
    private final Map<String, Long> saidAt = LruMap.map(REMEMBERED_WARNINGS);
    private final Timer overhead;
    private final Timer ledger;
    private final Timer upstream;
    private boolean sawGet;

    public Reporter(MeterRegistry registry, Log log, Traces traces, InstantSource clock) {
        this.registry = registry;
        this.log = log;
        this.traces = traces;
        this.clock = clock;
        overhead = histogram("semel.overhead", "The time that Semel added to a protected write", QUICK_MICROS, MICROS);
        ledger = histogram("semel.ledger", "The time of one round trip to the ledger", QUICK_MICROS, MICROS);
        upstream = histogram("semel.upstream", "The time that a target took to answer a write", SLOW_MILLIS, MILLIS);
        FunctionCounter.builder("semel.log.dropped", log, Log::dropped)
                .description("Log lines dropped because the log was not being read")
                .register(registry);
    }

    private Timer histogram(String name, String help, long[] amounts, ChronoUnit unit) {
        Duration[] bounds = Arrays.stream(amounts)
                .mapToObj(bound -> Duration.of(bound, unit))
                .toArray(Duration[]::new);
        return Timer.builder(name)
                .description(help)
                .serviceLevelObjectives(bounds)
                .register(registry);
    }

    /** Makes the series that alerts watch exist before their first event. */
    public void startAtZero(List<String> routeNames) {
        route(Subject.UNMATCHED).startAtZero();
        routeNames.forEach(name -> route(name).startAtZero());
    }

    /** How many requests were decided so, on all routes together. */
    public long count(Reason reason) {
        return count("requests", "decision", reason.code());
    }

    /** The sum of a counter's series that have these labels, as names and values. */
    public long count(String counter, String... labels) {
        return (long) registry.find("semel." + counter).tags(labels).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }

    /** Whether any request was a GET, which a call to a model is not. */
    public boolean sawGet() {
        return sawGet;
    }

    @Override
    public Traces traces() {
        return traces;
    }

    @Override
    public void decided(
            String route,
            String method,
            @Nullable Destination destination,
            Reason reason,
            int status,
            @Nullable Operation operation,
            String detail) {
        RouteMeters meters = route(route);
        meters.requests(reason).increment();
        if (operation != null) {
            meters.writes(operation.state()).increment();
        }
        sawGet = sawGet || method.equals("GET");
        if (reason == Reason.REPLAYED) {
            meters.replays.increment();
        }
        if (!log.shows(levelOf(reason))) {
            return;
        }
        log.begin("request")
                .field("decision", reason.code())
                .field("route", route)
                .field("method", method);
        if (destination != null) {
            log.field("destination", destination.authority());
        }
        if (status != 0) {
            log.field("status", status);
        }
        if (operation != null) {
            log.field("operation", operation.id().toString())
                    .field("state", operation.state().code());
        }
        if (!detail.isEmpty()) {
            log.field("detail", detail);
        }
        log.end();
    }

    private static LogLevel levelOf(Reason reason) {
        return switch (reason) {
            case FORWARDED, PASSED, PASSED_BY_NAME, TUNNELLED, OBSERVED -> LogLevel.ALL;
            case CA_DISTRUSTED -> LogLevel.WARNINGS;
            default -> LogLevel.NOTABLE;
        };
    }

    @Override
    public void retried(String route) {
        route(route).retries.increment();
    }

    @Override
    public void unkeyedRepeat(String route) {
        route(route).unkeyedRepeats.increment();
    }

    @Override
    public void becameUnknown(Operation operation, UnknownCause cause) {
        routeOf(operation).unknowns(cause).increment();
        if (log.shows(LogLevel.NOTABLE)) {
            about("unknown", operation).field("cause", cause.code()).end();
        }
    }

    @Override
    public void reconciled(Operation operation, Evidence method, String result) {
        routeOf(operation).reconciliations(method, result).increment();
        if (log.shows(LogLevel.NOTABLE)) {
            about("reconciliation", operation)
                    .field("method", method.code())
                    .field("result", result)
                    .end();
        }
    }

    @Override
    public void delivered(Operation operation) {
        routeOf(operation).deliveries(operation.state()).increment();
        if (log.shows(LogLevel.NOTABLE)) {
            about("delivery", operation).end();
        }
    }

    @Override
    public void deliveryStopped(Operation operation, Obstacle why) {
        routeOf(operation).deliveriesStopped(why).increment();
        about("delivery_stopped", operation).field("reason", why.code()).end();
    }

    @Override
    public void duplicateFound(Operation operation) {
        routeOf(operation).duplicates.increment();
        about("duplicate", operation).end();
    }

    @Override
    public void operatorDecided(Operation operation, String operator, String decision) {
        routeOf(operation).operatorDecisions(decision).increment();
        if (decision.equals("false-block")) {
            routeOf(operation).falseBlocks.increment();
        }
        if (log.shows(LogLevel.NOTABLE)) {
            about("operator", operation)
                    .field("decision", decision)
                    .field("operator", operator)
                    .end();
        }
    }

    @Override
    public void observed(Subject subject, Reason would, String duplicate) {
        boolean repeated = !duplicate.equals("none");
        route(subject.route()).observed(would).increment();
        if (repeated) {
            route(subject.route()).observedDuplicates(duplicate).increment();
        }
        if ((repeated || would != Reason.FORWARDED) && log.shows(LogLevel.NOTABLE)) {
            log.begin("observation")
                    .field("route", subject.route())
                    .field("destination", subject.destination().authority())
                    .field("would", would.code())
                    .field("duplicate", duplicate)
                    .end();
        }
    }

    @Override
    public void observationDropped(String route) {
        route(route).observationsDropped().increment();
    }

    @Override
    public void overhead(long nanos) {
        overhead.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void ledgerTime(long nanos) {
        ledger.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void upstreamTime(long nanos) {
        upstream.record(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public void warn(String sentence) {
        sayUnlessSaidLately("warning", sentence);
    }

    /** Names types and places, but no message: one may quote a request, and so a credential. */
    @Override
    public void bug(Throwable fault) {
        StringBuilder trace = new StringBuilder(fault.getClass().getName());
        Arrays.stream(fault.getStackTrace())
                .limit(FRAMES)
                .forEach(frame -> trace.append(" at ").append(frame));
        Throwable cause = fault.getCause();
        if (cause != null) {
            trace.append(" caused by ").append(cause.getClass().getName());
        }
        sayUnlessSaidLately("bug", trace.toString());
    }

    /** A lasting fault must not flood the log. */
    private void sayUnlessSaidLately(String event, String sentence) {
        long now = clock.millis();
        Long last = saidAt.get(sentence);
        if (last == null || now < last || now - last >= QUIET_MILLIS) {
            saidAt.put(sentence, now);
            log.begin(event).message(sentence).end();
        }
    }

    private Log about(String event, Operation operation) {
        return log.begin(event)
                .field("route", operation.subject().route())
                .field("destination", operation.subject().authority())
                .field("operation", operation.id().toString())
                .field("state", operation.state().code());
    }

    private RouteMeters routeOf(Operation operation) {
        return route(operation.subject().route());
    }

    private RouteMeters route(String name) {
        String label = routes.size() <= MOST_ROUTES || routes.containsKey(name) ? name : OTHER_ROUTES;
        return routes.computeIfAbsent(label, route -> new RouteMeters(registry, route));
    }
}
