package dev.semel.request.secrets;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.request.Json;
import dev.semel.request.JsonBody;
import dev.semel.request.ParsedRequest;
import dev.semel.request.RawBody;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * What the record shows of a request: {@code {method, host, path, query, body}} with secrets masked, and
 * {@code "truncated": true} if more than secrets and files' contents is left out.
 */
public final class RecordedParameters {
    public static final int USUAL_LIMIT = 64 << 10;

    private RecordedParameters() {}

    /** For a route that names nothing to hide. A JSON body without secrets is shown as it was written. */
    public static byte[] of(ParsedRequest request, String shownPath) {
        JsonNode query = Secrets.mask("query", request.query.value());
        if (!(request.body instanceof JsonBody json)) {
            return of(request, shownPath, query, maskedBody(request, true), USUAL_LIMIT);
        }
        byte[] bytes = json.bytes();
        JsonNode sample = json.sample();
        JsonNode masked = Secrets.maskBody(request.path(), sample);
        return bytes.length <= USUAL_LIMIT && bytes[0] > 0 && masked.equals(sample)
                ? join(request, shownPath, query, bytes, false)
                : of(request, shownPath, query, masked, USUAL_LIMIT);
    }

    /** For a query and a body that are masked already. */
    public static byte[] of(ParsedRequest request, String shownPath, JsonNode query, JsonNode body, int limit) {
        Excerpt excerpt = Excerpt.of(body, limit);
        boolean withheld = request.body instanceof RawBody raw
                && request.hasRawBody()
                && !raw.isFile()
                && body.asText().equals(raw.description());
        return join(request, shownPath, query, Json.bytes(excerpt.value), excerpt.cut || withheld);
    }

    /**
     * The body's value with its secrets masked. Text that speaks of a secret and cannot be taken apart is only described.
     *
     * @param trusted false if the route knows of secrets in its bodies, which it cannot pick out of raw text
     */
    public static JsonNode maskedBody(ParsedRequest request, boolean trusted) {
        if (!(request.body instanceof RawBody raw) || !request.hasRawBody()) {
            return Secrets.maskBody(request.path(), request.body.value());
        }
        String text = trusted ? raw.text() : null;
        String shown = text == null ? null : maskedText(text, request.path());
        return JsonNodeFactory.instance.textNode(shown == null ? raw.description() : shown);
    }

    static @Nullable String maskedText(String text, String path) {
        // UTF-16 passes for UTF-8, with a zero between the letters of each name.
        if (text.indexOf(0) >= 0 || !SecretNames.belowPath(path).isEmpty()) {
            return null;
        }
        boolean isMarkup = text.replace("\uFEFF", "").stripLeading().startsWith("<");
        String xml = isMarkup ? Masking.OF_REQUESTS.document(text) : null;
        if (xml != null) {
            return xml;
        }
        return Secrets.mentionedIn(text) || (isMarkup && text.contains("methodCall")) ? null : Secrets.maskText(text);
    }

    private static byte[] join(ParsedRequest request, String path, JsonNode query, byte[] body, boolean truncated) {
        JsonStringEncoder quoting = JsonStringEncoder.getInstance();
        StringBuilder head = new StringBuilder(truncated ? "{\"truncated\":true," : "{");
        quoting.quoteAsString(request.call().method(), head.append("\"method\":\""));
        quoting.quoteAsString(request.call().destination().host(), head.append("\",\"host\":\""));
        quoting.quoteAsString(path, head.append("\",\"path\":\""));
        // Most writes have no query, and Jackson sets up a whole generator to print one.
        head.append("\",\"query\":").append(query.isObject() && query.isEmpty() ? "{}" : query);
        byte[] start = head.append(",\"body\":").toString().getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(start.length + body.length + 1)
                .put(start)
                .put(body)
                .put((byte) '}')
                .array();
    }
}
