package dev.semel.cli.options;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import picocli.CommandLine.Option;

/** Where the proxy listens. */
@RegisterForReflection
public final class ProxyAddress {
    @Option(names = "--port", paramLabel = "PORT", description = "The proxy's port (7411).")
    private Quantities.Port port = new Quantities.Port(7411);

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The proxy's address (127.0.0.1). It asks for no password.")
    private InetAddress bind = Quantities.address("127.0.0.1");

    public InetSocketAddress socket() {
        return new InetSocketAddress(bind, port.number());
    }

    public URI url() {
        return Urls.of(bind, port.number());
    }
}
