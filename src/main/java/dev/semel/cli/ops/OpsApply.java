package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code semel ops apply}. It lists nothing itself, so it can decide only on what was previewed. */
@RegisterForReflection
@Command(name = "apply", description = "Carries out the plan that check or settle has shown and saved.")
final class OpsApply extends OpsCommand {
    @Parameters(paramLabel = "PLAN", description = "The plan's file.")
    private Path plan = Path.of("");

    @Override
    OpsClient.Reply ask(OpsClient api) {
        return OpsClient.Reply.of(BulkPlan.load(plan).run(api, false));
    }

    @Override
    void print(JsonNode result, PrintWriter out) {
        out.println("Recorded: " + result.path("done").size());
        BulkPlan.printSkipped(result, out);
    }

    @Override
    boolean isWhole(JsonNode result) {
        return result.path("skipped").isEmpty();
    }
}
