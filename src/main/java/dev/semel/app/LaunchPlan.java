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
        Purpose purpose) {

    /** What it is started for. */
    public enum Purpose {
        SERVER,
        /** One command's traffic alone. */
        ONE_COMMAND,
        /** One command's calls to the API, so it starts no look-up or webhook by itself. */
        API_ONLY
    }

    /** Which halves run. */
    public enum Role {
        ALL,
        SIDECAR,
        CONSOLE
    }

    /** A Semel for one command alone, on free loopback ports. */
    public static LaunchPlan privately(ServiceOptions options, Policy policy, Upstream.Settings upstream, Log log) {
        return new LaunchPlan(
                options, Role.ALL, freePort(), Map.of(), freePort(), policy, upstream, log, null, Purpose.ONE_COMMAND);
    }

    /** The operator API alone, for one command. */
    public static LaunchPlan apiOnly(ServiceOptions options, Log log) {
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
                Purpose.API_ONLY);
    }

    public LaunchPlan inEvent(@Nullable LaunchEvent given) {
        return new LaunchPlan(options, role, proxy, redirected, admin, policy, upstream, log, given, purpose);
    }

    boolean isApiOnly() {
        return purpose == Purpose.API_ONLY;
    }

    /** Whether its environment may have been written for an agent. */
    boolean isBesideAgent() {
        return purpose != Purpose.SERVER || role == Role.SIDECAR;
    }

    private static InetSocketAddress freePort() {
        return new InetSocketAddress(Quantities.address("127.0.0.1"), 0);
    }
}
