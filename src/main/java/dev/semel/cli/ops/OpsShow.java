package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Text;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code semel ops show}. It ends with each choice's command, which holds the revision and version just shown. */
@RegisterForReflection
@Command(name = "show", description = "Shows an operation with its parameters, journal and choices.")
final class OpsShow extends OpsCommand {
    private static final List<String> FACTS = List.of(
            "operation_id",
            "state",
            "action",
            "account",
            "destination",
            "event",
            "intent_id",
            "reference",
            "stamped",
            "result_id",
            "evidence",
            "repeat_of",
            "attempts",
            "sends",
            "trace_id",
            "trace_url",
            "source_revision",
            "revision",
            "version");

    @Parameters(paramLabel = "ID", description = "The operation's id.")
    private String id = "";

    @Override
    OpsClient.Reply ask(OpsClient api) {
        return api.get(pathOf(id));
    }

    @Override
    void print(JsonNode operation, PrintWriter out) {
        out.println(OpsText.of(operation, "explanation"));
        if (operation.path("state").asText().equals("unknown")) {
            out.println(
                    operation.path("stamped").asBoolean()
                            ? "Search the target for " + OpsText.of(operation, "reference") + "."
                            : "Its route has no stamp, so the target does not hold the reference. Search it by the parameters.");
        }
        out.println();
        List<List<String>> facts = FACTS.stream()
                .filter(operation::hasNonNull)
                .map(name -> List.of(name, OpsText.of(operation, name)))
                .toList();
        OpsText.table(out, "  ", facts);
        printParameters(operation, out);
        printPrecondition(operation.path("precondition"), out);
        printAnswer(operation, out);
        if (operation.hasNonNull("held_back")) {
            out.printf(
                    "%nHeld back at %s (- the operation's, + this request's)%n",
                    OpsText.time(operation.get("held_back"), "at"));
            printFields(operation.get("held_back"), out);
        }
        List<List<String>> timeline = new ArrayList<>();
        for (JsonNode entry : operation.path("journal")) {
            String note = entry.hasNonNull("note") ? ": " + OpsText.of(entry, "note") : "";
            timeline.add(List.of(OpsText.time(entry, "at"), OpsText.of(entry, "text") + note));
        }
        out.printf("%nJournal%n");
        OpsText.table(out, "  ", timeline);
        for (JsonNode choice : operation.path("choices")) {
            out.printf("%n%s. %s%n", OpsText.of(choice, "label"), OpsText.of(choice, "consequence"));
            out.println(
                    choice.path("allowed").asBoolean() ? "  " + command(operation, choice) : "  (you lack the right)");
        }
    }

    /** The explanation may say that it is about to be sent. */
    @Override
    void warn(OpsClient api, PrintWriter err) {
        warnOfStoppedWrites(api, err);
    }

    private static void printParameters(JsonNode operation, PrintWriter out) {
        if (!operation.hasNonNull("parameters")) {
            out.printf("%nThe parameters are not kept.%n");
            return;
        }
        boolean revised = operation.hasNonNull("changes");
        out.printf(
                revised ? "%nParameters (- earlier revisions, + this one, ? cannot be compared)%n" : "%nParameters%n");
        printFields(operation, out);
    }

    private static void printAnswer(JsonNode operation, PrintWriter out) {
        JsonNode answer = operation.path("answer");
        if (answer.isObject()) {
            out.printf("%nThe target said: HTTP %s%n", OpsText.of(answer, "status"));
            answer.path("text").asText("").lines().forEach(line -> out.println("  | " + Text.visible(line)));
            if (!answer.path("complete").asBoolean()) {
                out.println(answer.hasNonNull("text") ? "The rest is left out." : "Its body cannot be shown.");
            }
        }
        if (operation.hasNonNull("answer_note")) {
            out.printf("%n%s%n", OpsText.of(operation, "answer_note"));
        }
    }

    private static void printFields(JsonNode request, PrintWriter out) {
        boolean compared = request.hasNonNull("changes");
        List<List<String>> rows = new ArrayList<>();
        for (JsonNode field : request.path("fields")) {
            String name = OpsText.of(field, "name");
            field.path("earlier").forEach(was -> rows.add(List.of("- " + name, Text.visible(was.asText()))));
            String unchanged = compared && !field.path("comparable").asBoolean() ? "? " : "  ";
            if (field.hasNonNull("value")) {
                rows.add(List.of((field.hasNonNull("change") ? "+ " : unchanged) + name, OpsText.of(field, "value")));
            }
        }
        OpsText.table(out, "", rows);
        if (compared) {
            out.println(OpsText.of(request, "changes"));
        }
        if (!request.path("fields_complete").asBoolean()) {
            out.println(
                    "This request is too large to show in full. Before you decide, see all that is kept with --json.");
        }
    }

    private static void printPrecondition(JsonNode reading, PrintWriter out) {
        if (!reading.isObject()) {
            return;
        }
        out.printf(
                "%nThe precondition %s at %s: %s answered %s%n",
                reading.path("holds").asBoolean() ? "held" : "did not hold",
                OpsText.time(reading, "read_at"),
                OpsText.of(reading, "request"),
                OpsText.of(reading, "status"));
        OpsText.table(
                out,
                "  ",
                reading.path("fields")
                        .valueStream()
                        .map(field -> List.of(OpsText.of(field, "name"), OpsText.of(field, "value")))
                        .toList());
        if (!reading.path("fields_complete").asBoolean()) {
            out.println("Only a part of that answer is kept.");
        }
    }

    private static String command(JsonNode operation, JsonNode choice) {
        StringBuilder command = new StringBuilder(
                "semel ops " + OpsText.of(choice, "decision") + " " + OpsText.of(operation, "operation_id"));
        command.append(" --at-version ").append(OpsText.of(operation, "version"));
        if (choice.hasNonNull("outcome")) {
            command.append(" --outcome ").append(OpsText.of(choice, "outcome"));
        }
        for (JsonNode member : choice.path("requires")) {
            command.append(
                    switch (member.asText()) {
                        case "revision" -> " --revision " + OpsText.of(operation, "revision");
                        case "result_id" -> " --result-id ID";
                        case "note" -> " --note TEXT";
                        default -> "";
                    });
        }
        return command.toString();
    }
}
