package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import picocli.CommandLine.Command;

/** {@code semel ops accept-loss}. */
@RegisterForReflection
@Command(
        name = "accept-loss",
        description =
                "Lets writes go on after the ledger was found emptied. Repeats of lost records are then sent again.")
final class OpsAcceptLoss extends OpsCommand {
    @Override
    OpsClient.Reply ask(OpsClient api) {
        return api.post("ledger/accept-loss", JsonNodeFactory.instance.objectNode());
    }

    @Override
    void print(JsonNode condition, PrintWriter out) {
        out.println("The loss is accepted. A repeat of an earlier write will be sent as new.");
        if (condition.hasNonNull("problem")) {
            out.println(OpsText.of(condition, "problem"));
        }
    }
}
