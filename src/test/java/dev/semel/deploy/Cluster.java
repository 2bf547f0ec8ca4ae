package dev.semel.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Command;
import dev.semel.harness.Scratch;
import dev.semel.ledger.LedgerKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Stands in for a node. Each workload gets one {@link Pod} on a private bridge, and each Service's name leads to the
 * pod that it selects. Nothing enforces NetworkPolicies or resource limits.
 */
final class Cluster implements AutoCloseable {
    /** The address of the node, which is also the pods' name server. */
    static final String NODE = "192.0.2.1";

    private final Network node = new Network();
    private final List<Pod> pods = new ArrayList<>();
    private final Manifests manifests;
    private final Path hosts;
    private final Path resolvConf = Scratch.file("resolv.conf", "nameserver " + NODE + "\nnameserver fe80::1%eth0\n");

    /** The Secret that the user makes. Its line ends are those of {@code kubectl create secret --from-file}. */
    private final Map<String, String> secret = Map.of(
            "redis-password",
            UUID.randomUUID() + "\n",
            "admin-token",
            UUID.randomUUID() + "\n",
            "ledger-key",
            LedgerKey.generate() + "\n");

    Cluster(Manifests manifests) {
        this.manifests = manifests;
        // A bridge without a MAC address takes its ports' lowest, so a new pod could outdate the others' ARP entries.
        node.ip(
                "link add pods address 02:00:00:00:00:01 type bridge",
                "address add " + NODE + "/24 dev pods",
                "link set pods up");
        var names = new StringBuilder("127.0.0.1 localhost\n");
        for (JsonNode service : manifests.all("Service")) {
            String name = Manifests.name(service);
            String namespace = service.at("/metadata/namespace").asText();
            names.append("%s %s %s.%s.svc\n".formatted(address(selected(service)), name, name, namespace));
        }
        hosts = Scratch.file("hosts", names.toString());
    }

    /** Gives a workload's pod its network and volumes, and starts none of its containers. */
    Pod schedule(String name) {
        JsonNode workload = Manifests.named(manifests.workloads(), name);
        var network = new Network();
        String link = "pod" + pods.size();
        node.ip(
                "link add " + link + " type veth peer name eth0 netns " + network.id(),
                "link set " + link + " master pods up");
        network.ip("address add " + address(workload) + "/24 dev eth0", "link set eth0 up");
        var pod = new Pod(this, Manifests.pod(workload), network, address(workload));
        pods.add(pod);
        return pod;
    }

    /** Calls a pod from the node, as the kubelet and Prometheus do. It fails on an error status. */
    Command.Result curl(Object... arguments) {
        return node.command("curl", "--silent", "--show-error", "--fail-with-body", "--max-time", 60)
                .arguments(arguments)
                .run();
    }

    Manifests manifests() {
        return manifests;
    }

    Path hosts() {
        return hosts;
    }

    Path resolvConf() {
        return resolvConf;
    }

    Network node() {
        return node;
    }

    /** From the manifests' own Secret, if they have one. */
    String secret(String key) {
        return manifests.all("Secret").stream()
                .findFirst()
                .map(own -> new String(
                        Base64.getDecoder().decode(own.get("data").get(key).asText()), UTF_8))
                .orElse(secret.get(key));
    }

    @Override
    public void close() {
        pods.forEach(Pod::close);
        node.close();
    }

    private JsonNode selected(JsonNode service) {
        return manifests.workloads().stream()
                .filter(workload -> Manifests.pod(workload)
                        .at("/metadata/labels")
                        .properties()
                        .containsAll(service.at("/spec/selector").properties()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No pod is selected by " + service));
    }

    private String address(JsonNode workload) {
        return "192.0.2." + (10 + manifests.workloads().indexOf(workload));
    }
}
