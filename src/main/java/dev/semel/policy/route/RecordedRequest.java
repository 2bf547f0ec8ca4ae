package dev.semel.policy.route;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Limits;
import dev.semel.operation.Operation;
import dev.semel.policy.expression.Expression;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.request.secrets.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** An operation's request as far as its record keeps it, for expressions to read when the request itself is gone. */
public final class RecordedRequest {
    private static final String NEVER_KEPT = "headers|claims";

    /** What shows that an expression needs a part of the request that no record keeps. */
    public static final Pattern HEADERS = mentionOf(NEVER_KEPT);

    private final Operation operation;
    private final ObjectNode kept;

    /** The members of the request that this record lacks, separated by bars. */
    private final String missing;

    RecordedRequest(Operation operation, Limits limits) {
        this.operation = operation;
        byte[] parameters = operation.revision().parameters();
        kept = parameters != null && Json.parse(parameters, limits.jsonDepth() + 1) instanceof ObjectNode object
                ? object
                : JsonNodeFactory.instance.objectNode();
        missing = kept.has("body") && !kept.has("truncated") ? NEVER_KEPT : NEVER_KEPT + "|body|query";
    }

    private static Pattern mentionOf(String members) {
        return Pattern.compile("\\b(?:" + members + ")\\b");
    }

    boolean isEnoughFor(LookUpSettings lookUp) {
        return !lookUp.reads(missing);
    }

    /** With that route's captures, which replace those of an earlier call. */
    ObjectNode documentFor(Route route) {
        return kept.set(
                "captures",
                RequestView.captures(
                        route.matchFor(operation), operation.revision().path()));
    }

    /**
     * The route that it would meet today, which an edit may have changed. Nothing if the record cannot show that.
     *
     * @param candidates the routes that its method and URL fit, in their order
     */
    Optional<Route> routeAmong(List<Route> candidates) {
        Pattern lacking = mentionOf(missing);
        for (Route route : candidates) {
            if (route.conditions.stream().anyMatch(when -> when.mentions(lacking))) {
                return Optional.empty();
            }
            ObjectNode document = documentFor(route);
            Expression.Bindings bindings = new Expression.Bindings(() -> document, null);
            try {
                if (route.conditions.stream().allMatch(when -> when.holds(document, bindings))) {
                    return Optional.of(route);
                }
            } catch (InvalidRequest failsOnTheRecord) {
                return Optional.empty();
            }
            if (document.toString().contains(Secrets.MASK)) {
                // The condition may have held for the value itself.
                return Optional.empty();
            }
        }
        return Optional.empty();
    }
}
