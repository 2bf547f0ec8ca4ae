package dev.semel.deploy;

import static dev.semel.deploy.Manifests.DEPLOY;
import static dev.semel.deploy.Manifests.RESOURCES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Patience;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a real API server says to the manifests, under the restricted Pod Security level. */
@Tag("tooling")
class AdmissionIT {
    private static final Path WORKLOADS = RESOURCES.resolve("workloads");
    private static ApiServer server;

    @BeforeAll
    static void start() {
        server = new ApiServer();
        server.kubectl("apply", "-f", DEPLOY.resolve("namespace.yaml")).run().succeeded();
        server.createNamespace("agents", "pod-security.kubernetes.io/enforce=restricted");
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void acceptsTheInstallationAndItsPods() {
        assertThat(apply(DEPLOY))
                .contains("statefulset.apps/semel-redis created", "deployment.apps/semel-console created")
                .contains("persistentvolumeclaim/semel-console created")
                .contains("deployment.apps/example-agent created", "networkpolicy.networking.k8s.io/semel-redis");
        assertThat(admitPods(Manifests.of(DEPLOY)).succeeded().out().lines()).hasSize(4);
        // diff fails if a second apply would change anything, and so roll the pods.
        server.kubectl("diff", "-k", DEPLOY).run().succeeded();
    }

    @Test
    void acceptsEveryKindOfWorkloadWithTheSidecar() {
        assertThat(apply(WORKLOADS))
                .contains("deployment.apps/crowded", "statefulset.apps/stateful", "daemonset.apps/daemon")
                .contains("job.batch/once", "cronjob.batch/nightly");
        assertThat(admitPods(Manifests.of(WORKLOADS)).succeeded().out().lines()).hasSize(6);
    }

    @Test
    void admitsTheEgressComponentOnlyAtThePrivilegedLevel() {
        Manifests manifests = Manifests.withEgress(WORKLOADS);

        assertThat(admitPods(manifests).err().lines())
                .filteredOn(line -> line.contains("violates PodSecurity \"restricted:latest\""))
                .hasSize(5)
                .allMatch(line -> line.contains("NET_ADMIN"));

        server.kubectl("create", "namespace", "privileged").run().succeeded();
        server.kubectl("create", "--warnings-as-errors", "-f", "-")
                .run(manifests.text().replace("namespace: agents", "namespace: privileged"))
                .succeeded();
    }

    @Test
    void acceptsTheMonitoringObjects() {
        Path kinds = RESOURCES.resolve("monitoring-kinds.yaml");
        server.kubectl("apply", "-f", kinds).run().succeeded();
        server.kubectl("wait", "--for=condition=Established", "--timeout=80s", "-f", kinds)
                .run()
                .succeeded();

        Patience.eventually()
                .untilAsserted(() -> assertThat(apply(DEPLOY.resolve("monitoring")))
                        .contains("configmap/semel-dashboard", "podmonitor.", "prometheusrule."));
    }

    @Test
    void theChartSaysWhatAClusterWithoutMutatingPoliciesNeeds() {
        Command install = server.helm("install", "semel", DEPLOY, "-n", "chart", "--create-namespace");

        assertThat(install.run().err()).contains("--feature-gates=MutatingAdmissionPolicy=true");
        install.arguments("--set", "injection.enabled=false").run().succeeded();
    }

    private static String apply(Path kustomization) {
        return server.kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", kustomization)
                .run()
                .succeeded()
                .out();
    }

    /** The level is enforced only on pods, which controllers would make. */
    private static Command.Result admitPods(Manifests manifests) {
        String pods = manifests.workloads().stream()
                .map(workload -> Manifests.pod(workload).toString())
                .collect(Collectors.joining("\n"));
        return server.kubectl("create", "--dry-run=server", "--warnings-as-errors", "-f", "-")
                .run(pods);
    }
}
