package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code semel ops outages}. Its times are in the form that {@code --from} and {@code --to} take. */
@RegisterForReflection
@Command(name = "outages", description = "Counts the unknowns by route, cause and time.")
final class OpsOutages extends OpsCommand {
    @Mixin
    private OpsFilter filter = new OpsFilter();

    @Override
    OpsClient.Reply ask(OpsClient api) {
        return api.get(filter.query("outages").text());
    }

    @Override
    void print(JsonNode outages, PrintWriter out) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("UNKNOWN", "ROUTE", "CAUSE", "FROM", "TO", "CAN BE CHECKED"));
        for (JsonNode outage : outages.path("items")) {
            rows.add(List.of(
                    OpsText.of(outage, "count"),
                    OpsText.of(outage, "route"),
                    OpsText.of(outage, "cause"),
                    OpsText.time(outage, "from").replace(' ', 'T'),
                    OpsText.time(outage, "to").replace(' ', 'T'),
                    OpsText.of(outage, "checkable")));
        }
        if (rows.size() > 1) {
            OpsText.table(out, "", rows);
        }
        int unlisted = outages.path("groups").asInt() - outages.path("items").size();
        out.println(outages.path("count") + " unknown in all."
                + (unlisted > 0 ? " Smaller groups that are not shown: " + unlisted + "." : ""));
        if (outages.path("stopped_early").asBoolean()) {
            out.println("Counting stopped early. For the older ones, add --to " + OpsText.of(outages, "searched_to"));
        }
    }
}
