package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.cli.options.CommandFailure;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that decide on one operation. None fetches the revision itself: that would approve one unseen. */
@RegisterForReflection
abstract class OpsDecision extends OpsCommand {
    @Parameters(paramLabel = "ID", description = "The operation's id.")
    private String id = "";

    @Option(
            names = "--at-version",
            paramLabel = "VERSION",
            description = "The version that `show` printed. Refused if the operation has changed since.")
    @Nullable
    Long version;

    @Option(names = "--note", paramLabel = "TEXT", description = "Why, for the journal.")
    private @Nullable String note;

    ObjectNode body() {
        return JsonNodeFactory.instance.objectNode().put("version", version).put("note", note);
    }

    @Override
    final OpsClient.Reply ask(OpsClient api) {
        return api.post(pathOf(id) + "/" + spec.name(), body());
    }

    @Override
    final void print(JsonNode operation, PrintWriter out) {
        out.println(
                "Recorded. " + OpsText.of(operation, "operation_id") + " is " + OpsText.of(operation, "state") + ".");
        if (operation.has("explanation")) {
            out.println(OpsText.of(operation, "explanation"));
        }
        if (operation.has("warning")) {
            out.println("Warning: " + OpsText.of(operation, "warning"));
        }
    }

    abstract static class OnRevision extends OpsDecision {
        @Option(
                names = "--revision",
                required = true,
                paramLabel = "REVISION",
                description = "The revision that `show` printed.")
        private String revision = "";

        @Override
        ObjectNode body() {
            return super.body().put("revision", revision);
        }
    }

    @Command(name = "approve", description = "Lets a held write be sent, with exactly the parameters of one revision.")
    static final class Approve extends OnRevision {}

    @Command(name = "deny", description = "Refuses one revision of a held write. Changed parameters ask again.")
    static final class Deny extends OnRevision {}

    @Command(name = "cancel", description = "Withdraws an operation that has had no effect, for good.")
    static final class Cancel extends OpsDecision {}

    @Command(name = "reconcile", description = "Checks an unknown at its target now.")
    static final class Reconcile extends OpsDecision {}

    @Command(name = "false-block", description = "Says that a repeat which was held back was really new work.")
    static final class FalseBlock extends OpsDecision {}

    @Command(
            name = "resolve",
            description =
                    "Records what became of an unknown, or corrects a completed operation. Needs --at-version and --note.")
    static final class Resolve extends OpsDecision {
        @Option(
                names = "--outcome",
                required = true,
                paramLabel = "OUTCOME",
                description = "completed if it took effect, or not_applied, after which it can be sent again.")
        private String outcome = "";

        @Option(
                names = "--result-id",
                paramLabel = "ID",
                description = "Needed with completed: the result's id at the target.")
        private @Nullable String resultId;

        @Override
        ObjectNode body() {
            if (version == null) {
                throw new CommandFailure("resolve needs --at-version with the version that `semel ops show` printed.");
            }
            return super.body().put("outcome", outcome).put("result_id", resultId);
        }
    }
}
