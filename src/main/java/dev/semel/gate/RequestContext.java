package dev.semel.gate;

import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Write;
import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * What one request holds while it is in the gate. Whatever it takes, such as memory or a place among the writes in
 * flight, is given back by one {@link #close}, which runs however the request ends.
 */
public final class RequestContext implements AutoCloseable {
    private final Client client;
    private final Deque<Runnable> cleanUps = new ArrayDeque<>(4);
    private long receivedNanos;
    private boolean closed;

    /** The side that the request came from, which keeps sockets out of the gate. */
    public interface Client {
        /** Asks the policy that the request began with. Routing and identifying share one reading of the body. */
        Future<RouteDecision> routeAndIdentify();

        /** Whether routes that were reloaded since would name this write differently. */
        default Future<Boolean> isRenamed(Write write) {
            return Future.succeededFuture(false);
        }

        /** Completes when the request's memory is no longer needed. */
        Future<Void> passOrRefuse(RouteDecision decision);

        Caller callerOf(Write write);

        /** Whether look-ups may take its credentials for the newest of its account. */
        default boolean lendsCredentials() {
            return true;
        }

        /** Stops counting the body against the memory budget, because another limit bounds it from now on. */
        void leaveMemoryBudget();
    }

    public RequestContext(Client client) {
        this.client = client;
    }

    Future<RouteDecision> routeAndIdentify() {
        receivedNanos = System.nanoTime();
        // Inside a step, even a thrown exception ends in the clean-up.
        return Future.succeededFuture().compose(begun -> client.routeAndIdentify());
    }

    Client client() {
        return client;
    }

    /** When the request was whole. */
    long receivedNanos() {
        return receivedNanos;
    }

    /** Runs when the context closes, or at once if it has. */
    public void onClose(Runnable cleanUp) {
        cleanUps.push(cleanUp);
        if (closed) {
            close();
        }
    }

    /** Runs each clean-up once, the latest first, even if one throws. */
    @Override
    public void close() {
        closed = true;
        Runnable latest = cleanUps.poll();
        if (latest != null) {
            try {
                latest.run();
            } finally {
                close();
            }
        }
    }
}
