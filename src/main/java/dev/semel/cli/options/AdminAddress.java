package dev.semel.cli.options;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import picocli.CommandLine.Option;

/** Where metrics, health, the API and the console are served. */
@RegisterForReflection
public final class AdminAddress {
    @Option(
            names = "--admin-port",
            paramLabel = "PORT",
            description = "The port of the console, the API, metrics and health (7412).")
    private Quantities.Port port = new Quantities.Port(7412);

    @Option(names = "--admin-bind", paramLabel = "ADDRESS", description = "The admin port's address (127.0.0.1).")
    private InetAddress bind = Quantities.address("127.0.0.1");

    public InetSocketAddress socket() {
        return new InetSocketAddress(bind, port.number());
    }

    public URI url() {
        return Urls.of(bind, port.number());
    }
}
