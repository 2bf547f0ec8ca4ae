package dev.semel.app;

import dev.semel.background.Rounds;
import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.ServiceOptions;
import dev.semel.cli.options.UnknownVariables;
import dev.semel.cli.options.Urls;
import dev.semel.console.Console;
import dev.semel.console.ObservationList;
import dev.semel.console.PauseEndpoints;
import dev.semel.console.StartingUp;
import dev.semel.gate.Drill;
import dev.semel.http.Destination;
import dev.semel.ledger.LazyLedger;
import dev.semel.ledger.Ledger;
import dev.semel.observe.Observations;
import dev.semel.policy.ObservedRoutes;
import dev.semel.policy.Operator;
import dev.semel.policy.Policy;
import dev.semel.runtime.Offloader;
import dev.semel.telemetry.Reporter;
import dev.semel.upstream.Upstream;
import dev.semel.webhook.WebhookSender;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.vertx.http.HttpServer;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A running Semel: its parts, started in order and stopped in the reverse. */
public final class Service implements AutoCloseable {
    /** What Quarkus provides. */
    record Platform(
            Vertx vertx,
            Router router,
            MeterRegistry registry,
            HttpServer admin,
            StartingUp startingUp,
            Readiness readiness) {}

    private final Platform platform;
    private final LaunchPlan plan;
    private final EventLoop loop;
    private final Offloader offloader;
    private final Reporter reporter;
    private final TraceExport traces;
    private final Deque<Supplier<Future<Void>>> stops = new ArrayDeque<>();
    private volatile boolean stopping;
    private int proxyPort;
    private @Nullable RouteEdits edits;
    private @Nullable RouteWatcher watcher;

    Service(Platform platform, LaunchPlan plan, OtelVariables tracing) {
        this.platform = platform;
        this.plan = plan;
        this.loop = EventLoop.of(platform.vertx());
        this.offloader = new Offloader(work -> loop.context().runOnContext(now -> work.run()));
        this.traces = new TraceExport(tracing, this::warnFromAnyThread);
        this.reporter = new Reporter(platform.registry(), plan.log(), traces.traces(), InstantSource.system());
        tracing.warnings().forEach(this::warnFromAnyThread);
        UnknownVariables.warnings(System.getenv(), plan.policy().referencedVariables())
                .forEach(this::warnFromAnyThread);
    }

    private void warnFromAnyThread(String sentence) {
        loop.context().runOnContext(now -> reporter.warn(sentence));
    }

    void start(HomeSecrets secrets) {
        ServiceOptions options = plan.options();
        Vertx vertx = loop.vertx();
        loop.context().exceptionHandler(reporter::bug);
        Drill drill = options.drill();
        if (onlyObserves() && drill != Drill.NONE) {
            throw new CommandFailure(
                    "--drill loses the answers of protected writes, and --mode observe protects none; drop one of them.");
        }
        if (!plan.isApiOnly()) {
            secrets.requireKeyFor(plan.policy());
        }
        Ledger ledger = openLedger(secrets);
        Observations observations =
                options.ledger.observations(vertx, options.home, options.policy.namespace(), secrets.secrecy());
        stops.push(observations::close);
        if (plan.role() != LaunchPlan.Role.CONSOLE && !onlyObserves()) {
            followRouteEdits(ledger);
        }
        int adminPort = platform.admin().getPort();
        Sidecar sidecar = loop.get(() ->
                new Sidecar(vertx, plan, adminPort, ledger, observations, offloader, secrets.authority(), reporter));
        if (plan.isApiOnly()) {
            loop.await(sidecar::catchUp);
        } else {
            listen(sidecar);
        }
        stops.push(() -> sidecar.drain(options.drainTimeout.toMillis()));
        String token = secrets.adminToken();
        if (token != null) {
            mountConsole(ledger, observations, sidecar, token);
        }
        platform.startingUp().end();
        if (plan.isApiOnly()) {
            return;
        }
        loop.run(() -> plan.policy().webhook().filter(target -> !onlyObserves()).ifPresent(target -> {
            Upstream sender = new Upstream(vertx, plan.upstream(), reporter::warn);
            new WebhookSender(ledger, sender, target, new Rounds(sender.timers(), reporter, () -> stopping)).start();
        }));
        loop.run(() -> watchObserving(sidecar, observations));
        loop.await(() -> {
            Future<Void> firstLook = monitorLedger(ledger, drill);
            return onlyObserves() ? Future.succeededFuture() : firstLook;
        });
        watcher = new RouteWatcher(
                options.policy, sidecar, loop, plan.log(), reporter, secrets, next -> reload(next, ledger, sidecar));
        platform.readiness().serving(true);
    }

    private void mountConsole(Ledger ledger, Observations observations, Sidecar sidecar, String token) {
        List<Operator> operators = plan.policy().operators();
        Console.mount(
                platform.router(),
                loop.context(),
                ledger,
                new ObservationList(observations, sidecar::observing),
                operators,
                sidecar.reconciler(),
                new PauseEndpoints(
                        sidecar.stopSwitch(),
                        ledger,
                        () -> sidecar.live().current().protectedNames()),
                reporter,
                plan.options().traceViewer(),
                token);
    }

    private void listen(Sidecar sidecar) {
        if (!onlyObserves()) {
            loop.await(
                    () -> sidecar.stopSwitch().follow(new PauseReports(platform.registry(), reporter, sidecar.live())));
        }
        proxyPort = loop.await(() -> sidecar.start(plan.proxy())
                .recover(failure ->
                        Future.failedFuture(explained(failure, plan.proxy(), "proxy's port", "--port or --bind"))));
        plan.redirected()
                .forEach((address, dialledPort) -> loop.await(() -> sidecar.listenForRedirected(address, dialledPort)
                        .recover(failure ->
                                Future.failedFuture(explained(failure, address, "port", "--redirected-ports")))));
    }

    /** Such a Semel waits for no ledger, and leaves protected operations to others. */
    private boolean onlyObserves() {
        return plan.policy().observed().scope() == ObservedRoutes.Scope.ALL;
    }

    private Ledger openLedger(HomeSecrets secrets) {
        ServiceOptions options = plan.options();
        boolean mustBeUp = plan.role() == LaunchPlan.Role.ALL && !onlyObserves();
        Consumer<String> warn = sentence ->
                reporter.warn(onlyObserves() ? sentence + " Observed writes are sent all the same." : sentence);
        Supplier<Future<Ledger>> opener = () -> options.ledger.open(
                loop.vertx(),
                options.home,
                options.policy.namespace(),
                secrets.secrecy(),
                mustBeUp,
                warn,
                reporter::ledgerTime);
        Ledger ledger = onlyObserves() ? new LazyLedger(opener) : loop.await(opener);
        stops.push(ledger::close);
        return ledger;
    }

    private void watchObserving(Sidecar sidecar, Observations observations) {
        Gauge.builder("semel.observing", () -> sidecar.observing() == ObservedRoutes.Scope.NONE ? 0 : 1)
                .description("Whether some or all writes are only observed, and so not protected")
                .register(platform.registry());
        if (sidecar.observing() != ObservedRoutes.Scope.NONE && plan.role() != LaunchPlan.Role.CONSOLE) {
            observations.recover();
        }
    }

    private void followRouteEdits(Ledger ledger) {
        ServedRoutes served = served(plan.policy());
        loop.await(() -> editsFor(plan.policy(), ledger).start(served.edited()));
        served.remember();
    }

    private ServedRoutes served(Policy policy) {
        return new ServedRoutes(
                plan.options().home.home(), plan.options().policy.namespace(), policy);
    }

    private RouteEdits editsFor(Policy policy, Ledger ledger) {
        if (edits != null) {
            edits.supersede();
        }
        edits = new RouteEdits(loop.vertx(), ledger, offloader, policy.reidentification(), reporter, () -> stopping);
        return edits;
    }

    /** From now on, changes to the configuration file take effect. */
    public void followRoutes() {
        Objects.requireNonNull(watcher).start(platform.registry());
    }

    /** Call it off the event loop. */
    private void reload(Policy next, Ledger ledger, Sidecar sidecar) {
        List<String> names = next.routeNames();
        loop.run(() -> reporter.startAtZero(names));
        if (plan.role() == LaunchPlan.Role.CONSOLE || onlyObserves()) {
            loop.run(() -> sidecar.live().replace(next));
            return;
        }
        ServedRoutes served = served(next);
        List<String> edited = served.edited();
        loop.run(() -> {
            RouteEdits carrying = editsFor(next, ledger);
            sidecar.reload(next, () -> carrying.start(edited).compose(tried -> carrying.carriedOver()));
        });
        served.remember();
    }

    private Future<Void> monitorLedger(Ledger ledger, Drill drill) {
        reporter.startAtZero(plan.policy().routeNames());
        LedgerGauges gauges = new LedgerGauges();
        LedgerMonitor monitor = new LedgerMonitor(loop.vertx(), ledger, gauges, platform.readiness(), () -> stopping);
        if (drill != Drill.NONE) {
            reporter.warn("A drill is on: the first answer of every write is lost on purpose.");
        }
        // The gauges appear with their first reading, so that a start does not look like an outage.
        return monitor.look().onSuccess(seen -> gauges.register(platform.registry()));
    }

    /** Puts a port that cannot be opened into words. */
    static RuntimeException explained(Throwable failure, InetSocketAddress address, String what, String flags) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof BindException) {
                String where = new Destination(address.getAddress().getHostAddress(), address.getPort()).authority();
                String why = String.valueOf(cause.getMessage())
                        .replaceFirst(".*: ", "")
                        .toLowerCase(Locale.ROOT);
                return new CommandFailure("The " + what + " " + where + " cannot be opened (" + why
                        + "); free it, or choose another with " + flags + ".");
            }
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
    }

    public void announce() {
        String proxy =
                plan.role() == LaunchPlan.Role.CONSOLE ? "" : "proxy " + listening(plan.proxy(), proxyPort) + ", ";
        String admin = "admin " + listening(plan.admin(), platform.admin().getPort());
        String ledger = ", ledger " + plan.options().ledger.describe(plan.options().home);
        String event = plan.event() == null ? "" : ", all writes in one event";
        String observing =
                switch (plan.policy().observed().scope()) {
                    case NONE -> "";
                    case SOME -> ", OBSERVING some routes: their writes are not protected";
                    case ALL -> ", OBSERVING ONLY: no write is protected";
                };
        loop.run(() ->
                plan.log().announce("listening", "Semel is listening: " + proxy + admin + ledger + event + observing));
    }

    private static String listening(InetSocketAddress address, int port) {
        return "http://" + new Destination(address.getAddress().getHostAddress(), port).authority();
    }

    public URI proxyUrl() {
        return Urls.of(plan.proxy().getAddress(), proxyPort);
    }

    public URI adminUrl() {
        return Urls.of(plan.admin().getAddress(), platform.admin().getPort());
    }

    public EventLoop loop() {
        return loop;
    }

    public Reporter reporter() {
        return reporter;
    }

    /** Lets writes in flight finish and stores their results. Closing again does nothing. */
    @Override
    public void close() {
        if (stopping) {
            return;
        }
        stopping = true;
        if (watcher != null) {
            watcher.stop();
        }
        platform.readiness().serving(false);
        while (!stops.isEmpty()) {
            Supplier<Future<Void>> stop = stops.pop();
            loop.await(() -> stop.get()
                    .onFailure(failure -> reporter.warn("Semel did not stop cleanly: " + failure.getMessage()))
                    .otherwiseEmpty());
        }
        traces.flush();
    }
}
