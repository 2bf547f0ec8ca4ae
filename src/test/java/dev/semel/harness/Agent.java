package dev.semel.harness;

import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** A client behind a proxy, on raw sockets. It sends exactly what it is given and never retries. */
public final class Agent {
    private final IntSupplier proxyPort;
    private final Supplier<SSLContext> trust;

    public Agent(IntSupplier proxyPort, Supplier<SSLContext> trust) {
        this.proxyPort = proxyPort;
        this.trust = trust;
    }

    /** The same agent, trusting only the certificates in this PEM file. */
    public Agent trusting(Path pem) {
        return new Agent(proxyPort, () -> TestAuthority.trusting(pem));
    }

    /** Sends one request on a connection of its own. */
    public Reply send(Request request) {
        try (Connection connection = open(request.url())) {
            return connection.send(request);
        }
    }

    public CompletableFuture<Reply> sendInBackground(Request request) {
        return Unchecked.inBackground(() -> send(request));
    }

    /** Writes a request and leaves it to the test to read the answer or hang up. */
    public Connection begin(Request request) {
        Connection connection = open(request.url());
        connection.write(request);
        return connection;
    }

    /** Connects as clients do: absolute form for {@code http}, CONNECT and TLS for {@code https}. */
    public Connection open(String url) {
        return url.startsWith("https:") ? secureTunnel(url) : connect();
    }

    /** A bare connection to the proxy. */
    public Connection connect() {
        return new Connection(Wire.dial(proxyPort.getAsInt()), true);
    }

    /** CONNECT to the URL's host and port, with no TLS inside. */
    public Connection tunnel(String url) {
        URI origin = origin(url);
        int port = origin.getPort() > 0 ? origin.getPort() : url.startsWith("https:") ? 443 : 80;
        String authority = origin.getHost() + ":" + port;
        var connection = Connection.to(proxyPort.getAsInt());
        connection.write("CONNECT " + authority + " HTTP/1.1\r\nHost: " + authority + "\r\n\r\n");
        Reply reply = connection.readHead();
        if (reply.status() != 200) {
            connection.close();
            throw new IllegalStateException("CONNECT was refused: " + reply);
        }
        return connection;
    }

    /** CONNECT, then TLS that verifies the host name and offers these ALPN protocols. */
    public Connection secureTunnel(String url, String... protocols) {
        return secure(tunnel(url).socket(), origin(url), protocols);
    }

    /** TLS straight to the URL's port, past the proxy. */
    public Connection direct(String url) {
        return secure(Wire.dial(origin(url).getPort()), origin(url));
    }

    /** A plain connection that a firewall has redirected to this listener. */
    public Connection redirected(int listener) {
        return Connection.to(listener);
    }

    /** The same in TLS. The URL's host is the server name, unless it is an address. */
    public Connection redirected(int listener, String url, String... protocols) {
        return secure(Wire.dial(listener), origin(url), protocols);
    }

    private Connection secure(Socket plain, URI origin, String... protocols) {
        return Unchecked.get(() -> {
            var tls = (SSLSocket)
                    trust.get().getSocketFactory().createSocket(plain, origin.getHost(), origin.getPort(), true);
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            parameters.setApplicationProtocols(protocols);
            tls.setSSLParameters(parameters);
            tls.startHandshake();
            return new Connection(tls, false);
        });
    }

    /** The scheme and authority alone, because a test's path may be one that {@link URI} rejects. */
    static URI origin(String url) {
        return URI.create(url.replaceFirst("(?s)^(\\w+://[^/?]*).*", "$1"));
    }
}
