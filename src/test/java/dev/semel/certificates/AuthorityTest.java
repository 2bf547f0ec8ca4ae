package dev.semel.certificates;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.harness.TestAuthority;
import dev.semel.harness.Unchecked;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.asn1.x509.Extension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthorityTest {
    @TempDir
    private Path folder;

    @Test
    void aHomeKeepsItsAuthority() {
        assertThat(open().pem())
                .isEqualTo(open().pem())
                .isNotEqualTo(Authority.open(folder.resolve("other"), folder.resolve("other"))
                        .pem());
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-01-02T00:00:00.999Z", "2049-12-31T23:59:59Z", "2050-01-02T00:00:00Z"})
    void datesHoldOnBothSidesOfTheChangeToFourDigitYears(String time) throws Exception {
        Instant now = Instant.parse(time);
        Instant second = Instant.ofEpochSecond(now.getEpochSecond());

        X509Certificate root = Issuer.create(now).certificate();

        assertThat(root.getNotBefore().toInstant()).isEqualTo(second.minus(Duration.ofDays(1)));
        assertThat(root.getNotAfter().toInstant()).isEqualTo(second.plus(Duration.ofDays(3650)));
    }

    @Test
    void thoseThatStartTogetherGetOneAuthority() {
        List<CompletableFuture<Authority>> starts = Stream.generate(() -> Unchecked.inBackground(this::open))
                .limit(6)
                .toList();

        assertThat(starts.stream().map(start -> start.join().pem()).distinct()).hasSize(1);
    }

    @Test
    void theKeyIsPrivateAndTheTrustFolderHoldsNone() throws Exception {
        Authority authority = open();

        assertThat(rights("home")).isEqualTo("rwx------");
        assertThat(rights("home/ca-key.pem")).isEqualTo("rw-------");
        assertThat(rights("trust/ca-bundle.pem")).isEqualTo("rw-r--r--");
        assertThat(folder.resolve("trust").toFile().list()).containsExactlyInAnyOrder("ca.pem", "ca-bundle.pem");
        assertThat(folder.resolve("trust/ca.pem")).hasContent(authority.pem());
        String bundle = Files.readString(folder.resolve("trust/ca-bundle.pem"));
        assertThat(bundle).endsWith(authority.pem()).doesNotContain("PRIVATE");
        assertThat(Pem.certificates(bundle)).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"crm.example.com", "127.0.0.1", "::1"})
    void aClientAcceptsTheLeafForItsHostAlone(String host) throws Exception {
        SSLContext server = open().serverContext(host);

        assertThat(shakeHands(server, host).getSubjectAlternativeNames()).hasSize(1);
        assertThatThrownBy(() -> shakeHands(server, "other.example.com")).isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void theChainHasWhatStrictVerificationNeeds() throws Exception {
        Authority authority = open();
        X509Certificate root = Pem.certificates(authority.pem()).get(0);
        X509Certificate leaf = shakeHands(authority.serverContext("crm.example.com"), "crm.example.com");

        assertThat(root.getCriticalExtensionOIDs())
                .contains(Extension.basicConstraints.getId(), Extension.keyUsage.getId());
        assertThat(root.getNonCriticalExtensionOIDs()).contains(Extension.subjectKeyIdentifier.getId());
        assertThat(leaf.getNonCriticalExtensionOIDs()).contains(Extension.authorityKeyIdentifier.getId());
        assertThat(leaf.getBasicConstraints()).isEqualTo(-1);
    }

    @Test
    void aLeafIsReusedUntilHalfItsLifeHasPassed() {
        var now = new AtomicReference<>(Instant.now());
        Authority authority = open(now::get);
        SSLContext first = authority.serverContext("crm.example.com");

        now.set(now.get().plus(Duration.ofDays(14)));
        assertThat(authority.serverContext("crm.example.com")).isSameAs(first);
        now.set(now.get().plus(Duration.ofDays(2)));
        assertThat(authority.serverContext("crm.example.com")).isNotSameAs(first);
    }

    @Test
    void onlyTheHostsUsedLatelyAreKept() {
        Authority authority = open();
        SSLContext idle = authority.serverContext("idle.example.com");
        SSLContext busy = authority.serverContext("busy.example.com");

        for (int i = 1; i < Authority.CACHED_HOSTS; i++) {
            authority.serverContext(i + ".example.com");
            assertThat(authority.serverContext("busy.example.com")).isSameAs(busy);
        }

        assertThat(authority.serverContext("idle.example.com")).isNotSameAs(idle);
    }

    @Test
    void aKeyFileSavedOnWindowsStillOpens() throws IOException {
        String pem = open().pem();
        Path key = folder.resolve("home/ca-key.pem");
        Files.writeString(key, "\uFEFF" + Files.readString(key).replace("\n", "\r\n"));

        assertThat(open().pem()).isEqualTo(pem);
    }

    @Test
    void aDamagedAuthorityIsToldAndLeftAsItIs() throws IOException {
        open();
        Path key = Files.writeString(folder.resolve("home/ca-key.pem"), "half a key");

        assertThatThrownBy(this::open)
                .isInstanceOf(UnusableAuthority.class)
                .hasMessageContainingAll("damaged", key.toString());
        assertThat(key).hasContent("half a key");
    }

    @Test
    void anExpiredAuthorityIsTold() {
        open();

        assertThatThrownBy(() -> open(InstantSource.fixed(Instant.now().plus(Duration.ofDays(4000)))))
                .hasMessageContaining("has expired");
    }

    @Test
    void aFolderThatCannotBeMadeNamesItsFlag() throws IOException {
        Path blocked = Files.writeString(folder.resolve("file"), "").resolve("below");

        assertThatThrownBy(() -> Authority.open(blocked, folder)).hasMessageContaining("--home");
        assertThatThrownBy(() -> Authority.open(folder, blocked)).hasMessageContaining("--trust-dir");
    }

    private Authority open() {
        return open(InstantSource.system());
    }

    private Authority open(InstantSource clock) {
        return Authority.open(folder.resolve("home"), folder.resolve("trust"), clock);
    }

    private String rights(String name) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve(name)));
    }

    /** The leaf, as a client that trusts {@code ca.pem} and expects {@code host} accepts it. */
    private X509Certificate shakeHands(SSLContext server, String host) throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket listener = server.getServerSocketFactory().createServerSocket(0, 1, loopback);
                Socket plain = new Socket(loopback, listener.getLocalPort());
                Socket accepted = listener.accept()) {
            Unchecked.inBackground(() -> accepted.getInputStream().read());
            var client = (SSLSocket) TestAuthority.trusting(folder.resolve("trust/ca.pem"))
                    .getSocketFactory()
                    .createSocket(plain, host, 443, true);
            SSLParameters parameters = client.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            client.setSSLParameters(parameters);
            client.startHandshake();
            var leaf = (X509Certificate) client.getSession().getPeerCertificates()[0];
            client.close();
            return leaf;
        }
    }
}
