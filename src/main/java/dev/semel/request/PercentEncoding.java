package dev.semel.request;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** Percent-encoding over bytes, so that text in any character set keeps its identity. */
public final class PercentEncoding {
    private PercentEncoding() {}

    /** A percent sign that starts no escape stands for itself, as it does for most servers. */
    static byte[] decode(byte[] in, int from, int to, boolean plusIsSpace) {
        byte[] out = new byte[to - from];
        int length = 0;
        int i = from;
        while (i < to) {
            if (in[i] == '%'
                    && i + 2 < to
                    && HexFormat.isHexDigit(in[i + 1] & 0xff)
                    && HexFormat.isHexDigit(in[i + 2] & 0xff)) {
                out[length++] = (byte) (HexFormat.fromHexDigit(in[i + 1]) << 4 | HexFormat.fromHexDigit(in[i + 2]));
                i += 3;
            } else {
                out[length++] = plusIsSpace && in[i] == '+' ? (byte) ' ' : in[i];
                i++;
            }
        }
        return length == out.length ? out : Arrays.copyOf(out, length);
    }

    /** The text of a part of a normalised path. */
    public static String decode(String encoded) {
        byte[] bytes = encoded.getBytes(StandardCharsets.ISO_8859_1);
        return new String(decode(bytes, 0, bytes.length, false), StandardCharsets.UTF_8);
    }

    /** Escapes every byte but ASCII letters, digits and the given marks. */
    public static String encode(byte[] bytes, String plainMarks) {
        StringBuilder encoded = new StringBuilder(bytes.length);
        for (byte next : bytes) {
            if (isPlain(next, plainMarks)) {
                encoded.append((char) next);
            } else {
                encoded.append('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
            }
        }
        return encoded.toString();
    }

    public static boolean isPlain(int next, String marks) {
        int lower = next | 0x20;
        return (lower >= 'a' && lower <= 'z') || (next >= '0' && next <= '9') || marks.indexOf(next) >= 0;
    }

    /** A header's value as UTF-8 if it is that, and otherwise as it is, which is Latin-1. */
    public static String headerText(String value) {
        String text = utf8(value);
        return text.indexOf('\uFFFD') < 0 ? text : value;
    }

    /** The inverse of {@link #utf8}. */
    public static String asBytes(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** Reads a string of one char for each byte as UTF-8. */
    static String utf8(String bytes) {
        return new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }
}
