package dev.semel.proxy;

import dev.semel.certificates.Authority;
import dev.semel.gate.Gate;
import dev.semel.gate.GateServices;
import dev.semel.gate.Observer;
import dev.semel.http.LaunchEvent;
import dev.semel.http.Limits;
import dev.semel.policy.LivePolicy;
import dev.semel.policy.Policy;
import dev.semel.runtime.Offloader;
import dev.semel.runtime.Timers;
import dev.semel.telemetry.Telemetry;
import dev.semel.upstream.Upstream;
import io.vertx.core.Context;
import org.jspecify.annotations.Nullable;

/**
 * What every connection to the proxy works with.
 *
 * @param loop the event loop's context
 * @param launch the event of every request, if this Semel serves only one
 */
public record ProxyContext(
        LivePolicy live,
        Gate gate,
        Observer observer,
        GateServices services,
        Upstream upstream,
        Authority authority,
        Limits limits,
        Context loop,
        @Nullable LaunchEvent launch) {
    /** It changes only between turns of the event loop. */
    Policy policy() {
        return live.current();
    }

    Offloader offloader() {
        return services.offloader();
    }

    Timers timers() {
        return upstream.timers();
    }

    Telemetry telemetry() {
        return services.telemetry();
    }
}
