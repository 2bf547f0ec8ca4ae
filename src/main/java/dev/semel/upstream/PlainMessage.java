package dev.semel.upstream;

import dev.semel.operation.Headers;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.LastHttpContent;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A small HTTP message that fills one packet, and is written so plainly that no two parsers could disagree about it. Most
 * are, and they skip Netty's decoder, which takes several times as long. That one reads, or refuses, all others.
 *
 * @param methodOrVersion the first line's first part, in a request or in an answer; the other two follow
 * @param headers the end-to-end fields; the others may only ask to keep the connection alive
 * @param statesLength whether it has a Content-Length; if not, nothing follows the head
 */
public record PlainMessage(
        String methodOrVersion,
        String urlOrStatus,
        String versionOrPhrase,
        Headers headers,
        int headBytes,
        boolean statesLength) {
    private static final int LONGEST_HEAD = 2 << 10;
    private static final int MOST_FIELDS = 24;

    /** Null if the packet is anything else. Leaves it unread. */
    public static @Nullable PlainMessage in(ByteBuf packet, int headLimit) {
        int seen = Math.min(packet.readableBytes(), Math.min(headLimit, LONGEST_HEAD));
        // The zeros at the end stop every scan.
        byte[] head = new byte[seen + 4];
        packet.getBytes(packet.readerIndex(), head, 0, seen);
        int firstEnd = wordEnd(head, 0);
        int secondEnd = wordEnd(head, firstEnd + 1);
        int lineEnd = head[firstEnd] == ' ' && head[secondEnd] == ' ' ? lineEnd(head, secondEnd + 1) : -1;
        if (firstEnd == 0 || secondEnd == firstEnd + 1 || lineEnd < 0) {
            return null;
        }
        String[] fields = new String[2 * MOST_FIELDS];
        int count = 0;
        String length = null;
        int at = lineEnd + 2;
        while (head[at] != '\r') {
            int colon = nameEnd(head, at);
            int end = colon > at && head[colon] == ':' && head[colon + 1] == ' ' ? lineEnd(head, colon + 2) : -1;
            if (end < 0 || count == fields.length) {
                return null;
            }
            String name = Words.of(head, at, colon);
            String value = text(head, colon + 2, end);
            if (Wire.isContentLength(name)) {
                if (length != null) {
                    return null;
                }
                length = value;
            }
            if (!Wire.isHopByHop(name)) {
                fields[count++] = name;
                fields[count++] = value;
            } else if (!asksToKeepAlive(name, value)) {
                return null;
            }
            at = end + 2;
        }
        int bodyBytes = packet.readableBytes() - (at + 2);
        if (head[at + 1] != '\n' || !(length == null ? bodyBytes == 0 : length.equals(Integer.toString(bodyBytes)))) {
            return null;
        }
        return new PlainMessage(
                Words.of(head, 0, firstEnd),
                text(head, firstEnd + 1, secondEnd),
                Words.of(head, secondEnd + 1, lineEnd),
                Headers.of(Arrays.copyOf(fields, count)),
                at + 2,
                length != null);
    }

    /** Takes over the packet. */
    public LastHttpContent body(ByteBuf packet) {
        return new DefaultLastHttpContent(packet.skipBytes(headBytes), EmptyHttpHeaders.INSTANCE);
    }

    private static boolean asksToKeepAlive(String name, String value) {
        return value.equalsIgnoreCase("keep-alive")
                && (name.equalsIgnoreCase("Connection") || name.equalsIgnoreCase("Proxy-Connection"));
    }

    private static int wordEnd(byte[] head, int from) {
        int at = from;
        while (head[at] > ' ' && head[at] < 0x7f) {
            at++;
        }
        return at;
    }

    private static int nameEnd(byte[] head, int from) {
        int at = from;
        while (isInName(head[at])) {
            at++;
        }
        return at;
    }

    private static boolean isInName(byte next) {
        return (next >= 'a' && next <= 'z')
                || (next >= 'A' && next <= 'Z')
                || next == '-'
                || (next >= '0' && next <= '9');
    }

    /** Where CRLF follows printable text that has no space at either end, or -1. */
    private static int lineEnd(byte[] head, int from) {
        int at = from;
        while (head[at] >= ' ' && head[at] < 0x7f) {
            at++;
        }
        return at > from && head[from] != ' ' && head[at - 1] != ' ' && head[at] == '\r' && head[at + 1] == '\n'
                ? at
                : -1;
    }

    private static String text(byte[] head, int from, int to) {
        return new String(head, from, to - from, StandardCharsets.ISO_8859_1);
    }
}
