package dev.semel.operation.parts;

import dev.semel.http.Request;
import org.jspecify.annotations.Nullable;

/**
 * The request that Semel keeps, with its credentials, in order to send it by itself.
 *
 * @param request null once it is erased, and in a process that lacks its key
 * @param tries how often Semel has reserved an attempt with it. The agent's own attempt saves it anew, with none
 * @param notBefore until then no process takes it up, because one has just done so or an attempt has failed
 * @param obstacle why Semel does not send it; null if nothing is in the way
 */
public record SavedRequest(
        @Nullable Request request,
        Bounds bounds,
        int tries,
        long notBefore,
        @Nullable Obstacle obstacle) {
    private static final long FIRST_PAUSE = 1_000;
    private static final long LONGEST_PAUSE = 15 * 60_000;
    private static final long TIME_TO_TELL = 60 * 60_000;

    /**
     * What ends it.
     *
     * @param endsWithToken whether {@code expiresAt} is its token's expiry, and not the route's limit
     * @param generation that of the ledger when it was saved, which an accepted loss raises
     */
    public record Bounds(long savedAt, long expiresAt, boolean endsWithToken, int mostTries, long generation) {}

    /** How it stands, as agents and operators are told. */
    public String status() {
        return obstacle == null ? "pending" : obstacle.code();
    }

    /** Whether the ledger still holds the request. */
    public boolean isKept() {
        return obstacle == null || !obstacle.erases();
    }

    /** What ends it at this time and generation of the ledger, if anything does. */
    public @Nullable Obstacle endAt(long time, long generation) {
        if (predatesLoss(generation)) {
            return Obstacle.LEDGER_LOST;
        }
        if (time < bounds.expiresAt()) {
            return null;
        }
        return bounds.endsWithToken() ? Obstacle.CREDENTIAL_EXPIRED : Obstacle.TOO_OLD;
    }

    /** Whether a loss has been accepted since it was saved, given the ledger's present generation. */
    public boolean predatesLoss(long generation) {
        return generation > bounds.generation();
    }

    /** Its record must outlast it, or nobody would hear that it was not sent. */
    public long neededUntil() {
        return RecordSettings.after(bounds.expiresAt(), TIME_TO_TELL);
    }

    public boolean hasTriesLeft() {
        return tries < bounds.mostTries();
    }

    public SavedRequest facing(@Nullable Obstacle met, long until) {
        return new SavedRequest(met != null && met.erases() ? null : request, bounds, tries, until, met);
    }

    public SavedRequest erased(Obstacle why) {
        return isKept() ? facing(why, 0) : this;
    }

    public SavedRequest triedOnceMore() {
        return new SavedRequest(request, bounds, tries + 1, 0, null);
    }

    /** A pause that came between the reservation and the send spends no try. */
    public SavedRequest withTryGivenBack() {
        return new SavedRequest(request, bounds, tries - 1, notBefore, obstacle);
    }

    /** What is left of it when its operation changes state. Only a try is followed by a pause, so that no approval waits. */
    public SavedRequest moving(State from, State to, long now) {
        boolean pauses = (from == State.IN_FLIGHT || from == State.READY) && hasTriesLeft();
        long pause = Math.min(LONGEST_PAUSE, FIRST_PAUSE << Math.min(tries, 20));
        return switch (to) {
            case COMPLETED, FAILED, DENIED, CANCELLED -> facing(Obstacle.SETTLED, 0);
            case AWAITING_APPROVAL, READY, IN_FLIGHT, UNKNOWN ->
                facing(isKept() ? null : obstacle, pauses ? now + pause : 0);
        };
    }
}
