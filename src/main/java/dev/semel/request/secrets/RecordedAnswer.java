package dev.semel.request.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.request.Json;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What the record shows of an answer that was read for a write. It is masked as a request is, and hides that write's secrets too. */
public final class RecordedAnswer {
    private static final int LIMIT = 8 << 10;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final List<String> secrets;

    /** Takes the write's document as it was sent and as it is shown, and any further secrets that went with the read. */
    public RecordedAnswer(JsonNode sent, JsonNode shown, List<String> others) {
        String visible = shown.toString();
        secrets = SecretsInContext.parts(Stream.concat(others.stream(), SecretsInContext.masked(shown, sent)))
                .filter(secret -> !visible.contains(secret))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** A copy of the body without its secrets. Text that speaks of one and cannot be taken apart is hidden whole. */
    public JsonNode mask(JsonNode body) {
        if (!body.isTextual()) {
            return withoutEchoes(Secrets.mask("body", body));
        }
        String text = RecordedParameters.maskedText(body.textValue(), "");
        return withoutEchoes(NODES.textNode(text == null ? Secrets.MASK : text));
    }

    private JsonNode withoutEchoes(JsonNode value) {
        if (value.isObject()) {
            ObjectNode object = NODES.objectNode();
            value.forEachEntry((name, member) -> object.set(withoutEchoes(name), withoutEchoes(member)));
            return object;
        }
        if (value.isArray()) {
            ArrayNode array = NODES.arrayNode();
            value.forEach(element -> array.add(withoutEchoes(element)));
            return array;
        }
        String text = withoutEchoes(value.asText());
        return text.equals(value.asText()) ? value : NODES.textNode(text);
    }

    private String withoutEchoes(String text) {
        String rest = text;
        for (String secret : secrets) {
            rest = rest.replace(secret, Secrets.MASK);
        }
        return rest;
    }

    /** {@code {"answer": value}}, with {@code "truncated": true} if only a part of the value fits. */
    public static byte[] bytes(JsonNode masked) {
        Excerpt excerpt = Excerpt.of(masked, LIMIT);
        ObjectNode document = NODES.objectNode().set("answer", excerpt.value);
        return Json.bytes(excerpt.cut ? document.put("truncated", true) : document);
    }
}
