package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.cli.options.CommandFailure;
import dev.semel.request.PercentEncoding;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code semel ops pauses}, and the commands that change them. */
@RegisterForReflection
@Command(name = "pauses", description = "Shows what is paused, and who has paused and resumed lately.")
final class OpsPauses extends OpsCommand {
    @Override
    OpsClient.Reply ask(OpsClient api) {
        return api.get("pauses");
    }

    @Override
    void print(JsonNode pauses, PrintWriter out) {
        printStanding(pauses, out);
        List<List<String>> rows = new ArrayList<>();
        for (JsonNode change : pauses.path("journal")) {
            rows.add(List.of(
                    OpsText.time(change, "at"),
                    OpsText.of(change, "operator"),
                    OpsText.of(change, "event"),
                    change.hasNonNull("route") ? OpsText.of(change, "route") : "all routes",
                    OpsText.of(change, "note")));
        }
        if (!rows.isEmpty()) {
            out.printf("%nJournal%n");
            OpsText.table(out, "  ", rows);
        }
    }

    private static void printStanding(JsonNode pauses, PrintWriter out) {
        if (pauses.path("paused").isEmpty()) {
            out.println("None of your routes is paused.");
        }
        printInForce(pauses, out);
    }

    static void printInForce(JsonNode pauses, PrintWriter out) {
        for (JsonNode pause : pauses.path("paused")) {
            out.println(
                    (pause.hasNonNull("route") ? "The route " + OpsText.of(pause, "route") + " is" : "All routes are")
                            + " paused, by " + OpsText.of(pause, "operator") + " at " + OpsText.time(pause, "at")
                            + (pause.hasNonNull("note") ? ": " + OpsText.of(pause, "note") : "."));
        }
    }

    abstract static class Change extends OpsCommand {
        @Parameters(
                arity = "0..1",
                paramLabel = "ROUTE",
                description = "The route's name, or unmatched for the writes that match none.")
        private @Nullable String route;

        @Option(names = "--all", description = "All routes, and the writes that match none.")
        private boolean all;

        @Option(names = "--note", paramLabel = "TEXT", description = "Why, for the journal.")
        private @Nullable String note;

        @Override
        final OpsClient.Reply ask(OpsClient api) {
            // A variable that happens to be set must not widen the command.
            boolean everything = all && isTyped("--all");
            if (everything == (route != null) || "".equals(route)) {
                throw new CommandFailure("semel ops " + spec.name() + " needs either a route's name or --all.");
            }
            String scope = route == null
                    ? ""
                    : "routes/" + PercentEncoding.encode(route.getBytes(StandardCharsets.UTF_8), "-._~") + "/";
            return api.post(
                    scope + spec.name(), JsonNodeFactory.instance.objectNode().put("note", note));
        }

        @Override
        final void print(JsonNode pauses, PrintWriter out) {
            out.println("Recorded. Every Semel on this ledger follows within two seconds.");
            printStanding(pauses, out);
        }
    }

    @Command(name = "pause", description = "Stops a route's sends on every Semel, until it is resumed.")
    static final class Pause extends Change {}

    @Command(name = "resume", description = "Lifts a pause.")
    static final class Resume extends Change {}
}
