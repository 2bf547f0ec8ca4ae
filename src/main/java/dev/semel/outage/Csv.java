package dev.semel.outage;

import java.util.ArrayList;
import java.util.List;

/**
 * Text split into rows and cells, as RFC 4180 has it, with any separator and any line ending.
 *
 * @param rest a last row whose quote is not closed, from its start
 * @param nextLine the number of the line at which {@code rest} begins
 */
record Csv(List<Row> rows, String rest, int nextLine) {
    record Row(int line, List<String> cells) {}

    static Csv of(String written, char separator, int firstLine) {
        String text = written.replace("\r\n", "\n").replace('\r', '\n');
        List<Row> rows = new ArrayList<>();
        int line = firstLine;
        int start = 0;
        while (start < text.length()) {
            List<String> cells = new ArrayList<>();
            int end = readRow(text, start, separator, cells);
            if (end < 0) {
                break;
            }
            rows.add(new Row(line, cells));
            for (; start < end; start++) {
                line += text.charAt(start) == '\n' ? 1 : 0;
            }
        }
        return new Csv(rows, text.substring(start), line);
    }

    /** Gives where the next row begins, or -1 if the text ends inside a quote. */
    private static int readRow(String text, int start, char separator, List<String> cells) {
        StringBuilder cell = new StringBuilder();
        boolean quoted = false;
        boolean begun = false;
        int at = start;
        while (at < text.length()) {
            char next = text.charAt(at++);
            if (quoted && next == '"' && text.startsWith("\"", at)) {
                cell.append(text.charAt(at++));
            } else if (next == '"' && (quoted || !begun)) {
                quoted = !quoted;
                begun = true;
            } else if (!quoted && next == '\n') {
                break;
            } else if (!quoted && next == separator) {
                cells.add(cell.toString());
                cell.setLength(0);
                begun = false;
            } else {
                cell.append(next);
                begun |= next != ' ';
            }
        }
        cells.add(cell.toString());
        return quoted ? -1 : at;
    }
}
