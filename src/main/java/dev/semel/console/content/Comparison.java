package dev.semel.console.content;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Text;
import dev.semel.request.secrets.Secrets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request's fields beside those of other requests. A field is marked if it differs from any of them, because nobody
 * knows which of them the operator saw.
 */
public final class Comparison {
    private static final Pattern CUT = Pattern.compile("\\[\\d+ more characters]\"$");

    private final List<Row> rows = new ArrayList<>();
    private final boolean compared;
    private final boolean complete;

    /** {@code earlier} has its other values, oldest first. */
    private record Row(
            String name,
            @Nullable String value,
            List<String> earlier,
            @Nullable String change) {
        boolean isComparable() {
            return value == null
                    || !(value.contains(Secrets.MASK)
                            || value.length() > ParameterRows.MAX_VALUE
                            || CUT.matcher(value).find());
        }
    }

    /** Takes recorded parameters, the others oldest first. */
    public Comparison(byte @Nullable [] parameters, List<byte[]> others) {
        compared = parameters != null && !others.isEmpty();
        if (parameters == null) {
            complete = true;
            return;
        }
        ParameterRows now = ParameterRows.of(parameters);
        List<ParameterRows> before = others.stream().map(ParameterRows::of).toList();
        complete = now.complete() && before.stream().allMatch(ParameterRows::complete);
        Set<String> names = new LinkedHashSet<>(now.values().keySet());
        if (now.complete()) {
            before.forEach(other -> names.addAll(other.values().keySet()));
        }
        names.forEach(name -> rows.add(row(name, now.values().get(name), before)));
    }

    private static Row row(String name, @Nullable String value, List<ParameterRows> before) {
        List<String> earlier = new ArrayList<>();
        boolean differs = false;
        for (ParameterRows other : before) {
            String was = other.values().get(name);
            differs |= !Objects.equals(was, value);
            if (was != null && !was.equals(value)) {
                earlier.remove(was);
                earlier.add(was);
            }
        }
        String change = value == null ? "removed" : earlier.isEmpty() ? "added" : "changed";
        return new Row(name, value, earlier, differs ? change : null);
    }

    /**
     * Adds {@code fields}, {@code fields_complete} and the sentences of {@code changes}.
     *
     * @param against what the others are, such as "an earlier revision"
     * @param othersMissing whether there were more than were kept
     */
    public void addTo(ObjectNode document, String against, boolean othersMissing) {
        addFieldsTo(document);
        document.put("changes", compared ? summary(against) + doubts(othersMissing) : null);
    }

    /** Adds only {@code fields} and {@code fields_complete}. */
    public void addFieldsTo(ObjectNode document) {
        ArrayNode fields = document.putArray("fields");
        for (Row row : rows) {
            List<String> earlier = row.earlier.stream().map(Comparison::shown).toList();
            ObjectNode field = fields.addObject()
                    .put("name", shown(row.name))
                    .put("value", row.value == null ? null : shown(row.value))
                    .put("was", earlier.isEmpty() ? null : earlier.get(earlier.size() - 1))
                    .put("change", row.change)
                    .put("comparable", row.isComparable());
            earlier.forEach(field.putArray("earlier")::add);
        }
        document.put("fields_complete", complete);
    }

    private String summary(String against) {
        long changed = rows.stream().filter(row -> row.change != null).count();
        return changed == 0
                ? "It differs from " + against + " in something that is not shown, such as a masked value, a header or"
                        + " the credential."
                : changed + (changed == 1 ? " field differs" : " fields differ") + " from " + against + ".";
    }

    private String doubts(boolean othersMissing) {
        boolean hidden = !complete || rows.stream().anyMatch(row -> !row.isComparable());
        return (hidden ? " What is masked or cut short cannot be compared, and may differ too." : "")
                + (othersMissing
                        ? " Not every revision is kept, so other fields may have changed. Read them all."
                        : "");
    }

    private static String shown(String text) {
        return Text.shortened(text, ParameterRows.MAX_VALUE);
    }
}
