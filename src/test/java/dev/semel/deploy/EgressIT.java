package dev.semel.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Patience;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The egress component's own command, run in the example agent's network. */
@Tag("tooling")
class EgressIT {
    private static final String ORDERS = "http://example-crm:8080/orders";
    private static final int CURL_COULD_NOT_CONNECT = 7;
    private static final String DATAGRAM =
            "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('example-crm', 8080))";

    @Test
    void aClientThatIgnoresTheProxyFailsAndOneThatUsesItIsServed() {
        try (var cluster = new Cluster(Manifests.withEgress(Manifests.DEPLOY))) {
            cluster.schedule("example-crm").start("crm");
            Pod pod = cluster.schedule("example-agent");
            Patience.until("the CRM can be reached directly", () -> direct(pod).status() == 0);
            pod.exec("agent", "python3", "-c", DATAGRAM).succeeded();

            pod.complete("semel-egress").succeeded();
            // The kubelet may run an init container again.
            pod.complete("semel-egress").succeeded();

            assertThat(direct(pod).status()).isEqualTo(CURL_COULD_NOT_CONNECT);
            assertThat(pod.exec("agent", "python3", "-c", DATAGRAM).err()).contains("PermissionError");

            pod.start("semel");
            assertThat(pod.passes("semel", "livenessProbe")).isTrue();
            assertThat(pod.exec("agent", "curl", "-sS", ORDERS).succeeded().out())
                    .isEqualTo("{\"items\": []}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"egress", "redirect"})
    void anAgentStillAnswersThoseWhoCallIt(String component) {
        try (var cluster = new Cluster(Manifests.with(Manifests.DEPLOY, component, ""))) {
            Pod pod = cluster.schedule("example-agent");
            pod.complete("semel-egress").succeeded();

            try (var server = pod.spawn("agent", "python3", "/example/crm.py")) {
                Patience.eventually()
                        .untilAsserted(() -> assertThat(
                                        cluster.curl(pod.url(8080, "/orders")).out())
                                .describedAs(server.output())
                                .isEqualTo("{\"items\": []}"));
            }
        }
    }

    private static Command.Result direct(Pod pod) {
        return pod.exec("agent", "curl", "-sS", "--noproxy", "*", "--max-time", "60", ORDERS);
    }
}
