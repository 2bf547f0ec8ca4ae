package dev.semel.search;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a person typed. Each word must begin a word of the operation, whatever its letter case and accents. */
final class SearchWords {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    /** The letters whose marks Unicode does not take apart. */
    private static final Map<String, String> STROKED =
            Map.of("ł", "l", "ø", "o", "đ", "d", "ħ", "h", "ı", "i", "ß", "ss");

    private static final Pattern ACCENTS =
            Pattern.compile("[\\u0300-\\u036f" + String.join("", STROKED.keySet()) + "]");
    private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");
    private static final Pattern OUTER_PUNCTUATION = Pattern.compile("^[\\p{P}\\p{Sc}]+|[\\p{P}\\p{Sc}]+$");
    private static final Pattern START_OF_ID = Pattern.compile("(op_|semel)[0-9a-f]+");

    /** Thai comes first of the scripts that put no space between words. */
    private static final int FIRST_UNSPACED = 0x0E00;

    private final List<String> words;
    private final boolean seeksId;

    SearchWords(String text) {
        words = SPACES.splitAsStream(folded(text))
                .filter(word -> !word.isEmpty())
                .map(word -> {
                    String bare = OUTER_PUNCTUATION.matcher(word).replaceAll("");
                    return bare.isEmpty() ? word : bare;
                })
                .distinct()
                .toList();
        seeksId = words.stream().anyMatch(START_OF_ID.asMatchPredicate());
    }

    boolean areIn(Operation operation) {
        Subject subject = operation.subject();
        Revision revision = operation.revision();
        List<String> missing = new ArrayList<>(words);
        if (seeksId) {
            // Only from their start, or every short number would be found in some id.
            missing.removeIf(word -> START_OF_ID.matcher(word).matches()
                    && (operation.id().toString().startsWith(word)
                            || operation.id().reference().startsWith(word)));
        }
        return strike(missing, revision.summary())
                || strike(missing, subject.intent())
                || strike(missing, subject.eventName())
                || strike(missing, operation.resultId())
                || strike(missing, revision.path())
                || strikeValues(missing, revision.parameters());
    }

    /** The names of fields are left out, because every operation of a route has them. */
    private static boolean strikeValues(List<String> missing, byte @Nullable [] parameters) {
        if (parameters == null) {
            return false;
        }
        try (JsonParser parser = JSON.createParser(parameters)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if ((token == JsonToken.VALUE_STRING || token.isNumeric()) && strike(missing, parser.getText())) {
                    return true;
                }
            }
            return false;
        } catch (IOException nestedTooDeeply) {
            return false;
        }
    }

    /** Takes the words that the text has from those that are missing, and gives whether none is left. */
    private static boolean strike(List<String> missing, @Nullable String text) {
        if (text != null) {
            String folded = folded(text);
            missing.removeIf(word -> beginsAWord(word, folded));
        }
        return missing.isEmpty();
    }

    private static boolean beginsAWord(String word, String text) {
        char first = word.charAt(0);
        for (int at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
            char before = at == 0 ? ' ' : text.charAt(at - 1);
            boolean continues = Character.isDigit(first)
                    ? Character.isDigit(before)
                    : isSpacedLetter(first) && isSpacedLetter(before);
            if (!continues) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSpacedLetter(char character) {
        return character < FIRST_UNSPACED && Character.isLetter(character);
    }

    private static String folded(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        for (int at = 0; at < lower.length(); at++) {
            if (lower.charAt(at) > '~') {
                return ACCENTS.matcher(Normalizer.normalize(lower, Normalizer.Form.NFD))
                        .replaceAll(accent -> STROKED.getOrDefault(accent.group(), ""));
            }
        }
        return lower;
    }
}
