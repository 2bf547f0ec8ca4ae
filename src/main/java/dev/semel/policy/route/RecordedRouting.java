package dev.semel.policy.route;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.operation.Operation;
import dev.semel.policy.expression.Expression;
import dev.semel.request.InvalidRequest;
import dev.semel.request.secrets.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Which route an operation's request would meet today, as far as its record shows. An edit may have moved it. */
final class RecordedRouting {
    private static final Pattern NEVER_KEPT = Pattern.compile("\\b(?:headers|claims)\\b");
    private static final Pattern MAY_BE_CUT = Pattern.compile("\\b(?:body|query)\\b");

    private RecordedRouting() {}

    /**
     * Nothing if a condition on the way needs what the record lacks.
     *
     * @param candidates the routes that its method and URL fit, in their order
     * @param kept the record's parameters
     */
    static Optional<Route> routeOf(Operation operation, List<Route> candidates, ObjectNode kept) {
        boolean whole = kept.has("body") && !kept.has("truncated");
        for (Route route : candidates) {
            if (route.conditions.stream()
                    .anyMatch(when -> when.mentions(NEVER_KEPT) || (!whole && when.mentions(MAY_BE_CUT)))) {
                return Optional.empty();
            }
            kept.set(
                    "captures",
                    RequestView.captures(
                            route.matchFor(operation), operation.revision().path()));
            Expression.Bindings bindings = new Expression.Bindings(() -> kept, null);
            try {
                if (route.conditions.stream().allMatch(when -> when.holds(kept, bindings))) {
                    return Optional.of(route);
                }
            } catch (InvalidRequest failsOnTheRecord) {
                return Optional.empty();
            }
            if (kept.toString().contains(Secrets.MASK)) {
                // The condition may have held for the value itself.
                return Optional.empty();
            }
        }
        return Optional.empty();
    }
}
