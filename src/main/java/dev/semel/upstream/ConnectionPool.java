package dev.semel.upstream;

import dev.semel.http.Request;
import dev.semel.runtime.LruMap;
import dev.semel.runtime.Timers;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Idle connections to targets. None is shared once it is logged in. The one that was used last is used first, so the
 * others grow old and show how long their target keeps them.
 */
final class ConnectionPool {
    private static final int MOST_IDLE = 256;
    private static final long LONGEST_IDLE_MILLIS = 90_000;
    private static final long SWEEP_MILLIS = 1_000;
    private static final int MOST_TARGETS = 4_096;

    private final Map<Origin, TargetProfile> profiles = LruMap.map(MOST_TARGETS);
    /** By ticket. Each ends with its client's connection. */
    private final Map<String, ConnectionLogin> logins = new HashMap<>();

    private final Map<Origin, Deque<UpstreamConnection>> idle = new HashMap<>();
    private final Timers timers;
    private int count;
    private boolean sweepIsDue;

    ConnectionPool(Timers timers) {
        this.timers = timers;
    }

    TargetProfile profile(Origin origin) {
        return profiles.computeIfAbsent(origin, unseen -> new TargetProfile());
    }

    Map<String, ConnectionLogin> logins() {
        return logins;
    }

    @Nullable
    ConnectionLogin login(Request request) {
        return logins.get(request.headers().first(ConnectionLogin.TICKET));
    }

    /** An idle connection that suits the request. {@code repeatable} is as for {@link Upstream#connection}. */
    @Nullable
    UpstreamConnection take(Request request, boolean repeatable) {
        Origin origin = Origin.of(request);
        ConnectionLogin login = login(request);
        UpstreamConnection own = login == null ? null : login.idleConnection(origin);
        if (own != null) {
            return own;
        }
        IdleLimit limit = profile(origin).idleLimit();
        Deque<UpstreamConnection> connections = idle.get(origin);
        while (connections != null
                && !connections.isEmpty()
                && !connections.getFirst().isStillOpen()) {
            connections.removeFirst();
            count--;
        }
        if (connections != null && !connections.isEmpty()) {
            limit.kept(connections.getFirst().idleMillis(), System.nanoTime());
        }
        return take(origin, repeatable ? LONGEST_IDLE_MILLIS : limit.safeMillis());
    }

    @Nullable
    UpstreamConnection take(Origin origin, long idleMillisAtMost) {
        Deque<UpstreamConnection> connections = idle.get(origin);
        UpstreamConnection connection = connections == null ? null : connections.peekLast();
        if (connections == null || connection == null || connection.idleMillisWithSleep() > idleMillisAtMost) {
            return null;
        }
        connections.removeLast();
        count--;
        return connection.isStillOpen() ? connection : take(origin, idleMillisAtMost);
    }

    void put(UpstreamConnection connection) {
        if (count >= MOST_IDLE) {
            closeOldest(0);
        }
        idle.computeIfAbsent(connection.origin(), origin -> new ArrayDeque<>()).addLast(connection);
        count++;
        sweepLater();
    }

    /** Frees a file descriptor, but not one that a busy caller is about to use again. */
    void closeUnused() {
        closeOldest(SWEEP_MILLIS);
    }

    /** Writes take only fresh connections, so a pool that kept its stale ones would make every write dial. */
    private void closeOldest(long idleMillisAtLeast) {
        idle.values().stream()
                .filter(connections ->
                        !connections.isEmpty() && connections.getFirst().idleMillis() >= idleMillisAtLeast)
                .max(Comparator.comparingLong(
                        connections -> connections.getFirst().idleMillis()))
                .ifPresent(connections -> {
                    connections.removeFirst().close();
                    count--;
                });
    }

    private void sweepLater() {
        if (!sweepIsDue && count > 0) {
            sweepIsDue = true;
            timers.after(SWEEP_MILLIS, this::sweep);
        }
    }

    private void sweep() {
        sweepIsDue = false;
        count = 0;
        for (Deque<UpstreamConnection> connections : idle.values()) {
            connections.forEach(this::age);
            connections.removeIf(connection -> !connection.isOpen());
            count += connections.size();
        }
        idle.values().removeIf(Deque::isEmpty);
        sweepLater();
    }

    private void age(UpstreamConnection connection) {
        if (connection.idleMillisWithSleep() > LONGEST_IDLE_MILLIS) {
            connection.close();
        } else if (connection.isStillOpen()) {
            profile(connection.origin()).idleLimit().kept(connection.idleMillis(), System.nanoTime());
            connection.probeWhileIdle();
        }
    }
}
