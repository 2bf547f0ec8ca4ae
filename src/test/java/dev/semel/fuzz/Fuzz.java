package dev.semel.fuzz;

import com.code_intelligence.jazzer.Jazzer;
import dev.semel.harness.Command;
import dev.semel.harness.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@CommandLine.Command(
        name = "bin/prove fuzz",
        description = "Runs Jazzer. Each parser's corpus, log and findings go to target/fuzz.")
public final class Fuzz implements Callable<Integer> {
    private static final Pattern DONE = Pattern.compile("Done (\\d+) runs");
    private static final Duration LONGEST_RUN = Duration.ofSeconds(Integer.MAX_VALUE);

    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "PARSER", description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
    private List<Parser> parsers = List.of(Parser.values());

    @Option(names = "--seconds", description = "How long to fuzz each one (${DEFAULT-VALUE}).")
    private int seconds = 120;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    private boolean help;

    /** How many inputs were tried; 0 if one of them failed, which the log then shows. */
    record Result(long inputs, String log) {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Fuzz()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        if (seconds < 1) {
            throw new ParameterException(command.commandLine(), "It takes at least one second.");
        }
        int status = 0;
        for (Parser parser : parsers) {
            Path folder = Path.of("target", "fuzz", parser.toString());
            Result result = run(parser, folder, "-max_total_time=" + seconds);
            if (result.inputs() > 0) {
                System.out.printf(Locale.ROOT, "%-13s %,11d inputs, no finding%n", parser, result.inputs());
            } else {
                System.out.printf("%-13s FAILED, or was stopped: see %s%n", parser, folder.resolve("log"));
                status = 1;
            }
        }
        return status;
    }

    /** The limits are options of libFuzzer. */
    static Result run(Parser parser, Path folder, String... limits) throws IOException {
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        List<String> examples = parser.subject().examples();
        for (int i = 0; i < examples.size(); i++) {
            Files.writeString(corpus.resolve("example-" + i), examples.get(i), StandardCharsets.ISO_8859_1);
        }
        List<String> words = new ArrayList<>(List.of(
                Tools.java().toString(),
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path"),
                Jazzer.class.getName(),
                "--target_class=" + JazzerTarget.class.getName(),
                "--target_args=" + parser.name(),
                "--instrumentation_includes=dev.semel.**",
                "--custom_hook_includes=dev.semel.**",
                "--reproducer_path=" + folder,
                "-artifact_prefix=" + folder + "/",
                "-max_len=4096",
                "-timeout=60",
                corpus.toString()));
        words.addAll(List.of(limits));
        Command.Result jazzer = Command.of(words).in(Path.of(".")).start().awaitExit(LONGEST_RUN);
        String output = jazzer.out() + jazzer.err();
        Files.writeString(folder.resolve("log"), output);
        Matcher done = DONE.matcher(output);
        return new Result(jazzer.status() == 0 && done.find() ? Long.parseLong(done.group(1)) : 0, output);
    }
}
