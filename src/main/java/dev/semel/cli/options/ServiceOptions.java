package dev.semel.cli.options;

import dev.semel.console.TraceViewer;
import dev.semel.gate.Drill;
import dev.semel.telemetry.Log;
import dev.semel.telemetry.LogFormat;
import dev.semel.telemetry.LogLevel;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.PrintStream;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of every command that starts a Semel. */
@RegisterForReflection
public final class ServiceOptions {
    @Mixin
    public HomeOptions home = new HomeOptions();

    @Mixin
    public LedgerOptions ledger = new LedgerOptions();

    @Mixin
    public UpstreamOptions upstream = new UpstreamOptions();

    @Mixin
    public PolicyOptions policy = new PolicyOptions();

    @Option(
            names = "--admin-token",
            paramLabel = "TOKEN",
            description = "The built-in operator's token (generated into the home). For ops, any operator's.")
    private @Nullable String adminToken;

    @Option(
            names = "--drill",
            paramLabel = "FAULT",
            description =
                    "lose-target-answer or lose-agent-answer: drops each write's first answer. Only for a sandbox.")
    private String drill = "none";

    @Option(names = "--log-format", paramLabel = "FORMAT", description = "text or json (text).")
    private LogFormat logFormat = LogFormat.TEXT;

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            description = "all, notable or warnings (all; for run, notable).")
    private @Nullable LogLevel logLevel;

    @Option(
            names = "--drain-timeout",
            paramLabel = "TIME",
            description = "How long writes in flight may take to finish when Semel stops (25s).")
    public Duration drainTimeout = Duration.ofSeconds(25);

    @Option(
            names = "--trace-url",
            paramLabel = "URL",
            description = "Where the console links to a write's trace, with {trace_id} for its id.")
    private @Nullable String traceUrl;

    public TraceViewer traceViewer() {
        if (traceUrl != null && !(traceUrl.matches("https?://\\S+") && traceUrl.contains(TraceViewer.PLACE))) {
            throw new CommandFailure("--trace-url must be an http or https URL with {trace_id} in it.");
        }
        return new TraceViewer(traceUrl);
    }

    public Drill drill() {
        return switch (drill.toLowerCase(Locale.ROOT)) {
            case "none" -> Drill.NONE;
            case "lose-target-answer" -> Drill.LOSE_TARGET_ANSWER;
            case "lose-agent-answer" -> Drill.LOSE_AGENT_ANSWER;
            default -> throw new CommandFailure("--drill must be lose-target-answer, lose-agent-answer or none.");
        };
    }

    public Log logToOutput() {
        return log(System.out, LogLevel.ALL);
    }

    /** For a command whose standard output is taken. */
    public Log logToErrors(LogLevel usual) {
        return log(System.err, usual);
    }

    private Log log(PrintStream out, LogLevel usual) {
        return new Log(out, logFormat, logLevel != null ? logLevel : usual, InstantSource.system());
    }

    public Optional<String> givenAdminToken() {
        return Optional.ofNullable(adminToken);
    }

    /** The token that was given, or else the home's. */
    public String adminToken() {
        if (adminToken != null && !adminToken.matches("[!-~]+")) {
            throw new CommandFailure(
                    "--admin-token must be printable ASCII without spaces, as it travels in a header.");
        }
        return adminToken != null ? adminToken : home.openToken();
    }
}
