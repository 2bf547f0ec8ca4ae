package dev.semel.policy;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.SettingLayers;
import dev.semel.policy.yaml.YamlFile;
import dev.semel.request.secrets.Secrets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a configuration file says.
 *
 * @param fallback the route of writes that no other matches
 * @param variables the environment variables that it names
 */
record Configuration(
        Action unmatched,
        Route fallback,
        List<Route> routes,
        RouteIndex index,
        List<Operator> operators,
        @Nullable WebhookSettings webhook,
        Set<String> variables,
        String text) {
    private static final List<String> TOP = List.of("unmatched", "defaults", "routes", "operators", "notify");
    private static final List<String> ENTRY = Stream.concat(
                    Stream.of("name", "match", "preset"), Route.SETTINGS.stream())
            .toList();
    private static final int LONGEST_NAME = 100;

    /** So many fit in the native executable's heap, with room left for requests. */
    private static final int MOST_PATTERNS = 10_000;

    private static Configuration absent() {
        return new Configuration(
                Action.PROTECT,
                fallback(List.of()),
                List.of(),
                RouteIndex.byHostAndPath(List.of()),
                List.of(),
                null,
                Set.of(),
                "");
    }

    static Configuration parse(String name, String text, Map<String, String> environment) {
        YamlFile source = new YamlFile(name, environment);
        Setting file = source.read(text);
        if (file.isEmpty()) {
            return absent();
        }
        Section top = file.section(TOP);
        List<Section> defaults = defaults(top);
        Route fallback = fallback(defaults);
        List<Route> routes = new ArrayList<>();
        Set<String> names = new HashSet<>();
        int patterns = 0;
        for (Section entry : entries(top)) {
            entry.optional("name").ifPresent(given -> checkName(given, names));
            List<Route> added =
                    entry.optional("preset").isPresent() ? preset(entry, defaults) : List.of(route(entry, defaults));
            refuseUnusedSettings(entry, added);
            patterns += added.stream().mapToInt(route -> route.matches.size()).sum();
            requireRoom(patterns, entry);
            routes.addAll(added);
        }
        return new Configuration(
                top.optional("unmatched")
                        .map(value -> value.choice(Action.values()))
                        .orElse(Action.PROTECT),
                fallback,
                List.copyOf(routes),
                RouteIndex.byHostAndPath(routes),
                OperatorSettings.operators(top.list("operators"), routeNames(routes)),
                top.optional("notify").flatMap(WebhookSettings::read).orElse(null),
                source.variables(),
                text);
    }

    private static void requireRoom(int patterns, Section entry) {
        if (patterns > MOST_PATTERNS) {
            throw entry.whole()
                    .error("takes the file past " + MOST_PATTERNS
                            + " patterns, with those of its presets. Join routes with * or {name} in their patterns.");
        }
    }

    Stream<Route> routesAndFallback() {
        return Stream.concat(routes.stream(), Stream.of(fallback));
    }

    /** Of the routes that count, those that the operation's request may meet: up to the first without a condition. */
    List<Route> candidates(Operation operation, Predicate<Route> counts) {
        List<Route> candidates = new ArrayList<>();
        for (Route route : index.find(
                operation.subject().destination(), operation.revision().path())) {
            if (counts.test(route) && route.matchFor(operation) != null) {
                candidates.add(route);
                if (route.conditions.isEmpty()) {
                    return candidates;
                }
            }
        }
        if (counts.test(fallback)) {
            candidates.add(fallback);
        }
        return candidates;
    }

    static List<String> routeNames(List<Route> routes) {
        return Stream.concat(routes.stream().map(route -> route.name), Stream.of(Subject.UNMATCHED))
                .distinct()
                .toList();
    }

    private static Route fallback(List<Section> defaults) {
        return new Route(Subject.UNMATCHED, List.of(), new SettingLayers(defaults));
    }

    private static List<Section> defaults(Section top) {
        return top
                .optional("defaults")
                .filter(value -> !value.isEmpty())
                .map(value -> value.section(Route.SETTINGS))
                .stream()
                .toList();
    }

    private static List<Section> entries(Section top) {
        return top.list("routes").stream()
                .map(item -> item.named("a route").section(ENTRY))
                .toList();
    }

    private static void checkName(Setting name, Set<String> taken) {
        if (name.text().length() > LONGEST_NAME || name.text().chars().anyMatch(Character::isISOControl)) {
            throw name.error("must be one line of at most " + LONGEST_NAME + " characters.");
        }
        if (name.text().equals(Subject.UNMATCHED) || !taken.add(name.text())) {
            throw name.error("\"" + name.written() + "\" is taken. Give this route another.");
        }
    }

    private static Route route(Section entry, List<Section> defaults) {
        List<Setting> patterns = patterns(entry);
        requireRoom(patterns.size(), entry);
        Setting first = patterns.get(0);
        List<RoutePattern> matches = patterns.stream().map(RoutePattern::read).toList();
        String name = entry.optional("name").map(Setting::text).orElseGet(() -> nameFor(first.written()));
        return new Route(name, matches, layers(List.of(entry), defaults));
    }

    /** Whoever writes one of these counts on it. A denied route may keep its approval, because it sends nothing. */
    private static void refuseUnusedSettings(Section entry, List<Route> routes) {
        if (routes.stream().anyMatch(route -> route.action == Action.PROTECT)) {
            return;
        }
        boolean passes = routes.stream().anyMatch(route -> route.action == Action.PASS);
        for (String name : List.of("approval", "precondition", "deliver")) {
            Setting setting = entry.members().get(name);
            if (setting != null
                    && !setting.is("none")
                    && !setting.is("false")
                    && (passes || !name.equals("approval"))) {
                throw setting.error("would never apply, because the route's action is " + (passes ? "pass" : "deny")
                        + ". Remove one of the two.");
            }
        }
    }

    /** A route without a name goes by its pattern, which must not carry a webhook's secret into logs and metrics. */
    private static String nameFor(String pattern) {
        int path = pattern.indexOf('/');
        return path < 0
                ? pattern
                : pattern.substring(0, path) + Secrets.maskPath(pattern.substring(0, path), pattern.substring(path));
    }

    private static List<Setting> patterns(Section entry) {
        return entry.required("match", "POST crm.example.com/orders, or a preset.")
                .someItems();
    }

    private static List<Route> preset(Section beside, List<Section> defaults) {
        String preset = beside.required("preset", "stripe").choice(Presets.names());
        Section top = new YamlFile("preset " + preset, Map.of())
                .read(Presets.text(preset).orElseThrow())
                .section(TOP);
        List<RoutePattern> narrowing = beside.optional("match").stream()
                .flatMap(list -> list.someItems().stream())
                .map(RoutePattern::read)
                .toList();
        requireRoom(narrowing.size(), beside);
        // Adding a preset must not break an upload that went through without it.
        Section last = new YamlFile("preset " + preset, Map.of())
                .read("too-large: pass")
                .section(Route.SETTINGS);
        List<Section> allDefaults = Stream.of(defaults(top), defaults, List.of(last))
                .flatMap(List::stream)
                .toList();
        List<Route> routes = new ArrayList<>();
        for (Section entry : entries(top)) {
            List<RoutePattern> matches = patterns(entry).stream()
                    .map(RoutePattern::read)
                    .flatMap(own -> narrowing.isEmpty()
                            ? Stream.of(own)
                            : narrowing.stream().map(own::narrowedBy))
                    .toList();
            String name = beside.optional("name")
                    .or(() -> entry.optional("name"))
                    .map(Setting::text)
                    .orElse(preset);
            // Observing a preset concerns only what it would protect.
            boolean keepsAction = beside.optional("action")
                            .filter(action -> action.is("observe"))
                            .isPresent()
                    && entry.optional("action")
                            .filter(action -> !action.is("protect"))
                            .isPresent();
            routes.add(new Route(
                    name, matches, layers(keepsAction ? List.of(entry, beside) : List.of(beside, entry), allDefaults)));
        }
        return routes;
    }

    private static SettingLayers layers(List<Section> own, List<Section> defaults) {
        return new SettingLayers(Stream.concat(own.stream(), defaults.stream()).toList());
    }
}
