package dev.semel.simulation;

import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "bin/prove simulate", description = "Runs seeded schedules until one breaks an invariant.")
public final class Simulate implements Callable<Integer> {
    static final int VIOLATED = 3;

    @Spec
    private CommandSpec command;

    @Option(names = "--schedules", description = "How many to run (${DEFAULT-VALUE}).")
    private long schedules = 1_000_000;

    @Option(names = "--first-seed", description = "Seeds count up from this one (${DEFAULT-VALUE}).")
    private long firstSeed = 1;

    @Option(names = "--replay", paramLabel = "SEED", description = "Tell one schedule step by step.")
    private Long replay;

    @Option(names = "--only", description = "Stop only for this invariant: ${COMPLETION-CANDIDATES}.")
    private Invariant only;

    @Option(names = "--plot", description = "Skip the seeds of all plots but this: ${COMPLETION-CANDIDATES}.")
    private Plot plot;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Simulate()).execute(arguments));
    }

    @Override
    public Integer call() {
        if (replay != null) {
            System.out.println(" Seconds  What happens. An order's memo is outside its fingerprint, and a fault"
                    + " may strike later than it is drawn.");
            Map<Invariant, String> broken = Schedule.run(replay, new Story(System.out::println));
            System.out.printf("Seed %d breaks %s.%n", replay, broken.isEmpty() ? "no invariant" : broken.keySet());
            return broken.isEmpty() ? 0 : VIOLATED;
        }
        if (schedules < 1) {
            throw new ParameterException(command.commandLine(), "It takes at least one schedule.");
        }
        System.out.printf(Locale.ROOT, "Running %,d schedules from seed %d.%n", schedules, firstSeed);
        long began = System.nanoTime();
        Story story = new Story(null);
        Optional<String> failure = firstFailure(firstSeed, schedules, only, plot, story);
        if (failure.isPresent()) {
            System.out.println(failure.get());
            return VIOLATED;
        }
        printCounts("Faults", Fault.values(), story);
        printCounts("Events stored", JournalEntry.Kind.values(), story);
        printCounts("Verdicts", Reason.values(), story);
        printCounts("Situations", Sight.values(), story);
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began);
        System.out.printf(Locale.ROOT, "%,d schedules in %d s broke no invariant.%n", schedules, seconds);
        return 0;
    }

    /** With a null {@code only}, any invariant counts; with a null {@code plot}, any seed. */
    static Optional<String> firstFailure(long firstSeed, long schedules, Invariant only, Plot plot, Story story) {
        for (long seed = firstSeed, left = schedules; left > 0; seed++) {
            if (plot != null && Plot.of(seed) != plot) {
                continue;
            }
            left--;
            for (Map.Entry<Invariant, String> broken : Schedule.run(seed, story).entrySet()) {
                if (only == null || only == broken.getKey()) {
                    return Optional.of("Seed %d breaks %s: %s.%nTo watch it: bin/prove simulate --replay %1$d"
                            .formatted(seed, broken.getKey(), broken.getValue()));
                }
            }
        }
        return Optional.empty();
    }

    private static void printCounts(String title, Enum<?>[] kinds, Story story) {
        System.out.println(title);
        Arrays.stream(kinds)
                .filter(kind -> story.times(kind) > 0)
                .forEach(kind -> System.out.printf(Locale.ROOT, "%,12d  %s%n", story.times(kind), kind));
    }
}
