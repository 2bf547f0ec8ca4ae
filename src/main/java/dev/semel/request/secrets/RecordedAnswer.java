package dev.semel.request.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.request.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What the record shows of an answer that was read for a write. It is masked as a request is, and hides that write's secrets too. */
public final class RecordedAnswer {
    private static final int LIMIT = 8 << 10;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final Echoes echoes;

    /** Takes the write's document as it was sent and as it is shown, and any further secrets that went with the read. */
    public RecordedAnswer(JsonNode sent, JsonNode shown, List<String> others) {
        String visible = shown.toString();
        echoes = new Echoes(
                SecretsInContext.parts(Stream.concat(others.stream(), SecretsInContext.valuesUnderMasks(shown, sent)))
                        .filter(secret -> !visible.contains(secret)));
    }

    /** A copy of the body without its secrets. Text that speaks of one and cannot be taken apart is hidden whole. */
    public JsonNode mask(JsonNode body) {
        if (!body.isTextual()) {
            return echoes.mask(Secrets.mask("body", body), Set.of());
        }
        String text = RecordedParameters.maskedText(body.textValue(), "");
        return echoes.mask(NODES.textNode(text == null ? Secrets.MASK : text), Set.of());
    }

    /** {@code {"answer": value}}, with {@code "truncated": true} if only a part of the value fits. */
    public static byte[] bytes(JsonNode masked) {
        Excerpt excerpt = Excerpt.of(masked, LIMIT);
        ObjectNode document = NODES.objectNode().set("answer", excerpt.value);
        return Json.bytes(excerpt.cut ? document.put("truncated", true) : document);
    }
}
