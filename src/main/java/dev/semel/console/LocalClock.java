package dev.semel.console;

import dev.semel.operation.parts.RecordSettings;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Says when something happened, as its reader would. */
record LocalClock(ZoneId zone, String suffix, long now) {
    private static final DateTimeFormatter TODAY = DateTimeFormatter.ofPattern("'at' HH:mm", Locale.ENGLISH);
    private static final DateTimeFormatter OTHER_DAY =
            DateTimeFormatter.ofPattern("'on' d MMM 'at' HH:mm", Locale.ENGLISH);

    /** Without a zone that Java knows, times are in UTC and say so. */
    static LocalClock of(@Nullable String zone, long now) {
        return zone != null && ZoneId.getAvailableZoneIds().contains(zone)
                ? new LocalClock(ZoneId.of(zone), "", now)
                : new LocalClock(ZoneOffset.UTC, " UTC", now);
    }

    /** Such as "at 14:02" or "on 3 Mar at 14:02". */
    String at(long time) {
        ZonedDateTime then = Instant.ofEpochMilli(time).atZone(zone);
        boolean today =
                then.toLocalDate().equals(Instant.ofEpochMilli(now).atZone(zone).toLocalDate());
        return (today ? TODAY : OTHER_DAY).format(then) + suffix;
    }

    /** Such as "15 minutes", in the largest unit that divides it. */
    static String span(long millis) {
        for (ChronoUnit unit : List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)) {
            long length = unit.getDuration().toMillis();
            if (millis % length == 0) {
                String plural = unit.name().toLowerCase(Locale.ROOT);
                return millis == length
                        ? "1 " + plural.substring(0, plural.length() - 1)
                        : millis / length + " " + plural;
            }
        }
        return millis + " ms";
    }

    /** RFC 3339 in UTC, or null for the records' "none" and "never". */
    static @Nullable String stamp(long time) {
        return time == 0 || time == RecordSettings.FOREVER
                ? null
                : Instant.ofEpochMilli(time).toString();
    }
}
