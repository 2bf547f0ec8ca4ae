package dev.semel.simulation;

import dev.semel.harness.Command;
import dev.semel.harness.Scratch;
import dev.semel.harness.Tools;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.tools.ToolProvider;

/** Tests the simulation: each {@link Mistake} goes into a copy of the source, and some schedule must then fail. */
public final class Mistakes {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** A search stops at its first failure, so only a mistake that is missed costs this many. */
    private static final int MOST_SCHEDULES = 200_000;

    /** About one schedule in a million shows these, so their search begins at a seed that is known to. */
    private static final Map<String, Long> RARE =
            Map.of("a released record hides one from before an edit", 11_140_780L);

    private Mistakes() {}

    /** With arguments, only the mistakes whose names contain one of them. */
    public static void main(String[] arguments) throws IOException {
        List<Mistake> chosen = Mistake.ALL.stream()
                .filter(mistake ->
                        arguments.length == 0 || Arrays.stream(arguments).anyMatch(mistake.name()::contains))
                .toList();
        if (chosen.isEmpty()) {
            System.err.println("No mistake has that in its name. They are listed in Mistake.java.");
            System.exit(2);
        }
        int missed = 0;
        for (Mistake mistake : chosen) {
            Optional<String> failure = firstFailureWith(mistake);
            missed += failure.isEmpty() ? 1 : 0;
            System.out.printf("%-54s %s%n", mistake.name(), failure.orElse("NOT CAUGHT"));
        }
        System.out.printf("%d of %d mistakes were caught.%n", chosen.size() - missed, chosen.size());
        System.exit(missed == 0 ? 0 : 1);
    }

    /** Only a violation of the invariant that the mistake names counts. */
    static Optional<String> firstFailureWith(Mistake mistake) throws IOException {
        Path folder = Scratch.folder();
        compile(mistake, folder);
        Command.Result simulation = Command.of(
                        Tools.java(),
                        "-XX:+UseSerialGC",
                        // Most searches are over before the optimising compiler would pay.
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        folder + File.pathSeparator + CLASS_PATH,
                        Simulate.class.getName(),
                        "--first-seed=" + RARE.getOrDefault(mistake.name(), 1L),
                        "--schedules=" + MOST_SCHEDULES,
                        "--only=" + mistake.breaks(),
                        "--plot=" + mistake.plot())
                .in(Path.of("."))
                .start()
                .awaitExit(Duration.ofMinutes(15));
        return switch (simulation.status()) {
            case 0 -> Optional.empty();
            case Simulate.VIOLATED ->
                simulation
                        .out()
                        .lines()
                        .filter(line -> line.startsWith("Seed "))
                        .findFirst();
            default -> throw new IllegalStateException("The simulation did not finish: " + simulation);
        };
    }

    private static void compile(Mistake mistake, Path into) throws IOException {
        Path copy = Files.writeString(into.resolve(mistake.source().getFileName()), mistake.mistakenSource());
        ByteArrayOutputStream complaints = new ByteArrayOutputStream();
        String[] arguments = {
            "-proc:none", "-encoding", "UTF-8", "-cp", CLASS_PATH, "-d", into.toString(), copy.toString()
        };
        if (ToolProvider.getSystemJavaCompiler().run(null, complaints, complaints, arguments) != 0) {
            throw new IllegalStateException(
                    "'" + mistake + "' does not compile:\n" + complaints.toString(StandardCharsets.UTF_8));
        }
    }
}
