package dev.semel.proxy.tunnel;

import dev.semel.certificates.Authority;
import dev.semel.http.Destination;
import dev.semel.policy.Policy;
import dev.semel.telemetry.Telemetry;
import dev.semel.upstream.Upstream;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What every tunnel works with.
 *
 * @param ours the destinations that Semel answers or refuses itself, and so never dials
 */
public record TunnelContext(
        Supplier<Policy> policies,
        Predicate<Destination> ours,
        LearntTunnels learnt,
        Upstream upstream,
        Authority authority,
        Telemetry telemetry) {}
