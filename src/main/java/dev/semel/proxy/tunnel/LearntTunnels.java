package dev.semel.proxy.tunnel;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.policy.HostRule;
import dev.semel.policy.Policy;
import dev.semel.policy.RouteDecision;
import dev.semel.runtime.LruMap;
import dev.semel.upstream.UnsupportedTarget;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The destinations that Semel has stopped decrypting for a while, because only their own clients can talk to them. */
public final class LearntTunnels {
    private static final int MOST_DESTINATIONS = 1_024;
    private static final long KEPT_NANOS = TimeUnit.HOURS.toNanos(1);

    private record Lesson(UnsupportedTarget unsupported, long atNanos) {}

    private final Map<Destination, Lesson> tunnels = LruMap.map(MOST_DESTINATIONS);
    private final Supplier<Policy> policies;
    private final LongSupplier nanos;

    public LearntTunnels(Supplier<Policy> policies, LongSupplier nanos) {
        this.policies = policies;
        this.nanos = nanos;
    }

    /** Gives whether the request's destination is tunnelled from now on. */
    public boolean learn(Request refused, UnsupportedTarget unsupported) {
        Destination destination = refused.destination();
        if (!refused.tls() || !mayGoUnprotected(destination)) {
            return false;
        }
        tunnels.put(destination, new Lesson(unsupported, nanos.getAsLong()));
        return true;
    }

    /** Settings that apply to every write, such as a key, would be lost in a tunnel just as a route would. */
    boolean mayGoUnprotected(Destination destination) {
        Policy policy = policies.get();
        RouteDecision anyWrite = policy.screen(new Request("POST", true, destination, "/", Headers.NONE, new byte[0]));
        return policy.host(destination) == HostRule.INSPECT
                && (anyWrite instanceof RouteDecision.Pass
                        || anyWrite instanceof RouteDecision.Observe
                        || (anyWrite instanceof RouteDecision.NeedsBody needs && needs.optional()));
    }

    @Nullable
    UnsupportedTarget reasonFor(Destination destination) {
        Lesson lesson = tunnels.get(destination);
        return lesson != null && nanos.getAsLong() - lesson.atNanos() < KEPT_NANOS && mayGoUnprotected(destination)
                ? lesson.unsupported()
                : null;
    }
}
