package dev.semel.policy;

import dev.semel.policy.expression.Expression;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Whether new routes could let through what the old ones deny, or hold for an approval or a precondition. Such a route
 * is a guard. What cannot be shown to be harmless counts as loosening.
 */
final class Loosening {
    private static final int ABSENT = Integer.MAX_VALUE;

    /** Routes with equal ones treat the same requests alike, as far as guards go. */
    private record Signature(Set<RoutePattern> matches, String settings) {
        static Signature of(Route route) {
            return new Signature(Set.copyOf(route.matches), route.guardDigest);
        }
    }

    private final Configuration before;
    private final Configuration after;
    private final List<Route> oldRoutes;
    private final List<Route> newRoutes;
    private final Map<Signature, Integer> oldPlaces;
    private final Map<Signature, Integer> newPlaces;

    /** Where each of the new routes used to be. */
    private final int[] cameFrom;

    Loosening(Configuration before, Configuration after) {
        this.before = before;
        this.after = after;
        oldRoutes = before.routesAndFallback().toList();
        newRoutes = after.routesAndFallback().toList();
        oldPlaces = places(oldRoutes);
        newPlaces = places(newRoutes);
        cameFrom = newRoutes.stream()
                .mapToInt(route -> oldPlaces.getOrDefault(Signature.of(route), ABSENT))
                .toArray();
    }

    private static Map<Signature, Integer> places(List<Route> routes) {
        Map<Signature, Integer> places = new HashMap<>();
        for (int i = 0; i < routes.size(); i++) {
            places.putIfAbsent(Signature.of(routes.get(i)), i);
        }
        return places;
    }

    /** The first way in which they could, as a clause. */
    Optional<String> find() {
        String found = ofUnmatched();
        for (int i = 0; found == null && i < oldRoutes.size(); i++) {
            Route route = oldRoutes.get(i);
            if (route.isGuard()) {
                found = of(route);
            }
        }
        return Optional.ofNullable(found).or(this::ofRights);
    }

    /** The first way in which writes that a pause stops could get a route that it does not stop, as a clause. */
    Optional<String> findWayRoundPause(Predicate<Route> wasStopped, Predicate<Route> isStopped) {
        return IntStream.range(0, oldRoutes.size())
                .filter(was -> wasStopped.test(oldRoutes.get(was)))
                .mapToObj(was -> wayRoundPause(was, isStopped))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> wayRoundPause(int was, Predicate<Route> isStopped) {
        Route paused = oldRoutes.get(was);
        for (int i = 0; i < newRoutes.size(); i++) {
            Route route = newRoutes.get(i);
            boolean stops =
                    isStopped.test(route) || (route.isFallback() ? after.unmatched() : route.action) == Action.DENY;
            if (stops && takesAllOf(route, paused)) {
                break;
            }
            if (!stops && cameFrom[i] >= was && meet(route, paused, RoutePattern::mayOverlap)) {
                return Optional.of("the route " + quoted(route) + " could send the writes of " + quoted(paused));
            }
        }
        return Optional.empty();
    }

    private static boolean takesAllOf(Route route, Route other) {
        return !other.isFallback()
                && route.matches.containsAll(other.matches)
                && conditions(other).containsAll(conditions(route));
    }

    private static List<String> conditions(Route route) {
        return route.conditions.stream().map(Expression::written).toList();
    }

    private @Nullable String ofUnmatched() {
        boolean denied = before.unmatched() == Action.DENY;
        if ((denied || before.fallback().checksWrites())
                && after.unmatched() != before.unmatched()
                && after.unmatched() != Action.DENY) {
            return "it changes unmatched, which denies requests or holds them for approval";
        }
        for (int i = 0; denied && i < newRoutes.size(); i++) {
            Route route = newRoutes.get(i);
            if (cameFrom[i] == ABSENT
                    && route.action != Action.DENY
                    && (!route.isFallback() || !route.methodsOfReads().isEmpty())) {
                return "the route " + quoted(route) + " is new or changed, and could get round unmatched: deny";
            }
        }
        return null;
    }

    private @Nullable String of(Route guard) {
        String what = (guard.action == Action.DENY
                        ? "the deny of "
                        : guard.approval != null ? "the approval of " : "the precondition of ")
                + quoted(guard);
        Signature signature = Signature.of(guard);
        int was = oldPlaces.getOrDefault(signature, ABSENT);
        int is = newPlaces.getOrDefault(signature, ABSENT);
        if (is == ABSENT) {
            return "it removes or changes " + what;
        }
        for (int i = 0; i < newRoutes.size(); i++) {
            Route route = newRoutes.get(i);
            boolean overtakes = i < is && cameFrom[i] > was;
            if (route.action != Action.DENY
                    && ((overtakes && takesFrom(route, guard))
                            || (cameFrom[i] == ABSENT && leadsRound(route, guard)))) {
                return "the route " + quoted(route) + " is new, changed or moved, and could get round " + what;
            }
        }
        return null;
    }

    private static boolean takesFrom(Route route, Route guard) {
        return meet(route, guard, guardsHost(guard) ? RoutePattern::mayShareHost : RoutePattern::mayOverlap);
    }

    /** On a host with approvals, every write without a route is denied. */
    private static boolean guardsHost(Route guard) {
        return guard.action != Action.DENY && guard.approval != null;
    }

    /** Whether it is a way round wherever it stands in the file. */
    private static boolean leadsRound(Route route, Route guard) {
        List<String> reads = route.methodsOfReads();
        // A read may go to any path of its host, and a stamp comes after the guard's condition.
        boolean mayLead = guardsHost(guard)
                ? !route.isFallback() || !reads.isEmpty()
                : (!reads.isEmpty() && mayMatch(guard, reads)) || (route.rewrites() && !guard.conditions.isEmpty());
        return mayLead && meet(route, guard, RoutePattern::mayShareHost);
    }

    private static boolean mayMatch(Route guard, List<String> sent) {
        return guard.isFallback()
                || guard.matches.stream()
                        .map(RoutePattern::methods)
                        .anyMatch(methods -> methods == null || sent.stream().anyMatch(methods::contains));
    }

    private static boolean meet(Route one, Route other, BiPredicate<RoutePattern, RoutePattern> test) {
        return one.isFallback()
                || other.isFallback()
                || one.matches.stream()
                        .anyMatch(ours -> other.matches.stream().anyMatch(theirs -> test.test(ours, theirs)));
    }

    /** An operator's rights follow a route's name. */
    private Optional<String> ofRights() {
        return before.operators().stream()
                .flatMap(operator -> operator.routes().stream())
                .filter(name -> !patterns(oldRoutes, name).containsAll(patterns(newRoutes, name)))
                .findFirst()
                .map(name -> "it gives the operators of \"" + name + "\" rights over other requests");
    }

    private static Set<RoutePattern> patterns(List<Route> routes, String name) {
        return routes.stream()
                .filter(route -> route.name.equals(name))
                .flatMap(route -> route.matches.stream())
                .collect(Collectors.toSet());
    }

    private static String quoted(Route route) {
        return '"' + route.name + '"';
    }
}
