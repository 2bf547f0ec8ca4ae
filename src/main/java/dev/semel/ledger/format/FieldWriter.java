package dev.semel.ledger.format;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the fields of the stored format, as {@link FieldReader} reads them. */
public final class FieldWriter {
    private static final int MOST_SPARE = 4096;

    private byte[] bytes;
    private int length;

    public FieldWriter() {
        this(64);
    }

    FieldWriter(int expectedLength) {
        bytes = new byte[expectedLength];
    }

    /** How many bytes {@link #number} writes. */
    static int lengthOf(long number) {
        return Math.max(1, (Long.SIZE - Long.numberOfLeadingZeros(number) + 6) / 7);
    }

    /** The low {@code width} bytes, most significant first, so that bytes sort as the numbers do. */
    public FieldWriter fixed(long value, int width) {
        makeRoom(width);
        for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
            bytes[length++] = (byte) (value >>> shift);
        }
        return this;
    }

    /** Seven bits a byte, least significant first. */
    FieldWriter number(long value) {
        makeRoom(lengthOf(value));
        long rest = value;
        while ((rest & ~0x7fL) != 0) {
            bytes[length++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[length++] = (byte) rest;
        return this;
    }

    FieldWriter flag(boolean value) {
        return number(value ? 1 : 0);
    }

    /** The length plus one, or 0 for null, and then the bytes. */
    FieldWriter text(@Nullable String value) {
        if (value == null) {
            return number(0);
        }
        byte[] encoded = value.getBytes(StandardCharsets.UTF_8);
        return number(encoded.length + 1L).raw(encoded);
    }

    /** The length, and then the bytes. */
    FieldWriter blob(byte[] value) {
        return number(value.length).raw(value);
    }

    /** How many items there are, and then each as {@code item} writes it here. */
    <T> FieldWriter list(List<T> items, Consumer<T> item) {
        number(items.size());
        items.forEach(item);
        return this;
    }

    public FieldWriter raw(byte[] value) {
        makeRoom(value.length);
        System.arraycopy(value, 0, bytes, length, value.length);
        length += value.length;
        return this;
    }

    public byte[] done() {
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    /** What has been written, after which this is empty again. */
    byte[] take() {
        byte[] written = done();
        // A full array has been given away as it is.
        bytes = length == bytes.length ? new byte[0] : bytes;
        length = 0;
        return written;
    }

    private void makeRoom(int more) {
        int needed = length + more;
        if (needed > bytes.length) {
            // A large value comes last, and room to spare would cost another copy of it.
            bytes = Arrays.copyOf(bytes, more > MOST_SPARE ? needed : needed + Math.min(needed, MOST_SPARE));
        }
    }
}
