package dev.semel.search;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The first and last millisecond of a time as somebody wrote it, so that "to 3 March" includes that day. */
public record TimeSpan(long first, long last) {
    private static final Pattern AGO = Pattern.compile("(\\d{1,6}) ?([SMHD])");

    /** A plus that was not escaped in a URL arrives as a space. */
    private static final Pattern DATE = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[T ](\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?)(Z|[-+ ]\\d\\d:?\\d\\d)?)?");

    /** Takes a day, a day and a time with or without an offset, or an age such as 2h. */
    public static Optional<TimeSpan> parse(String written, ZoneId zone, long now) {
        String text = written.strip().toUpperCase(Locale.ROOT);
        Matcher ago = AGO.matcher(text);
        if (ago.matches()) {
            TimeUnit unit =
                    switch (ago.group(2)) {
                        case "S" -> TimeUnit.SECONDS;
                        case "M" -> TimeUnit.MINUTES;
                        case "H" -> TimeUnit.HOURS;
                        default -> TimeUnit.DAYS;
                    };
            long then = now - unit.toMillis(Long.parseLong(ago.group(1)));
            return Optional.of(new TimeSpan(then, then));
        }
        Matcher date = DATE.matcher(text);
        try {
            return date.matches() ? Optional.of(of(date, zone)) : Optional.empty();
        } catch (DateTimeException noSuchTime) {
            return Optional.empty();
        }
    }

    private static TimeSpan of(Matcher date, ZoneId local) {
        ZonedDateTime start = LocalDate.parse(date.group(1))
                .atTime(date.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(date.group(2)))
                .atZone(date.group(5) == null ? local : ZoneId.of(date.group(5).replace(' ', '+')));
        ChronoUnit unit = date.group(2) == null
                ? ChronoUnit.DAYS
                : date.group(3) == null
                        ? ChronoUnit.MINUTES
                        : date.group(4) == null ? ChronoUnit.SECONDS : ChronoUnit.MILLIS;
        return new TimeSpan(
                start.toInstant().toEpochMilli(),
                start.plus(1, unit).toInstant().toEpochMilli() - 1);
    }
}
