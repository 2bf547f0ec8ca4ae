package dev.semel.harness;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;

/** A Semel process: the packaged JVM application, or the executable that the property {@code semel.executable} names. */
public final class Semel implements AutoCloseable {
    private static final String LISTENING =
            "Semel is listening: (?:proxy http://\\S+:(\\d+), )?.*?admin http://\\S+?:(\\d+),";

    /** How to start one. By default it has a new home, the embedded ledger, free ports and trusts the mock CA. */
    public static final class Setup {
        private final Map<String, String> flags = new LinkedHashMap<>();
        private final Map<String, String> environment = new HashMap<>();

        private final List<String> prefix = new ArrayList<>();

        private Setup() {
            flag("--home", Scratch.folder()).flag("--port", 0).flag("--admin-port", 0);
            flag("--upstream-ca", TestAuthority.TRUSTED.pem());
        }

        /** The text of {@code semel.yaml}. */
        public Setup config(String yaml) {
            return flag("--config", Scratch.file("semel.yaml", yaml));
        }

        public Setup redis(RedisServer redis) {
            return flag("--redis", redis.url());
        }

        /** Sets a flag, in place of an earlier value. */
        public Setup flag(String name, Object value) {
            flags.put(name, name + "=" + value);
            return this;
        }

        /** Sets a flag that takes no value. */
        public Setup flag(String name) {
            flags.put(name, name);
            return this;
        }

        public Setup env(String name, Object value) {
            environment.put(name, value.toString());
            return this;
        }

        /** Starts it through a program that changes its surroundings and then becomes Semel. */
        public Setup under(String... words) {
            prefix.addAll(List.of(words));
            return this;
        }

        /** The {@code serve} command itself, for start-ups that are meant to fail. */
        public Command command() {
            return Command.of(prefix)
                    .arguments(launcher().toArray())
                    .arguments("serve")
                    .arguments(flags.values().toArray())
                    .env(environment);
        }

        /** Starts it and waits until it listens. */
        public Semel start() {
            return new Semel(command(), Path.of(flags.get("--home").substring("--home=".length())));
        }
    }

    private final Command command;
    private final Path home;
    private final List<Running> runs = new ArrayList<>();
    private volatile int port;
    private volatile int adminPort;
    private SSLContext trust;

    private Semel(Command command, Path home) {
        this.command = command;
        this.home = home;
        launch();
    }

    public static Setup with() {
        return new Setup();
    }

    /** Any of Semel's commands, such as {@code command("check", "--config", file).run()}. */
    public static Command command(Object... arguments) {
        return Command.of(launcher()).arguments(arguments);
    }

    /** The words that start Semel. */
    public static List<String> launcher() {
        if (isNative()) {
            return List.of(Path.of(System.getProperty("semel.executable"))
                    .toAbsolutePath()
                    .toString());
        }
        Path jar = Path.of("target/quarkus-app/quarkus-run.jar").toAbsolutePath();
        List<String> words =
                new ArrayList<>(List.of(Tools.java().toString(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        words.addAll(LeakCheck.jvmOptions());
        words.addAll(List.of("-jar", jar.toString()));
        return List.copyOf(words);
    }

    public static boolean isNative() {
        return !System.getProperty("semel.executable", "").isEmpty();
    }

    public int port() {
        return port;
    }

    public int adminPort() {
        return adminPort;
    }

    public String proxyUrl() {
        return "http://127.0.0.1:" + port;
    }

    public String adminUrl() {
        return "http://127.0.0.1:" + adminPort;
    }

    public Path home() {
        return home;
    }

    public Path caFile() {
        return home.resolve("trust/ca.pem");
    }

    /** The token that Semel generated into its home. */
    public String adminToken() {
        return Unchecked.get(() -> Files.readString(home.resolve("admin-token")))
                .strip();
    }

    /** A client behind this Semel, also after a restart. It trusts Semel's CA and the mock CA. */
    public Agent agent() {
        return new Agent(this::port, this::trust);
    }

    /** Sends a request to the admin port just as it is; its URL is built on {@link #adminUrl}. */
    public Reply admin(Request request) {
        try (var connection = Connection.to(adminPort)) {
            return connection.send(request);
        }
    }

    /** GET of a path such as {@code /api/operations}, as the built-in operator. */
    public Reply api(String path) {
        return admin(Request.get(adminUrl() + path).bearer(adminToken()));
    }

    /** POST to a path, as the built-in operator. */
    public Reply api(String path, String json) {
        return admin(Request.post(adminUrl() + path, json).bearer(adminToken()));
    }

    /** The operator API's view of one operation. */
    public JsonNode operation(String id) {
        Reply reply = api("/api/operations/" + id);
        if (reply.status() != 200) {
            throw new AssertionError("Operation " + id + " cannot be read: " + reply);
        }
        return reply.json();
    }

    public String metrics() {
        return admin(Request.get(adminUrl() + "/q/metrics")).text();
    }

    /** The sum of a metric's series that have all these labels, each written as {@code route=orders}. */
    public double metric(String name, String... labels) {
        return metrics()
                .lines()
                .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
                .filter(line ->
                        Arrays.stream(labels).allMatch(label -> line.contains(label.replaceFirst("=", "=\"") + "\"")))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    /** Everything that it has printed, across restarts. */
    public String log() {
        return runs.stream().map(Running::output).collect(Collectors.joining());
    }

    /** The current process. */
    public Running running() {
        return runs.get(runs.size() - 1);
    }

    /** {@code kill -9}. */
    public void kill() {
        running().close();
    }

    /** Sends SIGTERM and does not wait; {@code running().awaitExit()} does. */
    public void terminate() {
        running().signal("TERM");
    }

    /** Starts again with the same home and flags but new ports, after a kill if it still runs. */
    public void restart() {
        kill();
        launch();
    }

    @Override
    public void close() {
        LeakCheck.provokeReports(running());
        kill();
    }

    private void launch() {
        runs.add(command.start());
        Matcher line = running().awaitOutput(LISTENING);
        port = line.group(1) == null ? -1 : Integer.parseInt(line.group(1));
        adminPort = Integer.parseInt(line.group(2));
        LeakCheck.watch(running(), adminPort);
    }

    private synchronized SSLContext trust() {
        if (trust == null) {
            trust = TestAuthority.trusting(caFile(), TestAuthority.TRUSTED.pem());
        }
        return trust;
    }
}
