package dev.semel.webhook;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.State;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When each try of a webhook is due. All times are in milliseconds, by the ledger's clock. */
final class WebhookSchedule {
    static final long TIMEOUT = 15_000;

    /** Most unknowns that can be reconciled are settled by now, and need nobody. */
    static final long GRACE = 15_000;

    static final long LONGEST_PAUSE = Duration.ofHours(1).toMillis();
    static final long GIVE_UP_AFTER = Duration.ofDays(3).toMillis();
    private static final long FIRST_PAUSE = 2_000;

    private WebhookSchedule() {}

    /** The notice put off to the end of its grace, if it is still within it. */
    static Optional<PendingWebhook> deferred(Operation operation, PendingWebhook notice, long now) {
        long graceEnd = notice.raisedAt() + GRACE;
        return operation.state() == State.UNKNOWN && operation.terms().reconcilable() && now < graceEnd
                ? Optional.of(new PendingWebhook(notice.raisedAt(), graceEnd, notice.tries()))
                : Optional.empty();
    }

    /** Keeps other processes off it during one try. If this one dies, the notice falls due again. */
    static PendingWebhook claimed(PendingWebhook notice, long now) {
        return new PendingWebhook(notice.raisedAt(), now + 2 * TIMEOUT, notice.tries() + 1);
    }

    /** The pause that a {@code Retry-After} in seconds asks for, or 0. */
    static long askedPause(@Nullable String retryAfter) {
        return retryAfter != null && retryAfter.matches("\\d{1,9}") ? Long.parseLong(retryAfter) * 1_000 : 0;
    }

    /**
     * The next try after a failed one, unless it is time to give up.
     *
     * @param asked the pause that the receiver asked for, or 0
     * @param jitter from 0 to 1
     */
    static Optional<PendingWebhook> afterFailure(PendingWebhook claimed, long asked, double jitter, long now) {
        if (now - claimed.raisedAt() >= GIVE_UP_AFTER) {
            return Optional.empty();
        }
        long backOff = Math.min(LONGEST_PAUSE, FIRST_PAUSE << (2 * Math.min(claimed.tries() - 1, 10)));
        long pause = Math.max(Math.min(asked, LONGEST_PAUSE), (long) (backOff * (1 - jitter / 4)));
        return Optional.of(new PendingWebhook(claimed.raisedAt(), now + pause, claimed.tries()));
    }
}
