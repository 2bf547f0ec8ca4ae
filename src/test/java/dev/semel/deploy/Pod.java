package dev.semel.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Command;
import dev.semel.harness.Patience;
import dev.semel.harness.Running;
import dev.semel.harness.Scratch;
import dev.semel.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs a rendered pod's containers as the manifest says: command, variables, user, capabilities and mounts, under a
 * read-only root. This machine's programs stand in for the images.
 */
final class Pod implements AutoCloseable {
    private final Cluster cluster;
    private final JsonNode manifest;
    private final Network network;
    private final String address;
    private final Map<String, Path> volumes = new HashMap<>();
    private final Map<String, Running> running = new HashMap<>();

    Pod(Cluster cluster, JsonNode manifest, Network network, String address) {
        this.cluster = cluster;
        this.manifest = manifest;
        this.network = network;
        this.address = address;
        manifest.at("/spec/volumes").forEach(volume -> volumes.put(Manifests.name(volume), fill(volume)));
    }

    /** Starts a container, and waits for its startup or readiness probe. */
    Running start(String name) {
        JsonNode container = container(name);
        Running process = command(container, new Image(container).command()).start();
        running.put(name, process);
        String probe = container.has("startupProbe") ? "startupProbe" : "readinessProbe";
        Patience.until(name + " passes its probe", () -> {
            if (!process.process().isAlive()) {
                throw new AssertionError(name + " ended:\n" + process.output());
            }
            return !container.has(probe) || passes(name, probe);
        });
        return process;
    }

    /** Runs an init container to its end. */
    Command.Result complete(String name) {
        return command(container(name), new Image(container(name)).command()).run();
    }

    /** As {@code kubectl exec}. */
    Command.Result exec(String name, String... words) {
        return command(container(name), List.of(words)).run();
    }

    /** As {@link #exec}, for a program that goes on running. */
    Running spawn(String name, String... words) {
        return command(container(name), List.of(words)).start();
    }

    boolean passes(String name, String kind) {
        JsonNode probe = container(name).get(kind);
        if (probe.has("tcpSocket")) {
            String connect = "exec 3<>/dev/tcp/" + address + "/" + probe.at("/tcpSocket/port");
            return network.command("bash", "-c", connect).run().status() == 0;
        }
        String path = probe.at("/httpGet/path").asText();
        return cluster.curl(url(probe.at("/httpGet/port").asInt(), path)).status() == 0;
    }

    String url(int port, String path) {
        return "http://" + address + ":" + port + path;
    }

    Network network() {
        return network;
    }

    JsonNode container(String name) {
        return Manifests.named(Manifests.containers(manifest), name);
    }

    @Override
    public void close() {
        running.values().forEach(Running::close);
        network.close();
    }

    private Command command(JsonNode container, List<String> words) {
        Image image = new Image(container);
        Command command = network.command(
                "unshare", "--mount", "sh", Manifests.RESOURCES.resolve("container.sh"), Scratch.folder());
        image.files().forEach(path -> command.arguments("ro", path, path));
        command.arguments("ro", cluster.hosts(), "/etc/hosts");
        // It may be a link out of /etc.
        command.arguments("ro", cluster.resolvConf(), Unchecked.get(Path.of("/etc/resolv.conf")::toRealPath));
        for (JsonNode mount : container.path("volumeMounts")) {
            command.arguments(
                    mount.path("readOnly").asBoolean() ? "ro" : "rw",
                    volumes.get(Manifests.name(mount)),
                    mount.get("mountPath").asText());
        }
        return command.arguments("--")
                .arguments(identity(container).toArray())
                .arguments(words.toArray())
                .env("PATH", image.path())
                .env("HOME", "/")
                .env(variables(container));
    }

    private List<String> identity(JsonNode container) {
        String capabilities = container
                .at("/securityContext/capabilities/add")
                .valueStream()
                .map(name -> ",+" + name.asText().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("", "-all", ""));
        List<String> words = new ArrayList<>(List.of("setpriv", "--no-new-privs", "--clear-groups"));
        words.add("--bounding-set=" + capabilities);
        words.add("--reuid=" + security(container, "runAsUser"));
        words.add("--regid=" + security(container, "runAsGroup"));
        return words;
    }

    private JsonNode security(JsonNode container, String setting) {
        JsonNode own = container.path("securityContext");
        return (own.has(setting) ? own : manifest.at("/spec/securityContext")).get(setting);
    }

    private Map<String, String> variables(JsonNode container) {
        Map<String, String> variables = new HashMap<>(Map.of("KUBERNETES_SERVICE_HOST", "192.0.2.1"));
        for (JsonNode service : cluster.manifests().all("Service")) {
            // The kubelet adds these for every Service, and those of Semel's own begin with SEMEL_.
            String prefix = Manifests.name(service).toUpperCase(Locale.ROOT).replace('-', '_');
            String port = service.at("/spec/ports/0/port").asText();
            variables.put(prefix + "_PORT", "tcp://192.0.2.1:" + port);
            variables.put(prefix + "_SERVICE_PORT", port);
        }
        for (JsonNode source : container.path("envFrom").findValues("configMapRef")) {
            cluster.manifests()
                    .configMap(Manifests.name(source))
                    .forEachEntry((name, value) -> variables.put(name, value.asText()));
        }
        for (JsonNode variable : container.path("env")) {
            variables.put(Manifests.name(variable), value(variable, variables));
        }
        return variables;
    }

    /** As the kubelet gives it: a label or an annotation of the pod, or a text that may use earlier variables. */
    private String value(JsonNode variable, Map<String, String> earlier) {
        if (variable.has("valueFrom")) {
            String[] path =
                    variable.at("/valueFrom/fieldRef/fieldPath").asText().split("^metadata\\.|\\['|']");
            return manifest.get("metadata").path(path[1]).path(path[2]).asText();
        }
        return Pattern.compile("\\$\\((\\w+)\\)")
                .matcher(variable.get("value").asText())
                .replaceAll(use -> Matcher.quoteReplacement(earlier.getOrDefault(use.group(1), use.group())));
    }

    private Path fill(JsonNode volume) {
        Map<String, String> files = new HashMap<>();
        if (volume.has("configMap")) {
            cluster.manifests()
                    .configMap(Manifests.name(volume.get("configMap")))
                    .forEachEntry((name, text) -> files.put(name, text.asText()));
        }
        for (JsonNode item : volume.at("/secret/items")) {
            files.put(item.get("path").asText(), cluster.secret(item.get("key").asText()));
        }
        return Unchecked.get(() -> {
            Path folder = Scratch.folder();
            for (var file : files.entrySet()) {
                Path written = Files.writeString(folder.resolve(file.getKey()), file.getValue());
                Files.setPosixFilePermissions(written, PosixFilePermissions.fromString("rw-r--r--"));
            }
            return Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        });
    }
}
