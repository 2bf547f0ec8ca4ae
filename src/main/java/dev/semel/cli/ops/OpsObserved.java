package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code semel ops observed}. */
@RegisterForReflection
@Command(name = "observed", description = "Lists observed writes and what Semel would have done, newest first.")
final class OpsObserved extends OpsCommand {
    @Option(names = "--duplicates", description = "Only certain and possible duplicates.")
    private boolean duplicates;

    @Option(names = "--route", paramLabel = "NAME", description = "Only this route.")
    private @Nullable String route;

    @Option(names = "--limit", paramLabel = "N", description = "The size of a page, at most 200 (50).")
    private @Nullable String limit;

    @Option(names = "--cursor", paramLabel = "CURSOR", description = "Goes on where an earlier page ended.")
    private @Nullable String cursor;

    @Override
    OpsClient.Reply ask(OpsClient api) {
        return api.get(new ApiPath("observations")
                .with("view", duplicates ? "possible_duplicates" : null)
                .with("route", route)
                .with("limit", limit)
                .with("cursor", cursor)
                .text());
    }

    @Override
    void print(JsonNode page, PrintWriter out) {
        List<List<String>> rows = new ArrayList<>();
        // The request is last, because a long path would push the other columns out of line.
        rows.add(List.of("AT", "STATUS", "RESULT", "WOULD", "DUPLICATE", "REQUEST"));
        for (JsonNode item : page.path("items")) {
            String duplicate = OpsText.of(item, "duplicate");
            String of = item.hasNonNull("earlier_result_id") ? ", of " + OpsText.of(item, "earlier_result_id") : "";
            rows.add(List.of(
                    OpsText.time(item, "at"),
                    item.hasNonNull("status") ? OpsText.of(item, "status") : "none",
                    OpsText.of(item, "result_id"),
                    OpsText.of(item, "would"),
                    duplicate.equals("none") ? "" : duplicate + of,
                    OpsText.of(item, "method") + " " + OpsText.of(item, "destination") + OpsText.of(item, "path")));
        }
        OpsText.page(out, page, rows, "No observed write matches.");
    }
}
