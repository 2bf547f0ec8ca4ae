package dev.semel.operation.parts;

import java.util.Locale;

/** Why an attempt's outcome is unknown. */
public enum UnknownCause {
    CONNECTION_LOST,
    TIMEOUT,
    /** The target answered, but with something such as a 5xx that proves nothing. */
    INCONCLUSIVE_ANSWER,
    /** The attempt's owner never recorded a result. */
    LEASE_LAPSED,
    /** The target redirected it, and the request that came next was neither the same nor at that place. */
    REDIRECTED,
    DRILL;

    private final String code = name().toLowerCase(Locale.ROOT);

    public String code() {
        return code;
    }
}
