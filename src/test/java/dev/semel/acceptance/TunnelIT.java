package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.harness.Agent;
import dev.semel.harness.Connection;
import dev.semel.harness.Listener;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Ports;
import dev.semel.harness.Request;
import dev.semel.harness.TestAuthority;
import dev.semel.harness.WebSockets;
import dev.semel.harness.Wire;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of a CONNECT. */
class TunnelIT extends Scenario {
    private static final String HTTP2_PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    private static final String NOT_HTTP = "\0\0\0\bbinary protocol\r\n";

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "127.0.0.1"})
    void anHttpsWriteIsDecryptedAndProtected(String host) {
        try (var secure = secureTarget()) {
            Request write = Request.post(secure.url("/orders").replace("localhost", host), ORDER)
                    .key("k");
            try (Connection connection =
                    agent().trusting(semel().caFile()).secureTunnel(write.url(), "h2", "http/1.1")) {
                assertCreated(connection.send(write));
                assertReplay(connection.send(write), "ord_1");
            }
            assertThat(secure.effects()).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10_000})
    void pipelinedHttpsRequestsAreAllAnswered(int headerLength) {
        try (var secure = secureTarget();
                Connection connection = agent().trusting(semel().caFile()).secureTunnel(secure.url("/orders"))) {
            String write = "POST /orders HTTP/1.1\r\nHost: %s\r\nIdempotency-Key: k\r\nX-Padding: %s\r\n"
                            .formatted(secure.authority(), "p".repeat(headerLength))
                    + "Content-Type: application/json\r\nContent-Length: 2\r\n\r\n{}";

            connection.write(write.repeat(3));

            assertCreated(connection.read());
            assertReplay(connection.read(), "ord_1");
            assertReplay(connection.read(), "ord_1");
            assertThat(secure.effects()).hasSize(1);
        }
    }

    @Test
    void aTlsGoodbyeIsAnswered() throws IOException {
        try (var secure = secureTarget();
                Connection connection = agent().open(secure.url("/"))) {
            assertCreated(connection.send(Request.post(secure.url("/orders"), ORDER)));

            connection.socket().shutdownOutput();

            assertThat(connection.isClosedByPeer()).isTrue();
        }
    }

    @Test
    void aHostThatOnlyPassesIsNotDecrypted() throws IOException {
        try (var passed = MockTarget.https(Deployment.PASSED_PORT, TestAuthority.TRUSTED.issue("localhost"));
                Connection connection = agent().open(passed.url("/"))) {
            Certificate leaf = ((SSLSocket) connection.socket()).getSession().getPeerCertificates()[0];

            assertThat(((X509Certificate) leaf).getIssuerX500Principal().getName())
                    .isEqualTo("CN=Mock CA");
            assertThat(connection
                            .send(Request.post(passed.url("/orders"), ORDER))
                            .status())
                    .isEqualTo(201);
        }
    }

    @Test
    void connectAsHttp10StaysOpen() {
        try (Connection connection = agent().connect()) {
            connection.write("CONNECT " + target.authority() + " HTTP/1.0\r\n\r\n");
            assertThat(connection.readHead().status()).isEqualTo(200);

            connection.write("POST /orders HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}");
            assertCreated(connection.read());
        }
    }

    @Test
    void bytesSentRightBehindConnectAreKept() {
        try (Connection connection = agent().connect()) {
            connection.write("CONNECT " + target.authority() + " HTTP/1.1\r\nHost: localhost\r\n\r\n"
                    + "POST /orders HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}");

            assertThat(connection.readHead().status()).isEqualTo(200);
            assertCreated(connection.read());
        }
    }

    /** Set {@code -Dsemel.silence=300} for five minutes. */
    @Test
    void aSilentTunnelStaysOpen() {
        try (var echo = echo(Deployment.PASSED_PORT);
                var secure = secureTarget().stream("GET /socket", WebSockets::echo);
                Connection tunnel = agent().tunnel("http://localhost:" + echo.port());
                Connection socket = agent().open(secure.url("/"))) {
            assertEchoes(tunnel, "before");
            assertThat(socket.send(WebSockets.upgrade(secure.url("/socket"))).status())
                    .isEqualTo(101);

            Patience.sleep(1000 * Long.getLong("semel.silence", 3));

            assertEchoes(tunnel, "after");
            WebSockets.write(socket, new byte[] {7}, true);
            assertThat(WebSockets.read(socket)).containsExactly(7);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {HTTP2_PREFACE, NOT_HTTP, "SSH-2.0-Client\r\n"})
    void anotherProtocolWorksAndIsCountedAsUnprotected(String opening) {
        double before = unprotected();
        try (var echo = echo(Ports.free());
                Connection tunnel = agent().tunnel("http://127.0.0.1:" + echo.port())) {
            assertEchoes(tunnel, opening);
        }
        eventually().untilAsserted(() -> assertThat(unprotected()).isEqualTo(before + 1));
    }

    @Test
    void aProtocolInWhichTheServerSpeaksFirstWorks() {
        try (var server = new Listener(Ports.free(), socket -> new Wire(socket).write("220 ready\r\n"));
                Connection tunnel = agent().tunnel("http://127.0.0.1:" + server.port())) {
            assertThat(tunnel.readLine()).isEqualTo("220 ready");
        }
    }

    @Test
    void aHalfClosedTunnelStillCarriesTheAnswer() throws IOException {
        try (var counter = new Listener(
                        Deployment.PASSED_PORT,
                        socket -> new Wire(socket).write(socket.getInputStream().readAllBytes().length + " bytes\n"));
                Connection tunnel = agent().tunnel("http://localhost:" + counter.port())) {
            tunnel.write("12345");
            tunnel.socket().shutdownOutput();

            assertThat(tunnel.readLine()).isEqualTo("5 bytes");
            assertThat(tunnel.isClosedByPeer()).isTrue();
        }
    }

    @Test
    void aClientThatIsSlowToBeginIsStillProtected() {
        try (Connection tunnel = agent().tunnel(unnamed(target.url("/")))) {
            Patience.sleep(1000);
            assertCreated(tunnel.send(keyed("/orders")));
        }
    }

    @Test
    void tlsThatOffersOnlyHttp2IsTunnelled() {
        double before = unprotected();
        try (var grpc = http2Echo();
                Connection tunnel = agent().secureTunnel("https://127.0.0.1:" + grpc.port(), "h2")) {
            assertThat(((SSLSocket) tunnel.socket()).getApplicationProtocol()).isEqualTo("h2");
            assertEchoes(tunnel, HTTP2_PREFACE);
        }
        eventually().untilAsserted(() -> assertThat(unprotected()).isEqualTo(before + 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {HTTP2_PREFACE, NOT_HTTP})
    void anotherProtocolIsRefusedWhereARouteProtectsTheHost(String opening) {
        try (var echo = echo(Ports.free());
                Connection tunnel = agent().tunnel("http://localhost:" + echo.port())) {
            tunnel.write(opening);

            assertThat(tunnel.isClosedByPeer() || tunnel.read().status() >= 400).isTrue();
            assertThat(echo.accepted()).isZero();
        }
    }

    @Test
    void tlsThatOffersOnlyHttp2IsRefusedWhereARouteProtectsTheHost() {
        try (var grpc = http2Echo()) {
            assertThatThrownBy(() -> agent().secureTunnel("https://localhost:" + grpc.port(), "h2"))
                    .isInstanceOf(UncheckedIOException.class);
            assertThat(grpc.accepted()).isZero();
        }
    }

    @Test
    void aClientThatDistrustsTheCaCausesOneLogLineWithTheRemedy() {
        try (var secure = secureTarget()) {
            Agent wary = agent().trusting(TestAuthority.TRUSTED.pem());

            assertThatThrownBy(() -> wary.send(Request.post(secure.url("/orders"), ORDER)))
                    .hasCauseInstanceOf(SSLHandshakeException.class);

            eventually()
                    .untilAsserted(() -> assertThat(
                                    semel().log().lines().filter(line -> line.contains(secure.authority())))
                            .singleElement()
                            .asString()
                            .containsIgnoringCase("trust")
                            .containsPattern("ca\\.pem|ca-bundle\\.pem|semel env|semel run"));
            assertThat(secure.requests()).isEmpty();
        }
    }

    private double unprotected() {
        return semel().metric("semel_requests_total", "decision=unprotected");
    }

    private static void assertEchoes(Wire wire, String text) {
        wire.write(text);
        assertThat(wire.read(text.length()))
                .asString(StandardCharsets.ISO_8859_1)
                .isEqualTo(text);
    }

    private static Listener echo(int port) {
        return new Listener(port, socket -> socket.getInputStream().transferTo(socket.getOutputStream()));
    }

    private static Listener http2Echo() {
        SSLContext context =
                TestAuthority.TRUSTED.issue("localhost", "127.0.0.1").context();
        return new Listener(Ports.free(), socket -> {
            var tls = (SSLSocket) context.getSocketFactory().createSocket(socket, null, true);
            tls.setHandshakeApplicationProtocolSelector((unused, offered) -> "h2");
            tls.getInputStream().transferTo(tls.getOutputStream());
        });
    }
}
