package dev.semel.operation.parts;

/**
 * The route's settings that must travel with the record, because a process without that route may move it on.
 * Durations are in milliseconds.
 *
 * @param reconcilable whether the route has a provider key or a look-up
 * @param stamped whether the route stamps its requests, so that the target can be searched for the reference
 * @param rehearsal whether the record only plays through what protection would do with observed writes
 */
public record RecordSettings(
        long keepAnswer,
        long keepKey,
        long missedWindow,
        long repeatWindow,
        boolean reconcilable,
        boolean stamped,
        boolean rehearsal) {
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
        this(keepAnswer, keepKey, missedWindow, repeatWindow, reconcilable, stamped, false);
    }

    public RecordSettings forRehearsal() {
        return new RecordSettings(
                Math.min(keepAnswer, OBSERVED_FOR),
                Math.min(keepKey, OBSERVED_FOR),
                Math.min(missedWindow, OBSERVED_FOR),
                Math.min(repeatWindow, OBSERVED_FOR),
                reconcilable,
                stamped,
                true);
    }

    /** Adds a duration that may be {@link #FOREVER}. */
    public static long after(long time, long duration) {
        return duration > FOREVER - time ? FOREVER : time + duration;
    }
}
