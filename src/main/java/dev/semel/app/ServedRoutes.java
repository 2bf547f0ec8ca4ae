package dev.semel.app;

import dev.semel.certificates.HomeFiles;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.Policy;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The home's memory of the identity settings that each route was last served with: a hash and a name on each line. */
public final class ServedRoutes {
    /** Programs with other routes share the home, so theirs are kept too, but not for ever. */
    private static final int MOST_ROUTES = 20_000;

    private final Path file;
    private final Map<String, Set<String>> served = new LinkedHashMap<>();
    private final Map<String, Set<String>> today = new LinkedHashMap<>();

    public ServedRoutes(Path home, String namespace, Policy policy) {
        file = home.resolve("served-routes." + namespace);
        policy.reidentification()
                .settings()
                .forEach(route -> add(today, route.getKey().replaceAll("\\R", " "), route.getValue()));
        try {
            for (String line : Files.readAllLines(file)) {
                int space = line.indexOf(' ');
                add(served, line.substring(space + 1), line.substring(0, Math.max(0, space)));
            }
        } catch (IOException nothingServedYet) {
            served.clear();
        }
    }

    /** Several routes may have one name, as those of a preset do. */
    private static void add(Map<String, Set<String>> routes, String name, String settings) {
        routes.computeIfAbsent(name, unused -> new TreeSet<>()).add(settings);
    }

    /** The routes that were served with other settings. */
    List<String> edited() {
        return today.keySet().stream()
                .filter(name -> served.containsKey(name) && differs(name, name))
                .toList();
    }

    /** Those, and the new routes that do not name their writes as unmatched ones were named. */
    public List<String> editedOrNew() {
        return today.keySet().stream()
                .filter(name -> differs(name, served.containsKey(name) ? name : Subject.UNMATCHED))
                .toList();
    }

    private boolean differs(String name, String servedName) {
        Set<String> before = served.get(servedName);
        return before != null && !before.containsAll(today.getOrDefault(name, Set.of()));
    }

    void remember() {
        Map<String, Set<String>> all = new LinkedHashMap<>(today);
        served.forEach(all::putIfAbsent);
        String text = all.entrySet().stream()
                .limit(MOST_ROUTES)
                .flatMap(route -> route.getValue().stream().map(settings -> settings + " " + route.getKey() + "\n"))
                .collect(Collectors.joining());
        try {
            HomeFiles.publish(file, text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException readOnlyHome) {
            // Start-up can still tell from the ledger.
        }
    }
}
