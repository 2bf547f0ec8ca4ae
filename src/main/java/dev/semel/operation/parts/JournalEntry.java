package dev.semel.operation.parts;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One line of an operation's journal.
 *
 * @param operator who decided, for an operator's decision
 * @param detail a status, a code or an operator's note; never request content
 */
public record JournalEntry(long at, Kind kind, @Nullable String operator, String detail) {
    /** Asking for another check decides nothing. */
    public boolean isDecision() {
        return operator != null && kind != Kind.RECONCILE_REQUESTED;
    }

    /** What happened. */
    public enum Kind {
        /** A request was reserved for sending. */
        ATTEMPT,
        /** A request arrived and was not sent; the detail is the code of its reason. */
        REPEAT,
        RESEND,
        /** Semel took up the saved request; its attempt follows. */
        DELIVERY,
        /** Semel does not send it by itself; the detail is the code of the {@link Obstacle}. */
        DELIVERY_STOPPED,
        COMPLETED,
        /** No byte reached the target. */
        NOT_SENT,
        /** The target asked to come back later. */
        TRY_LATER,
        /** The target refused it. */
        REFUSED,
        /** The route's precondition did not hold, so nothing was sent. */
        PRECONDITION_FAILED,
        UNKNOWN,
        LOOKUP,
        /** A look-up proved that there was no effect. */
        ABSENT,
        LATE_ANSWER,
        DUPLICATE,
        REVISED,
        APPROVAL_REQUIRED,
        /** The first of two operators approved it. */
        FIRST_APPROVAL,
        /** It still awaits approval, and its record is near its end. */
        UNDECIDED,
        APPROVED,
        DENIED,
        CANCELLED,
        SUPERSEDED,
        RESOLVED_COMPLETED,
        RESOLVED_NOT_APPLIED,
        RECONCILE_REQUESTED,
        FALSE_BLOCK,
        /** Its caller hung up or cancelled before it had the answer. */
        MISSED,
        /** A later write to the same URL voided what was owed. */
        OVERTAKEN,
        /** Its key came again at the place that the target had redirected it to. */
        REDIRECT_FOLLOWED,
        /** An operator gave a completed operation another result id. */
        CORRECTED,
        /** Its event asked again for a state that a later write had changed. */
        REOPENED;

        private final String code = name().toLowerCase(Locale.ROOT);

        public String code() {
            return code;
        }
    }
}
