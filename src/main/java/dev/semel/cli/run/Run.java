package dev.semel.cli.run;

import dev.semel.app.Launch;
import dev.semel.app.LaunchPlan;
import dev.semel.cli.options.ClientSetup;
import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.EventOptions;
import dev.semel.cli.options.Flags;
import dev.semel.cli.options.InheritedEnvironment;
import dev.semel.cli.options.NoProxy;
import dev.semel.cli.options.ServiceOptions;
import dev.semel.cli.options.StandardError;
import dev.semel.cli.options.TemporaryFolder;
import dev.semel.cli.options.TrustedRoots;
import dev.semel.cli.options.Urls;
import dev.semel.cli.options.Variables;
import dev.semel.http.LaunchEvent;
import dev.semel.policy.Policy;
import dev.semel.telemetry.Log;
import dev.semel.telemetry.LogLevel;
import dev.semel.upstream.Upstream;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.net.URI;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code semel run}. */
@RegisterForReflection
@Command(name = "run", description = "Runs a program behind a private Semel and returns its exit status.")
public final class Run implements Callable<Integer>, Flags.WrapsCommand {
    @Mixin
    private ServiceOptions options = new ServiceOptions();

    @Mixin
    private EventOptions event = new EventOptions();

    @Parameters(paramLabel = "COMMAND", description = "The program and its arguments, after --.")
    private List<String> command = new ArrayList<>();

    @Override
    public Integer call() throws IOException, CertificateException {
        if (command.isEmpty()) {
            throw new CommandFailure("Name the program to run, as in: semel run -- python agent.py");
        }
        Policy policy = options.policy.load();
        InheritedEnvironment before = new InheritedEnvironment(System.getenv());
        LaunchEvent launch = event.newRun(options.policy.limits().keyCharacters(), before);
        Upstream.Settings given = options.upstream.settings(options.policy.limits());
        // Semel now checks targets' certificates for the program, so it must trust what the program did.
        TrustedRoots extra = before.roots(StandardError::tell).plus(options.upstream.roots());
        try (TemporaryFolder folder = TemporaryFolder.create();
                Log log = options.logToErrors(LogLevel.NOTABLE)) {
            LaunchPlan plan = LaunchPlan.privately(options, policy, chained(given, extra, before), log);
            return Launch.serve(plan.inEvent(launch), service -> {
                ClientSetup setup = new ClientSetup(folder.path());
                setup.write(options.home, extra);
                service.announce();
                ChildProcess.Exit exit = ChildProcess.run(command, environment -> {
                    hideSecrets(environment, policy);
                    if (launch != null) {
                        environment.put("SEMEL_EVENT", launch.name());
                    }
                    environment.keySet().removeAll(ClientSetup.UNSET);
                    environment.putAll(setup.variables(service.proxyUrl(), before));
                });
                service.close();
                if (exit.started()) {
                    service.loop().run(() -> {
                        String summary = RunSummary.of(service.reporter(), options, policy, launch != null);
                        log.announce("summary", "semel: " + summary);
                    });
                }
                return exit.status();
            });
        }
    }

    /** Semel takes the program's place behind the proxy that the environment names. */
    private static Upstream.Settings chained(Upstream.Settings given, TrustedRoots roots, InheritedEnvironment before) {
        URI proxy = given.proxy();
        Optional<String> inherited = before.proxyVariable();
        if (proxy == null && inherited.isPresent() && before.proxyIsSemel()) {
            // It would find each write already reserved, by this Semel, and hold it back.
            StandardError.tell(
                    inherited.get() + " names another Semel, which is not used: only this one's routes apply.");
        } else if (proxy == null && inherited.isPresent()) {
            proxy = Urls.proxy(before.value(inherited.get()), inherited.get());
            StandardError.tell("requests go on through " + proxy.getHost() + ", the proxy in " + inherited.get() + ".");
        }
        Optional<String> bypass = before.noProxyVariable();
        bypass.ifPresent(
                name -> StandardError.tell(name + " is unset for the command, so its hosts are protected too."));
        NoProxy direct = NoProxy.parse(bypass.map(before::value).orElse(""));
        return new Upstream.Settings(
                roots.certificates(), proxy, given.limits(), given.direct().or(direct));
    }

    private static void hideSecrets(Map<String, String> environment, Policy policy) {
        for (String secret : Variables.SECRETS) {
            environment.remove(secret);
            environment.remove(secret + "_FILE");
        }
        for (String name : new TreeSet<>(policy.referencedVariables())) {
            if (environment.remove(name) != null) {
                StandardError.tell(name + " is kept from the command, because the configuration uses it.");
            }
        }
    }
}
