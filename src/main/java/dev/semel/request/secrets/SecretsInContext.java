package dev.semel.request.secrets;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Response;
import dev.semel.request.JsonBody;
import dev.semel.request.ParsedRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the secrets in an answer that only its request reveals: a key that it asked for, or a credential or masked value that
 * comes back. The ledger never has the request in clear, so such an answer is marked for it.
 */
public final class SecretsInContext {
    /** No caller is shown Semel's own headers. */
    static final String MARK = "Semel-Holds-Secret";

    private static final Pattern KEY_MAKER = Pattern.compile(String.join("|", SecretRules.lines("key makers")));
    private static final Set<String> MADE_KEYS = SecretRules.words("made keys");
    private static final Pattern LONG_MEMBER = Pattern.compile("\"([\\w-]{1,32}+)\"\\s*+:\\s*+\"([^\"\\s]{16,}+)\"");
    private static final Pattern PLACE = Pattern.compile("(\\d{1,9})\\+(\\d{1,9})");
    private static final Pattern WORD = Pattern.compile("[\\w-]{8,}+");

    /** A shorter value may stand in an answer by chance. */
    private static final int SHORTEST_ECHO = 6;

    private static final int MOST_ECHOES = 256;

    private SecretsInContext() {}

    /**
     * The answer, marked if it holds such a secret.
     *
     * @param body the answer's, without its coding
     * @param recorded the request as {@link RecordedParameters} shows it
     * @param credentials see {@link SentCredentials}
     */
    public static Response marked(
            Response answer,
            byte[] body,
            String path,
            byte[] recorded,
            Supplier<ParsedRequest> request,
            List<String> credentials) {
        String shown = new String(recorded, StandardCharsets.UTF_8);
        boolean masked = shown.contains(Secrets.MASK);
        if (!masked && credentials.isEmpty() && !KEY_MAKER.matcher(path).find()) {
            return answer;
        }
        Stream<String> sought = Stream.concat(
                credentials.stream().filter(secret -> !shown.contains(secret)),
                masked ? hiddenValues(request.get(), shown) : Stream.empty());
        String text = searched(answer, body);
        return marked(answer, text, sought, madeKeys(text, path).findAny().isPresent());
    }

    /** The same for what a look-up found, whose body has no coding. */
    public static Response marked(Response found, List<String> credentials) {
        return marked(found, searched(found, found.body()), credentials.stream(), false);
    }

    /** Only the places of the secrets are noted, so that the mark itself tells nothing. */
    private static Response marked(Response answer, String text, Stream<String> sought, boolean hasMadeKey) {
        String places = sought.filter(text::contains)
                .map(value -> text.indexOf(value) + "+" + value.length())
                .collect(Collectors.joining(" "));
        return places.isEmpty() && !hasMadeKey
                ? answer
                : answer.withHeaders(answer.headers().with(MARK, places.isEmpty() ? "true" : places));
    }

    /** The secrets for which an answer was {@link #marked}. */
    static Stream<String> markedSecrets(Response answer, byte[] body, String path) {
        String text = searched(answer, body);
        Stream<String> echoes = PLACE.matcher(String.valueOf(answer.headers().first(MARK)))
                .results()
                .map(place -> {
                    int start = Math.min(Integer.parseInt(place.group(1)), text.length());
                    return text.substring(start, Math.min(start + Integer.parseInt(place.group(2)), text.length()));
                });
        return Stream.concat(echoes, madeKeys(text, path));
    }

    private static String searched(Response answer, byte[] body) {
        StringBuilder all =
                new StringBuilder(ResponseSecrets.withoutEchoedKeys(new String(body, StandardCharsets.UTF_8)));
        for (int i = 0; i < answer.headers().size(); i++) {
            all.append('\n').append(answer.headers().value(i));
        }
        return ResponseSecrets.unescaped(all.toString());
    }

    /** A key that the path has in it is the name of an object. */
    private static Stream<String> madeKeys(String answer, String path) {
        if (!KEY_MAKER.matcher(path).find()) {
            return Stream.empty();
        }
        return LONG_MEMBER
                .matcher(answer)
                .results()
                .filter(member -> MADE_KEYS.contains(SecretNames.plain(member.group(1))))
                .map(member -> member.group(2))
                .filter(key -> !path.contains(key));
    }

    /** What the request holds and its record, {@code shown}, does not. */
    static Stream<String> hiddenValues(ParsedRequest request, String shown) {
        JsonNode record = Masking.parsed(shown);
        // The record shows only the start of a large body, whose whole tree might not fit in memory.
        JsonNode sent = request.body instanceof JsonBody json ? json.sample() : request.body.value();
        Stream<String> segments = record.path("path").asText().contains(Secrets.MASK)
                ? Stream.of(request.path().split("/"))
                : Stream.empty();
        return parts(Stream.of(
                                segments,
                                valuesUnderMasks(record.path("query"), request.query.value()),
                                valuesUnderMasks(record.path("body"), sent))
                        .flatMap(values -> values))
                .filter(value -> !shown.contains(value));
    }

    /** What to search an answer for. Of a URL or a statement, only a part is secret. */
    static Stream<String> parts(Stream<String> masked) {
        return masked.flatMap(value -> Stream.concat(
                        Stream.of(value), WORD.matcher(value).results().map(MatchResult::group)))
                .filter(value -> value.length() >= SHORTEST_ECHO)
                .limit(MOST_ECHOES);
    }

    /** The values that were sent where the record has a mask, but for those that any answer may hold. */
    static Stream<String> valuesUnderMasks(JsonNode shown, JsonNode sent) {
        if (shown.isObject()) {
            return shown.propertyStream()
                    .filter(member -> !SecretNames.isCursor(SecretNames.plain(member.getKey())))
                    .flatMap(member -> valuesUnderMasks(member.getValue(), sent.path(member.getKey())));
        }
        if (shown.isArray()) {
            return IntStream.range(0, shown.size()).boxed().flatMap(i -> valuesUnderMasks(shown.get(i), sent.path(i)));
        }
        return shown.asText().contains(Secrets.MASK) ? leaves(sent) : Stream.empty();
    }

    private static Stream<String> leaves(JsonNode value) {
        return value.isContainerNode()
                ? value.valueStream().flatMap(SecretsInContext::leaves)
                : Stream.of(value.asText());
    }
}
