package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.TemporaryFolder;
import dev.semel.http.Text;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that show what one decision on many would do, and save that as a plan. They change nothing. */
@RegisterForReflection
abstract class OpsPreview extends OpsCommand {
    private static final int MOST_OPERATIONS = 25_000;
    private static final int LONGEST_TITLE = 80;

    @Mixin
    private OpsFilter.Selection selection = new OpsFilter.Selection();

    @Option(names = "--note", paramLabel = "TEXT", description = "What you checked, for each journal.")
    @Nullable
    String note;

    @Option(names = "--plan", paramLabel = "FILE", description = "Where to save the plan (a new temporary file).")
    private @Nullable Path planFile;

    /** Adds to {@code skipped} what it leaves out. */
    abstract BulkPlan plan(OpsClient api, ArrayNode skipped);

    @Override
    final OpsClient.Reply ask(OpsClient api) {
        ArrayNode skipped = JsonNodeFactory.instance.arrayNode();
        BulkPlan asked = plan(api, skipped);
        ObjectNode preview = asked.run(api, true);
        preview.set("skipped", skipped.addAll(preview.withArrayProperty("skipped")));
        List<ObjectNode> possible =
                preview.path("done").valueStream().map(ObjectNode.class::cast).toList();
        Map<String, Long> uses = possible.stream()
                .filter(item -> item.has("result_id"))
                .collect(Collectors.groupingBy(item -> item.get("result_id").asText(), Collectors.counting()));
        possible.stream()
                .filter(item -> uses.getOrDefault(item.path("result_id").asText(), 0L) > 1)
                .forEach(item -> item.put("shares_result_id", true));
        if (!possible.isEmpty()) {
            Path file = planFile == null ? TemporaryFolder.create().path().resolve("plan.json") : planFile;
            new BulkPlan(asked.decision(), possible).save(file);
            preview.put("plan", file.toString());
        }
        return OpsClient.Reply.of(preview);
    }

    final List<ObjectNode> selected(OpsClient api) {
        List<ObjectNode> items = new ArrayList<>();
        api.eachPage(selection.all("operations"), page -> {
            for (JsonNode operation : page.path("items")) {
                ObjectNode item = ((ObjectNode) operation).retain("operation_id", "version", "reference", "title");
                items.add(item.put("title", Text.shortened(item.path("title").asText(), LONGEST_TITLE)));
            }
            if (items.size() > MOST_OPERATIONS) {
                throw new CommandFailure("More than " + MOST_OPERATIONS
                        + " operations match; narrow them with --route, --from or --to.");
            }
        });
        return items;
    }

    final ObjectNode decision(String name) {
        return JsonNodeFactory.instance.objectNode().put("decision", name).put("note", note);
    }

    @Override
    final void print(JsonNode preview, PrintWriter out) {
        List<List<String>> rows = new ArrayList<>();
        for (JsonNode item : preview.path("done")) {
            String shared = item.path("shares_result_id").asBoolean() ? " (shared)" : "";
            rows.add(List.of(
                    OpsText.of(item, "reference"), OpsText.of(item, "title"), OpsText.of(item, "result_id") + shared));
        }
        out.println("Would " + spec.name() + ": " + rows.size());
        OpsText.table(out, "  ", rows);
        BulkPlan.printSkipped(preview, out);
        long sharing = preview.path("done")
                .valueStream()
                .filter(item -> item.path("shares_result_id").asBoolean())
                .count();
        if (sharing > 0) {
            out.println("Warning: " + sharing
                    + " would share a result id with another operation. Each write usually has its own.");
        }
        if (preview.has("plan")) {
            out.println(OpsText.of(preview, "consequence"));
            out.println("Nothing has changed yet. To go ahead, run: semel ops apply " + OpsText.of(preview, "plan"));
        }
    }

    @Override
    final boolean isWhole(JsonNode preview) {
        return preview.has("plan");
    }

    @Command(
            name = "check",
            description = "Previews checking many unknowns at their targets, and saves a plan for apply.")
    static final class Check extends OpsPreview {
        @Override
        BulkPlan plan(OpsClient api, ArrayNode skipped) {
            return new BulkPlan(decision("reconcile"), selected(api));
        }
    }

    @Command(
            name = "settle",
            description =
                    "Previews resolving many unknowns, and saves a plan for apply. Needs --note, and --outcome or --file.")
    static final class Settle extends OpsPreview {
        @Option(
                names = "--outcome",
                paramLabel = "OUTCOME",
                description = "For all of them: completed, or not_applied, after which they can be sent again.")
        private @Nullable String outcome;

        @Option(
                names = "--file",
                paramLabel = "CSV",
                description =
                        "References with their result ids, as in a filled-in export. Each is recorded as completed.")
        private @Nullable Path file;

        @Override
        BulkPlan plan(OpsClient api, ArrayNode skipped) {
            if (note == null || note.isBlank()) {
                throw new CommandFailure("settle needs --note, to say what you checked.");
            }
            if ((outcome == null) == (file == null)) {
                throw new CommandFailure("settle needs either --outcome or --file.");
            }
            return file == null
                    ? new BulkPlan(decision("resolve").put("outcome", outcome), selected(api))
                    : new BulkPlan(
                            decision("resolve").put("outcome", "completed"),
                            ResultIds.in(file).giveTo(selected(api), skipped));
        }
    }
}
