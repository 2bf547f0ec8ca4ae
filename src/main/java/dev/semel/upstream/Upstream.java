package dev.semel.upstream;

import dev.semel.http.Destination;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.runtime.BodyBuffer;
import dev.semel.runtime.MemoryBudget;
import dev.semel.runtime.Timers;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The way to all targets. Call it on the event loop. */
public final class Upstream implements Sender {
    private final Limits limits;
    private final Timers timers;
    private final MemoryBudget budget;
    private final OwnPorts ownPorts = new OwnPorts();
    private final Sockets sockets;
    private final Handshakes handshakes;
    private final Dialer dialer;
    private final ConnectionPool pool;
    private final Semaphore lingering;

    public Upstream(Vertx vertx, Settings settings, Consumer<String> warn) {
        ContextInternal context = (ContextInternal) vertx.getOrCreateContext();
        limits = settings.limits();
        timers = Timers.on(context.nettyEventLoop());
        budget = new MemoryBudget(limits.buffered());
        lingering = new Semaphore(Math.max(1, limits.writes() / 8));
        pool = new ConnectionPool(timers);
        sockets = new Sockets(
                context.nettyEventLoop(), Math.max(limits.buffered(), Limits.DEFAULTS.buffered()) / 8 * 3, warn);
        handshakes = new Handshakes(context.nettyEventLoop());
        dialer = new Dialer(context, settings, this, pool);
    }

    /**
     * How targets are reached.
     *
     * @param proxy an {@code http://} proxy to chain through, perhaps with a user and password
     * @param direct the destinations that are dialled without that proxy
     */
    public record Settings(
            Set<X509Certificate> extraRoots, @Nullable URI proxy, Limits limits, Predicate<Destination> direct) {}

    @Override
    public Future<SendResult> send(Request request, long millis, AttemptListener listener) {
        if (HttpFraming.breaksLines(request)) {
            return Future.succeededFuture(new SendResult.NotSent("its URL or a header holds a line break", false));
        }
        return millis <= 0
                ? Future.succeededFuture(SendResult.NotSent.TOO_LATE)
                : new UpstreamExchange(this, request, millis, listener).start();
    }

    /**
     * A connection for one exchange. Fails only with {@link ConnectFailure}.
     *
     * @param repeatable whether the request can be made again if a connection that was idle for long turns out dead
     */
    public Future<UpstreamConnection> connection(Request request, boolean repeatable) {
        UpstreamConnection idle = pool.take(request, repeatable);
        return idle != null ? Future.succeededFuture(idle) : newConnection(request);
    }

    public Future<UpstreamConnection> newConnection(Request request) {
        return dialer.connection(Origin.of(request), Math.max(limits.headers(), Limits.DEFAULTS.headers()));
    }

    /** {@code onLost} runs when a connection that was logged in has ended, and the client's should end too. */
    public ConnectionLogin login(Runnable onLost) {
        return new ConnectionLogin(pool, onLost);
    }

    public Dialer dialer() {
        return dialer;
    }

    public Sockets sockets() {
        return sockets;
    }

    public Handshakes handshakes() {
        return handshakes;
    }

    public OwnPorts ownPorts() {
        return ownPorts;
    }

    public Timers timers() {
        return timers;
    }

    public MemoryBudget budget() {
        return budget;
    }

    public BodyBuffer requestBuffer() {
        return BodyBuffer.forRequest(budget, limits.body());
    }

    public BodyBuffer answerBuffer(int limit) {
        return BodyBuffer.forAnswer(budget, limit);
    }

    BodyBuffer answerBuffer() {
        return answerBuffer(limits.storedAnswer());
    }

    /** A permit for each overdue connection that may stay open for a late answer. */
    Semaphore lingering() {
        return lingering;
    }
}
