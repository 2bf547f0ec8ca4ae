package dev.semel.policy;

import dev.semel.http.Destination;
import dev.semel.http.Request;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import dev.semel.policy.yaml.ConfigurationError;
import java.util.List;
import java.util.Locale;

/** Which requests a policy only observes. */
public final class ObservedRoutes {
    private final Configuration configuration;
    private final RouteIndex byHost;
    private final Scope scope;

    /** How much is observed. Only {@code --mode observe} gives {@link #ALL}. */
    public enum Scope {
        NONE,
        SOME,
        ALL;

        public String code() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What the routes that a request's head fits may do with it, whatever its body holds. */
    record Prospects(boolean observed, boolean enforced, boolean unmatched) {}

    /** Throws {@link ConfigurationError} if observing would switch off an approval or a deny. */
    ObservedRoutes(Configuration configuration, boolean all) {
        this.configuration = configuration;
        List<Route> observed =
                configuration.routes().stream().filter(route -> route.observed).toList();
        byHost = RouteIndex.byHost(observed);
        boolean unmatched = configuration.unmatched() == Action.OBSERVE;
        scope = all ? Scope.ALL : unmatched || !observed.isEmpty() ? Scope.SOME : Scope.NONE;
        if (unmatched && configuration.fallback().approval != null) {
            throw new ConfigurationError(
                    "unmatched: observe would switch off the approval in defaults. Remove one of the two.");
        }
        if (all) {
            refuseSafeguards();
        }
    }

    private void refuseSafeguards() {
        if (configuration.unmatched() == Action.DENY) {
            throw switchesOff("unmatched: deny");
        }
        for (Route route : configuration.routes()) {
            if (route.action == Action.DENY || (route.action == Action.PROTECT && route.approval != null)) {
                throw switchesOff((route.action == Action.DENY ? "the deny" : "the approval") + " of the route \""
                        + route.name + "\"");
            }
        }
        if (configuration.fallback().approval != null) {
            throw switchesOff("the approval in defaults");
        }
    }

    private static ConfigurationError switchesOff(String what) {
        return new ConfigurationError("--mode observe would switch off " + what
                + ". Leave the mode out, and give action: observe to the routes that may go unprotected.");
    }

    public Scope scope() {
        return scope;
    }

    /** Whether the writes of this route, which may be that of unmatched requests, are observed. */
    boolean include(Route route) {
        return scope == Scope.ALL
                || (route.isFallback() ? configuration.unmatched() == Action.OBSERVE : route.observed);
    }

    /** Whether some writes to this destination may be observed. */
    public boolean reach(Destination destination) {
        if (scope != Scope.SOME) {
            return scope == Scope.ALL;
        }
        for (Route route : byHost.find(destination)) {
            if (route.covers(destination)) {
                return true;
            }
        }
        return configuration.unmatched() == Action.OBSERVE;
    }

    /** Whether an observed route may take a request, and no route may protect or deny it. */
    boolean isUnopposed(Request head, String path, boolean matched, boolean hostHasApprovals) {
        if (scope != Scope.SOME) {
            return scope == Scope.ALL;
        }
        Prospects may = prospects(head, path);
        return may.observed()
                && !may.enforced()
                && !hostHasApprovals
                && !(may.unmatched() && (!matched || configuration.fallback().approval != null));
    }

    Prospects prospects(Request head, String path) {
        boolean observed = false;
        for (Route route : configuration.index().find(head.destination(), path)) {
            if (route.matchFor(head.method(), head.destination(), path) != null) {
                if (route.action != Action.PASS && !route.observed) {
                    return new Prospects(observed, true, false);
                }
                observed |= route.observed;
                if (route.conditions.isEmpty()) {
                    return new Prospects(observed, false, false);
                }
            }
        }
        Action unmatched = configuration.unmatched();
        return new Prospects(
                observed || unmatched == Action.OBSERVE, unmatched == Action.DENY, unmatched == Action.PROTECT);
    }
}
