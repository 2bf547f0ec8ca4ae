package dev.semel.cli.options;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Where Semel listens for the connections that a firewall redirects to it. */
@RegisterForReflection
public final class RedirectedPorts {
    @Option(
            names = "--redirected-ports",
            paramLabel = "FROM:TO,...",
            description = "Listens on each loopback port TO for what a firewall redirects from port FROM (none).")
    private String pairs = "";

    /** Each address to listen on, with the port that its clients dialled. */
    public Map<InetSocketAddress, Integer> listeners() {
        return pairs.isEmpty() ? Map.of() : listeners(pairs, loopbacks());
    }

    static Map<InetSocketAddress, Integer> listeners(String pairs, List<InetAddress> addresses) {
        Map<InetSocketAddress, Integer> listeners = new LinkedHashMap<>();
        for (String pair : pairs.split(",", -1)) {
            int colon = pair.indexOf(':');
            int from = port(pair.substring(0, Math.max(0, colon)));
            int to = port(pair.substring(colon + 1));
            for (InetAddress address : addresses) {
                if (listeners.put(new InetSocketAddress(address, to), from) != null) {
                    throw new CommandFailure(
                            "--redirected-ports leads to " + to + " twice; give each port a listener of its own.");
                }
            }
        }
        return listeners;
    }

    private static int port(String text) {
        int port = text.strip().matches("\\d{1,5}") ? Integer.parseInt(text.strip()) : 0;
        if (port < 1 || port > 65_535) {
            throw new CommandFailure(
                    "--redirected-ports must be pairs of ports from 1 to 65535, such as 80:7413,443:7414.");
        }
        return port;
    }

    private static List<InetAddress> loopbacks() {
        InetAddress ipv4 = Quantities.address("127.0.0.1");
        InetAddress ipv6 = Quantities.address("::1");
        try {
            return NetworkInterface.getByInetAddress(ipv6) == null ? List.of(ipv4) : List.of(ipv4, ipv6);
        } catch (SocketException cannotTell) {
            return List.of(ipv4);
        }
    }
}
