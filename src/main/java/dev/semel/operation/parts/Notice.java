package dev.semel.operation.parts;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that a webhook tells of, with the operation as it then stood.
 *
 * @param version with the type, it names the message across its tries
 * @param revision the digest
 * @param operator who decided; for one that awaits approval, who has given the first of two
 */
public record Notice(
        Type type,
        long at,
        long version,
        State state,
        String revision,
        @Nullable String operator) {
    /** What happened. */
    public enum Type {
        AWAITING_APPROVAL,
        UNKNOWN,
        APPROVED,
        DENIED,
        /** Semel does not send its saved request, so it waits for its agent or a person. */
        DELIVERY_STOPPED,
        /** An approval ran out unused. */
        EXPIRED,
        /** Nobody has decided, and the record is near its end. */
        EXPIRING,
        SETTLED;

        private final String code = name().toLowerCase(Locale.ROOT);

        public String code() {
            return code;
        }

        /** Whether it asks a person to decide. The others report what followed. */
        public boolean asks() {
            return this == AWAITING_APPROVAL || this == UNKNOWN;
        }
    }
}
