package dev.semel.outage;

import dev.semel.http.Text;
import dev.semel.operation.parts.OperationId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file of references and result ids, or one part of it, as a person or a spreadsheet saved it.
 *
 * @param cursor goes with the next part
 * @param rest must begin the next part, because it ends inside a quoted cell
 */
public record ResultFile(List<ResultRow> rows, String cursor, String rest) {
    private static final int MOST_ROWS = 25_000;
    private static final int PART_CHARACTERS = 16_000;
    private static final int LONGEST_ID = 255;
    private static final int LONGEST_ROW = 6_000;
    private static final Pattern NAME =
            Pattern.compile("(?<![0-9a-z])(?:" + OperationId.REFERENCE + "|" + OperationId.FORM + ")(?![0-9a-z])");
    private static final Pattern OUTER_SPACE =
            Pattern.compile("^[\\s\\p{Z}\\p{Cf}]+|(?<![\\s\\p{Z}\\p{Cf}])[\\s\\p{Z}\\p{Cf}]+$");
    private static final Pattern MARKED_AS_TEXT = Pattern.compile("'(.*)|=\"(.*)\"");

    /** What a look-up in a spreadsheet, an export or a person writes where nothing was found. */
    private static final Pattern NOTHING = Pattern.compile(
            "(?i)#(n/a|nv|n/d|name\\?|[a-z/0]+!|#+)|n/?a|nan|null|none|\\\\N|no|missing|unknown|not[ _-]?(found|applied)|[-–—?]+");

    /** No list has every way to say that, so plain words in any language are doubted, and so is a formula's 0. */
    private static final Pattern REMARK =
            Pattern.compile("0|(?:(?:\\p{Lu}?+\\p{Ll}++|\\p{Lu}++|\\p{Lo}++)(?:[ .,!?/'’]++|$))++");

    /** 1.2E+17, 1234.0, 1,234, and a number of which only the 15 digits that a spreadsheet keeps are left. */
    private static final Pattern REWRITTEN_NUMBER = Pattern.compile(
            "\\d([.,]\\d+)?[eE]\\+\\d+|\\d+[.,]0+|\\d{1,3}([, \\u00a0\\u202f]\\d{3})+(\\.\\d+)?|[1-9]\\d{14}00+");

    /** 2-Jan, Jan-27 and 02/01/2027. */
    private static final Pattern REWRITTEN_DATE = Pattern.compile(
            "\\d{1,2}-\\p{Lu}\\p{Ll}{2}(-\\d{2,4})?|\\p{Lu}\\p{Ll}{2}-\\d{2}|\\d{1,2}([/.])\\d{1,2}\\2\\d{4}");

    /**
     * One row that is not blank.
     *
     * @param reference null if the row names no operation, or several
     * @param problem why the row cannot be used; null if it can
     */
    public record ResultRow(
            int line,
            @Nullable String reference,
            String resultId,
            @Nullable String problem) {}

    /** Reads it in parts too, so that only the rows are held, and not every cell. */
    public static List<ResultRow> readWhole(String text) {
        List<ResultRow> rows = new ArrayList<>();
        ResultFile part = null;
        int at = 0;
        do {
            int lineEnd = text.indexOf('\n', at + PART_CHARACTERS);
            int end = lineEnd < 0 ? text.length() : lineEnd + 1;
            String lines = text.substring(at, end);
            boolean more = end < text.length();
            part = part == null ? read(lines, null, more) : read(part.rest() + lines, part.cursor(), more);
            rows.addAll(part.rows());
            if (rows.size() > MOST_ROWS) {
                throw new UnreadableFile("The file has more than " + MOST_ROWS + " rows. Split it.");
            }
            at = end;
        } while (at < text.length());
        return rows;
    }

    /**
     * Reads whole lines. Throws {@link UnreadableFile}.
     *
     * @param cursor null for the start of the file
     * @param more whether another part follows
     */
    public static ResultFile read(String part, @Nullable String cursor, boolean more) {
        if (part.indexOf('\0') >= 0) {
            throw new UnreadableFile("The file is not text. In the spreadsheet, save it as CSV UTF-8.");
        }
        String text = part.startsWith("\uFEFF") ? part.substring(1) : part;
        FileLayout layout = cursor == null ? FileLayout.of(text) : FileLayout.ofCursor(cursor);
        Csv csv = Csv.of(text, layout.separator(), cursor == null ? 1 : layout.line());
        if (csv.rest().length() > (more ? LONGEST_ROW : 0)) {
            throw new UnreadableFile("Line " + csv.nextLine() + " opens a quote that is not closed.");
        }
        List<ResultRow> rows = csv.rows().stream()
                .filter(row -> row.line() >= layout.line()
                        ? row.cells().stream().anyMatch(cell -> !trimmed(cell).isEmpty())
                        : FileLayout.LIKE_A_NAME
                                .matcher(plain(row.cells().get(0)))
                                .matches())
                .map(row -> row(row, layout))
                .toList();
        return new ResultFile(rows, layout.cursor(csv.nextLine()), csv.rest());
    }

    private static ResultRow row(Csv.Row row, FileLayout layout) {
        List<String> cells = row.cells().stream().map(ResultFile::trimmed).toList();
        List<String> references = references(List.of(cell(cells, layout.referenceColumn())));
        if (references.isEmpty()) {
            references = references(cells);
        }
        if (references.size() != 1) {
            String problem = references.isEmpty()
                    ? "It has no whole reference or operation id."
                    : "It names several operations.";
            return new ResultRow(row.line(), null, "", problem);
        }
        if (hidesOtherRows(cells, references.get(0))) {
            return new ResultRow(
                    row.line(),
                    references.get(0),
                    "",
                    "A quote in it takes in the lines below, which name other operations. Remove or double that quote.");
        }
        String written;
        boolean tooMany;
        if (layout.resultColumn() == FileLayout.NONE) {
            List<String> others = cells.stream()
                    .filter(cell -> !cell.isEmpty() && references(List.of(cell)).isEmpty())
                    .toList();
            written = cell(others, 0);
            tooMany = others.size() > 1;
        } else {
            written = cell(cells, layout.resultColumn());
            tooMany = cells.stream().skip(layout.columns()).anyMatch(cell -> !cell.isEmpty());
        }
        String problem = tooMany
                ? "It has too many cells. Put quotes around a cell that has the separator in it."
                : problem(written);
        return new ResultRow(row.line(), references.get(0), problem == null ? plain(written) : "", problem);
    }

    /** A stray quote, as in 5", makes one cell of all the rows up to the next. */
    private static boolean hidesOtherRows(List<String> cells, String own) {
        List<String> laterLines =
                cells.stream().flatMap(cell -> cell.lines().skip(1)).toList();
        return references(laterLines).stream().anyMatch(reference -> !reference.equals(own));
    }

    /** An id that is marked as text is taken at its word. */
    private static @Nullable String problem(String written) {
        String id = plain(written);
        if (id.isEmpty()) {
            return "It has no result id.";
        }
        if (id.codePointCount(0, id.length()) > LONGEST_ID) {
            return "Its result id is longer than " + LONGEST_ID + " characters.";
        }
        if (id.chars().anyMatch(character -> character == '\uFFFD' || Character.isISOControl(character))) {
            return "Its result id has a line break or a character that cannot be read. Save the file as CSV UTF-8.";
        }
        String shown = "“" + Text.shortened(id, 40) + "”";
        if (NOTHING.matcher(written).matches() || OperationId.parse(written).isPresent()) {
            return shown + " is not a result id.";
        }
        if (REMARK.matcher(written).matches()) {
            return shown + " looks like a remark, and not a result id. If the id is right, put ' before it.";
        }
        return REWRITTEN_NUMBER.matcher(written).matches()
                        || REWRITTEN_DATE.matcher(written).matches()
                ? shown
                        + " looks like a number or a date that a spreadsheet has rewritten. Format the column as text and fill it"
                        + " again. If the id is right, put ' before it."
                : null;
    }

    /** A stamp may stand inside other text, as in a target's description field. */
    private static List<String> references(List<String> cells) {
        return cells.stream()
                .flatMap(cell -> NAME.matcher(cell.toLowerCase(Locale.ROOT)).results())
                .map(found -> OperationId.parse(found.group())
                        .map(OperationId::reference)
                        .orElse(found.group()))
                .distinct()
                .toList();
    }

    private static String cell(List<String> cells, int column) {
        return column >= 0 && column < cells.size() ? cells.get(column) : "";
    }

    static String trimmed(String cell) {
        return OUTER_SPACE.matcher(cell).replaceAll("");
    }

    /** A cell without what marks it as text in a spreadsheet. */
    static String plain(String cell) {
        String text = trimmed(cell);
        Matcher marked = MARKED_AS_TEXT.matcher(text);
        return marked.matches() ? trimmed(marked.group(marked.group(1) == null ? 2 : 1)) : text;
    }
}
