package dev.semel.request.secrets;

import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.request.Encodings;
import dev.semel.request.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells whether an answer may be stored where nothing is encrypted. */
public final class ResponseSecrets {
    private static final Set<String> UNREADABLE_TYPES = SecretRules.words("unreadable types");

    private static final Map<String, Set<String>> ECHOED_KEYS = SecretRules.table("echoed keys");
    private static final Pattern ROOT_NAMESPACE =
            Pattern.compile("\\s*+(?:<\\?[^>]*+>\\s*+)?<\\w++\\s++xmlns=\"([^\"]*+)\"");

    /** Go escapes each ampersand of a URL, and PHP each slash. */
    private static final Pattern JSON_ESCAPE = Pattern.compile("\\\\{1,7}+(?:u00([2-7]\\p{XDigit})|([/\"]))");

    /** What follows so many is searched as plain text. */
    private static final int MOST_OBJECTS = 50_000;

    /** A shorter id may stand within a secret by chance, as 7 does. */
    private static final int SHORTEST_DISTINCT_ID = 8;

    private ResponseSecrets() {}

    /**
     * Whether its headers or body hold a secret, or could without Semel seeing it.
     *
     * @param limit the most bytes to decompress
     */
    public static boolean areIn(Response answer, int limit) {
        Headers headers = answer.headers();
        if (headers.first(SecretsInContext.MARK) != null) {
            return true;
        }
        for (int i = 0; i < headers.size(); i++) {
            String value = headers.value(i);
            MemberName name = MemberName.of(headers.name(i));
            boolean named = name.maybeSecret()
                    && Masking.OF_ANSWERS.isSecret("", headers.name(i), "")
                    && Masking.saysSomething(value);
            if (named || (!SecretNames.isCursor(name.plain()) && areIn(value))) {
                return true;
            }
        }
        String text = text(answer, limit);
        return text == null || areIn(withoutEchoedKeys(text));
    }

    /** An idempotency key opens nothing, although its name may be that of a token. */
    static String withoutEchoedKeys(String body) {
        Matcher root = ROOT_NAMESPACE.matcher(body);
        if (!root.lookingAt()) {
            return body;
        }
        String rest = body;
        for (Map.Entry<String, Set<String>> rule : ECHOED_KEYS.entrySet()) {
            if (root.group(1).startsWith(rule.getKey())) {
                rest = rest.replaceAll("<(" + String.join("|", rule.getValue()) + ")>[^<]{0,64}+</\\1>", "");
            }
        }
        return rest;
    }

    /** Whether an answer's result id is a secret: by its shape, or because the answer has it under a secret's name. */
    public static boolean include(String resultId, @Nullable Response answer, int limit) {
        if (areIn(resultId)) {
            return true;
        }
        if (answer == null) {
            return false;
        }
        Headers headers = answer.headers();
        for (int i = 0; i < headers.size(); i++) {
            if (headers.value(i).contains(resultId) && Masking.OF_ANSWERS.isSecret("", headers.name(i), "")) {
                return true;
            }
        }
        String text = text(answer, limit);
        if (text == null) {
            return false;
        }
        String plain = unescaped(text);
        boolean usualId = Json.text(Json.member(text.getBytes(StandardCharsets.ISO_8859_1), "id"))
                .equals(resultId);
        if (usualId && (resultId.length() < SHORTEST_DISTINCT_ID || occurrences(resultId, plain) == 1)) {
            return false;
        }
        String masked = unescaped(Masking.OF_ANSWERS.text(text));
        return resultId.length() < SHORTEST_DISTINCT_ID
                ? plain.contains(resultId) && !masked.contains(resultId)
                : occurrences(resultId, masked) < occurrences(resultId, plain) && !isPartOfLonger(resultId, plain);
    }

    private static long occurrences(String id, String text) {
        return Pattern.compile(id, Pattern.LITERAL).matcher(text).results().count();
    }

    /** Stripe's {@code client_secret} begins with the id, which is no secret for that. */
    private static boolean isPartOfLonger(String id, String text) {
        return Pattern.compile(Pattern.quote(id) + "[\\w.:|-]").matcher(text).find();
    }

    static boolean areIn(String text) {
        Masking masking = Masking.OF_ANSWERS;
        String shown = masking.document(text);
        if (shown != null) {
            return !shown.equals(text);
        }
        // Large JSON and event streams are read one object at a time, and then what lies between those.
        StringBuilder rest = new StringBuilder();
        int at = 0;
        for (int[] object : text.indexOf('{') < 0 ? List.<int[]>of() : objects(text)) {
            String json = text.substring(object[0], object[1]);
            if (!masking.text(json).equals(json)) {
                return true;
            }
            // Something must stand in its place, because its name may be a secret's.
            rest.append(text, at, object[0]).append("{...}");
            at = object[1];
        }
        String plain = unescaped(rest.append(text, at, text.length()).toString());
        return !masking.words(plain).equals(plain);
    }

    /** Where the outermost JSON objects that are small enough for a tree start and end. */
    private static Deque<int[]> objects(String text) {
        Deque<int[]> objects = new ArrayDeque<>();
        Deque<Integer> starts = new ArrayDeque<>();
        boolean inString = false;
        int at = 0;
        while (at < text.length() && objects.size() + starts.size() < MOST_OBJECTS) {
            char next = text.charAt(at++);
            if (inString) {
                at += next == '\\' ? 1 : 0;
                inString = next != '"' && next != '\n';
            } else if (next == '{') {
                starts.push(at - 1);
            } else if (next == '}' && !starts.isEmpty()) {
                int start = starts.pop();
                if (at - start <= Masking.LONGEST_DOCUMENT) {
                    while (!objects.isEmpty() && objects.getLast()[0] > start) {
                        objects.removeLast();
                    }
                    objects.add(new int[] {start, at});
                }
            } else {
                inString = next == '"';
            }
        }
        return objects;
    }

    static String unescaped(String text) {
        if (text.indexOf('\\') < 0) {
            return text;
        }
        return JSON_ESCAPE
                .matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group(2)
                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    /** Null if it cannot be read. Names and tokens are ASCII, so dropping zeros is enough for UTF-16. */
    private static @Nullable String text(Response answer, int limit) {
        String type = Encodings.mediaType(answer.headers().first("Content-Type"));
        boolean readable = type.endsWith("json") || UNREADABLE_TYPES.stream().noneMatch(type::contains);
        if (!readable && answer.body().length > 0) {
            return null;
        }
        byte[] plain = Encodings.decodeWithin(answer.headers(), answer.body(), limit);
        return plain == null ? null : new String(plain, StandardCharsets.ISO_8859_1).replace("\0", "");
    }
}
