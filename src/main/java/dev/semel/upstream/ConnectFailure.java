package dev.semel.upstream;

import io.netty.channel.ConnectTimeoutException;
import io.netty.handler.proxy.ProxyConnectException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;

/** No connection was made. The message is a fixed phrase that says why. */
public final class ConnectFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final String OWN_PORT = "that address is one of Semel's own ports";

    private final boolean blamesTarget;

    private ConnectFailure(String why, boolean blamesTarget) {
        super(why, null, false, false);
        this.blamesTarget = blamesTarget;
    }

    static ConnectFailure remote(String why) {
        return new ConnectFailure(why, true);
    }

    /** For a cause that says nothing of the target's health, and that its breaker would hide. */
    static ConnectFailure local(String why) {
        return new ConnectFailure(why, false);
    }

    static ConnectFailure ownPort() {
        return local(OWN_PORT);
    }

    static ConnectFailure noDescriptor() {
        return local("Semel has no file descriptor to spare");
    }

    static ConnectFailure closedAtOnce() {
        return remote("the target closed the connection at once");
    }

    static ConnectFailure because(UnsupportedTarget unsupported) {
        return local(unsupported.why());
    }

    public static ConnectFailure from(Throwable failure) {
        return failure instanceof ConnectFailure known ? known : remote(why(failure));
    }

    public boolean isOwnPort() {
        return why().equals(OWN_PORT);
    }

    boolean blamesTarget() {
        return blamesTarget;
    }

    public String why() {
        return String.valueOf(getMessage());
    }

    private static String why(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return "the target's certificate is not trusted or not for that host (--upstream-ca adds a root)";
            }
        }
        if (failure instanceof UnknownHostException) {
            return "the host name could not be resolved";
        } else if (failure instanceof ProxyConnectException) {
            return "the upstream proxy did not open a tunnel";
        } else if (failure instanceof ConnectTimeoutException) {
            return "connecting timed out";
        } else if (failure instanceof SSLException) {
            return "the TLS handshake failed";
        }
        return failure instanceof ConnectException ? "the connection was refused" : "the connection failed";
    }
}
