package dev.semel.policy;

import dev.semel.http.Destination;
import dev.semel.policy.match.Glob;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.route.Route;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Routes by a word that each of their patterns must find in a request: the host's label or the path's segment that the
 * fewest other patterns have. A request is tried only against the routes whose words it has.
 */
final class RouteIndex {
    private final List<Route> routes;
    private final Map<String, List<Integer>> byWord = new HashMap<>();

    /** Those with a pattern that has no plain word, or with none at all. */
    private final BitSet unindexed = new BitSet();

    private RouteIndex(List<Route> routes, Function<RoutePattern, Stream<Glob>> globs) {
        this.routes = routes;
        Function<RoutePattern, Stream<String>> words =
                match -> globs.apply(match).flatMap(Glob::words);
        Map<String, Integer> uses = routes.stream()
                .flatMap(route -> route.matches.stream().flatMap(words))
                .collect(Collectors.toMap(word -> word, word -> 1, Integer::sum));
        for (int i = 0; i < routes.size(); i++) {
            unindexed.set(i, routes.get(i).isFallback());
            for (RoutePattern match : routes.get(i).matches) {
                String rarest = words.apply(match)
                        .min(Comparator.comparing(word -> uses.getOrDefault(word, 0)))
                        .orElse(null);
                if (rarest == null) {
                    unindexed.set(i);
                } else {
                    byWord.computeIfAbsent(rarest, word -> new ArrayList<>(1)).add(i);
                }
            }
        }
    }

    static RouteIndex byHost(List<Route> routes) {
        return new RouteIndex(routes, match -> Stream.of(match.host()));
    }

    static RouteIndex byHostAndPath(List<Route> routes) {
        return new RouteIndex(routes, match -> Stream.concat(Stream.of(match.host()), match.paths().stream()));
    }

    /** For an index {@link #byHost}. */
    Iterable<Route> find(Destination destination) {
        return find(destination, "");
    }

    /** The routes that may fit, in the file's order. */
    Iterable<Route> find(Destination destination, String path) {
        if (byWord.isEmpty()) {
            return routes;
        }
        Set<String> words = new HashSet<>(Arrays.asList(destination.host().split("\\.")));
        words.addAll(Arrays.asList(path.split("/")));
        BitSet found = (BitSet) unindexed.clone();
        words.forEach(word -> byWord.getOrDefault(word, List.of()).forEach(found::set));
        return () -> new Iterator<>() {
            private int next = found.nextSetBit(0);

            @Override
            public boolean hasNext() {
                return next >= 0;
            }

            @Override
            public Route next() {
                Route route = routes.get(next);
                next = found.nextSetBit(next + 1);
                return route;
            }
        };
    }
}
