package dev.semel.console.content;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A request's parameters as named lines of text. They are text because a
 * browser would round a long number, and an approver must see every digit.
 *
 * @param complete whether nothing was left out or shortened
 */
public record ParameterRows(Map<String, String> values, boolean complete) {
    static final int MAX_FIELDS = 1_000;
    static final int MAX_VALUE = 10_000;
    private static final int MAX_CHARACTERS = 1 << 20;

    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][\\w-]*");

    /** The proxy has limited the parameters already, by its own settings. */
    public static final JsonFactory AS_RECORDED = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .build())
            .build();

    static ParameterRows of(byte[] json) {
        Map<String, String> values = new LinkedHashMap<>();
        boolean complete = true;
        long characters = 0;
        try (JsonParser parser = AS_RECORDED.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                JsonStreamContext place = parser.getParsingContext();
                if (token.isScalarValue() || token.isStructStart()) {
                    String value =
                            token.isScalarValue() ? scalar(parser) : token == JsonToken.START_ARRAY ? "[]" : "{}";
                    JsonStreamContext holder = token.isScalarValue() ? place : place.getParent();
                    if (values.size() > MAX_FIELDS || characters > MAX_CHARACTERS) {
                        return new ParameterRows(values, false);
                    }
                    if (!holder.inRoot()) {
                        // A container stands as "{}" or "[]" only until its first member takes its place.
                        values.remove(name(holder.getParent()));
                        String name = name(holder);
                        values.put(name, value);
                        characters += name.length() + Math.min(value.length(), MAX_VALUE);
                        complete &= name.length() <= MAX_VALUE && value.length() <= MAX_VALUE;
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        values.remove("query", "{}");
        values.remove("body", "null");
        boolean keptWhole = values.remove("truncated") == null;
        return new ParameterRows(values, complete && keptWhole);
    }

    private static String scalar(JsonParser parser) throws IOException {
        return parser.currentToken() == JsonToken.VALUE_STRING ? '"' + parser.getText() + '"' : parser.getText();
    }

    /** Such as {@code body.lines[0].amount}. An odd name is quoted, so that no field can pose as another. */
    private static String name(JsonStreamContext innermost) {
        Deque<String> steps = new ArrayDeque<>();
        for (JsonStreamContext place = innermost; !place.inRoot(); place = place.getParent()) {
            if (place.inArray()) {
                steps.push("[" + place.getCurrentIndex() + "]");
            } else if (PLAIN_NAME.matcher(place.getCurrentName()).matches()) {
                steps.push((place.getParent().inRoot() ? "" : ".") + place.getCurrentName());
            } else {
                steps.push("[" + JsonNodeFactory.instance.textNode(place.getCurrentName()) + "]");
            }
        }
        return String.join("", steps);
    }
}
