package dev.semel.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Loopback ports for programs that cannot pick their own. */
public final class Ports {
    private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

    private static final int SPAN = 6_000;

    /** Two JVMs run tests at once, and neither may take a port while the other restarts its server. */
    private static final int FIRST = 20_000 + Integer.getInteger("semel.fork", 0) % 2 * SPAN;

    private Ports() {}

    /**
     * A port on which nothing listens. It lies below the range of outgoing connections, so it is still free when a
     * server restarts.
     */
    public static int free() {
        return new Random()
                .ints(1000, FIRST, FIRST + SPAN)
                .filter(port -> GIVEN.add(port) && isFree(port))
                .findFirst()
                .orElseThrow();
    }

    private static boolean isFree(int port) {
        try (var probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
