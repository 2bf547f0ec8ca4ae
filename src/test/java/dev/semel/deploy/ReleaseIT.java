package dev.semel.deploy;

import static dev.semel.deploy.Manifests.DEPLOY;
import static dev.semel.deploy.Manifests.RESOURCES;
import static dev.semel.deploy.Manifests.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Patience;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The life of a Helm release on a real API server, and above all of its secrets. */
@Tag("tooling")
class ReleaseIT {
    private static final String POD =
            "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: agent}]}}";
    private static ApiServer server;

    @BeforeAll
    static void start() {
        server = ApiServer.forInjection();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theSecretsSurviveAnUpgradeARollbackAndAnUninstall() {
        server.createNamespace("first", "semel.dev/inject=true");
        server.createNamespace("second");
        assertThat(release("semel", "agentNamespaces={first}").succeeded().out())
                .contains("Back up the ledger key")
                .doesNotContain("NOT PROTECTED");
        JsonNode made = secret("semel", "semel");
        JsonNode forSidecars = made.<ObjectNode>deepCopy().without("admin-token");
        assertThat(made).hasSize(3).doesNotHaveDuplicates();

        assertThat(release("semel", "agentNamespaces={first,second},image.tag=next")
                        .succeeded()
                        .out())
                .contains("second is NOT PROTECTED", "kubectl label namespace second semel.dev/inject=true");
        assertThat(secret("semel", "semel")).isEqualTo(made);
        assertThat(List.of(secret("first", "semel"), secret("second", "semel"))).containsOnly(forSidecars);
        awaitAdmission("first", "image: semel:next");

        server.helm("rollback", "semel", "1", "-n", "semel").run().succeeded();
        assertThat(secret("semel", "semel")).isEqualTo(made);
        assertThat(secret("first", "semel")).isEqualTo(forSidecars);
        assertThat(server.get("second", "secrets,configmaps")).isEmpty();

        server.helm("uninstall", "semel", "-n", "semel").run().succeeded();
        assertThat(secret("semel", "semel")).isEqualTo(made);
        awaitAdmission("first", "Semel was not injected");

        release("semel", "agentNamespaces={first}").succeeded();
        assertThat(secret("semel", "semel")).isEqualTo(made);
        assertThat(secret("first", "semel")).isEqualTo(forSidecars);
        awaitAdmission("first", "image: semel:0.1.0");

        server.kubectl("delete", "secret", "semel", "-n", "semel").run().succeeded();
        assertThat(release("semel", "agentNamespaces={first}").err()).contains("a new key could not read its records");
    }

    @Test
    void aSecretOfYourOwnIsUsedAndARollbackKeepsItsNewKey() {
        String values = "injection.enabled=false,externalRedis.url=redis://own:6379,agentNamespaces={third}";
        server.createNamespace("own");
        assertThat(release("own", values).err()).contains("Make the Secret own/semel first");
        createSecret("semel", "redis-password=password", "admin-token=token");
        assertThat(release("own", values).err()).contains("has no ledger-key");
        setLedgerKey("short");
        assertThat(release("own", values).err()).contains("is not 32 bytes");
        setLedgerKey("0a".repeat(32));
        assertThat(release("own", values).err()).contains("third, which does not exist");
        server.createNamespace("third");
        release("own", values).succeeded();

        setLedgerKey("Ab+/".repeat(10) + "Abc=");
        createSecret("semel-variables", "SEMEL_LEDGER_OLD_KEYS=old", "SEMEL_ADMIN_TOKEN=misplaced");
        JsonNode changed = secret("own", "semel");
        release("own", values).succeeded();
        assertThat(secret("third", "semel").get("ledger-key")).isEqualTo(changed.get("ledger-key"));
        assertThat(secret("third", "semel-variables").fieldNames())
                .toIterable()
                .containsExactly("SEMEL_LEDGER_OLD_KEYS");

        server.helm("rollback", "semel", "1", "-n", "own").run().succeeded();
        assertThat(secret("own", "semel")).isEqualTo(changed);
    }

    @Test
    void anUpgradeThatForgetsWhatProtectsWritesIsRefused() {
        String unmanaged = "--set=secret.managed=false";
        Map<String, String> refusals = Map.of(
                "externalRedis.url=redis://own:6379", "would start an empty ledger",
                "settings.SEMEL_NAMESPACE=prod", "was prod and is now at its default",
                "secret.name=mine", "another ledger key",
                "injection.label=example.com/forgetful", "with that label would be unprotected",
                "egress.mode=redirect", "--set 'allowReset={egress.mode}'",
                "redis.maxmemory=768mb", "no longer hold its records",
                "routes=unmatched: deny", "the routes in force would be dropped");
        release("forgetful", String.join(",", refusals.keySet()), unmanaged).succeeded();

        refusals.forEach((forgotten, refusal) -> assertThat(
                        release("forgetful", without(refusals.keySet(), forgotten), unmanaged)
                                .err())
                .contains(refusal));

        String fewer = without(refusals.keySet(), "egress.mode=redirect");
        release("forgetful", fewer + ",allowReset={egress.mode},externalRedis.replicas=1", unmanaged)
                .succeeded();
        assertThat(release("forgetful", fewer, unmanaged).err()).contains("externalRedis.replicas was 1");
        release("forgetful", fewer + ",externalRedis.replicas=2,routes=unmatched: protect", unmanaged)
                .succeeded();
    }

    @Test
    void everyValueIsAcceptedAndReachesAnInjectedPod() {
        Path kinds = RESOURCES.resolve("monitoring-kinds.yaml");
        server.kubectl("apply", "-f", kinds).run().succeeded();
        server.kubectl("wait", "--for=condition=Established", "--timeout=80s", "-f", kinds)
                .run()
                .succeeded();
        server.createNamespace("agents");
        server.createNamespace("open", "example.com/payments=true");

        release("payments", "injection.label=example.com/payments", "-f", RESOURCES.resolve("every-value.yaml"))
                .succeeded();

        awaitAdmission("open", "semel.dev/ledger: payments");
        JsonNode pod =
                Manifests.parse(server.admit("open", POD).succeeded().out()).template("p");
        JsonNode semel = named(Manifests.containers(pod), "semel");
        assertThat(semel.get("image").asText()).isEqualTo("registry.example.com/semel:1.2");
        assertThat(semel.at("/resources/limits/memory").asText()).isEqualTo("256Mi");
        assertThat(named(Manifests.containers(pod), "semel-egress").get("args"))
                .map(JsonNode::asText)
                .endsWith("insert rule inet semel egress tcp dport 5432 accept\n");
        assertThat(pod.findValuesAsText("secretName")).containsExactly("own");
        assertThat(pod.at("/spec/imagePullSecrets")).map(Manifests::name).containsExactly("registry");
    }

    private static Command.Result release(String namespace, String values, Object... more) {
        return server.helm("upgrade", "--install", "semel", DEPLOY, "-n", namespace, "--create-namespace")
                .arguments("--set", values)
                .arguments(more)
                .run();
    }

    private static String without(Set<String> values, String one) {
        return values.stream().filter(value -> !value.equals(one)).collect(Collectors.joining(","));
    }

    private static JsonNode secret(String namespace, String name) {
        return named(server.get(namespace, "secrets"), name).get("data");
    }

    private static void createSecret(String name, String... entries) {
        Command create = server.kubectl("create", "secret", "generic", name, "-n", "own");
        List.of(entries).forEach(entry -> create.arguments("--from-literal", entry));
        create.run().succeeded();
    }

    private static void setLedgerKey(String key) {
        server.kubectl("patch", "secret", "semel", "-n", "own", "-p", "stringData: {ledger-key: " + key + "}")
                .run()
                .succeeded();
    }

    /** The server takes about a second to act on a changed policy. */
    private static void awaitAdmission(String namespace, String output) {
        Patience.eventually()
                .untilAsserted(() ->
                        assertThat(server.admit(namespace, POD).toString()).contains(output));
    }
}
