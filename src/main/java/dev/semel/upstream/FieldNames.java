package dev.semel.upstream;

import io.netty.util.AsciiString;
import java.util.Arrays;

/**
 * The header names that were read last. Most come again in the next message, and a shared one is copied, hashed and made
 * into text only once. Threads may race for a place, because each name is immutable and is compared before use.
 */
public final class FieldNames {
    private static final int LONGEST = 40;
    private static final AsciiString[] SEEN = new AsciiString[251];

    private FieldNames() {}

    public static AsciiString of(byte[] line, int start, int length) {
        if (length == 0 || length > LONGEST) {
            return new AsciiString(line, start, length, true);
        }
        int end = start + length;
        int place = Math.floorMod(length << 16 | line[start] << 8 | line[end - 1], SEEN.length);
        AsciiString name = SEEN[place];
        if (name == null || !Arrays.equals(name.array(), 0, name.length(), line, start, end)) {
            name = new AsciiString(line, start, length, true);
            SEEN[place] = name;
        }
        return name;
    }
}
