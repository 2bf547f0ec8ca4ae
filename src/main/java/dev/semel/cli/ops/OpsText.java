package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Text;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes the API's text to a terminal, where no character of it may move the cursor, hide itself or reorder a line. */
final class OpsText {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /** One long cell does not push the rest of every other row out of sight. */
    private static final int WIDEST_COLUMN = 52;

    private OpsText() {}

    /** A member as safe text; empty if it is null. */
    static String of(JsonNode object, String name) {
        return object.hasNonNull(name) ? Text.visible(object.get(name).asText()) : "";
    }

    static String time(JsonNode object, String name) {
        return object.hasNonNull(name)
                ? TIME.format(Instant.parse(object.get(name).asText()).atZone(ZoneId.systemDefault()))
                : "";
    }

    /** The same JSON value in printable ASCII. Other characters can only stand inside its strings. */
    static String asciiJson(String json) {
        return json.chars()
                .mapToObj(c -> c < 0x7f
                        ? Character.toString(c)
                        : "\\u" + HexFormat.of().toHexDigits((char) c))
                .collect(Collectors.joining());
    }

    /** One page of a list, and how to get the next. The first of {@code rows} is the heading. */
    static void page(PrintWriter out, JsonNode page, List<List<String>> rows, String ifEmpty) {
        if (rows.size() > 1) {
            table(out, "", rows);
        } else if (!page.hasNonNull("next")) {
            out.println(ifEmpty);
        }
        if (page.hasNonNull("next")) {
            out.println("There may be more: add --cursor '" + of(page, "next") + "'");
        }
    }

    static void table(PrintWriter out, String indent, List<List<String>> rows) {
        Map<Integer, Integer> widths = new HashMap<>();
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths.merge(column, Math.min(WIDEST_COLUMN, row.get(column).length()), Math::max);
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int column = 0; column < row.size(); column++) {
                String cell = row.get(column);
                line.append(cell).append(" ".repeat(2 + Math.max(0, widths.getOrDefault(column, 0) - cell.length())));
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
