package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.harness.Connection;
import dev.semel.harness.Fault;
import dev.semel.harness.Listener;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Ports;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.harness.TestAuthority;
import dev.semel.harness.Wire;
import dev.semel.proxy.tunnel.TunnelProtocolTest;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Clients that come to the listeners of {@code --redirected-ports}, as if a firewall had sent them. Every name leads to
 * a corporate proxy, which notes what Semel dials and takes it to the test's target.
 */
class RedirectedPortsIT extends Scenario {
    private static final int HTTP = Ports.free();
    private static final int HTTPS = Ports.free();
    private static final int LOOP = Ports.free();
    private static final TestAuthority.Leaf LEAF = TestAuthority.TRUSTED.issue("*.crm.test", "pay.test", "passed.test");

    @AutoClose
    private static CorporateProxy corporate;

    @AutoClose
    private static Semel semel;

    /** A host of this test's own, so that it meets no other's operations or connections. */
    private final String host = UUID.randomUUID() + ".crm.test";

    @AutoClose
    private final MockTarget secure = MockTarget.https(0, LEAF);

    @BeforeAll
    static void start() {
        corporate = new CorporateProxy();
        semel = Semel.with()
                .flag("--redirected-ports", "80:%d,443:%d,%d:%d".formatted(HTTP, HTTPS, LOOP, LOOP))
                .flag("--upstream-proxy", "http://127.0.0.1:" + corporate.port())
                .flag("--event", "ticket-731")
                .flag("--max-url", "1KiB")
                .config("""
                        routes:
                          - {match: passed.test, action: pass}
                          - {match: denied.test, action: deny}
                          - {match: POST pay.test/payments, approval: {value: .body.total, above: 10}}
                        """)
                .start();
    }

    @Override
    Semel semel() {
        return semel;
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aWriteIsOneOperationWhicheverWayItComes(String scheme) {
        MockTarget behind = lead(scheme);
        Request write = Request.post(scheme + "://" + host + "/orders", ORDER);

        // It has no key, so only the launcher's event makes the others repeats.
        Reply first = redirect(write);
        assertCreated(first);
        for (Reply repeat : List.of(send(write), redirect(write))) {
            assertReplay(repeat, "ord_1");
            assertThat(repeat.operation()).isEqualTo(first.operation());
        }

        assertThat(behind.effects()).hasSize(1);
        assertThat(corporate.requests)
                .extracting(Request::url)
                .containsOnly(scheme.equals("http") ? "http://" + host + ":80/orders" : host + ":443");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void aLostAnswerIsNotSentAgain(String scheme) {
        MockTarget behind = lead(scheme).script(Fault.drop());
        Request write = Request.post(scheme + "://" + host + "/orders", ORDER).key("k");

        Reply lost = redirect(write);
        assertError(lost, 502, "outcome_unknown");
        assertError(redirect(write), 409, "outcome_unknown");

        Reply status = redirect(Request.get(scheme + "://semel.internal/operations/" + lost.operation()));
        assertThat(status.json().path("state").asText()).isEqualTo("unknown");
        assertThat(behind.writes()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void routesApprovalsAndLimitsHold(String scheme) {
        MockTarget behind = lead(scheme);

        assertError(redirect(Request.get(scheme + "://denied.test/")), 403, "destination_denied");
        assertError(
                redirect(Request.post(scheme + "://pay.test/payments", ORDER).key(host)), 428, "approval_required");
        assertError(redirect(Request.post(scheme + "://pay.test/other", ORDER)), 403, "destination_denied");
        assertError(redirect(Request.get(scheme + "://" + host + "/" + "a".repeat(2_000))), 414, "too_large");

        assertThat(behind.requests()).isEmpty();
    }

    @Test
    void semelsOwnPortsAreRefusedAndTheseAreAmongThem() {
        lead("http");
        try (Connection loop = agent().redirected(LOOP)) {
            assertError(loop.send(Request.get("http://localhost:" + LOOP + "/")), 403, "destination_denied");
        }
        assertError(send(Request.get("http://127.0.0.1:" + HTTP + "/")), 403, "destination_denied");
        assertError(send(Request.get("https://localhost:" + HTTPS + "/")), 403, "destination_denied");
        assertThat(corporate.requests).isEmpty();
    }

    /** Each case comes first on one connection, and after a good request on another. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            http  | POST /orders HTTP/1.0                     |                        | needs a Host
            http  | POST /orders HTTP/1.1                     | ''                     | needs a Host
            http  | POST http://NAME/orders HTTP/1.1          |                        | needs a Host
            http  | POST /orders HTTP/1.1                     | NAME pay.test          | more than one Host
            http  | POST /orders HTTP/1.1                     | NAME:8080              | another port than 80
            http  | POST /orders HTTP/1.1                     | pay.test@NAME          | not a host name
            http  | POST /orders HTTP/1.1                     | 127.1                  | four decimal numbers
            http  | POST http://pay.test/orders HTTP/1.1      | NAME                   | another destination
            http  | POST https://NAME:80/orders HTTP/1.1      | NAME                   | another destination
            http  | POST orders HTTP/1.1                      | NAME                   | neither a path
            http  | CONNECT passed.test:443 HTTP/1.1          | passed.test:443        | proxy port
            https | POST /orders HTTP/1.0                     |                        | needs a Host
            https | POST /payments HTTP/1.1                   | pay.test               | another host than the TLS
            https | POST /orders HTTP/1.1                     | NAME:80                | another port than 443
            https | POST https://pay.test/payments HTTP/1.1   | NAME                   | another destination
            https | CONNECT passed.test:443 HTTP/1.1          | passed.test:443        | proxy port
            """)
    void aRequestWithNoNameOrTwoIsRefused(String scheme, String line, String hosts, String cause) {
        MockTarget behind = lead(scheme);
        String fields = Stream.ofNullable(hosts)
                .flatMap(names -> Stream.of(names.split(" ")))
                .map(name -> "Host: " + name + "\r\n")
                .collect(Collectors.joining());
        double before = refusals();

        try (Connection fresh = open(scheme, host);
                Connection used = open(scheme, host)) {
            assertThat(used.send(Request.get(scheme + "://" + host + "/orders")).status())
                    .isEqualTo(200);
            for (Connection connection : List.of(fresh, used)) {
                connection.write((line + "\r\n" + fields + "Content-Length: 0\r\n\r\n").replace("NAME", host));
                Reply refusal = connection.read();
                assertError(refusal, 400, "bad_request");
                assertThat(refusal.text()).contains(cause);
            }
        }

        assertThat(refusals()).isEqualTo(before + 2);
        assertThat(behind.requests()).hasSize(1);
        assertThat(corporate.requests).allMatch(dialled -> dialled.url().contains(host));
    }

    @Test
    void twoSpellingsOfOneNameAgree() {
        lead("https");
        try (Connection connection = open("https", host)) {
            connection.write("GET https://%s/orders HTTP/1.0\r\nHost: %s.:443\r\n\r\n"
                    .formatted(host, host.toUpperCase(Locale.ROOT)));
            assertThat(connection.read().status()).isEqualTo(200);
        }
    }

    @Test
    void eachPlainRequestGoesByItsOwnHost() {
        lead("http");
        try (Connection connection = open("http", host)) {
            assertThat(connection.send(Request.get("http://passed.test/orders")).status())
                    .isEqualTo(200);
            assertError(connection.send(Request.get("http://denied.test/orders")), 403, "destination_denied");
            assertThat(connection.send(Request.get("http://127.0.0.1/orders")).status())
                    .isEqualTo(200);
        }
        assertThat(corporate.requests)
                .extracting(Request::url)
                .containsExactly("http://passed.test:80/orders", "http://127.0.0.1:80/orders");
    }

    @Test
    void tlsWithoutANameGetsAnAlert() {
        double before = refusals();

        assertThatThrownBy(() -> agent().redirected(HTTPS, "https://127.0.0.1"))
                .hasStackTraceContaining("unrecognized_name");

        assertThat(refusals()).isEqualTo(before + 1);
        eventually().untilAsserted(() -> assertThat(semel.log()).contains("port 443 has no TLS server name"));
    }

    @Test
    void whatIsNeitherHttpNorTlsIsRefused() {
        lead("http");
        double before = refusals();
        try (Connection text = agent().redirected(HTTPS);
                Connection binary = agent().redirected(HTTP)) {
            text.write("SSH-2.0-OpenSSH_9.2\r\n");
            assertError(text.read(), 400, "bad_request");
            binary.write(new byte[] {0, 0, 0, 8});
            assertThat(binary.isClosedByPeer()).isTrue();
        }
        assertThat(refusals()).isEqualTo(before + 2);
        assertThat(corporate.requests).isEmpty();
    }

    @Test
    void aHelloInManyPiecesIsAnswered() {
        try (Wire client = Wire.to(HTTPS)) {
            for (byte each : TunnelProtocolTest.inRecordsOf(50, TunnelProtocolTest.clientHello())) {
                client.write(new byte[] {each});
            }
            assertThat(client.read(6)).as("a ServerHello").startsWith(0x16).endsWith(2);
        }
    }

    @Test
    void aHostThatPassesIsTunnelledToItsName() {
        lead("https");
        try (Connection connection =
                agent().trusting(TestAuthority.TRUSTED.pem()).redirected(HTTPS, "https://passed.test")) {
            connection.send(Request.post("https://passed.test/orders", ORDER));
            connection.send(Request.post("https://passed.test/orders", ORDER));
        }
        assertThat(secure.effects()).hasSize(2);
        assertThat(corporate.requests).extracting(Request::url).containsExactly("passed.test:443");
    }

    @Test
    void aTunnelThatCannotBeOpenedGetsAnAlert() {
        lead("https");
        corporate.refusing = true;

        assertThatThrownBy(() -> open("https", "passed.test")).hasStackTraceContaining("internal_error");
        assertThat(semel.metric("semel_requests_total", "decision=upstream_failed"))
                .isEqualTo(1);
    }

    @Test
    void http2AloneGoesThroughOnlyWhereNoRouteProtects() {
        lead("https");

        assertThatThrownBy(() -> agent().redirected(HTTPS, "https://pay.test", "h2"))
                .hasCauseInstanceOf(IOException.class);
        assertThat(corporate.requests).isEmpty();

        agent().trusting(TestAuthority.TRUSTED.pem())
                .redirected(HTTPS, "https://" + host, "h2")
                .close();
        assertThat(corporate.requests).extracting(Request::url).containsExactly(host + ":443");
    }

    @Test
    void aTunnelIsLearntForATargetThatNeedsAClientCertificate() {
        lead("https");
        try (var demanding = new Listener(0, socket -> {
            var tls = (SSLSocket) LEAF.context().getSocketFactory().createSocket(socket, null, true);
            tls.setNeedClientAuth(true);
            tls.startHandshake();
        })) {
            corporate.leadsTo = demanding.port();
            assertError(redirect(Request.post("https://" + host + "/orders", ORDER)), 503, "not_sent");
        }
        lead("https");

        try (Connection connection =
                agent().trusting(TestAuthority.TRUSTED.pem()).redirected(HTTPS, "https://" + host)) {
            assertThat(connection
                            .send(Request.post("https://" + host + "/orders", ORDER))
                            .status())
                    .isEqualTo(201);
        }
    }

    /** Makes the corporate proxy lead to the target of this scheme. */
    private MockTarget lead(String scheme) {
        MockTarget behind = scheme.equals("http") ? target : secure;
        corporate.requests.clear();
        corporate.refusing = false;
        corporate.leadsTo = behind.port();
        return behind;
    }

    private Connection open(String scheme, String name) {
        return scheme.equals("http") ? agent().redirected(HTTP) : agent().redirected(HTTPS, "https://" + name);
    }

    private Reply redirect(Request request) {
        URI url = URI.create(request.url());
        try (Connection connection = open(url.getScheme(), url.getHost())) {
            return connection.send(request);
        }
    }

    private static double refusals() {
        return semel.metric("semel_requests_total", "decision=bad_request");
    }
}
