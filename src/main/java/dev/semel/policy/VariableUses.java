package dev.semel.policy;

import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.Written;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a file uses environment variables. Whoever can move one, or change the host that it goes to, can read it. */
final class VariableUses {
    /** The settings whose text can reach a target. */
    private static final List<String> SENT = List.of("lookup", "precondition", "stamp", "provider-key");

    /** A variable, in a setting as it is written, for some requests. */
    private record Use(String variable, String setting, String value, String requests) {}

    private final Map<Use, Setting> uses = new LinkedHashMap<>();

    VariableUses(Map<String, Setting> top) {
        Setting shared = top.get("defaults");
        Map<String, Setting> defaults = shared == null || shared.isEmpty() ? Map.of() : shared.members();
        List<Setting> inherited = defaults.values().stream()
                .filter(setting -> SENT.contains(setting.name())
                        && !Written.of(setting).variables().isEmpty())
                .toList();
        defaults.values().forEach(setting -> add(setting, "defaults"));
        inherited.forEach(
                setting -> add(setting, Written.of(top.get("unmatched")).hash()));
        for (Setting setting : top.values()) {
            if (setting.name().equals("routes") && !setting.isEmpty()) {
                setting.items().forEach(route -> addRoute(route.named("a route").members(), inherited));
            } else if (!setting.name().equals("defaults")) {
                add(setting, "all");
            }
        }
    }

    private void addRoute(Map<String, Setting> route, List<Setting> inherited) {
        String requests = Written.of(route.get("match")).hash() + " "
                + Written.of(route.get("preset")).hash();
        route.values().forEach(setting -> add(setting, requests));
        inherited.stream()
                .filter(setting -> !route.containsKey(setting.name()))
                .forEach(setting -> add(setting, requests));
    }

    private void add(Setting setting, String requests) {
        Written written = Written.of(setting);
        // A pattern is sent nowhere, so a host's variable may serve new routes too.
        boolean pattern = setting.name().equals("match");
        for (String variable : written.variables()) {
            uses.putIfAbsent(
                    new Use(variable, setting.name(), pattern ? "" : written.hash(), pattern ? "" : requests), setting);
        }
    }

    /** The first use that the earlier file did not have. */
    Optional<String> firstNewSince(VariableUses earlier) {
        return uses.entrySet().stream()
                .filter(use -> !earlier.uses.containsKey(use.getKey()))
                .findFirst()
                .map(use -> "line " + use.getValue().line() + " uses the variable "
                        + use.getKey().variable() + " in a new way");
    }
}
