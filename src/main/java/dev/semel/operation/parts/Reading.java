package dev.semel.operation.parts;

/**
 * What a route's precondition found at the target. Its secrets are masked.
 *
 * @param at when the answer came
 * @param request the method and the URL that were read
 * @param shown what operators see of the answer, as a JSON object
 */
public record Reading(long at, boolean holds, String request, int status, byte[] shown) {
    /** No write leaves later than this after its reading. */
    public static final long FRESH_MILLIS = 5_000;
}
