package dev.semel.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Message;
import dev.semel.harness.Patience;
import dev.semel.harness.Running;
import dev.semel.harness.Scratch;
import dev.semel.harness.Tools;
import dev.semel.harness.Unchecked;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A real {@code kube-apiserver} and its etcd, in a network of their own. It has no nodes, and no controllers by itself. */
final class ApiServer implements AutoCloseable {
    private final Network network = new Network();
    private final Path certificates = Scratch.folder();
    private final String token = UUID.randomUUID().toString();
    private final Path kubeconfig = Scratch.file("kubeconfig", """
            apiVersion: v1
            kind: Config
            current-context: test
            contexts: [{name: test, context: {cluster: test, user: test}}]
            clusters: [{name: test, cluster: {server: "https://127.0.0.1:6443", certificate-authority: "%s"}}]
            users: [{name: test, user: {token: "%s"}}]
            """.formatted(certificate(), token));
    private final Running etcd;
    private final Running server;

    /** With what Kubernetes 1.34 needs for MutatingAdmissionPolicy. */
    static ApiServer forInjection() {
        return new ApiServer(
                "--feature-gates=MutatingAdmissionPolicy=true",
                "--runtime-config=admissionregistration.k8s.io/v1beta1=true");
    }

    ApiServer(Object... flags) {
        etcd = network.command(Tools.program("deploy", "etcd"), "--data-dir", Scratch.folder())
                .start();
        Path signingKey = signingKey();
        server = network.command(
                        Tools.program("deploy", "kube-apiserver"),
                        "--etcd-servers=http://127.0.0.1:2379",
                        "--bind-address=127.0.0.1",
                        "--advertise-address=127.0.0.1",
                        "--endpoint-reconciler-type=none",
                        "--service-cluster-ip-range=10.96.0.0/24",
                        "--cert-dir=" + certificates,
                        "--token-auth-file=" + Scratch.file("tokens.csv", token + ",tester,1,system:masters\n"),
                        "--service-account-issuer=https://127.0.0.1",
                        "--service-account-key-file=" + signingKey,
                        "--service-account-signing-key-file=" + signingKey,
                        // It would refuse every pod until a controller had made the default account.
                        "--disable-admission-plugins=ServiceAccount")
                .arguments(flags)
                .start();
        server.awaitOutput("Serving securely");
        Patience.until(
                "the API server is ready",
                () -> kubectl("get", "--raw=/readyz").run().status() == 0);
    }

    Command kubectl(Object... arguments) {
        return command(Tools.program("deploy", "kubectl")).arguments(arguments);
    }

    Command helm(Object... arguments) {
        return command(Tools.program("deploy", "helm")).arguments(arguments);
    }

    /** A program in the server's network. */
    Command command(Object... words) {
        return network.command(words).env("KUBECONFIG", kubeconfig);
    }

    Running startJobController() {
        return command(
                        Tools.program("deploy", "kube-controller-manager"),
                        "--kubeconfig=" + kubeconfig,
                        "--controllers=job-controller",
                        "--leader-elect=false",
                        "--secure-port=0")
                .start();
    }

    /** Creates a namespace with these labels, each as NAME=VALUE. */
    void createNamespace(String name, String... labels) {
        ObjectNode namespace =
                Message.JSON.createObjectNode().put("apiVersion", "v1").put("kind", "Namespace");
        ObjectNode all = namespace.putObject("metadata").put("name", name).putObject("labels");
        Stream.of(labels).map(label -> label.split("=")).forEach(label -> all.put(label[0], label[1]));
        kubectl("create", "-f", "-").run(namespace.toString()).succeeded();
    }

    /** What {@code kubectl get} finds, which must be a list. */
    List<JsonNode> get(String namespace, String kinds) {
        String list = kubectl("get", "-n", namespace, kinds, "-o", "json")
                .run()
                .succeeded()
                .out();
        return Message.parse(list).get("items").valueStream().toList();
    }

    /** Takes pods through admission, without storing them. Its output is each admitted pod, as YAML. */
    Command.Result admit(String namespace, String pods) {
        return kubectl("create", "-n", namespace, "--dry-run=server", "-o", "yaml", "-f", "-")
                .run(pods);
    }

    /** The server's own, for 127.0.0.1. Its key is beside it, as {@code apiserver.key}. */
    Path certificate() {
        return certificates.resolve("apiserver.crt");
    }

    @Override
    public void close() {
        server.close();
        etcd.close();
        network.close();
    }

    private static Path signingKey() {
        byte[] key = Unchecked.get(() -> KeyPairGenerator.getInstance("RSA"))
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        String body = Base64.getMimeEncoder().encodeToString(key);
        return Scratch.file("key.pem", "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n");
    }
}
