package dev.semel.operation;

import java.util.Locale;

/** What Semel decided about a request. One value names the answer's code, the log line and the metric's label. */
public enum Reason {
    FORWARDED,
    REPLAYED,
    RECONCILED,
    PASSED,
    /** Passed only because its name says that it reads. */
    PASSED_BY_NAME,
    TUNNELLED,
    /** Traffic without a key or a route that Semel cannot protect, because of its size or protocol. */
    UNPROTECTED,
    /** The client broke off the handshake because it does not trust Semel's CA. */
    CA_DISTRUSTED,
    /** The caller left before its request was sent. */
    ABANDONED,
    KEY_REQUIRED,
    KEY_INVALID,
    BAD_REQUEST,
    APPROVAL_DENIED,
    DESTINATION_DENIED,
    IN_FLIGHT,
    OUTCOME_UNKNOWN,
    /** It may be a changed retry of a write in doubt. Sent again unchanged, it goes out. */
    POSSIBLE_RETRY,
    ALREADY_COMPLETED,
    CREDENTIAL_CHANGED,
    CANCELLED,
    ATTEMPTS_EXHAUSTED,
    TOO_LARGE,
    PARAMETERS_CHANGED,
    APPROVAL_REQUIRED,
    /** The route's precondition was read, and does not hold. */
    PRECONDITION_FAILED,
    NOT_SENT,
    /** An operator has stopped the route's sends. */
    PAUSED,
    LEDGER_UNAVAILABLE,
    OVERLOADED,
    /** A status query named nothing that exists. */
    NOT_FOUND,
    /** Passed traffic got no answer from its target. */
    UPSTREAM_FAILED,
    /** Sent unchanged and unprotected, while Semel noted what it would have done. */
    OBSERVED;

    private final String code = name().toLowerCase(Locale.ROOT);

    public String code() {
        return code;
    }

    /** Whether a request was held back because it looked like a repeat, which an operator may call a false block. */
    public boolean suppressesRepeat() {
        return switch (this) {
            case REPLAYED, IN_FLIGHT, OUTCOME_UNKNOWN, ALREADY_COMPLETED, CREDENTIAL_CHANGED, PARAMETERS_CHANGED ->
                true;
            default -> false;
        };
    }
}
