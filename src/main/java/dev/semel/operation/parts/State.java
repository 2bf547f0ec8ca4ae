package dev.semel.operation.parts;

import java.util.Locale;

/** The names of an operation's states, as users see them. {@link Status} holds what each one knows. */
public enum State {
    AWAITING_APPROVAL,
    DENIED,
    CANCELLED,
    READY,
    IN_FLIGHT,
    COMPLETED,
    FAILED,
    UNKNOWN;

    private final String code = name().toLowerCase(Locale.ROOT);

    public String code() {
        return code;
    }

    /** Whether the target may hold an effect, which freezes the operation's parameters. */
    public boolean mayHaveEffect() {
        return this == IN_FLIGHT || this == COMPLETED || this == UNKNOWN;
    }
}
