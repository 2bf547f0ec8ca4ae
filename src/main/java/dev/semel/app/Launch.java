package dev.semel.app;

import dev.semel.console.StartingUp;
import dev.semel.http.Limits;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ImageMode;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.vertx.http.HttpServer;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import jakarta.enterprise.inject.Any;
import jakarta.inject.Singleton;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToIntFunction;
import org.graalvm.nativeimage.RuntimeOptions;

/** Starts Quarkus, whose HTTP server is the admin port, and runs a {@link Service} inside it for a command. */
@Singleton
public final class Launch implements QuarkusApplication {
    /** Quarkus makes this bean itself, so the command's wishes wait here. */
    private static final AtomicReference<Launch.Order> ORDER = new AtomicReference<>();

    private record Order(
            LaunchPlan plan,
            OtelVariables tracing,
            CompletableFuture<HomeSecrets> secrets,
            ToIntFunction<Service> command) {}

    private final Service.Platform platform;

    Launch(
            Vertx vertx,
            Router router,
            MeterRegistry registry,
            HttpServer admin,
            StartingUp startingUp,
            @Any Readiness readiness) {
        platform = new Service.Platform(vertx, router, registry, admin, startingUp, readiness);
    }

    /** Gives {@code command} the listening service, then drains it, and returns the command's exit status. */
    public static int serve(LaunchPlan plan, ToIntFunction<Service> command) {
        plan.options().ledger.check();
        growHeapFor(plan.upstream().limits());
        OtelVariables tracing = new OtelVariables(System.getenv(), plan.isBesideAgent());
        tracing.properties().forEach(System::setProperty);
        // Keys are made and files written while Quarkus starts, on the other core.
        ORDER.set(new Order(
                plan,
                tracing,
                CompletableFuture.supplyAsync(
                        () -> HomeSecrets.open(plan), work -> new Thread(work, "semel-home").start()),
                command));
        System.setProperty(OwnSettingsOnly.SWITCH, "true");
        System.setProperty("quarkus.http.host", plan.admin().getAddress().getHostAddress());
        System.setProperty("quarkus.http.port", Integer.toString(plan.admin().getPort()));
        CompletableFuture<Integer> status = new CompletableFuture<>();
        Quarkus.run(Launch.class, (code, failure) -> {
            if (failure == null) {
                status.complete(code);
            } else {
                status.completeExceptionally(
                        Service.explained(failure, plan.admin(), "admin port", "--admin-port or --admin-bind"));
            }
        });
        return EventLoop.join(status);
    }

    /**
     * The native executable's heap is built to fit the default limits and takes no {@code -Xmx}, so its ceiling rises
     * in step with the limit that was raised most.
     */
    private static void growHeapFor(Limits limits) {
        double growth = Math.max(
                (double) limits.buffered() / Limits.DEFAULTS.buffered(),
                Math.max(
                        (double) limits.writes() / Limits.DEFAULTS.writes(),
                        (double) (limits.writes() + limits.waiting())
                                / (Limits.DEFAULTS.writes() + Limits.DEFAULTS.waiting())));
        if (growth > 1 && ImageMode.current() == ImageMode.NATIVE_RUN) {
            RuntimeOptions.set("MaxHeapSize", (long) (Runtime.getRuntime().maxMemory() * growth));
        }
    }

    @Override
    public int run(String... unused) {
        Order order = Objects.requireNonNull(ORDER.get());
        try (Service service = new Service(platform, order.plan(), order.tracing())) {
            service.start(EventLoop.join(order.secrets()));
            return order.command().applyAsInt(service);
        }
    }
}
