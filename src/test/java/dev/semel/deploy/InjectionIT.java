package dev.semel.deploy;

import static dev.semel.deploy.Manifests.DEPLOY;
import static dev.semel.deploy.Manifests.RESOURCES;
import static dev.semel.deploy.Manifests.containers;
import static dev.semel.deploy.Manifests.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Message;
import dev.semel.harness.Patience;
import dev.semel.harness.Running;
import dev.semel.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a real API server does to pods once Helm has installed the chart. */
class InjectionIT extends InjectionScenario {
    private static final Path WORKLOADS = RESOURCES.resolve("workloads");
    private static final String JOB = """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: orders, annotations: {%s}}
            spec:
              completionMode: Indexed
              completions: 1
              template:
                metadata: {annotations: {%s}}
                spec:
                  restartPolicy: Never
                  securityContext: {runAsNonRoot: true, runAsUser: 1000, runAsGroup: 1000, seccompProfile: {type: RuntimeDefault}}
                  containers:
                    - name: agent
                      image: agent
                      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
            """;

    @Test
    void aBarePodGetsSemelAndItsEventAsText() {
        server.kubectl("create", "-n", "open", "-f", "-")
                .run(pod("annotations: {semel.dev/event: 'ticket $HOME, annulled'}", "", "")
                        .replace("bare", "stored"))
                .succeeded();
        JsonNode pod = named(server.get("open", "pods"), "stored");

        assertThat(containers(pod)).map(Manifests::name).containsExactly("semel", "agent");
        assertThat(variable(pod, "semel", "SEMEL_EVENT")
                        .at("/valueFrom/fieldRef/fieldPath")
                        .asText())
                .isEqualTo("metadata.annotations['semel.dev/event']");
    }

    @Test
    void theWriteOfAJobsPodIsNotRepeatedByItsReplacement() {
        List<JsonNode> objects = new ArrayList<>(server.get("agents", "configmaps,secrets"));
        objects.addAll(server.get("semel", "statefulsets,deployments,services,configmaps"));
        objects.addAll(Manifests.of(DEPLOY.resolve("example")).objects());
        List<JsonNode> pods = podsOfAJob();
        objects.addAll(pods);

        try (var cluster = new Cluster(new Manifests("", objects))) {
            cluster.schedule("semel-redis").start("redis");
            Pod crm = cluster.schedule("example-crm");
            crm.start("crm");
            Patience.until(
                    "the CRM answers", () -> cluster.curl(crm.url(8080, "/")).status() == 0);
            // It loses the answer to its first order.
            cluster.curl("--json", "{}", crm.url(8080, "/orders"));

            assertThat(placeOrder(cluster, pods.get(0))).contains(" 201 ").doesNotContain("Idempotent-Replayed");
            assertThat(placeOrder(cluster, pods.get(1))).contains(" 201 ", "Idempotent-Replayed: true");
            assertThat(Message.parse(cluster.curl(crm.url(8080, "/orders")).out())
                            .findValues("total"))
                    .hasSize(1);
        }
    }

    @Test
    void anInjectedPodIsWhatKustomizeMakes() {
        assertThat(admitted("agents", bareWorkloads()))
                .hasSize(6)
                .isEqualTo(
                        admitted("off", Manifests.of(WORKLOADS).withoutHashes().workloads()));
    }

    @ParameterizedTest
    @CsvSource({"reject, egress", "redirect, redirect"})
    void soIsOneWithTheEgressRules(String mode, String component) {
        fence("egress.mode=" + mode);
        List<JsonNode> kustomized = admitted(
                "off", Manifests.with(WORKLOADS, component, "").withoutHashes().workloads());

        Patience.eventually()
                .untilAsserted(
                        () -> assertThat(admitted("fenced", bareWorkloads())).isEqualTo(kustomized));
    }

    @Test
    void aPodThatKustomizeHasDoneIsLeftAsItIs() {
        Manifests kustomized = Manifests.withEgress(WORKLOADS);
        List<JsonNode> done = kustomized.workloads().stream()
                .filter(workload -> !Manifests.name(workload).equals("opted-out"))
                .toList();

        assertThat(admitted("open", done)).isEqualTo(admitted("off", done)).isEqualTo(admitted("unlisted", done));
    }

    @Test
    void semelsOwnPodsAreAdmittedUnchangedInALabelledNamespace() {
        List<JsonNode> own = server.get("semel", "statefulsets,deployments");

        assertThat(admitted("semel", own)).hasSize(2).isEqualTo(admitted("off", own));
    }

    @Test
    void aContainersOwnOptionsAreAddedToSemels() {
        JsonNode pod = admit(pod(
                "annotations: {semel.dev/python-hook: 'true'}",
                "",
                "env: [{name: NODE_OPTIONS, value: --trace-exit}, {name: PYTHONPATH, value: /app},"
                        + " {name: JDK_JAVA_OPTIONS, value: -Xmx1g}]"));

        assertThat(variable(pod, "agent", "NODE_OPTIONS").get("value").asText())
                .isEqualTo("--require /run/semel/trust/node-proxy.cjs --trace-exit");
        assertThat(variable(pod, "agent", "PYTHONPATH").get("value").asText())
                .isEqualTo("/run/semel/trust/python:/app");
        assertThat(variable(pod, "agent", "JDK_JAVA_OPTIONS").get("value").asText())
                .startsWith("-Dhttp.proxyHost=")
                .endsWith("=JKS -Xmx1g");
        assertThat(admit(pod.toString()).get("spec")).isEqualTo(pod.get("spec"));
    }

    @Test
    void aPodOrAContainerCanOptOut() {
        JsonNode skipping = admit(pod(
                "annotations: {semel.dev/skip-containers: 'mesh, logs'}",
                "initContainers: [{name: logs, image: logs}]",
                ""));

        assertThat(containers(admit(pod("annotations: {semel.dev/sidecar: 'false'}", "hostNetwork: true", ""))))
                .map(Manifests::name)
                .containsExactly("agent");
        assertThat(containers(skipping))
                .filteredOn(container -> container.toString().contains("HTTP_PROXY"))
                .map(Manifests::name)
                .containsExactly("agent");
    }

    @Test
    void aContainerThatAWebhookAddsIsProtectedOrRefused() throws Exception {
        Path certificate = server.certificate();
        Path key = certificate.resolveSibling("apiserver.key");
        String bundle = Base64.getEncoder().encodeToString(Files.readAllBytes(certificate));
        String insists = pod("labels: {webhook: insists}", "", "");
        try (Running webhook = server.command("python3", RESOURCES.resolve("webhook.py"), certificate, key)
                .start()) {
            webhook.awaitOutput("listening");
            server.kubectl("create", "-f", "-")
                    .run(Files.readString(RESOURCES.resolve("webhook.yaml")).replace("CA_BUNDLE", bundle))
                    .succeeded();

            Patience.eventually()
                    .untilAsserted(
                            () -> assertThat(server.admit("open", insists).err())
                                    .contains("A container starts before Semel"));
            JsonNode pod = admit(pod("labels: {webhook: adds}", "", ""));

            assertThat(containers(pod)).map(Manifests::name).containsExactly("semel", "vault", "agent");
            assertThat(variable(pod, "vault", "HTTPS_PROXY").get("value").asText())
                    .isEqualTo("http://127.0.0.1:7411");
            admit(insists.replace("labels:", "annotations: {semel.dev/skip-containers: vault}\n  labels:"));
        }
    }

    @Test
    void aLabelDoesNotStopTheClustersOwnPods() {
        server.kubectl("label", "namespace", "kube-system", "semel.dev/inject=true")
                .run()
                .succeeded();

        server.admit("kube-system", pod("", "hostNetwork: true", "")).succeeded();
    }

    @Test
    void aLabelledNamespaceThatIsNotListedSaysWhatToDo() {
        assertThat(server.admit("unlisted", pod("", "", "")).err())
                .contains("The namespace unlisted is labelled semel.dev/inject, but lacks the settings and secrets")
                .contains("Add it to agentNamespaces of the Helm release semel/semel");
    }

    @Test
    void anAnnotationThatNoPodWouldGetIsRefused() throws Exception {
        Command.Result bare = server.admit("agents", Files.readString(WORKLOADS.resolve("workloads.yaml")));

        assertThat(bare.err().lines()).hasSize(5).allMatch(line -> line.contains("annotations of the pod template"));
        assertThat(server.admit("open", JOB.formatted("semel.dev/event: a", "")).err())
                .contains("put semel.dev/event in");
        server.admit("open", JOB.formatted("semel.dev/event: a", "semel.dev/event: a"))
                .succeeded();
    }

    /** Installs a second Semel, for the namespace "fenced". */
    private static void fence(String values) {
        server.helm("upgrade", "--install", "semel", DEPLOY, "-n", "fence", "--create-namespace")
                .arguments("--set", "injection.label=example.com/fenced,agentNamespaces={fenced}," + values)
                .run()
                .succeeded();
    }

    /** The pod that the Job controller makes, and the one that it makes when that has failed. */
    private static List<JsonNode> podsOfAJob() {
        Running controller = server.startJobController();
        try (controller) {
            server.kubectl("create", "-n", "agents", "-f", "-")
                    .run(JOB.formatted("", "semel.dev/event-per-job: 'true'"))
                    .succeeded();
            Patience.until(
                    "the Job has a pod", () -> server.get("agents", "pods").size() == 1);
            // The controller waits for 10 s from when the pod ended, so it ended long ago.
            String failed =
                    "status: {phase: Failed, conditions: [{type: Ready, status: 'False', lastTransitionTime: '2020-01-01T00:00:00Z'}]}";
            server.kubectl(
                            "patch",
                            "-n",
                            "agents",
                            "pod",
                            Manifests.name(server.get("agents", "pods").get(0)))
                    .arguments("--subresource=status", "-p", failed)
                    .run()
                    .succeeded();
            Patience.until(
                    "the Job has another pod",
                    () -> server.get("agents", "pods").size() == 2);
            return server.get("agents", "pods");
        }
    }

    private static String placeOrder(Cluster cluster, JsonNode manifest) {
        Pod pod = cluster.schedule(Manifests.name(manifest));
        pod.start("semel");
        Patience.until(
                "Semel has its ledger",
                () -> cluster.curl(pod.url(7412, "/q/metrics")).out().contains("\nsemel_ledger_up 1"));
        return pod.exec("agent", "curl", "-sSi", "--json", "{\"total\": 120}", "http://example-crm:8080/orders")
                .succeeded()
                .out();
    }

    /** The workloads before Kustomize, with their annotations where injection reads them and a Job's label. */
    private static List<JsonNode> bareWorkloads() {
        List<JsonNode> workloads = Manifests.parse(
                        Unchecked.get(() -> Files.readString(WORKLOADS.resolve("workloads.yaml"))))
                .workloads();
        for (JsonNode workload : workloads) {
            var metadata = (ObjectNode) workload.findValue("template").get("metadata");
            for (String part : List.of("annotations", "labels")) {
                metadata.withObjectProperty(part)
                        .setAll(workload.get("metadata").withObjectProperty(part));
            }
            if (workload.get("kind").asText().endsWith("Job")) {
                metadata.withObjectProperty("labels").put("batch.kubernetes.io/controller-uid", "1");
            }
        }
        return workloads;
    }

    /** The ledger label and the spec of each workload's pod after admission. */
    private static List<JsonNode> admitted(String namespace, List<JsonNode> workloads) {
        String pods = workloads.stream()
                .sorted(Comparator.comparing(Manifests::name))
                .map(Manifests::pod)
                .peek(pod -> pod.withObjectProperty("metadata").remove("namespace"))
                .map(JsonNode::toString)
                .collect(Collectors.joining("\n"));
        List<JsonNode> specs = new ArrayList<>();
        for (JsonNode pod :
                Manifests.parse(server.admit(namespace, pods).succeeded().out()).objects()) {
            var spec = (ObjectNode) pod.get("spec");
            // Their order means nothing.
            List<JsonNode> volumes = spec.path("volumes")
                    .valueStream()
                    .sorted(Comparator.comparing(Manifests::name))
                    .toList();
            spec.putArray("volumes").addAll(volumes);
            specs.add(spec.put(
                    "ledger", pod.at("/metadata/labels/semel.dev~1ledger").asText()));
        }
        return specs;
    }

    private static JsonNode variable(JsonNode pod, String container, String name) {
        return named(named(containers(pod), container).get("env"), name);
    }
}
