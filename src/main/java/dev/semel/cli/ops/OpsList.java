package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.cli.options.CommandFailure;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code semel ops list}. The API checks the values, so that its messages are the only ones. */
@RegisterForReflection
@Command(name = "list", description = "List operations, newest first.")
final class OpsList extends OpsCommand {
    @Option(names = "--waiting", description = "Only approvals and unknowns, oldest first.")
    private boolean waiting;

    @Option(names = "--state", paramLabel = "STATES", description = "Only these states, separated by commas.")
    private @Nullable String state;

    @Option(names = "--route", paramLabel = "NAME", description = "Only this route.")
    private @Nullable String route;

    @Option(names = "--account", paramLabel = "NAME", description = "Only this account.")
    private @Nullable String account;

    @Option(names = "--intent", paramLabel = "KEY", description = "Only this intent.")
    private @Nullable String intent;

    @Option(names = "--event", paramLabel = "NAME", description = "Only what this event has done, oldest first.")
    private @Nullable String event;

    @Option(names = "--search", paramLabel = "TEXT", description = "A whole event, intent, operation id or result id.")
    private @Nullable String search;

    @Option(
            names = "--view",
            paramLabel = "VIEW",
            description = "all, approved (and not yet sent), suppressed or possible-duplicates.")
    private @Nullable String view;

    @Option(names = "--order", paramLabel = "ORDER", description = "newest or oldest first.")
    private @Nullable String order;

    @Option(names = "--limit", paramLabel = "N", description = "The size of a page: 50 unless given, at most 200.")
    private @Nullable String limit;

    @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on where an earlier page ended.")
    private @Nullable String cursor;

    @Override
    OpsClient.Reply ask(OpsClient api) {
        StringJoiner query = new StringJoiner("&", "operations?", "");
        add(query, "state", state == null && waiting ? "awaiting_approval,unknown" : state);
        // SEMEL_EVENT is meant for `semel run`, and must not hide what waits in other events.
        boolean ofEvent = spec.commandLine().getParseResult().hasMatchedOption("--event");
        add(query, "event", ofEvent ? event : null);
        add(query, "order", order == null && (waiting || ofEvent) ? "oldest" : order);
        add(query, "route", route);
        add(query, "account", account);
        add(query, "intent", intent);
        add(query, "q", search);
        add(query, "view", view);
        add(query, "limit", limit);
        add(query, "cursor", cursor);
        return api.get(query.toString());
    }

    static void add(StringJoiner query, String name, @Nullable String value) {
        if (value != null) {
            query.add(name + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8));
        }
    }

    @Override
    void print(JsonNode page, PrintWriter out) {
        boolean hasEvents = page.path("items").valueStream().anyMatch(item -> item.hasNonNull("event"));
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("OPERATION", "STATE", "SINCE", "ROUTE", "SUMMARY", hasEvents ? "EVENT" : ""));
        for (JsonNode item : page.path("items")) {
            rows.add(List.of(
                    OpsText.of(item, "operation_id"),
                    OpsText.of(item, "state"),
                    OpsText.time(item, "since"),
                    OpsText.of(item, "action"),
                    OpsText.of(item, "title"),
                    OpsText.of(item, "event")));
        }
        OpsText.page(out, page, rows, "No operation matches.");
    }

    /** An emptied ledger would otherwise pass for one in which nothing waits. */
    @Override
    void warn(OpsClient api, PrintWriter err) {
        try {
            JsonNode condition = api.get("ledger").document();
            if (condition.hasNonNull("problem")) {
                String remedy = condition.path("emptied").asBoolean() ? " `semel ops accept-loss` does that." : "";
                boolean observing = condition.path("observing").asText().equals("all");
                err.println((observing ? "Writes may go unrecorded. " : "No write can be sent. ")
                        + OpsText.of(condition, "problem")
                        + remedy);
            }
        } catch (CommandFailure unanswered) {
            // The list is printed, so the exit status stays 0.
            err.println("The ledger's condition is not known. " + unanswered.getMessage());
        }
    }
}
