package dev.semel.cli.options;

import dev.semel.policy.yaml.Suggestions;
import dev.semel.runtime.Resources;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds the {@code SEMEL_} variables that nothing reads, which are probably mistyped. They get only a warning, because
 * one may be the agent's own, or be meant for another release.
 */
public final class UnknownVariables {
    private static final String PREFIX = "SEMEL_";

    /** The hooks' marker, and those of the scripts in a clone. */
    private static final Set<String> NOT_FLAGS = Set.of(ClientSetup.MARKER, "SEMEL_EXECUTABLE", "SEMEL_TOOLS");

    /** What Kubernetes sets in every pod for a Service such as semel-redis. */
    private static final Pattern SERVICE_LINK = Pattern.compile(
            "\\w+_(SERVICE_HOST|SERVICE_PORT\\w*|PORT_\\d+_(TCP|UDP|SCTP)\\w*)=.*|\\w+_PORT=(tcp|udp|sctp)://.*");

    private UnknownVariables() {}

    /** A sentence for each, without its value, which may be a secret. */
    public static List<String> warnings(Map<String, String> environment, Set<String> usedByRoutes) {
        List<String> flags = Resources.lines("variables.txt");
        return environment.entrySet().stream()
                .filter(variable -> variable.getKey().regionMatches(true, 0, PREFIX, 0, PREFIX.length()))
                .filter(variable -> !variable.getValue().isEmpty() && !isServiceLink(variable))
                .map(Map.Entry::getKey)
                .filter(name -> !flags.contains(name) && !NOT_FLAGS.contains(name) && !usedByRoutes.contains(name))
                .sorted()
                .map(name -> warning(name, flags))
                .toList();
    }

    private static boolean isServiceLink(Map.Entry<String, String> variable) {
        return SERVICE_LINK
                .matcher(variable.getKey() + "=" + variable.getValue())
                .matches();
    }

    private static String warning(String name, List<String> flags) {
        String sentence =
                "Semel ignores the variable " + name + ": it is no flag, and the configuration does not use it. ";
        return (sentence + Suggestions.advice(name, flags)).strip();
    }
}
