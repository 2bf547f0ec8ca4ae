package dev.semel.outage;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a file of references and result ids is laid out.
 *
 * @param line where its rows begin, below any title and header
 * @param resultColumn {@link #NONE} without a header: a row's result id is then the cell beside its reference
 * @param referenceColumn {@link #NONE} unless the header names it
 */
record FileLayout(char separator, int line, int resultColumn, int referenceColumn, int columns) {
    static final int NONE = -1;

    /** Looser than a reference, so that a mistyped one is not taken for a title. */
    static final Pattern LIKE_A_NAME = Pattern.compile("(?i)(semel|op_)[0-9a-f]{8}\\w*");

    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|', ' ');
    private static final int LONGEST_START = 16_000;
    private static final Pattern CURSOR =
            Pattern.compile("(\\d{1,3})_(\\d{1,9})_(-1|\\d{1,5})_(-1|\\d{1,5})_(\\d{1,5})");

    /** The separator is the one under which a header, or a reference with a cell beside it, comes first. */
    static FileLayout of(String text) {
        String start = text.substring(0, Math.min(text.length(), LONGEST_START));
        Csv.Row first = null;
        char chosen = ',';
        for (char separator : SEPARATORS) {
            Optional<Csv.Row> found = Csv.of(start, separator, 1).rows().stream()
                    .filter(row -> row.cells().size() > 1)
                    .filter(row -> hasName(row) || (separator != ' ' && resultColumn(row) != NONE))
                    .findFirst();
            if (found.isPresent() && (first == null || found.get().line() < first.line())) {
                first = found.get();
                chosen = separator;
            }
        }
        if (first == null) {
            throw new UnreadableFile("The file does not begin with references and result ids. It needs those two"
                    + " columns, or a header that names a column result_id.");
        }
        if (!hasName(first)) {
            int reference = column(first, "reference", "operationid");
            return new FileLayout(
                    chosen,
                    first.line() + 1,
                    resultColumn(first),
                    reference,
                    first.cells().size());
        }
        if (first.cells().stream()
                        .filter(cell -> !ResultFile.trimmed(cell).isEmpty())
                        .count()
                > 2) {
            throw new UnreadableFile("Line " + first.line() + " has more than two cells, and no header says which is"
                    + " the result id. Name its column result_id.");
        }
        return new FileLayout(chosen, first.line(), NONE, NONE, 0);
    }

    static FileLayout ofCursor(String cursor) {
        Matcher parts = CURSOR.matcher(cursor);
        if (!parts.matches()) {
            throw new UnreadableFile("cursor must be the one that the part before gave, unchanged.");
        }
        int[] numbers = new int[parts.groupCount()];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = Integer.parseInt(parts.group(i + 1));
        }
        return new FileLayout((char) numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]);
    }

    String cursor(int nextLine) {
        return (int) separator + "_" + nextLine + "_" + resultColumn + "_" + referenceColumn + "_" + columns;
    }

    private static boolean hasName(Csv.Row row) {
        return row.cells().stream().map(ResultFile::plain).anyMatch(LIKE_A_NAME.asMatchPredicate());
    }

    private static int resultColumn(Csv.Row header) {
        return hasName(header) ? NONE : column(header, "resultid", "resultids", "id");
    }

    /** The first of these titles that the header has, whatever its letter case, spaces and punctuation. */
    private static int column(Csv.Row header, String... names) {
        List<String> titles = new ArrayList<>();
        header.cells().forEach(cell -> titles.add(cell.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d]", "")));
        for (String name : names) {
            if (titles.indexOf(name) != titles.lastIndexOf(name)) {
                throw new UnreadableFile("Line " + header.line() + " names the column "
                        + header.cells().get(titles.indexOf(name)).strip() + " twice. Delete one of them.");
            }
            if (titles.contains(name)) {
                return titles.indexOf(name);
            }
        }
        return NONE;
    }
}
