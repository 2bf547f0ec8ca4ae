package dev.semel.upstream;

import dev.semel.operation.Call;
import dev.semel.operation.Destination;
import dev.semel.operation.Limits;
import io.netty.channel.SingleThreadEventLoop;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The way to all targets. Call it on the event loop. */
public final class Upstream implements Sender {
    /** Losing a race with a target's idle close costs an unknown, and few targets close sooner than 2 s. */
    private static final long WRITE_IDLE_MILLIS = 1_000;

    private final Limits limits;
    private final Pace pace;
    private final Timers timers;
    private final Budget budget;
    private final OwnPorts ownPorts = new OwnPorts();
    private final Dialer dialer;
    private final Pool pool;
    private int lingering;

    /** Throws {@link IllegalArgumentException}, with a sentence for the user, if the extra roots cannot be read. */
    public Upstream(Vertx vertx, Settings settings) {
        ContextInternal context = (ContextInternal) vertx.getOrCreateContext();
        limits = settings.limits();
        pace = new Pace((SingleThreadEventLoop) context.nettyEventLoop());
        timers = Timers.on(context.nettyEventLoop());
        budget = new Budget(limits.buffered());
        dialer = new Dialer(context, settings, ownPorts);
        pool = new Pool(timers);
    }

    /**
     * How targets are reached.
     *
     * @param proxy an {@code http://} proxy to chain through, perhaps with a user and password
     * @param direct the destinations that are dialled without that proxy
     */
    public record Settings(
            @Nullable Path extraRoots, @Nullable URI proxy, Limits limits, Predicate<Destination> direct) {}

    @Override
    public Future<Delivery> send(Call call, long millis, Receiver receiver) {
        if (Wire.breaksLines(call)) {
            return Future.succeededFuture(new Delivery.NotSent("its URL or a header holds a line break", false));
        }
        return millis <= 0
                ? Future.succeededFuture(Delivery.NotSent.TOO_LATE)
                : new Attempt(this, call, millis, receiver).start();
    }

    /**
     * A connection for one exchange. Fails only with {@link Unreachable}.
     *
     * @param repeatable whether the request can be made again if a connection that was idle for long turns out dead
     */
    public Future<Link> link(Call call, boolean repeatable) {
        Link.Address address = new Link.Address(call.destination(), call.tls());
        Link idle = pool.take(address, repeatable ? Long.MAX_VALUE : WRITE_IDLE_MILLIS);
        return idle != null ? Future.succeededFuture(idle) : newLink(call);
    }

    public Future<Link> newLink(Call call) {
        return dialer.link(call.destination(), call.tls(), pool, Math.max(limits.headers(), Limits.DEFAULTS.headers()));
    }

    public Pace pace() {
        return pace;
    }

    public Dialer dialer() {
        return dialer;
    }

    public OwnPorts ownPorts() {
        return ownPorts;
    }

    public Timers timers() {
        return timers;
    }

    public Budget budget() {
        return budget;
    }

    public BodyBuffer requestBuffer() {
        return BodyBuffer.forRequest(budget, limits.body());
    }

    BodyBuffer answerBuffer() {
        return BodyBuffer.forAnswer(budget, limits.storedAnswer());
    }

    /** Whether one more overdue connection may stay open for a late answer. */
    boolean beginLingering() {
        boolean room = lingering < Math.max(1, limits.writes() / 8);
        lingering += room ? 1 : 0;
        return room;
    }

    void endLingering() {
        lingering--;
    }
}
