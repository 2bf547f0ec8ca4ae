package dev.semel.suggest;

import dev.semel.runtime.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words that a draft may repeat from traffic. Only a list of harmless words can keep every name out. */
final class Vocabulary {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]{0,39}");
    private static final Pattern BREAK = Pattern.compile("[_.-]|(?<=[a-z])(?=[A-Z])");
    private static final Pattern VERSION = Pattern.compile("v\\d{1,2}(\\.\\d)?");
    private static final Map<String, List<String>> KINDS = read();
    private static final Set<String> ALL =
            KINDS.values().stream().flatMap(List::stream).collect(Collectors.toUnmodifiableSet());

    private Vocabulary() {}

    private static Map<String, List<String>> read() {
        Map<String, List<String>> kinds = new HashMap<>();
        Resources.lines("api-words.txt").stream()
                .map(line -> List.of(line.split(":? ")))
                .forEach(line -> kinds.computeIfAbsent(line.get(0), kind -> new ArrayList<>())
                        .addAll(line.subList(1, line.size())));
        return kinds;
    }

    static List<String> of(String kind) {
        return Objects.requireNonNull(KINDS.get(kind));
    }

    /** The words of {@code requestId} or {@code request_id}, in lower case. */
    static List<String> words(String name) {
        return BREAK.splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }

    static String lastWord(String name) {
        List<String> words = words(name);
        return words.isEmpty() ? "" : words.get(words.size() - 1);
    }

    /** Whether it may be printed. Such a name also needs no escape in a pattern, in jq, in a URL or in YAML. */
    static boolean knows(String name) {
        if (!NAME.matcher(name).matches()) {
            return false;
        }
        List<String> words = words(name);
        return isVersion(name)
                || (!words.isEmpty() && words.stream().allMatch(word -> ALL.contains(word) || singular(word) != null));
    }

    static boolean isVersion(String name) {
        return VERSION.matcher(name).matches();
    }

    static boolean endsIn(String name, String kind) {
        return of(kind).contains(lastWord(name));
    }

    /** What a plural such as {@code sales_orders} holds, or null if it is none that is known. */
    static @Nullable String singular(String name) {
        String word = lastWord(name);
        if (!word.endsWith("s")) {
            return null;
        }
        String stem = word.substring(0, word.length() - 1);
        return Stream.of(stem, stem.replaceFirst("ie$", "y"), stem.replaceFirst("e$", ""))
                .filter(each -> of("things").contains(each) || of("actions").contains(each))
                .findFirst()
                .orElse(null);
    }

    /** The jq step to a member whose name is known. */
    static String step(String name) {
        return name.contains("-") || name.contains(".") ? "[\"" + name + "\"]" : "." + name;
    }
}
