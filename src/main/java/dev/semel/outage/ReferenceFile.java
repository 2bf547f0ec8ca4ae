package dev.semel.outage;

import dev.semel.http.Text;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Operations as CSV, with an empty column for their result ids. Filled in, it is a {@link ResultFile}. */
public final class ReferenceFile {
    /** Excel takes a file for UTF-8 only if it has the byte order mark. */
    public static final String HEADER =
            "\uFEFFreference,result_id,summary,since,route,cause,account,intent,event,operation_id,parameters\r\n";

    private static final int LONGEST_CELL = 500;
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** What a spreadsheet may take for a formula, a number, a date or a truth value. */
    private static final Pattern NOT_TEXT = Pattern.compile(
            "(?i)[^\\p{L}{].*|true|false|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/. ]*\\d[-/., \\d]*");

    /** Where the separator is a semicolon, a spreadsheet begins a new cell after each. */
    private static final Pattern INNER_FORMULA = Pattern.compile(";(?=[ \"]*[-=+@])");

    private ReferenceFile() {}

    public static String row(Operation operation) {
        Subject subject = operation.subject();
        Revision revision = operation.revision();
        byte[] parameters = revision.parameters();
        return String.join(
                        ",",
                        operation.id().reference(),
                        "",
                        cell(
                                revision.summary() == null
                                        ? revision.method() + " " + revision.path()
                                        : revision.summary()),
                        Instant.ofEpochMilli(operation.since()).toString(),
                        cell(subject.route()),
                        operation.status() instanceof Status.Unknown unknown
                                ? unknown.cause().code()
                                : "",
                        cell(subject.account()),
                        cell(subject.intent()),
                        cell(subject.eventName()),
                        operation.id().toString(),
                        cell(parameters == null ? null : new String(parameters, StandardCharsets.UTF_8)))
                + "\r\n";
    }

    /** An apostrophe in front keeps a cell as text. Quotes do not. */
    static String cell(@Nullable String value) {
        if (value == null) {
            return "";
        }
        String text = UNPRINTABLE.matcher(Text.shortened(value, LONGEST_CELL)).replaceAll(" ");
        text = INNER_FORMULA.matcher(text).replaceAll(";'");
        return '"' + (NOT_TEXT.matcher(text).matches() ? "'" : "") + text.replace("\"", "\"\"") + '"';
    }
}
