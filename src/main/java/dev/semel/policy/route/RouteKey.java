package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.operation.Reason;
import dev.semel.policy.expression.Expression;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The values that a route's {@code key} finds in a request. Their spelling is a stored format. */
final class RouteKey {
    private static final char UNDECODABLE = 0xfffd;

    /** jq writes a missing value into text as this word, which would give every such request the same key. */
    private static final Pattern NULL_AS_TEXT = Pattern.compile("(?<![A-Za-z0-9])null(?![A-Za-z0-9])");

    private RouteKey() {}

    static List<String> parts(RequestView view, JsonNode document) {
        List<Expression> key = view.route().key;
        List<String> parts = new ArrayList<>();
        for (Expression expression : key) {
            List<JsonNode> values = expression.values(document, new Expression.Bindings(() -> document, null));
            // A list in jq means what a list in YAML does.
            boolean isTheList =
                    key.size() == 1 && values.size() == 1 && values.get(0).isArray();
            JsonNode all = isTheList
                    ? values.get(0)
                    : JsonNodeFactory.instance.arrayNode().addAll(values);
            spelt(all, expression).forEach(part -> parts.add(Json.text(part)));
        }
        String whole = KeyHeaders.checked(String.join("/", parts), "The value of the route's key", view.limits());
        if (whole.indexOf(UNDECODABLE) >= 0) {
            throw new InvalidRequest(
                    Reason.KEY_INVALID, "The value of the route's key is not UTF-8, so it could pass for another.");
        }
        return parts;
    }

    /** The value with its members in order, and each scalar as text. */
    private static JsonNode spelt(JsonNode value, Expression expression) {
        if (NULL_AS_TEXT.matcher(value.asText()).find()
                || (value.isContainerNode() ? value.isEmpty() : value.asText().isBlank())) {
            throw new InvalidRequest(
                    Reason.KEY_REQUIRED,
                    "The request lacks a value for the route's " + expression + ", which is " + expression.written()
                            + ". Send it with that value.");
        }
        if (value.isObject()) {
            ObjectNode sorted = JsonNodeFactory.instance.objectNode();
            value.properties().stream()
                    .sorted(Map.Entry.comparingByKey())
                    .forEach(member -> sorted.set(member.getKey(), spelt(member.getValue(), expression)));
            return sorted;
        }
        if (value.isArray()) {
            ArrayNode elements = JsonNodeFactory.instance.arrayNode();
            value.forEach(element -> elements.add(spelt(element, expression)));
            return elements;
        }
        return JsonNodeFactory.instance.textNode(Json.text(value));
    }
}
