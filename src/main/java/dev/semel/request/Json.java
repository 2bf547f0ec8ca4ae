package dev.semel.request;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes parts of JSON texts, without a tree where one member is all that is needed. */
public final class Json {
    private static final int LONGEST_NUMBER = 1000;
    private static final int LARGEST_SCALE = 10_000;
    private static final int MOST_MEMBER_VALUES = 100;

    /** Each element costs some memory however short it is. */
    private static final int MOST_ELEMENTS = 100_000;

    private Json() {}

    /** The text's value, or a missing node if it is not well-formed and unambiguous. */
    public static JsonNode parse(byte[] text, int depthLimit) {
        try {
            return JsonTree.whole(text, depthLimit);
        } catch (Unparsable e) {
            return MissingNode.getInstance();
        }
    }

    /** As {@link #member}, but of the first element if the text is an array. */
    public static JsonNode memberOfFirst(byte[] text, String name) {
        JsonCursor json = new JsonCursor(text);
        json.take('[');
        return member(json, name);
    }

    /** The name of the first member, of the first element if the text is an array; empty if there is none. */
    public static String firstName(byte[] wellFormed) {
        JsonCursor json = new JsonCursor(wellFormed);
        json.take('[');
        return json.take('{') && json.peek() == '"' ? json.text() : "";
    }

    /** The value under these names, or a missing node. Of a large container it gives only the start. */
    public static JsonNode member(byte[] text, String... names) {
        return member(new JsonCursor(text), names);
    }

    private static JsonNode member(JsonCursor json, String... names) {
        try {
            return enter(json, names)
                    ? new JsonTree(json, Integer.MAX_VALUE, MOST_MEMBER_VALUES).read()
                    : MissingNode.getInstance();
        } catch (Unparsable e) {
            return MissingNode.getInstance();
        }
    }

    /** The texts of the elements of the array under these names. None if it is no well-formed array, or a huge one. */
    public static List<byte[]> elements(byte[] text, String... names) {
        JsonCursor json = new JsonCursor(text);
        List<byte[]> elements = new ArrayList<>();
        try {
            boolean isArray = enter(json, names) && json.take('[');
            for (boolean more = isArray && !json.take(']'); more; more = json.more(']')) {
                int start = json.at;
                json.skip();
                elements.add(Arrays.copyOfRange(text, start, json.at));
                if (elements.size() > MOST_ELEMENTS) {
                    return List.of();
                }
            }
            return elements;
        } catch (Unparsable e) {
            return List.of();
        }
    }

    /** The text with another value for one of its members, which {@link #member} must have found. */
    public static byte[] withMember(byte[] text, JsonNode value, String... names) {
        JsonCursor json = new JsonCursor(text);
        Unparsable.unless(enter(json, names));
        int start = json.at;
        json.skip();
        ByteSplice splice = new ByteSplice(text);
        splice.replace(start, json.at, bytes(value));
        return splice.finish();
    }

    /** Moves to the value under these names, if there is one. */
    private static boolean enter(JsonCursor json, String... names) {
        for (String name : names) {
            boolean more = json.take('{') && !json.take('}');
            for (; more && !json.name().equals(name); more = json.more('}')) {
                json.skip();
            }
            if (!more) {
                return false;
            }
        }
        return true;
    }

    public static byte[] bytes(JsonNode value) {
        return value.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** A string as it is, a number in its one plain spelling, and anything else as JSON. */
    public static String text(JsonNode value) {
        BigDecimal number = value.isNumber() ? decimal(value.asText()) : null;
        if (number != null) {
            return number.stripTrailingZeros().toPlainString();
        }
        return value.isTextual() ? value.textValue() : value.toString();
    }

    /** The number that the text spells, or null if it is none, or so long or large that using it would be slow. */
    public static @Nullable BigDecimal decimal(String text) {
        try {
            BigDecimal exact = text.length() > LONGEST_NUMBER ? null : new BigDecimal(text);
            return exact == null || Math.abs((long) exact.scale()) > LARGEST_SCALE ? null : exact;
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
