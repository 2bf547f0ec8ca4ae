package dev.semel.policy;

import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.Suggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads who may operate Semel. */
final class OperatorSettings {

    private OperatorSettings() {}

    /** An operator whose token is blank is left out, so that sidecars can share the console's file without its secrets. */
    static List<Operator> operators(List<Setting> entries, List<String> routeNames) {
        List<Operator> operators = new ArrayList<>();
        Set<String> names = new HashSet<>(Set.of(Operator.BUILT_IN));
        Set<String> tokens = new HashSet<>();
        for (Setting entry : entries) {
            Section section = entry.named("an operator").section(List.of("name", "token", "can", "routes", "accounts"));
            Setting name = section.required("name", "finance.");
            Setting token = section.required("token", "\"${FINANCE_TOKEN}\".");
            if (!names.add(name.text())) {
                throw name.error("\"" + name.written() + "\" is taken. Give this operator another.");
            }
            if (!token.textOrBlank().matches("[!-~]*")) {
                throw token.error("must be printable ASCII without spaces, because it travels in a header.");
            }
            Operator operator = new Operator(
                    name.text(),
                    token.textOrBlank(),
                    section.required("can", "[view, approve, resolve].")
                            .setOf(right -> right.choice(Operator.Right.values())),
                    section.optional("routes")
                            .map(list -> list.setOf(route -> routeName(route, routeNames)))
                            .orElse(Set.of()),
                    section.optional("accounts")
                            .map(list -> list.setOf(Setting::text))
                            .orElse(Set.of()));
            if (!operator.token().isEmpty()) {
                if (!tokens.add(operator.token())) {
                    throw token.error("is another operator's too. Give each their own.");
                }
                operators.add(operator);
            }
        }
        return List.copyOf(operators);
    }

    private static String routeName(Setting route, List<String> known) {
        if (!known.contains(route.text())) {
            throw route.error("has \"" + route.written() + "\", but no route has that name. "
                    + Suggestions.advice(route.text(), known));
        }
        return route.text();
    }
}
