package dev.semel.operation.parts;

import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The attempts so far.
 *
 * @param total attempts that reached the target or may have
 * @param ofRevision the same, since the last revision or release
 * @param token names the latest attempt, so that its owner can tell it from a later one; 0 before the first. A resend
 *     keeps the upper half
 * @param sentAt when the latest attempt was reserved
 * @param deadline no byte of the latest attempt leaves after this time
 */
public record AttemptHistory(
        int total,
        int ofRevision,
        long token,
        long sentAt,
        long deadline,
        @Nullable ProviderKey providerKey) {
    public static final AttemptHistory NONE = new AttemptHistory(0, 0, 0, 0, 0, null);

    /** How long past its deadline an attempt's owner has to record the result. */
    public static final long LEASE_GRACE = 5_000;

    /** How long past its deadline an attempt may still reach its target, and be run there. */
    public static final long TRANSIT_MARGIN = 120_000;

    private static final long MINUTE = 60_000;
    private static final long UPPER_HALF = -1L << Integer.SIZE;

    /**
     * The key under which the target itself suppresses repeats.
     *
     * @param retired whether Semel must choose another key for the next first attempt
     */
    public record ProviderKey(String value, long firstSentAt, boolean retired) {}

    public long leaseEnd() {
        return deadline + LEASE_GRACE;
    }

    /**
     * Whether the lease has run out in steady time. One that was renewed after a jump forward looks longer by that jump,
     * so a minute since the clock passed its end is enough too.
     *
     * @param earliest what the clock would show at least, had it run steadily since a given time
     */
    public boolean hasLapsed(LongUnaryOperator earliest) {
        return earliest.applyAsLong(sentAt) >= leaseEnd() || earliest.applyAsLong(leaseEnd()) >= leaseEnd() + MINUTE;
    }

    public AttemptHistory plusOne(long newToken, long now, long timeout, @Nullable ProviderKey key) {
        return new AttemptHistory(total + 1, ofRevision + 1, newToken, now, now + timeout, key);
    }

    public AttemptHistory plusResend(int random, long now, long timeout) {
        return plusOne((token & UPPER_HALF) | Integer.toUnsignedLong(random), now, timeout, providerKey);
    }

    /** Whether the latest attempt is the same as that of {@code earlier}, or a resend of it. */
    public boolean continues(AttemptHistory earlier) {
        return (token & UPPER_HALF) == (earlier.token & UPPER_HALF);
    }

    /** Takes back the latest attempt, of which no byte left. A key that only it carried has never been seen. */
    public AttemptHistory takenBack() {
        boolean unseen = providerKey != null && ofRevision == 1 && providerKey.firstSentAt() == sentAt;
        return new AttemptHistory(
                total - 1, Math.max(0, ofRevision - 1), token, sentAt, deadline, unseen ? null : providerKey);
    }

    public AttemptHistory withDeadline(long later) {
        return new AttemptHistory(total, ofRevision, token, sentAt, later, providerKey);
    }

    public AttemptHistory countedAfresh() {
        return new AttemptHistory(total, 0, token, sentAt, deadline, providerKey);
    }

    public AttemptHistory withKeyRetired() {
        return providerKey == null
                ? this
                : new AttemptHistory(
                        total,
                        ofRevision,
                        token,
                        sentAt,
                        deadline,
                        new ProviderKey(providerKey.value(), providerKey.firstSentAt(), true));
    }
}
