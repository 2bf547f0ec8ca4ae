package dev.semel.cli.ops;

import dev.semel.cli.options.CommandFailure;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The operator API from a terminal. */
@RegisterForReflection
@SuppressWarnings("NullAway.Init")
@Command(
        name = "ops",
        description = "Lists, approves and resolves operations, and pauses routes.",
        subcommands = {
            OpsList.class,
            OpsShow.class,
            OpsObserved.class,
            OpsOutages.class,
            OpsExport.class,
            OpsPreview.Check.class,
            OpsPreview.Settle.class,
            OpsApply.class,
            OpsDecision.Approve.class,
            OpsDecision.Deny.class,
            OpsDecision.Cancel.class,
            OpsDecision.Resolve.class,
            OpsDecision.Reconcile.class,
            OpsDecision.FalseBlock.class,
            OpsPauses.Pause.class,
            OpsPauses.Resume.class,
            OpsPauses.class,
            OpsAcceptLoss.class
        })
public final class Ops implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        throw new CommandFailure(
                "semel ops needs one of " + String.join(", ", spec.subcommands().keySet()) + ".");
    }
}
