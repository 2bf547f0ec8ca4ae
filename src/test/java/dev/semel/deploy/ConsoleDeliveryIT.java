package dev.semel.deploy;

import static dev.semel.deploy.Manifests.DEPLOY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Message;
import dev.semel.harness.Patience;
import dev.semel.harness.Running;
import dev.semel.harness.Scratch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A saved request, when the console's pod is the only Semel left. */
@Tag("tooling")
class ConsoleDeliveryIT {
    private static final int ADMIN_PORT = 7412;
    private static final String ROUTES = """
            configMapGenerator:
              - name: semel-routes
                namespace: semel
                behavior: merge
                literals:
                  - "semel.yaml=routes: [{match: POST example-crm/orders, key: .body.id, deliver: true, approval: {value: .body.total, above: 1}}]"
            """;

    @Test
    void theConsoleSendsAnApprovedWriteAfterItsPodHasGone() {
        try (var cluster = new Cluster(Manifests.overlaid(Scratch.folder(), DEPLOY, ROUTES))) {
            cluster.schedule("semel-redis").start("redis");
            Pod crm = cluster.schedule("example-crm");
            crm.start("crm");
            Pod agent = cluster.schedule("example-agent");
            Running sidecar = agent.start("semel");
            Pod console = cluster.schedule("semel-console");
            console.start("semel");
            String order = "{\"id\": \"a\", \"total\": 120}";
            Patience.eventually()
                    .untilAsserted(() -> assertThat(agent.exec(
                                            "agent", "curl", "-sS", "--json", order, "http://example-crm:8080/orders")
                                    .out())
                            .contains("approval_required"));
            sidecar.close();

            String bearer =
                    "Authorization: Bearer " + cluster.secret("admin-token").strip();
            JsonNode waiting = Message.parse(cluster.curl("-H", bearer, console.url(ADMIN_PORT, "/api/operations"))
                    .out());
            String approve =
                    "/api/operations/" + waiting.findValue("operation_id").asText() + "/approve";
            String decision = "{\"revision\": " + waiting.findValue("revision") + "}";
            cluster.curl("-H", bearer, "--json", decision, console.url(ADMIN_PORT, approve))
                    .succeeded();

            Patience.eventually()
                    .untilAsserted(() -> assertThat(
                                    cluster.curl(crm.url(8080, "/orders")).out())
                            .containsOnlyOnce("\"total\": 120"));
        }
    }
}
