package dev.semel.cli;

import dev.semel.app.Launch;
import dev.semel.app.LaunchPlan;
import dev.semel.cli.options.AdminAddress;
import dev.semel.cli.options.EventOptions;
import dev.semel.cli.options.ProxyAddress;
import dev.semel.cli.options.RedirectedPorts;
import dev.semel.cli.options.ServiceOptions;
import dev.semel.cli.options.Signals;
import dev.semel.http.LaunchEvent;
import dev.semel.policy.Policy;
import dev.semel.telemetry.Log;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code semel serve}. */
@RegisterForReflection
@Command(name = "serve", description = "Runs the proxy and the admin port. This is the default command.")
final class Serve implements Callable<Integer> {
    @Mixin
    private ProxyAddress proxy = new ProxyAddress();

    @Mixin
    private RedirectedPorts redirected = new RedirectedPorts();

    @Mixin
    private AdminAddress admin = new AdminAddress();

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            description = "all (the default), sidecar (no API or console) or console (no proxy).")
    private LaunchPlan.Role role = LaunchPlan.Role.ALL;

    @Option(names = "--no-reload", description = "Reads the routes only at start-up, and not when they change.")
    private boolean noReload;

    @Mixin
    private ServiceOptions options = new ServiceOptions();

    @Mixin
    private EventOptions event = new EventOptions();

    @Override
    public Integer call() {
        Policy policy = options.policy.load();
        var upstream = options.upstream.settings(options.policy.limits());
        LaunchEvent launch = event.newRun(options.policy.limits().keyCharacters());
        CompletableFuture<String> stop = Signals.stop();
        try (Log log = options.logToOutput()) {
            LaunchPlan plan = new LaunchPlan(
                    options,
                    role,
                    proxy.socket(),
                    redirected.listeners(),
                    admin.socket(),
                    policy,
                    upstream,
                    log,
                    launch,
                    LaunchPlan.Purpose.SERVER);
            return Launch.serve(plan, service -> {
                if (!noReload) {
                    service.followRoutes();
                }
                service.announce();
                String signal = stop.join();
                service.loop().run(() -> log.announce("stopping", "Semel is stopping on SIG" + signal + "."));
                return 0;
            });
        }
    }
}
