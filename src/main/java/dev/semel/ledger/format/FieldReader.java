package dev.semel.ledger.format;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what {@link FieldWriter} wrote, and throws {@link IllegalArgumentException} for anything else. */
public final class FieldReader {
    private final byte[] bytes;
    private int position;

    public FieldReader(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    public long fixed(int width) {
        int start = take(width);
        long value = 0;
        for (int i = start; i < position; i++) {
            value = value << 8 | (bytes[i] & 0xff);
        }
        return value;
    }

    long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[take(1)];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IllegalArgumentException("a number does not end");
    }

    int integer() {
        long value = number();
        require(value == (int) value, "a number is too large");
        return (int) value;
    }

    /** How many items follow, which cannot be more than the bytes that are left. */
    int count() {
        int count = integer();
        require(count >= 0 && count <= bytes.length - position, "a list is cut short");
        return count;
    }

    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(item.get());
        }
        return List.copyOf(items);
    }

    boolean flag() {
        long value = number();
        require(value == 0 || value == 1, "a flag is neither set nor clear");
        return value == 1;
    }

    String text() {
        String value = optionalText();
        if (value == null) {
            throw new IllegalArgumentException("a text is missing");
        }
        return value;
    }

    @Nullable
    String optionalText() {
        int length = integer() - 1;
        return length == -1 ? null : new String(bytes, take(length), length, StandardCharsets.UTF_8);
    }

    byte[] blob() {
        return raw(count());
    }

    /** Only format 1 has these. The length is written as that of a text. */
    byte @Nullable [] optionalBlob() {
        int length = integer() - 1;
        return length == -1 ? null : raw(length);
    }

    public byte[] raw(int length) {
        int start = take(length);
        return Arrays.copyOfRange(bytes, start, position);
    }

    void end() {
        require(position == bytes.length, "bytes follow the last field");
    }

    private int take(int length) {
        require(length >= 0 && length <= bytes.length - position, "a field is cut short");
        position += length;
        return position - length;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
