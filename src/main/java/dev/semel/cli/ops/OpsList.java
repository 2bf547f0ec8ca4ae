package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code semel ops list}. The API checks the values, so that its messages are the only ones. */
@RegisterForReflection
@Command(name = "list", description = "Lists operations, newest first.")
final class OpsList extends OpsCommand {
    private static final Duration LONGEST_SEARCH = Duration.ofSeconds(15);

    @Mixin
    private OpsFilter filter = new OpsFilter();

    @Option(names = "--waiting", description = "Only approvals, unknowns and stopped deliveries, oldest first.")
    private boolean waiting;

    @Option(
            names = "--state",
            paramLabel = "STATES",
            description = "Only these states, with commas, such as unknown,failed.")
    private @Nullable String state;

    @Option(names = "--intent", paramLabel = "KEY", description = "Only this intent.")
    private @Nullable String intent;

    @Option(names = "--event", paramLabel = "NAME", description = "Only what this event has done, oldest first.")
    private @Nullable String event;

    @Option(
            names = "--view",
            paramLabel = "VIEW",
            description =
                    "all, waiting, approved (and not yet sent), suppressed (a repeat was held back) or possible-duplicates.")
    private @Nullable String view;

    @Option(names = "--order", paramLabel = "ORDER", description = "newest or oldest first.")
    private @Nullable String order;

    @Option(names = "--limit", paramLabel = "N", description = "The size of a page, at most 200 (50).")
    private @Nullable String limit;

    @Option(names = "--cursor", paramLabel = "CURSOR", description = "Goes on where an earlier page ended.")
    private @Nullable String cursor;

    @Override
    OpsClient.Reply ask(OpsClient api) {
        // SEMEL_EVENT is meant for `semel run`, and must not hide what waits in other events.
        boolean ofEvent = isTyped("--event");
        ApiPath query = filter.query("operations")
                .with("state", state)
                .with("event", ofEvent ? event : null)
                .with("order", order == null && (waiting || ofEvent) ? "oldest" : order)
                .with("intent", intent)
                .with("view", view)
                .with("view", waiting ? "waiting" : null);
        return OpsClient.Reply.of(fullPage(api, query));
    }

    /** Goes on by itself where the API stops early. */
    private ObjectNode fullPage(OpsClient api, ApiPath query) {
        long deadline = System.nanoTime() + LONGEST_SEARCH.toNanos();
        ObjectNode page = read(api, query, limit, cursor);
        ArrayNode items = page.withArrayProperty("items");
        while (page.path("stopped_early").asBoolean() && System.nanoTime() < deadline) {
            int wanted = limit == null || limit.isBlank() ? 50 : Integer.parseInt(limit);
            page = read(
                    api,
                    query,
                    String.valueOf(wanted - items.size()),
                    page.get("next").asText());
            items.addAll(page.withArrayProperty("items"));
        }
        return page.set("items", items);
    }

    private static ObjectNode read(OpsClient api, ApiPath query, @Nullable String size, @Nullable String after) {
        return (ObjectNode)
                api.get(query.with("limit", size).with("cursor", after).text()).orRefusal();
    }

    @Override
    void print(JsonNode page, PrintWriter out) {
        boolean hasEvents = page.path("items").valueStream().anyMatch(item -> item.hasNonNull("event"));
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("OPERATION", "STATE", "SINCE", "ROUTE", "SUMMARY", hasEvents ? "EVENT" : ""));
        for (JsonNode item : page.path("items")) {
            rows.add(List.of(
                    OpsText.of(item, "operation_id"),
                    OpsText.of(item, "state") + remark(item),
                    OpsText.time(item, "since"),
                    OpsText.of(item, "action"),
                    OpsText.of(item, "title"),
                    OpsText.of(item, "event")));
        }
        OpsText.page(out, page, rows, "No operation matches.");
        if (page.path("stopped_early").asBoolean()) {
            out.println("The search stopped early, at " + OpsText.time(page, "searched_to") + ".");
        }
    }

    /** What a write waits for, where its state does not tell. */
    private static String remark(JsonNode item) {
        if (item.at("/delivery/stopped").asBoolean()) {
            return " (delivery stopped)";
        }
        boolean asking = item.path("state").asText().equals("awaiting_approval");
        return asking && item.path("approval").hasNonNull("first_operator") ? " (1 of 2)" : "";
    }

    /** An emptied ledger would otherwise pass for one in which nothing waits. */
    @Override
    void warn(OpsClient api, PrintWriter err) {
        warnOfStoppedWrites(api, err);
    }
}
