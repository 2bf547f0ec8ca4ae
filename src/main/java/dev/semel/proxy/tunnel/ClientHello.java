package dev.semel.proxy.tunnel;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * What a TLS client says first (RFC 8446, 4.1.2).
 *
 * @param serverName as the client wrote it (RFC 6066, 3), if it gave exactly one
 * @param offersHttp1 whether its application protocols (RFC 7301) allow HTTP/1
 */
public record ClientHello(@Nullable String serverName, boolean offersHttp1) {
    /** With its records' headers. Java's TLS takes no longer one either. */
    public static final int LONGEST = 32 << 10;

    private static final ClientHello UNREADABLE = new ClientHello(null, true);
    private static final int HANDSHAKE_RECORD = 0x16;
    private static final int RECORD_HEADER = 5;
    private static final int MESSAGE_HEADER = 4;
    private static final int VERSION_AND_RANDOM = 34;
    private static final int SERVER_NAME_EXTENSION = 0;
    private static final int ALPN_EXTENSION = 16;

    public static boolean begins(ByteBuf first) {
        return first.isReadable() && first.getUnsignedByte(first.readerIndex()) == HANDSHAKE_RECORD;
    }

    /** Null until it is whole, which may take several records. Leaves the bytes unread. */
    public static @Nullable ClientHello read(ByteBuf first) {
        ByteBuf records = first.slice();
        ByteBuf message = Unpooled.buffer(0);
        while (!message.isReadable(MESSAGE_HEADER)
                || !message.isReadable(MESSAGE_HEADER + message.getUnsignedMedium(1))) {
            if (!records.isReadable(RECORD_HEADER)) {
                return null;
            }
            ByteBuf header = records.readSlice(RECORD_HEADER);
            int length = header.getUnsignedShort(3);
            if (!begins(header) || records.readerIndex() + length > LONGEST) {
                return UNREADABLE;
            }
            if (!records.isReadable(length)) {
                return null;
            }
            message.writeBytes(records, length);
        }
        try {
            return parse(message.slice(MESSAGE_HEADER, message.getUnsignedMedium(1)));
        } catch (IndexOutOfBoundsException malformed) {
            return UNREADABLE;
        }
    }

    private static ClientHello parse(ByteBuf hello) {
        hello.skipBytes(VERSION_AND_RANDOM);
        // The session id, the cipher suites and the compression methods.
        hello.skipBytes(hello.readUnsignedByte());
        hello.skipBytes(hello.readUnsignedShort());
        hello.skipBytes(hello.readUnsignedByte());
        ByteBuf extensions = vector(hello);
        String name = null;
        int names = 0;
        boolean http1 = true;
        while (extensions.isReadable()) {
            int type = extensions.readUnsignedShort();
            ByteBuf value = vector(extensions);
            if (type == ALPN_EXTENSION) {
                http1 = value.toString(StandardCharsets.ISO_8859_1).contains("\u0008http/1.");
            } else if (type == SERVER_NAME_EXTENSION) {
                for (ByteBuf list = vector(value); list.isReadable(); names++) {
                    name = vector(list.skipBytes(1)).toString(StandardCharsets.ISO_8859_1);
                }
            }
        }
        return new ClientHello(names == 1 ? name : null, http1);
    }

    private static ByteBuf vector(ByteBuf from) {
        return from.readSlice(from.readUnsignedShort());
    }
}
