package dev.semel.deploy;

import static dev.semel.deploy.Manifests.containers;
import static dev.semel.deploy.Manifests.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Command;
import dev.semel.harness.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the components do to a user's own workloads. */
@Tag("tooling")
class SidecarComponentIT {
    private static final List<String> PROTECTED = List.of("crowded", "stateful", "daemon", "once", "nightly");
    private static Manifests manifests;
    private static Manifests withEgress;
    private static Manifests withRedirect;

    @BeforeAll
    static void render() {
        Path workloads = Manifests.RESOURCES.resolve("workloads");
        manifests = Manifests.of(workloads);
        withEgress = Manifests.withEgress(workloads);
        withRedirect = Manifests.with(workloads, "redirect", "");
    }

    @ParameterizedTest
    @FieldSource("PROTECTED")
    void semelIsANativeSidecarThatStartsFirst(String workload) {
        JsonNode semel = containers(manifests.template(workload)).get(0);

        assertThat(Manifests.name(semel)).isEqualTo("semel");
        assertThat(semel.path("restartPolicy").asText()).isEqualTo("Always");
        assertThat(semel.has("startupProbe")).isTrue();
        assertThat(semel.has("readinessProbe")).isFalse();
        assertThat(semel.at("/resources/limits/memory").asText()).isEqualTo("128Mi");
        assertThat(semel.at("/securityContext/readOnlyRootFilesystem").asBoolean())
                .isTrue();
        assertThat(semel.toString()).doesNotContain("HTTP_PROXY", "semel-clients", "semel-python-hook");
    }

    @ParameterizedTest
    @FieldSource("PROTECTED")
    void everyOtherContainerGetsTheProxyAndOnlyTheTrustFolder(String workload) {
        List<JsonNode> all = containers(manifests.template(workload));

        assertThat(all.subList(1, all.size())).isNotEmpty().allSatisfy(container -> {
            for (String name : List.of("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")) {
                assertThat(container.get("env"))
                        .filteredOn(variable -> Manifests.name(variable).equals(name))
                        .map(JsonNode::toString)
                        .containsExactly("{\"name\":\"" + name + "\",\"value\":\"http://127.0.0.1:7411\"}");
            }
            assertThat(container.get("envFrom").findValuesAsText("name"))
                    .filteredOn(name -> name.startsWith("semel") && !name.startsWith("semel-python-hook"))
                    .singleElement()
                    .matches(name -> manifests.configMap(name).has("SSL_CERT_FILE"));
            assertThat(container.get("volumeMounts").findValuesAsText("name"))
                    .filteredOn(name -> name.startsWith("semel"))
                    .containsExactly("semel-trust");
            assertThat(named(container.get("volumeMounts"), "semel-trust")
                            .path("readOnly")
                            .asBoolean())
                    .isTrue();
        });
    }

    @ParameterizedTest
    @FieldSource("PROTECTED")
    void anImageKeepsItsPythonPathUnlessItsWorkloadAsksForTheHook(String workload) {
        List<JsonNode> all = containers(manifests.template(workload));
        boolean annotated = List.of("crowded", "nightly").contains(workload);

        assertThat(all.subList(1, all.size())).isNotEmpty().allSatisfy(container -> {
            assertThat(container.get("env")).map(Manifests::name).doesNotContain("PYTHONPATH");
            assertThat(container.get("envFrom").findValuesAsText("name"))
                    .filteredOn(name -> name.startsWith("semel"))
                    .flatMap(name -> manifests.configMap(name).findValuesAsText("PYTHONPATH"))
                    .isEqualTo(annotated ? List.of("/run/semel/trust/python") : List.of());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"once", "nightly"})
    void anAnnotatedJobIsAnEventForEachIndex(String workload) {
        JsonNode variables =
                named(containers(withEgress.template(workload)), "semel").get("env");

        // The kubelet expands only the variables that come earlier.
        assertThat(variables).map(Manifests::name).endsWith("JOB_NAME", "JOB_UID", "JOB_INDEX", "SEMEL_EVENT");
        assertThat(named(variables, "SEMEL_EVENT").get("value").asText())
                .isEqualTo("$(JOB_NAME)/$(JOB_UID)/$(JOB_INDEX)");
        assertThat(variables.findValuesAsText("fieldPath"))
                .containsExactly(
                        "metadata.labels['batch.kubernetes.io/job-name']",
                        "metadata.labels['batch.kubernetes.io/controller-uid']",
                        "metadata.annotations['batch.kubernetes.io/job-completion-index']");
    }

    @Test
    void aWorkloadThatNeverEndsIsNoEventEvenIfAnnotated() {
        assertThat(manifests.template("daemon").toString()).doesNotContain("SEMEL_EVENT");
    }

    @Test
    void aWorkloadKeepsWhatIsItsOwn() {
        JsonNode pod = manifests.template("crowded");
        JsonNode planner = named(containers(pod), "planner");

        assertThat(containers(pod)).map(Manifests::name).containsExactly("semel", "bare", "planner", "tools");
        assertThat(pod.at("/spec/terminationGracePeriodSeconds").asInt()).isEqualTo(600);
        assertThat(named(planner.get("env"), "OLD_HTTP_PROXY").get("value").asText())
                .isEqualTo("kept");
        assertThat(planner.get("envFrom").findValuesAsText("name")).startsWith("own", "own");
        assertThat(planner.get("volumeMounts").findValuesAsText("name")).contains("work");
        assertThat(pod.at("/spec/volumes").findValuesAsText("name")).contains("work");
    }

    @Test
    void theKustomizationInTheDocsRenders() throws Exception {
        String docs = Files.readString(Path.of("docs/kustomize.md"));
        Path folder = Scratch.file(
                        "kustomization.yaml", docs.split("```yaml\n")[1].split("```")[0])
                .getParent();
        Files.writeString(folder.resolve("semel.yaml"), "unmatched: deny\n");
        Files.copy(Manifests.RESOURCES.resolve("workloads/workloads.yaml"), folder.resolve("workloads.yaml"));
        Command.of("cp", "-R", Manifests.DEPLOY, folder).run().succeeded();

        Manifests own = Manifests.of(folder);
        JsonNode pod = own.template("nightly");
        JsonNode semel = named(containers(pod), "semel");
        JsonNode settings =
                own.configMap(semel.at("/envFrom/0/configMapRef/name").asText());
        JsonNode routes = own.configMap(named(pod.at("/spec/volumes"), "semel-routes")
                .at("/configMap/name")
                .asText());

        assertThat(semel.get("image").asText()).isEqualTo("registry.example.com/semel:0.1.0");
        assertThat(settings.get("SEMEL_REDIS").asText()).isEqualTo("redis://semel-redis.semel:6379");
        assertThat(routes.get("semel.yaml").asText()).isEqualTo("unmatched: deny\n");
        // A name with a hash, or a subPath, would keep a change of routes from the running pods.
        assertThat(named(pod.at("/spec/volumes"), "semel-routes")
                        .at("/configMap/name")
                        .asText())
                .isEqualTo("semel-routes");
        assertThat(named(semel.get("volumeMounts"), "semel-routes").has("subPath"))
                .isFalse();
    }

    @Test
    void aWorkloadCanOptOut() {
        assertThat(withEgress.template("opted-out").toString()).doesNotContainIgnoringCase("semel");
        assertThat(withRedirect.template("opted-out")).isEqualTo(withEgress.template("opted-out"));
    }

    @Test
    void theComponentsScaffoldingIsNotRendered() {
        assertThat(withEgress.text()).doesNotContain("placeholder", "posing", "semel-agent-template", "semelEgress");
    }

    @ParameterizedTest
    @FieldSource("PROTECTED")
    void theEgressRuleIsSetBeforeAnythingElseStarts(String workload) {
        assertThat(containers(withEgress.template(workload)))
                .map(Manifests::name)
                .startsWith("semel-egress", "semel");
    }

    @ParameterizedTest
    @FieldSource("PROTECTED")
    void theRedirectAddsToTheEgressRules(String workload) {
        List<JsonNode> redirecting = containers(withRedirect.template(workload));
        JsonNode rules = redirecting.get(0).get("args");

        assertThat(rules.get(0))
                .isEqualTo(containers(withEgress.template(workload)).get(0).at("/args/0"));
        assertThat(rules.get(1).asText()).contains("80 redirect to :7413", "443 redirect to :7414");
        assertThat(redirecting.get(1).get("args"))
                .map(JsonNode::asText)
                .contains("--redirected-ports=80:7413,443:7414");
    }
}
