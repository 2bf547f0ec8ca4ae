package dev.semel.request;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request with its {@link Prose} left out, and the numbers, ids and addresses that stood in that prose. */
public final class ProselessRequest {
    /** No model writes more than this, and a larger body is left as it is. */
    private static final int LARGEST_BODY = 256 << 10;

    private static final int MOST_FIGURES = 16;
    private static final int FIGURE_DIGITS = 8;

    /** How often a document may stand inside a string. */
    private static final int MOST_LAYERS = 3;

    private static final String GAP = "…";

    private static final Pattern GRAPHQL =
            Pattern.compile("\\s*+(?:#[^\\n]*+\\s*+)*+(?:mutation|query|subscription|fragment)\\b[^{]*+\\{");
    private static final Pattern GRAPHQL_ARGUMENT = Pattern.compile(
            "(?s)(?<!\\w)(\\w++)\\s*+:\\s*+\\[?\\s*+(\"\"\"(?:[^\"]++|\"(?!\"\"))*+\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\")");
    private static final Pattern XML_TEXT = Pattern.compile("<(?:[\\w.-]++:)?([\\w.-]++)[^<>]*+>([^<]++)(?=</)");

    /** Markup and escapes hold digits that are no figures. */
    private static final Pattern MARKUP = Pattern.compile("(?m)</?[a-zA-Z][a-zA-Z0-9]*+(?:\\s[^<>]*+)?/?>|&#?\\w++;"
            + "|\\\\u[0-9a-fA-F]{4}|\\\\[nrt]|^\\s{0,8}+\\d{1,2}[.)]\\s");

    private static final Pattern TOKEN = Pattern.compile("[@A-Za-z0-9](?:[\\w@/%+=&?#-]++|[.:](?=[\\w/])|,(?=\\d))*+");
    private static final Pattern NUMBER =
            Pattern.compile("(\\d{1,3}(?:,\\d{3})++|\\d++)(?:(\\.\\d*[1-9])0*+|[.:]0++)?(?:%|st|nd|rd|th|am|pm)?");

    private final ParsedRequest whole;
    private final SortedSet<String> figures = new TreeSet<>();
    private final ParsedRequest request;

    public ProselessRequest(ParsedRequest whole) {
        this.whole = whole;
        request = whole.with(withoutProse(whole.query), withoutProse(whole.body));
    }

    /** The very same object if it has no prose. */
    public ParsedRequest request() {
        return request;
    }

    /** Short hashes of the figures. If they are too many, the last stands for all the rest. */
    public List<String> figures(String salt) {
        Hash hash = new Hash();
        List<String> hashes = new ArrayList<>();
        int left = figures.size();
        for (String figure : figures) {
            hash.add(salt).add(figure);
            if (--left == 0 || hashes.size() < MOST_FIGURES - 1) {
                hashes.add(hash.finish().substring(0, FIGURE_DIGITS));
            }
        }
        return List.copyOf(hashes);
    }

    private Body withoutProse(Body part) {
        try {
            if (part.bytes().length > LARGEST_BODY) {
                return part;
            }
            if (part instanceof NamedFields fields) {
                return fields(fields);
            }
            if (part instanceof RawBody raw) {
                return raw(raw);
            }
            byte[] json = json(part.bytes(), Prose.IF_SENTENCE, 1);
            return json == null ? part : new JsonBody(json, whole.depthLimit());
        } catch (Unparsable | InvalidRequest e) {
            return part;
        }
    }

    private Body fields(NamedFields form) {
        List<@Nullable JsonNode> values = new ArrayList<>();
        boolean changed = false;
        for (NamedFields.Field field : form.fields) {
            JsonNode value = form.valueOf(field);
            String text = value.isTextual() ? text(value.textValue(), Prose.IF_SENTENCE.member(field.name()), 1) : null;
            values.add(text == null ? value : TextNode.valueOf(text));
            changed |= text != null;
        }
        return changed ? form.rewritten(values, List.of()) : form;
    }

    private Body raw(RawBody raw) {
        String text = raw.isFile() ? null : raw.text();
        if (text == null || text.isEmpty()) {
            return raw;
        }
        boolean words = List.of("text/plain", "text/markdown", "text/html").contains(raw.type());
        String stripped = raw.type().endsWith("xml")
                ? named(XML_TEXT, text)
                : text(text, words ? Prose.ALWAYS : Prose.IF_SENTENCE, 1);
        return stripped == null
                ? raw
                : new RawBody(stripped.getBytes(StandardCharsets.UTF_8), raw.type(), raw.depthLimit());
    }

    /** The text without its prose, or null if it has none. */
    private @Nullable String text(String text, Prose kind, int layer) {
        if (layer < MOST_LAYERS && (text.startsWith("{") || text.startsWith("["))) {
            byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
            if (isJson(bytes)) {
                byte[] json = json(bytes, kind, layer + 1);
                return json == null ? null : new String(json, StandardCharsets.UTF_8);
            }
        }
        if (text.indexOf('{') > 0 && GRAPHQL.matcher(text).lookingAt()) {
            return named(GRAPHQL_ARGUMENT, text);
        }
        return isProse(text, kind) ? GAP : null;
    }

    private boolean isJson(byte[] bytes) {
        try {
            CanonicalJson.of(bytes, whole.depthLimit());
            return true;
        } catch (Unparsable | InvalidRequest e) {
            return false;
        }
    }

    /** The same for a text in which the pattern finds a name and a value. */
    private @Nullable String named(Pattern pair, String text) {
        StringBuilder stripped = new StringBuilder();
        int copied = 0;
        for (Matcher found = pair.matcher(text); found.find(); ) {
            if (isProse(unquoted(found.group(2)), Prose.IF_SENTENCE.member(found.group(1)))) {
                stripped.append(text, copied, found.start(2)).append(GAP);
                copied = found.end(2);
            }
        }
        return copied == 0 ? null : stripped.append(text, copied, text.length()).toString();
    }

    private static String unquoted(String value) {
        int quotes = value.startsWith("\"\"\"") ? 3 : value.startsWith("\"") ? 1 : 0;
        return value.length() < 2 * quotes ? value : value.substring(quotes, value.length() - quotes);
    }

    private byte @Nullable [] json(byte[] bytes, Prose kind, int layer) {
        ByteSplice splice = new ByteSplice(bytes);
        value(new JsonCursor(bytes), kind, layer, splice);
        return splice.isEmpty() ? null : splice.finish();
    }

    /** Passes one value of well-formed JSON, and cuts out its prose. */
    private void value(JsonCursor json, Prose kind, int layer, ByteSplice splice) {
        if (json.take('{')) {
            for (boolean more = !json.take('}'); more; more = json.more('}')) {
                String name = json.name();
                boolean scalar = "\"{[".indexOf(json.peek()) < 0;
                value(json, scalar ? kind : kind.member(name), layer, splice);
            }
        } else if (json.take('[')) {
            for (boolean more = !json.take(']'); more; more = json.more(']')) {
                value(json, kind, layer, splice);
            }
        } else if (json.peek() == '"') {
            int start = json.at;
            String stripped = text(json.text(), kind, layer);
            if (stripped != null) {
                splice.replace(start, json.at, Json.bytes(TextNode.valueOf(stripped)));
            }
        } else {
            json.scalar();
        }
    }

    /** Whether the text is prose. If so, its figures are noted. */
    private boolean isProse(String text, Prose kind) {
        if (!kind.covers(text)) {
            return false;
        }
        if (hasFigure(text)) {
            TOKEN.matcher(MARKUP.matcher(text).replaceAll(" "))
                    .results()
                    .map(MatchResult::group)
                    .filter(ProselessRequest::hasFigure)
                    .forEach(figure -> figures.add(spelt(figure)));
        }
        return true;
    }

    private static boolean hasFigure(String text) {
        return text.contains("://") || text.chars().anyMatch(next -> next == '@' || (next >= '0' && next <= '9'));
    }

    /** {@code 1,200.50} is {@code 1200.5}, and {@code 3:00pm} is {@code 3}. */
    private static String spelt(String figure) {
        String lower = figure.toLowerCase(Locale.ROOT);
        String bare = lower.endsWith("?") ? lower.substring(0, lower.length() - 1) : lower;
        Matcher number = NUMBER.matcher(bare);
        return number.matches()
                ? number.group(1).replace(",", "") + (number.group(2) == null ? "" : number.group(2))
                : bare;
    }
}
