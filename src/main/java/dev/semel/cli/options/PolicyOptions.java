package dev.semel.cli.options;

import dev.semel.cli.options.Quantities.Size;
import dev.semel.http.Limits;
import dev.semel.policy.Policy;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The routes, and the limits within which requests are read. */
@RegisterForReflection
public final class PolicyOptions {
    private static final Limits USUAL = Limits.DEFAULTS;
    private static final Path USUAL_FILE = Path.of("semel.yaml");
    private static final int DEEPEST_JSON = 1000;

    @Option(names = "--config", paramLabel = "FILE", description = "The file of routes (semel.yaml, if it is there).")
    private @Nullable Path config;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            description = "Semels with the same ledger and namespace share operations (\"default\").")
    private String namespace = "default";

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description =
                    "protect (the default), or observe: sends every write unchanged, and records what Semel would have done.")
    private Mode mode = Mode.PROTECT;

    @Option(names = "--max-body", paramLabel = "SIZE", description = "The largest protected body (16MiB).")
    private Size body = new Size(USUAL.body());

    @Option(names = "--max-stored-answer", paramLabel = "SIZE", description = "The largest answer that is kept (1MiB).")
    private Size storedAnswer = new Size(USUAL.storedAnswer());

    @Option(names = "--max-key", paramLabel = "N", description = "The longest key or event name, in characters (255).")
    private int key = USUAL.keyCharacters();

    @Option(names = "--max-url", paramLabel = "SIZE", description = "The longest URL (16KiB).")
    private Size url = new Size(USUAL.url());

    @Option(
            names = "--max-headers",
            paramLabel = "SIZE",
            description = "The most for all of a request's headers (64KiB).")
    private Size headers = new Size(USUAL.headers());

    @Option(names = "--max-json-depth", paramLabel = "N", description = "The deepest nesting of JSON (200).")
    private int jsonDepth = USUAL.jsonDepth();

    @Option(
            names = "--max-buffered",
            paramLabel = "SIZE",
            description = "The most for all buffered bodies together (64MiB).")
    private Size buffered = new Size((int) USUAL.buffered());

    @Option(names = "--max-writes", paramLabel = "N", description = "The most writes in flight at once (2000).")
    private int writes = USUAL.writes();

    @Option(
            names = "--max-waiting",
            paramLabel = "N",
            description = "The most callers that wait for an approval or an outcome (500).")
    private int waiting = USUAL.waiting();

    @RegisterForReflection
    enum Mode {
        PROTECT,
        OBSERVE
    }

    /** The configuration file in use, if there is one. */
    public Optional<Path> file() {
        if (config == null && Files.notExists(USUAL_FILE) && Files.exists(Path.of("semel.yml"))) {
            throw new CommandFailure(
                    "Semel reads semel.yaml, not semel.yml; rename the file, or name it with --config.");
        }
        return Optional.ofNullable(config).or(() -> Optional.of(USUAL_FILE).filter(Files::exists));
    }

    public Policy load() {
        return parse(file().map(Policy::read).orElse(""));
    }

    /** The file in use, or the one that would be if it were there. */
    public Path place() {
        return config == null ? USUAL_FILE : config;
    }

    /** Start-up and every reload come through here, so that the flags apply to both. */
    public Policy parse(String text) {
        Policy routes = Policy.parse(place().toString(), text, System.getenv(), limits(), namespace());
        return mode == Mode.OBSERVE ? routes.observingAll() : routes;
    }

    public Limits limits() {
        return new Limits(
                body.bytes(),
                storedAnswer.bytes(),
                within("--max-key", key, 65_536),
                url.bytes(),
                headers.bytes(),
                within("--max-json-depth", jsonDepth, DEEPEST_JSON),
                buffered.bytes(),
                within("--max-writes", writes, 1_000_000),
                within("--max-waiting", waiting, 1_000_000));
    }

    /** Braces and colons are left out because they would change the meaning of a Redis key. */
    public String namespace() {
        if (!namespace.matches("[A-Za-z0-9._-]{1,63}")) {
            throw new CommandFailure("--namespace must be 1 to 63 letters, digits, dots, hyphens or underscores.");
        }
        return namespace;
    }

    private static int within(String flag, int value, int most) {
        if (value < 1 || value > most) {
            throw new CommandFailure(flag + " must be from 1 to " + most + ".");
        }
        return value;
    }
}
