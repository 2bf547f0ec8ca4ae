package dev.semel.app;

import dev.semel.cli.options.Quantities;
import dev.semel.cli.options.ServiceOptions;
import dev.semel.http.LaunchEvent;
import dev.semel.policy.Policy;
import dev.semel.telemetry.Log;
import dev.semel.upstream.Upstream;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a Semel is started with.
 *
 * @param redirected the addresses to which a firewall redirects clients, each with the port that they dialled
 * @param isPrivate whether it is for one command alone
 * @param brief whether it serves one call to its API, and so starts no look-up or webhook by itself
 */
public record LaunchPlan(
        ServiceOptions options,
        Role role,
        InetSocketAddress proxy,
        Map<InetSocketAddress, Integer> redirected,
        InetSocketAddress admin,
        Policy policy,
        Upstream.Settings upstream,
        Log log,
        @Nullable LaunchEvent event,
        boolean isPrivate,
        boolean brief) {

    /** Which halves run. */
    public enum Role {
        ALL,
        SIDECAR,
        CONSOLE
    }

    /** A Semel for one command alone, on free loopback ports. */
    public static LaunchPlan privately(ServiceOptions options, Policy policy, Upstream.Settings upstream, Log log) {
        return new LaunchPlan(
                options, Role.ALL, freePort(), Map.of(), freePort(), policy, upstream, log, null, true, false);
    }

    /** The operator API alone, for one command. */
    public static LaunchPlan briefly(ServiceOptions options, Log log) {
        Upstream.Settings upstream = options.upstream.settings(options.policy.limits());
        return new LaunchPlan(
                options,
                Role.CONSOLE,
                freePort(),
                Map.of(),
                freePort(),
                options.policy.load(),
                upstream,
                log,
                null,
                true,
                true);
    }

    public LaunchPlan inEvent(@Nullable LaunchEvent given) {
        return new LaunchPlan(options, role, proxy, redirected, admin, policy, upstream, log, given, isPrivate, brief);
    }

    /** Whether its environment may have been written for an agent. */
    boolean isBesideAgent() {
        return isPrivate || role == Role.SIDECAR;
    }

    private static InetSocketAddress freePort() {
        return new InetSocketAddress(Quantities.address("127.0.0.1"), 0);
    }
}
