package dev.semel.request.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Masks a request's secrets wherever an answer repeats them. */
final class Echoes {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final List<String> secrets;

    Echoes(Stream<String> secrets) {
        this.secrets = secrets.filter(secret -> !secret.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    boolean areIn(String text) {
        return secrets.stream().anyMatch(text::contains);
    }

    /** A copy without them, and without the values of the members that have these names. */
    JsonNode mask(JsonNode value, Set<String> names) {
        if (value.isObject()) {
            ObjectNode object = NODES.objectNode();
            value.forEachEntry((name, member) ->
                    object.set(mask(name), names.contains(name) ? NODES.textNode(Secrets.MASK) : mask(member, names)));
            return object;
        }
        if (value.isArray()) {
            ArrayNode array = NODES.arrayNode();
            value.forEach(element -> array.add(mask(element, names)));
            return array;
        }
        String text = mask(value.asText());
        return text.equals(value.asText()) ? value : NODES.textNode(text);
    }

    String mask(String text) {
        String rest = text;
        for (String secret : secrets) {
            rest = rest.replace(secret, Secrets.MASK);
        }
        return rest;
    }
}
