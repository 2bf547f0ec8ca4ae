package dev.semel.request.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.http.Text;
import dev.semel.request.Credentials;
import dev.semel.request.Encodings;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an operator may read of an answer: {@code {status, text, complete}}, with secrets masked. The text is null if
 * the body is too large to search, is no text, or holds a secret that cannot be picked out.
 */
public final class AnswerExcerpt {
    static final int LONGEST = 2 << 10;
    private static final int MOST_SEARCHED = 64 << 10;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final Response answer;
    private final String path;
    private final byte @Nullable [] body;
    private final Echoes echoes;

    /** A short secret is known only by coming back under the name that it was sent under. */
    private final Set<String> maskedNames = new HashSet<>();

    private AnswerExcerpt(Response answer, String path, String recorded, Stream<String> known) {
        this.answer = answer;
        this.path = path;
        body = answer.body().length > MOST_SEARCHED
                ? null
                : Encodings.decodeWithin(answer.headers(), answer.body(), MOST_SEARCHED);
        echoes = new Echoes(Stream.concat(
                known, body == null ? Stream.empty() : SecretsInContext.markedSecrets(answer, body, path)));
        if (recorded.contains(Secrets.MASK)) {
            noteMaskedNames("", Masking.parsed(recorded));
        }
    }

    /** For an answer that was stored for replays, and so was {@link SecretsInContext#marked} if need be. */
    public static ObjectNode ofStored(Response answer, String path, byte @Nullable [] recorded) {
        return new AnswerExcerpt(answer, path, text(recorded), Stream.empty()).document();
    }

    /** For an answer whose request is at hand. A refusal often quotes the credential or the value that it refuses. */
    public static ObjectNode of(
            Response answer, String path, byte @Nullable [] recorded, ParsedRequest request, Credentials credentials) {
        String shown = text(recorded);
        Headers secret =
                request.call().headers().without(name -> !Credentials.isSecretHeader(name.toLowerCase(Locale.ROOT)));
        Stream<String> outsideTheBody = Stream.of(
                        values(secret),
                        values(credentials.headers()),
                        credentials.values().values().stream().map(Json::text),
                        Stream.of(request.path().split("/")))
                .flatMap(values -> values);
        Stream<String> known = Stream.concat(
                SecretsInContext.hiddenValues(request, shown),
                SecretsInContext.parts(outsideTheBody).filter(part -> !shown.contains(part)));
        return new AnswerExcerpt(answer, path, shown, known).document();
    }

    private static String text(byte @Nullable [] bytes) {
        return bytes == null ? "" : new String(bytes, StandardCharsets.UTF_8);
    }

    /** Each header's value without its scheme, and each cookie's or login's parts. */
    private static Stream<String> values(Headers headers) {
        return IntStream.range(0, headers.size())
                .mapToObj(headers::value)
                .map(value -> value.replaceFirst("^[A-Za-z]++ ", "") + ";" + Credentials.basicLogin(value))
                .flatMap(value -> Stream.of(value.split("[;:=\\s]")));
    }

    private void noteMaskedNames(String name, JsonNode value) {
        if (value.asText().equals(Secrets.MASK)) {
            maskedNames.add(name);
        } else if (value.isArray()) {
            value.forEach(element -> noteMaskedNames(name, element));
        } else {
            value.forEachEntry(this::noteMaskedNames);
        }
    }

    private ObjectNode document() {
        ObjectNode document = NODES.objectNode()
                .put("status", answer.status())
                .putNull("text")
                .put("complete", false);
        String text = text(body);
        if (body == null || text.indexOf(0) >= 0 || text.indexOf('\uFFFD') >= 0) {
            return document;
        }
        JsonNode json = Masking.parsed(text);
        if (json.isContainerNode()) {
            JsonNode masked = Masking.OF_ANSWERS.tree("", Secrets.maskBody(path, json), Set.of());
            Excerpt excerpt = Excerpt.of(echoes.mask(masked, maskedNames), LONGEST);
            // Deep nesting makes the indents far longer than the values.
            String pretty = excerpt.value.toPrettyString();
            return document.put("text", pretty.length() > 4 * LONGEST ? excerpt.value.toString() : pretty)
                    .put("complete", !excerpt.cut);
        }
        if (!text.isEmpty() && !SecretNames.belowPath(path).isEmpty()) {
            // A store of secrets may answer with the bare secret.
            return document;
        }
        String masked = echoes.mask(Masking.OF_ANSWERS.text(Secrets.maskText(text)));
        String unescaped = ResponseSecrets.unescaped(masked);
        return ResponseSecrets.areIn(masked) || echoes.areIn(unescaped)
                ? document
                : document.put("text", Text.shortened(masked, LONGEST)).put("complete", masked.length() <= LONGEST);
    }
}
