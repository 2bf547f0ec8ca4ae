package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.app.Launch;
import dev.semel.app.LaunchPlan;
import dev.semel.cli.options.AdminAddress;
import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.ServiceOptions;
import dev.semel.cli.options.StandardError;
import dev.semel.cli.options.Urls;
import dev.semel.http.Text;
import dev.semel.operation.parts.OperationId;
import dev.semel.telemetry.Log;
import dev.semel.telemetry.LogLevel;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** One request to the operator API. It exits with 0 if the API agreed and with 1 if it refused. */
@RegisterForReflection
@SuppressWarnings("NullAway.Init")
abstract class OpsCommand implements Callable<Integer> {
    /** Of the flags of {@code serve}, those that say which Semel or ledger is meant. */
    private static final Set<String> SHOWN = Set.of("--admin-token", "--home", "--redis", "--namespace");

    CommandSpec spec;

    @Option(
            names = "--admin-url",
            paramLabel = "URL",
            description = "The admin port of a Semel elsewhere, in place of --admin-bind and --admin-port.")
    private @Nullable String url;

    @Mixin
    private AdminAddress address = new AdminAddress();

    @Option(names = "--json", description = "Prints the API's answer as JSON.")
    private boolean json;

    @Mixin
    private ServiceOptions options = new ServiceOptions();

    /** The other flags of {@code serve} would bury the command's own in its help. */
    @Spec
    final void setSpec(CommandSpec given) {
        spec = given;
        spec.usageMessage().sectionMap().put(UsageMessageSpec.SECTION_KEY_OPTION_LIST, help -> {
            List<OptionSpec> ofServe =
                    CommandSpec.forAnnotatedObject(new ServiceOptions()).options();
            List<OptionSpec> shown = new ArrayList<>(spec.options());
            ofServe.stream()
                    .map(OptionSpec::longestName)
                    .filter(name -> !SHOWN.contains(name))
                    .forEach(name -> shown.remove(spec.findOption(name)));
            return help.optionListExcludingGroups(shown)
                    + "Where no Semel runs, this opens the ledger itself, and takes the settings of `semel serve` too.\n";
        });
    }

    abstract OpsClient.Reply ask(OpsClient api);

    abstract void print(JsonNode answer, PrintWriter out);

    /** Adds what the answer does not say. It goes to standard error, so that {@code --json} stays one document. */
    void warn(OpsClient api, PrintWriter err) {}

    static void warnOfStoppedWrites(OpsClient api, PrintWriter err) {
        try {
            JsonNode condition = api.get("ledger").document();
            if (condition.hasNonNull("problem")) {
                String remedy = condition.path("emptied").asBoolean() ? " `semel ops accept-loss` does that." : "";
                boolean observing = condition.path("observing").asText().equals("all");
                err.println((observing ? "Writes may go unrecorded. " : "No write can be sent. ")
                        + OpsText.of(condition, "problem")
                        + remedy);
            }
            OpsPauses.printInForce(api.get("pauses").document(), err);
        } catch (CommandFailure unanswered) {
            // The answer is printed, so the exit status stays 0.
            err.println("The ledger's condition is not known. " + unanswered.getMessage());
        }
    }

    /** Whether all that was asked for is done, given that the API agreed. */
    boolean isWhole(JsonNode answer) {
        return true;
    }

    @Override
    public final Integer call() {
        // A running Semel would answer from its own ledger and namespace, whichever were asked for.

        if (isLocal() && (isTyped("--namespace") || isTyped("--redis"))) {
            return onLedger("--namespace or --redis is given");
        }
        String nobody = "no Semel of this home answers at " + address.url();
        if (isLocal() && !OpsClient.listens(address.socket())) {
            return onLedger(nobody);
        }
        OpsClient api = new OpsClient(adminUrl(), options.givenAdminToken().orElseGet(options.home::token));
        OpsClient.Reply reply = answer(api);
        // A Semel that refuses the home's token serves another home.
        boolean stranger = options.givenAdminToken().isEmpty()
                && reply.document().path("code").asText().equals("unauthorized");
        return stranger && isLocal() && options.ledger.exists(options.home) ? onLedger(nobody) : report(api, reply);
    }

    private OpsClient.Reply answer(OpsClient api) {
        try {
            return ask(api);
        } catch (OpsClient.Refusal refusal) {
            return refusal.reply;
        }
    }

    private boolean isLocal() {
        return url == null && address.socket().getAddress().isLoopbackAddress();
    }

    /** Whether the flag itself was given, and not its variable. */
    final boolean isTyped(String flag) {
        return spec.commandLine().getParseResult().hasMatchedOption(flag);
    }

    private int onLedger(String why) {
        if (!options.ledger.exists(options.home)) {
            throw new CommandFailure("There is no ledger in " + options.home.home() + ", and " + why
                    + "; give the --home or --redis that the run had, or name the admin port of `semel serve`.");
        }
        try (Log log = options.logToErrors(LogLevel.WARNINGS)) {
            return Launch.serve(LaunchPlan.apiOnly(options, log), service -> {
                StandardError.tell(
                        why + ", so this opens the ledger " + options.ledger.describe(options.home) + " itself.");
                OpsClient api = new OpsClient(service.adminUrl(), options.adminToken());
                OpsClient.Reply reply = answer(api);
                if (reply.document().at("/delivery/next_try_at").isTextual()) {
                    StandardError.tell(
                            "this command sends nothing. The saved request goes out while `semel serve` runs with its routes.");
                }
                return report(api, reply);
            });
        }
    }

    private int report(OpsClient api, OpsClient.Reply reply) {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        if (json) {
            out.println(OpsText.asciiJson(reply.text().strip()));
        } else if (reply.agreed()) {
            print(reply.document(), out);
        } else {
            err.println(OpsText.of(reply.document(), "detail"));
        }
        out.flush();
        if (reply.agreed()) {
            warn(api, err);
        }
        return reply.agreed() && isWhole(reply.document()) ? 0 : 1;
    }

    private URI adminUrl() {
        if (url == null) {
            return address.url();
        }
        return Urls.parse(url)
                .filter(given -> "http".equals(given.getScheme()) || "https".equals(given.getScheme()))
                .orElseThrow(() -> new CommandFailure("--admin-url must be a URL such as http://127.0.0.1:7412."));
    }

    static String pathOf(String operationId) {
        String refusal = Text.visible(operationId)
                + " is not an operation id; `semel ops list --search TEXT` finds one by its words or reference.";
        String id = operationId.strip().toLowerCase(Locale.ROOT);
        return "operations/" + OperationId.parse(id).orElseThrow(() -> new CommandFailure(refusal));
    }
}
