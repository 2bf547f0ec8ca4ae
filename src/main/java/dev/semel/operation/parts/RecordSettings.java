package dev.semel.operation.parts;

/**
 * The route's settings that must travel with the record, because a process without that route may move it on.
 * Durations are in milliseconds.
 *
 * @param reconcilable whether the route has a provider key or a look-up
 * @param stamped whether the route stamps its requests, so that the target can be searched for the reference
 * @param observed whether the record only plays through what protection would do with observed writes
 * @param keepRecord {@link #FOREVER} in a record that was written without this setting
 * @param compact whether the record has lost its request, and these settings with it
 */
public record RecordSettings(
        long keepAnswer,
        long keepKey,
        long missedWindow,
        long repeatWindow,
        boolean reconcilable,
        boolean stamped,
        boolean observed,
        long keepRecord,
        boolean compact) {
    public static final long FOREVER = Long.MAX_VALUE;

    /** Nothing about an observed write is kept for longer: seven days. */
    public static final long OBSERVED_FOR = 7 * 24 * 3_600_000L;

    public RecordSettings(
            long keepAnswer,
            long keepKey,
            long missedWindow,
            long repeatWindow,
            boolean reconcilable,
            boolean stamped) {
        this(keepAnswer, keepKey, missedWindow, repeatWindow, reconcilable, stamped, false, FOREVER, false);
    }

    /** Those of a compact record that lasts so long. */
    public static RecordSettings compact(long lasts) {
        return new RecordSettings(0, lasts, 0, 0, false, false, false, 0, true);
    }

    public RecordSettings withKeepRecord(long changed) {
        return new RecordSettings(
                keepAnswer, keepKey, missedWindow, repeatWindow, reconcilable, stamped, observed, changed, compact);
    }

    public RecordSettings asObserved() {
        return new RecordSettings(
                Math.min(keepAnswer, OBSERVED_FOR),
                Math.min(keepKey, OBSERVED_FOR),
                Math.min(missedWindow, OBSERVED_FOR),
                Math.min(repeatWindow, OBSERVED_FOR),
                reconcilable,
                stamped,
                true,
                FOREVER,
                false);
    }

    /** Adds a duration that may be {@link #FOREVER}. */
    public static long after(long time, long duration) {
        return duration > FOREVER - time ? FOREVER : time + duration;
    }
}
