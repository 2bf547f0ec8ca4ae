package dev.semel.certificates;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** The text form of keys and certificates. */
public final class Pem {
    private Pem() {}

    /** The certificates in a bundle, whatever else stands between them. */
    public static List<X509Certificate> certificates(String text) throws CertificateException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<X509Certificate> found = new ArrayList<>();
        for (byte[] block : blocks("CERTIFICATE", text)) {
            found.add((X509Certificate) factory.generateCertificate(new ByteArrayInputStream(block)));
        }
        return found;
    }

    public static byte[] bundle(Collection<X509Certificate> certificates) throws CertificateException {
        StringBuilder pem = new StringBuilder();
        for (X509Certificate certificate : certificates) {
            pem.append(of(certificate));
        }
        return pem.toString().getBytes(StandardCharsets.US_ASCII);
    }

    static String of(X509Certificate certificate) throws CertificateException {
        return block("CERTIFICATE", certificate.getEncoded());
    }

    static String block(String label, byte[] der) {
        String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
    }

    static List<byte[]> blocks(String label, String text) {
        return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
                .matcher(text)
                .results()
                .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
                .toList();
    }
}
