package dev.semel.operation.parts;

/**
 * The route's settings that must travel with the record, because a process without that route may move it on.
 * Durations are in milliseconds.
 *
 * @param reconcilable whether the route has a provider key or a look-up
 * @param stamp the hash of the route's stamp, which puts the reference where the target can be searched for it; empty
 *     without one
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
        String stamp,
        boolean observed,
        long keepRecord,
        boolean compact) {
    public static final long FOREVER = Long.MAX_VALUE;

    /** Format 1 says only that there was a stamp. */
    public static final String SOME_STAMP = "?";

    /** Nothing about an observed write is kept for longer: seven days. */
    public static final long OBSERVED_FOR = 7 * 24 * 3_600_000L;

    public RecordSettings(
            long keepAnswer, long keepKey, long missedWindow, long repeatWindow, boolean reconcilable, String stamp) {
        this(keepAnswer, keepKey, missedWindow, repeatWindow, reconcilable, stamp, false, FOREVER, false);
    }

    /** Those of a compact record that lasts so long. */
    public static RecordSettings compact(long lasts) {
        return new RecordSettings(0, lasts, 0, 0, false, "", false, 0, true);
    }

    public boolean stamped() {
        return !stamp.isEmpty();
    }

    /** Whether a route with these other settings would stamp the request as it was stamped. */
    public boolean stampsLike(RecordSettings route) {
        return stamp.equals(SOME_STAMP) ? route.stamped() : stamp.equals(route.stamp);
    }

    public RecordSettings withStamp(String changed) {
        return new RecordSettings(
                keepAnswer, keepKey, missedWindow, repeatWindow, reconcilable, changed, observed, keepRecord, compact);
    }

    public RecordSettings asReconcilable() {
        return new RecordSettings(
                keepAnswer, keepKey, missedWindow, repeatWindow, true, stamp, observed, keepRecord, compact);
    }

    public RecordSettings withKeepRecord(long changed) {
        return new RecordSettings(
                keepAnswer, keepKey, missedWindow, repeatWindow, reconcilable, stamp, observed, changed, compact);
    }

    public RecordSettings asObserved() {
        return new RecordSettings(
                Math.min(keepAnswer, OBSERVED_FOR),
                Math.min(keepKey, OBSERVED_FOR),
                Math.min(missedWindow, OBSERVED_FOR),
                Math.min(repeatWindow, OBSERVED_FOR),
                reconcilable,
                stamp,
                true,
                FOREVER,
                false);
    }

    /** Adds a duration that may be {@link #FOREVER}. */
    public static long after(long time, long duration) {
        return duration > FOREVER - time ? FOREVER : time + duration;
    }
}
