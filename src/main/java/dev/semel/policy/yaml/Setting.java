package dev.semel.policy.yaml;

import dev.semel.operation.parts.RecordSettings;
import dev.semel.request.Json;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** One value of a configuration, with its place. Each way of reading it refuses anything else. */
public record Setting(
        YamlFile source, String name, int line, @Nullable Node node) {
    private static final Pattern DURATION_PART = Pattern.compile("\\G\\s*(\\d{1,9}(?:\\.\\d{1,3})?)\\s*(ms|s|m|h|d)");
    private static final Map<String, Long> UNITS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final long LONGEST_DURATION = TimeUnit.DAYS.toMillis(36_500);

    public String place() {
        return source.name() + ":" + line;
    }

    /** The complaint continues a sentence that starts with the setting's name. */
    public ConfigurationError error(String complaint) {
        return source.error(line, name + " " + complaint);
    }

    public boolean isEmpty() {
        return node == null || node.getTag().equals(Tag.NULL);
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    public boolean is(String word) {
        return node instanceof ScalarNode && !isEmpty() && text().equalsIgnoreCase(word);
    }

    /** The text before variables are filled in, which is what may be shown. */
    public String written() {
        if (isEmpty()) {
            throw error("has no value. Give it one, or remove it.");
        }
        if (!(node instanceof ScalarNode scalar)) {
            throw error("must be one piece of text. Put single quotes around text that starts with { or [.");
        }
        if (!scalar.getTag().startsWith(Tag.PREFIX)) {
            throw error("starts with !, which YAML takes for a tag. Put single quotes around it.");
        }
        return scalar.getValue().strip();
    }

    /** The text, which may be blank. */
    public String textOrBlank() {
        return source.expand(written(), line).strip();
    }

    public String text() {
        String text = textOrBlank();
        if (text.isEmpty()) {
            throw error("is empty. Give it a value, or remove it.");
        }
        return text;
    }

    public boolean flag() {
        return choice(List.of("true", "false")).equals("true");
    }

    public String choice(List<String> choices) {
        String word = text().toLowerCase(Locale.ROOT);
        if (!choices.contains(word)) {
            throw error("cannot be \"" + written() + "\". Use one of " + String.join(", ", choices) + ".");
        }
        return word;
    }

    public <E extends Enum<E>> E choice(E[] values) {
        List<String> words = Arrays.stream(values)
                .map(value -> value.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
        return values[words.indexOf(choice(words))];
    }

    public int count(int most) {
        int count = text().matches("\\d{1,9}") ? Integer.parseInt(text()) : 0;
        if (count < 1 || count > most) {
            throw error("must be a whole number from 1 to " + most + ".");
        }
        return count;
    }

    public BigDecimal number() {
        BigDecimal number = Json.decimal(text());
        if (number == null) {
            throw error("must be a plain number, such as 1000 or 99.50.");
        }
        return number;
    }

    /** In milliseconds. */
    public long duration() {
        String text = text().toLowerCase(Locale.ROOT);
        double total = 0;
        int end = 0;
        for (Matcher part = DURATION_PART.matcher(text); part.find(); end = part.end()) {
            total += Double.parseDouble(part.group(1)) * UNITS.getOrDefault(part.group(2), 0L);
        }
        if ((end < text.length() && !text.equals("0")) || total > LONGEST_DURATION) {
            throw error("cannot be \"" + written()
                    + "\". Give a duration of up to 100 years with its unit, such as 500ms, 30s, 15m, 24h or 90d.");
        }
        return Math.round(total);
    }

    public long positiveDuration() {
        if (duration() == 0) {
            throw error("must be longer than 0s.");
        }
        return duration();
    }

    public long lifetime() {
        return is("forever") ? RecordSettings.FOREVER : duration();
    }

    /** The items of a list. Anything else counts as a list of one. */
    public List<Setting> items() {
        return node instanceof SequenceNode list
                ? list.getValue().stream()
                        .map(item -> new Setting(source, name, lineOf(item), item))
                        .toList()
                : List.of(this);
    }

    public List<Setting> someItems() {
        if (items().isEmpty()) {
            throw error("is an empty list. Put something in it, or remove it.");
        }
        return items();
    }

    public <T> Set<T> setOf(Function<Setting, T> reader) {
        return someItems().stream().map(reader).collect(Collectors.toUnmodifiableSet());
    }

    public Setting named(String otherName) {
        return new Setting(source, otherName, line, node);
    }

    /** The members of a mapping whose names are free. */
    public Map<String, Setting> members() {
        if (!(node instanceof MappingNode mapping)) {
            throw error("must be a mapping, written as NAME: VALUE with a space after the colon.");
        }
        Map<String, Setting> members = new LinkedHashMap<>();
        for (NodeTuple tuple : mapping.getValue()) {
            int at = lineOf(tuple.getKeyNode());
            String key = new Setting(source, "a name", at, tuple.getKeyNode()).written();
            Setting earlier = members.put(key, new Setting(source, key, at, tuple.getValueNode()));
            if (earlier != null) {
                throw source.error(at, key + " is already set on line " + earlier.line() + ". Keep one of them.");
            }
        }
        return members;
    }

    public Section section(List<String> known) {
        Map<String, Setting> members = members();
        members.forEach((key, member) -> {
            if (!known.contains(key)) {
                // In `{token:abc}` the value is part of the name.
                String shown = key.replaceFirst("(?s)[:=].*", ":...");
                throw source.error(
                        member.line(), name + " has no setting \"" + shown + "\". " + Suggestions.advice(shown, known));
            }
        });
        return new Section(this, members);
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    /** The value stays out, because it may be a secret. */
    @Override
    public String toString() {
        return name + " (" + place() + ")";
    }
}
