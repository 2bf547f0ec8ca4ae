package dev.semel.certificates;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The roots that this machine's clients trust when nothing tells them otherwise. */
final class SystemRoots {
    /** Debian and Alpine, Red Hat, SUSE, then macOS and the BSDs. */
    private static final List<String> BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private SystemRoots() {}

    /** The system's bundle. A minimal image has none, and gets the roots that came with Java. */
    static byte[] pem() throws IOException, GeneralSecurityException {
        for (String name : BUNDLES) {
            Path bundle = Path.of(name);
            if (Files.isReadable(bundle)) {
                return Files.readAllBytes(bundle);
            }
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init((KeyStore) null);
        return Pem.bundle(List.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers()));
    }
}
