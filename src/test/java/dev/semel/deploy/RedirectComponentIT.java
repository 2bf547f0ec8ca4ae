package dev.semel.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.semel.harness.Command;
import dev.semel.harness.Message;
import dev.semel.harness.Patience;
import dev.semel.harness.Running;
import dev.semel.harness.TestAuthority;
import dev.semel.harness.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The redirect component's rendered commands, and real clients that ignore the proxy, in the example agent's network. */
@Tag("tooling")
class RedirectComponentIT {
    private static final String NOBODY = "192.0.2.99";
    private static final int CURL_COULD_NOT_CONNECT = 7;
    private static final String SETTINGS = """
            configMapGenerator:
              - {name: semel-routes, namespace: semel, behavior: merge, literals: [%s]}
              - {name: semel-settings, namespace: semel, behavior: merge, literals: [SEMEL_UPSTREAM_CA=/run/semel/routes/ca.pem]}
            patches:
              - target: {kind: Deployment, name: example-agent}
                patch: |-
                  - op: add
                    path: /spec/template/spec/initContainers/0/args/-
                    value: |
                      insert rule inet semel redirected ip daddr 192.0.2.2 accept
                      insert rule inet semel egress ip daddr 192.0.2.2 accept
            """;
    private static final String PYTHON_CLIENT = """
            import http.client, sys
            scheme, path = sys.argv[1:]
            for _ in range(2):
                connection = getattr(http.client, scheme.upper() + "Connection")("crm.test")
                connection.request("POST", path, "{}", {"Idempotency-Key": path})
                print(connection.getresponse().status)
            """;

    @AutoClose
    private static Cluster cluster;

    @AutoClose
    private static Running outside;

    private static Pod pod;
    private static Running semel;

    private final String path = "/" + UUID.randomUUID();

    @BeforeAll
    static void start() {
        String ca = Unchecked.get(
                () -> Message.JSON.writeValueAsString("ca.pem=" + Files.readString(TestAuthority.TRUSTED.pem())));
        cluster = new Cluster(Manifests.with(Manifests.DEPLOY, "redirect", SETTINGS.formatted(ca)));
        TestAuthority.Leaf leaf = TestAuthority.TRUSTED.issue("crm.test");
        Path program = Manifests.RESOURCES.resolve("outside.py");
        outside = cluster.node()
                .command("/usr/bin/python3", program, leaf.certificate(), leaf.key(), Cluster.NODE)
                .start();
        outside.awaitOutput("listening");
        cluster.schedule("semel-redis").start("redis");
        pod = cluster.schedule("example-agent");
        semel = pod.start("semel");
        Patience.until(
                "Semel has its ledger",
                () -> post("http://crm.test/first").out().endsWith("201"));

        // Without the rules, a client that ignores the proxy repeats its write.
        for (String url : new String[] {"http://crm.test/unprotected", "https://crm.test/unprotected"}) {
            direct(url, "--insecure").succeeded();
            direct(url, "--insecure").succeeded();
        }
        assertEffects("/unprotected", 4);

        pod.complete("semel-egress").succeeded();
        // The kubelet may run an init container again.
        pod.complete("semel-egress").succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aWriteTakesEffectOnceWhicheverWayItIsRepeated(String scheme) {
        String url = scheme + "://crm.test" + path;

        assertThat(direct(url).out()).contains("Semel-State: completed").doesNotContain("Replayed");
        assertThat(direct(url).out()).contains("Idempotent-Replayed: true");
        assertThat(post(url).out()).contains("Idempotent-Replayed: true");

        assertEffects(path, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aLostAnswerIsNotSentAgain(String scheme) {
        // -I leaves Semel's hook out.
        assertThat(pod.exec("agent", "python3", "-I", "-c", PYTHON_CLIENT, scheme, path + "/lose")
                        .out())
                .isEqualTo("502\n409\n");

        assertEffects(path + "/lose", 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void theNameIsDialledAndNotTheAddress(String scheme) {
        assertThat(direct(scheme + "://crm.test" + path, "--connect-to", "::" + NOBODY + ":")
                        .out())
                .endsWith("201");

        assertEffects(path, 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void ipv6IsRedirectedToo(String scheme) {
        assumeTrue(Files.exists(Path.of("/proc/net/if_inet6")), "this kernel has no IPv6");
        pod.network().ip("address replace 2001:db8::10/64 dev eth0 nodad");

        assertThat(direct(scheme + "://crm.test" + path, "--connect-to", "::[2001:db8::99]:")
                        .out())
                .contains("Semel-State: completed");

        assertEffects(path, 1);
    }

    @Test
    void noNameAndTwoNamesAreRefused() {
        assertThat(direct("https://" + Cluster.NODE + path, "--insecure").err()).contains("unrecognized name");
        assertThat(direct("http://crm.test" + path, "--header", "Host:").out()).contains("needs a Host");
        assertThat(direct("https://crm.test" + path, "--header", "Host: other.test")
                        .out())
                .contains("another host");

        semel.awaitOutput("has no TLS server name");
        assertEffects(path, 0);
    }

    @Test
    void anAddressThatARuleLetsPastIsReachedDirectly() {
        cluster.node().ip("address add 192.0.2.2/24 dev pods");

        assertThat(direct("https://192.0.2.2" + path, "--insecure").out())
                .endsWith("201")
                .doesNotContain("Semel-");

        assertEffects(path, 1);
    }

    /** Only the pod's own firewall gives a PermissionError. */
    @ParameterizedTest
    @CsvSource({Cluster.NODE + ", 443", Cluster.NODE + ", 80", NOBODY + ", 53"})
    void quicAndOtherNameServersAreRejected(String address, int port) {
        String datagram = "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('%s', %d))";

        assertThat(pod.exec("agent", "python3", "-c", datagram.formatted(address, port))
                        .err())
                .contains("PermissionError");
    }

    @Test
    void anotherPortIsRejectedThoughTheProxyReachesIt() {
        cluster.schedule("example-crm").start("crm");
        String orders = "http://example-crm:8080/orders";
        Patience.until(
                "the CRM answers",
                () -> pod.exec("agent", "curl", "-fsS", orders).status() == 0);

        assertThat(direct(orders).status()).isEqualTo(CURL_COULD_NOT_CONNECT);
    }

    @Test
    void thePodsOwnPort80IsNotRedirectedAndTheListenersAreNotOpenToOthers() {
        assertThat(direct("http://127.0.0.1/").status()).isEqualTo(CURL_COULD_NOT_CONNECT);
        assertThat(direct(pod.url(80, "/")).status()).isEqualTo(CURL_COULD_NOT_CONNECT);
        assertThat(cluster.curl(pod.url(7413, "/")).status()).isEqualTo(CURL_COULD_NOT_CONNECT);
        assertThat(pod.passes("semel", "livenessProbe")).isTrue();
    }

    private static Command.Result direct(String url, String... options) {
        return post(
                url,
                Stream.concat(Stream.of("--noproxy", "*"), Stream.of(options)).toArray(String[]::new));
    }

    /** Prints the answer, and then its status. */
    private static Command.Result post(String url, String... options) {
        Stream<String> curl = Stream.of(
                "curl",
                "-sSi",
                "--max-time",
                "60",
                "-w",
                "%{http_code}",
                "--json",
                "{}",
                "-H",
                "Idempotency-Key: " + url,
                url);
        return pod.exec("agent", Stream.concat(curl, Stream.of(options)).toArray(String[]::new));
    }

    private static void assertEffects(String path, int count) {
        Patience.eventually()
                .untilAsserted(() -> assertThat(outside.out().lines())
                        .filteredOn(("stored " + path)::equals)
                        .hasSize(count));
    }
}
