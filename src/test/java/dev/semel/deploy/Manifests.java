package dev.semel.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Message;
import dev.semel.harness.Scratch;
import dev.semel.harness.Tools;
import dev.semel.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.StreamSupport;
import org.yaml.snakeyaml.Yaml;

/** What {@code kubectl kustomize} or Helm renders, or what an API server holds. */
record Manifests(String text, List<JsonNode> objects) {
    static final Path DEPLOY = Path.of("deploy").toAbsolutePath();
    static final Path RESOURCES = Path.of("src/test/resources/deploy").toAbsolutePath();

    static Manifests of(Path kustomization) {
        String text = Command.of(Tools.program("deploy", "kubectl"), "kustomize", kustomization)
                .run()
                .succeeded()
                .out();
        return parse(text);
    }

    static Manifests parse(String text) {
        return new Manifests(
                text,
                StreamSupport.stream(new Yaml().loadAll(text).spliterator(), false)
                        .filter(Objects::nonNull)
                        .<JsonNode>map(Message.JSON::valueToTree)
                        .toList());
    }

    /** A kustomization with the egress component on top. */
    static Manifests withEgress(Path kustomization) {
        return with(kustomization, "egress", "");
    }

    /** A kustomization with one of the components on top, and with {@code more} lines in that overlay. */
    static Manifests with(Path kustomization, String component, String more) {
        Path overlay = Scratch.folder();
        return overlaid(
                overlay,
                kustomization,
                "components: ['%s']\n".formatted(overlay.relativize(DEPLOY.resolve(component))) + more);
    }

    /** A kustomization with these lines on top, which are written into {@code folder}. */
    static Manifests overlaid(Path folder, Path kustomization, String lines) {
        String text = "resources: ['%s']\n".formatted(folder.relativize(kustomization)) + lines;
        Unchecked.run(() -> Files.writeString(folder.resolve("kustomization.yaml"), text));
        return of(folder);
    }

    /** The same, with ConfigMaps under the names that the chart gives them. */
    Manifests withoutHashes() {
        return parse(text.replaceAll("(?m)(name: semel-(settings|clients|python-hook|redis))-\\w{10}$", "$1"));
    }

    List<JsonNode> workloads() {
        return objects.stream()
                .filter(object -> !template(object).isMissingNode())
                .toList();
    }

    /** The pod template of the workload with this name. */
    JsonNode template(String workload) {
        return template(named(workloads(), workload));
    }

    List<JsonNode> all(String kind) {
        return objects.stream()
                .filter(object -> object.get("kind").asText().equals(kind))
                .toList();
    }

    JsonNode configMap(String name) {
        return named(all("ConfigMap"), name).get("data");
    }

    /** The pod that a controller would make for a workload. */
    static ObjectNode pod(JsonNode workload) {
        ObjectNode pod = template(workload).deepCopy();
        pod.put("apiVersion", "v1").put("kind", "Pod");
        pod.withObjectProperty("metadata")
                .put("name", name(workload))
                .set("namespace", workload.at("/metadata/namespace"));
        for (JsonNode claim : workload.at("/spec/volumeClaimTemplates")) {
            pod.withArray("/spec/volumes")
                    .addObject()
                    .put("name", name(claim))
                    .putObject("persistentVolumeClaim")
                    .put("claimName", name(claim));
        }
        return pod;
    }

    /** A pod's containers, in the order in which they start. */
    static List<JsonNode> containers(JsonNode pod) {
        return List.of("/spec/initContainers", "/spec/containers").stream()
                .flatMap(place -> pod.at(place).valueStream())
                .toList();
    }

    static JsonNode named(Iterable<JsonNode> candidates, String name) {
        return StreamSupport.stream(candidates.spliterator(), false)
                .filter(candidate -> name(candidate).equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Nothing is named " + name + " in " + candidates));
    }

    static String name(JsonNode node) {
        return (node.has("metadata") ? node.get("metadata") : node).get("name").asText();
    }

    private static JsonNode template(JsonNode object) {
        if (object.path("kind").asText().equals("Pod")) {
            return object;
        }
        return object.at(object.path("spec").has("jobTemplate") ? "/spec/jobTemplate/spec/template" : "/spec/template");
    }
}
