package dev.semel.app;

import dev.semel.attempt.StopSwitch;
import dev.semel.cli.options.PolicyOptions;
import dev.semel.ledger.Pauses;
import dev.semel.policy.LivePolicy;
import dev.semel.policy.ObservedRoutes;
import dev.semel.policy.Policy;
import dev.semel.policy.Reload;
import dev.semel.policy.yaml.ConfigurationError;
import dev.semel.runtime.Workers;
import dev.semel.telemetry.Log;
import dev.semel.telemetry.Telemetry;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows the configuration file, on a thread of its own. It reads the file by its name again and again, because events
 * of the file system miss a ConfigMap's swap of links, and changes on many mounted folders.
 */
final class RouteWatcher {
    private static final long POLL_MILLIS = 1_000;

    private final PolicyOptions options;
    private final LivePolicy live;
    private final StopSwitch stopSwitch;
    private final EventLoop loop;
    private final Log log;
    private final Telemetry telemetry;
    private final HomeSecrets secrets;
    private final Consumer<Policy> putInForce;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(Workers.named("routes"));
    private @Nullable Future<?> schedule;
    private Pauses judgedUnder = Pauses.NONE;
    private FileText latest;
    private FileText judged;

    /** The file's text, or why there is none. */
    private record FileText(String text, @Nullable String error) {}

    RouteWatcher(
            PolicyOptions options,
            Sidecar sidecar,
            EventLoop loop,
            Log log,
            Telemetry telemetry,
            HomeSecrets secrets,
            Consumer<Policy> putInForce) {
        this.options = options;
        live = sidecar.live();
        stopSwitch = sidecar.stopSwitch();
        this.loop = loop;
        this.log = log;
        this.telemetry = telemetry;
        this.secrets = secrets;
        this.putInForce = putInForce;
        latest = new FileText(live.current().text(), null);
        judged = latest;
    }

    void start(MeterRegistry registry) {
        Gauge.builder("semel.routes.stale", () -> live.refusal() == null ? 0 : 1)
                .description("Whether the configuration file has a change that is not in force")
                .register(registry);
        // A pipe can be read only once.
        if (Files.isRegularFile(options.place()) || latest.text().isEmpty()) {
            schedule = thread.scheduleWithFixedDelay(this::look, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    void stop() {
        if (schedule != null) {
            schedule.cancel(false);
        }
    }

    /** A change counts once it has been read twice, so that an editor can finish. */
    private void look() {
        try {
            FileText before = latest;
            latest = read();
            Pauses pauses = stopSwitch.known();
            boolean mayBeResumed = live.refusal() == Reload.Cause.PAUSED && !pauses.equals(judgedUnder);
            if (latest.equals(before) && (!latest.equals(judged) || mayBeResumed)) {
                judged = latest;
                judgedUnder = pauses;
                judge(latest);
            }
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
            // Anything that is thrown would end the schedule in silence.
            loop.run(() -> telemetry.bug(fault));
            refuse(new Reload.Refused(
                    Reload.Cause.NEEDS_RESTART, options.place() + " could not be loaded beside them. Restart Semel."));
        }
    }

    private FileText read() {
        Path file = options.place();
        if (!Files.isRegularFile(file)) {
            return new FileText(
                    "", live.current().text().isEmpty() ? null : file + " is missing, or is not a file. Put it back.");
        }
        try {
            return new FileText(Policy.read(file), null);
        } catch (ConfigurationError unreadable) {
            return new FileText("", unreadable.getMessage());
        }
    }

    private void judge(FileText file) {
        String name = options.place().toString();
        String error = file.error();
        if (error != null) {
            refuse(new Reload.Refused(Reload.Cause.WRONG, error));
        } else if (file.text().equals(live.current().text())) {
            announce(name + " again holds the routes that are in force.");
        } else {
            Reload reload = Reload.judge(
                    live.current(),
                    name,
                    file.text(),
                    text -> secrets.requireKeyFor(options.parse(text)),
                    judgedUnder::covers);
            if (reload instanceof Reload.Taken taken) {
                putInForce.accept(taken.policy());
                boolean observes = taken.policy().observed().scope() != ObservedRoutes.Scope.NONE;
                announce("Semel has reloaded " + name
                        + (observes ? ", and is OBSERVING: observed writes are not protected." : "."));
            } else {
                refuse((Reload.Refused) reload);
            }
        }
    }

    private void announce(String sentence) {
        live.refusal(null);
        loop.run(() -> log.announce("reloaded", sentence));
    }

    private void refuse(Reload.Refused refused) {
        live.refusal(refused.cause());
        loop.run(() -> telemetry.warn("The old routes stay in force: " + refused.sentence()));
    }
}
