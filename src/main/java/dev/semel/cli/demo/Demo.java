package dev.semel.cli.demo;

import dev.semel.app.Launch;
import dev.semel.app.LaunchPlan;
import dev.semel.app.Service;
import dev.semel.cli.options.Flags;
import dev.semel.cli.options.ServiceOptions;
import dev.semel.cli.options.Signals;
import dev.semel.cli.options.TemporaryFolder;
import dev.semel.http.Limits;
import dev.semel.policy.Policy;
import dev.semel.runtime.Resources;
import dev.semel.telemetry.Log;
import dev.semel.telemetry.LogLevel;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code semel demo}. */
@RegisterForReflection
@Command(name = "demo", description = "Loses a mock CRM's answer: two orders without Semel, and one with it.")
public final class Demo implements Callable<Integer> {
    @Option(
            names = "--console",
            description = "Then leaves the console running, with an approval and an unknown to try.")
    private boolean console;

    @Override
    public Integer call() throws IOException {
        CompletableFuture<String> stop = Signals.stop();
        try (TemporaryFolder home = TemporaryFolder.create()) {
            // The user's own settings are not read, so the demo cannot touch a real ledger.
            ServiceOptions options = new ServiceOptions();
            Flags.parser(options, Map.of())
                    .parseArgs("--home", home.path().toString(), "--embedded", "--drain-timeout=1s");
            String routes = Resources.text("demo.yaml").orElseThrow();
            Policy policy = Policy.parse("demo.yaml", routes, Map.of(), Limits.DEFAULTS, options.policy.namespace());
            try (Log log = options.logToErrors(LogLevel.WARNINGS)) {
                LaunchPlan plan =
                        LaunchPlan.privately(options, policy, options.upstream.settings(Limits.DEFAULTS), log);
                return Launch.serve(plan, service -> play(service, options, stop));
            }
        }
    }

    private int play(Service service, ServiceOptions options, CompletableFuture<String> stop) {
        DemoStory story = new DemoStory(service.loop(), service.proxyUrl());
        if (!story.tell()) {
            System.err.println("The demo should have ended with 2 orders without Semel and 1 with it.");
            return 1;
        }
        if (!console) {
            System.out.println(
                    "\nNext: `semel demo --console` to decide as an operator, or `semel run -- YOUR-AGENT`.");
            return 0;
        }
        story.leaveWorkForOperator();
        String token = options.adminToken();
        System.out.println(
                "\nThe console is running. This link signs you in:\n  " + service.adminUrl() + "/#token=" + token);
        System.out.println("Or, in another terminal:\n  semel ops list --admin-url " + service.adminUrl()
                + " --admin-token " + token);
        System.out.println(
                "Decide both there, and see here what follows. Ctrl-C ends the demo and removes its files.\n");
        stop.join();
        story.end();
        return 0;
    }
}
