package dev.semel.proxy.tunnel;

import io.netty.buffer.ByteBuf;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a tunnel carries, as far as its first bytes show. In doubt it counts as something that Semel reads. */
public enum TunnelProtocol {
    UNDECIDED,
    HTTP_1,
    TLS,
    /** Neither of those, or TLS whose client will not speak HTTP/1. */
    OTHER;

    private static final int HANDSHAKE_RECORD = 0x16;
    private static final int ALPN_EXTENSION = 16;
    private static final int LONGEST_START = 40;
    private static final Pattern REQUEST = Pattern.compile("[\r\n]*+(?!PRI \\*)[A-Za-z_-]+[ \t]+([/*]|(?i:https?://))");

    /** Leaves the bytes unread. */
    public static TunnelProtocol of(ByteBuf first) {
        if (first.isReadable() && first.getUnsignedByte(first.readerIndex()) == HANDSHAKE_RECORD) {
            return ofTls(first.slice());
        }
        int length = Math.min(first.readableBytes(), LONGEST_START);
        Matcher start = REQUEST.matcher(first.toString(first.readerIndex(), length, StandardCharsets.ISO_8859_1));
        if (start.lookingAt()) {
            return HTTP_1;
        }
        return !start.hitEnd() ? OTHER : length < LONGEST_START ? UNDECIDED : HTTP_1;
    }

    private static TunnelProtocol ofTls(ByteBuf record) {
        if (record.readableBytes() < 5 || record.readableBytes() < 5 + record.getUnsignedShort(3)) {
            return UNDECIDED;
        }
        try {
            return offersHttp1(record.slice(5, record.getUnsignedShort(3))) ? TLS : OTHER;
        } catch (IndexOutOfBoundsException splitOrMalformed) {
            return TLS;
        }
    }

    /** Reads a ClientHello (RFC 8446, 4.1.2) as far as its application protocols (RFC 7301). */
    private static boolean offersHttp1(ByteBuf hello) {
        int typeLengthVersionAndRandom = 38;
        hello.skipBytes(typeLengthVersionAndRandom);
        hello.skipBytes(hello.readUnsignedByte());
        hello.skipBytes(hello.readUnsignedShort());
        hello.skipBytes(hello.readUnsignedByte());
        ByteBuf extensions = hello.readSlice(hello.readUnsignedShort());
        while (extensions.isReadable()) {
            int type = extensions.readUnsignedShort();
            ByteBuf value = extensions.readSlice(extensions.readUnsignedShort());
            if (type == ALPN_EXTENSION) {
                return value.toString(StandardCharsets.ISO_8859_1).contains("\u0008http/1.");
            }
        }
        return true;
    }
}
