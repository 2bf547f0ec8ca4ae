package dev.semel.cli;

import dev.semel.certificates.Pem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Certificates that a client or Semel should trust. */
record Roots(Set<X509Certificate> certificates) {
    static final Roots NONE = new Roots(Set.of());
    /** A trust store holds no secret, but Java wants a password for it. */
    static final String STORE_PASSWORD = "changeit";

    /** {@code source} is the flag or variable that named the file. */
    static Roots read(Path file, String source) {
        String subject = "The file " + file + ", which " + source + " names, ";
        try {
            List<X509Certificate> found = Pem.certificates(Files.readString(file, StandardCharsets.ISO_8859_1));
            if (found.isEmpty()) {
                throw new Refusal(subject + "holds no PEM certificate.");
            }
            return new Roots(new LinkedHashSet<>(found));
        } catch (IOException e) {
            throw new Refusal(subject + "cannot be read.");
        } catch (CertificateException | IllegalArgumentException e) {
            throw new Refusal(subject + "holds a damaged certificate.");
        }
    }

    Roots plus(Roots more) {
        Set<X509Certificate> all = new LinkedHashSet<>(certificates);
        all.addAll(more.certificates);
        return new Roots(all);
    }

    boolean includes(Roots others) {
        return certificates.containsAll(others.certificates);
    }

    byte[] pem() throws CertificateException {
        return Pem.bundle(certificates);
    }

    /** As JKS, which every Java reads. */
    byte[] javaStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (X509Certificate certificate : certificates) {
            store.setCertificateEntry("root-" + store.size(), certificate);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        store.store(out, STORE_PASSWORD.toCharArray());
        return out.toByteArray();
    }
}
