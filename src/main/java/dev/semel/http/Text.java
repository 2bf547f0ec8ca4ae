package dev.semel.http;

import java.util.Set;
import java.util.regex.Pattern;

/** Text from a request or an answer, made fit to keep and to show. */
public final class Text {
    /** Controls, formats and separators, and the letters and marks that Unicode says to draw as nothing. */
    private static final Pattern DECEPTIVE = Pattern.compile(
            "[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Co}\\p{Zl}\\p{Zp}\\x{34F}\\x{115F}\\x{1160}\\x{17B4}\\x{17B5}"
                    + "\\x{180B}-\\x{180F}\\x{2065}\\x{2800}\\x{3164}\\x{FE00}-\\x{FE0F}\\x{FFA0}\\x{FFF0}-\\x{FFF8}\\x{E0000}-\\x{E0FFF}]");

    private Text() {}

    /** With every character that could hide itself, break a line or reorder one shown as its code. */
    public static String visible(String text) {
        return DECEPTIVE
                .matcher(text)
                .replaceAll(found -> String.format("<U+%04X>", found.group().codePointAt(0)));
    }

    /** At most so many characters, of which the last is an ellipsis if any were cut. */
    public static String shortened(String text, int most) {
        return text.length() <= most || text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
    }

    /** The words of a list that is written with white space between them. */
    public static Set<String> wordSet(String words) {
        return Set.of(words.strip().split("\\s+"));
    }

    /** That of {@code address_line1} is line, and that of {@code avatarURL} is URL. */
    public static String lastWord(String name) {
        int end = name.length();
        while (end > 0 && !Character.isLetter(name.charAt(end - 1))) {
            end--;
        }
        int start = end;
        while (start > 0 && Character.isLowerCase(name.charAt(start - 1))) {
            start--;
        }
        int earliest = start == end ? 0 : Math.max(0, start - 1);
        while (start > earliest && Character.isUpperCase(name.charAt(start - 1))) {
            start--;
        }
        return name.substring(start, end);
    }
}
