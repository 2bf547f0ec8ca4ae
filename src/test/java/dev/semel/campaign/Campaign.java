package dev.semel.campaign;

import dev.semel.harness.Semel;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.ToIntFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "bin/prove campaign", description = "Counts a target's objects after a load under faults.")
public final class Campaign implements Callable<Integer> {
    private static final int INTENTS_PER_BLOW = 1_000;

    @Spec
    private CommandSpec command;

    @Option(
            names = "--intents",
            description = "How many distinct writes the agents want, from 1000 (${DEFAULT-VALUE}).")
    private int intents = 100_000;

    @Option(names = "--sidecars", description = "How many share the Redis (${DEFAULT-VALUE}).")
    private int sidecars = 3;

    @Option(names = "--checks", description = "Run the load of preconditions and pauses instead.")
    private boolean checks;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Campaign()).execute(arguments));
    }

    @Override
    public Integer call() {
        if (intents < INTENTS_PER_BLOW || sidecars < 1) {
            throw new ParameterException(command.commandLine(), "It takes at least 1000 intents and one sidecar.");
        }
        String build = Semel.isNative() ? "native" : "JVM";
        System.out.printf(Locale.ROOT, "Sending %,d intents through %d %s sidecars.%n", intents, sidecars, build);
        if (checks) {
            CheckedTrial.Faults faults =
                    CheckedTrial.run(intents, Math.max(CheckedTrial.BLOWS, intents / INTENTS_PER_BLOW), sidecars);
            System.out.println(faults);
            return faults.equals(CheckedTrial.Faults.NONE) ? 0 : 1;
        }
        Trial with = Trial.withSemel(intents, intents / INTENTS_PER_BLOW, sidecars);
        System.out.println("Sending them again without Semel.");
        Trial without = Trial.withoutSemel(intents, intents / INTENTS_PER_BLOW);
        System.out.printf("%-40s %12s %14s%n", "", "With Semel", "Without Semel");
        row("Objects at the target", with, without, trial -> trial.tally().objects());
        row("Duplicates", with, without, trial -> trial.tally().duplicates());
        row("Lost results", with, without, trial -> trial.tally().lostResults());
        row("Wrong results", with, without, trial -> trial.tally().wrongResults());
        row(
                "Large orders sent without approval",
                with,
                without,
                trial -> trial.tally().unapproved());
        row(
                "Deliveries left without a result",
                with,
                without,
                trial -> trial.tally().unfinished());
        for (String name : with.conditions().keySet()) {
            row(name, with, without, trial -> trial.conditions().getOrDefault(name, 0));
        }
        return with.tally().equals(Tally.flawless(intents)) ? 0 : 1;
    }

    private static void row(String name, Trial with, Trial without, ToIntFunction<Trial> figure) {
        System.out.printf(
                Locale.ROOT, "%-40s %,12d %,14d%n", name, figure.applyAsInt(with), figure.applyAsInt(without));
    }
}
