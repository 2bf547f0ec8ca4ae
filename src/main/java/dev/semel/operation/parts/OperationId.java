package dev.semel.operation.parts;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * An operation's name. The slot is the hash of its identity and is what the ledger reserves. Operations without a key
 * follow one another in the same slot, so each adds a random generation.
 *
 * @param slot 32 hex digits
 * @param generation 16 hex digits, or empty for a keyed operation
 */
public record OperationId(String slot, String generation) {
    public static final Pattern REFERENCE = Pattern.compile("semel[0-9a-f]{30}");
    public static final Pattern FORM = Pattern.compile("op_[0-9a-f]{32}([0-9a-f]{16})?");

    public static Optional<OperationId> parse(String text) {
        return FORM.matcher(text).matches()
                ? Optional.of(new OperationId(text.substring(3, 35), text.substring(35)))
                : Optional.empty();
    }

    /** The slots of all operations with a key that can have this {@link #reference}, which lacks two of their digits. */
    public static List<String> keyedSlots(String reference) {
        String digits = reference.substring("semel".length());
        return IntStream.range(0, 256)
                .mapToObj(first -> HexFormat.of().toHexDigits((byte) first) + digits)
                .toList();
    }

    public boolean keyed() {
        return generation.isEmpty();
    }

    /** The value of {@code $reference}: one alphanumeric word, so that a target's search does not split it. */
    public String reference() {
        return "semel" + (slot + generation).substring(generation.length() + 2);
    }

    @Override
    public String toString() {
        return "op_" + slot + generation;
    }
}
