package dev.semel.webhook;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.State;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which webhooks are sent, and when each try is due. All times are in milliseconds, by the ledger's clock. */
final class WebhookSchedule {
    static final long TIMEOUT = PendingWebhook.CLAIM / 2;

    /** Most unknowns that can be reconciled are settled by now, and need nobody. */
    static final long GRACE = 15_000;

    static final long LONGEST_PAUSE = Duration.ofHours(1).toMillis();

    private static final long FIRST_PAUSE = 2_000;

    private WebhookSchedule() {}

    /** Whether the first notice asks for a decision that is still to be made. */
    static boolean stillAsks(Operation operation, PendingWebhook owed) {
        Notice first = owed.first();
        return first.type().asks()
                && first.state() == operation.state()
                && owed.notices().stream()
                        .skip(1)
                        .noneMatch(later -> later.type().asks());
    }

    /** What is owed once the notices that this receiver should not get are taken off the front. */
    static @Nullable PendingWebhook wanted(Set<Notice.Type> events, Operation operation, long now) {
        PendingWebhook owed = operation.webhooks();
        while (owed != null && !isWanted(events, operation, owed, now)) {
            owed = owed.rest(now);
        }
        return owed;
    }

    private static boolean isWanted(Set<Notice.Type> events, Operation operation, PendingWebhook owed, long now) {
        Notice first = owed.first();
        // Its agent may have been told not to come back, so a delivery that fails counts as one that has stopped.
        boolean undelivered =
                first.type() == Notice.Type.SETTLED && first.state() == State.FAILED && operation.saved() != null;
        if (!events.contains(first.type()) && !(undelivered && events.contains(Notice.Type.DELIVERY_STOPPED))) {
            return false;
        }
        if (stillAsks(operation, owed)) {
            return true;
        }
        // Old news is what a ledger holds when webhooks are first turned on.
        if (now - first.at() >= PendingWebhook.GIVE_UP_AFTER) {
            return false;
        }
        return switch (first.type()) {
            // A receiver that is not told how it ended would take it for open.
            case AWAITING_APPROVAL -> events.containsAll(Set.of(Notice.Type.APPROVED, Notice.Type.DENIED));
            case UNKNOWN ->
                events.contains(Notice.Type.SETTLED)
                        && owed.notices().stream().skip(1).noneMatch(later -> later.at() < graceEnd(operation, first));
            case EXPIRING -> first.version() == operation.version();
            default -> true;
        };
    }

    /** Before this time the notice is not sent. */
    static long graceEnd(Operation operation, Notice notice) {
        return notice.type() == Notice.Type.UNKNOWN && operation.terms().reconcilable() ? notice.at() + GRACE : 0;
    }

    /**
     * The next try after a failed one, unless it is time to give up.
     *
     * @param asked the pause that the receiver asked for, or 0
     * @param jitter from 0 to 1
     */
    static Optional<PendingWebhook> afterFailure(PendingWebhook claimed, long asked, double jitter, long now) {
        if (now - claimed.first().at() >= PendingWebhook.GIVE_UP_AFTER) {
            return Optional.empty();
        }
        long backOff = Math.min(LONGEST_PAUSE, FIRST_PAUSE << (2 * Math.min(claimed.tries() - 1, 10)));
        long pause = Math.max(Math.min(asked, LONGEST_PAUSE), (long) (backOff * (1 - jitter / 4)));
        return Optional.of(claimed.putOffTo(now + pause));
    }
}
