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
    /** A request to a further proxy. */
    CONNECT,
    /** None of those, or TLS whose client will not speak HTTP/1. */
    OTHER;

    private static final int LONGEST_START = 40;
    private static final Pattern REQUEST = Pattern.compile("[\r\n]*+(?!PRI \\*)[A-Za-z_-]+[ \t]+([/*]|(?i:https?://))");

    /** Leaves the bytes unread. */
    public static TunnelProtocol of(ByteBuf first) {
        if (ClientHello.begins(first)) {
            ClientHello hello = ClientHello.read(first);
            return hello == null ? UNDECIDED : hello.offersHttp1() ? TLS : OTHER;
        }
        int length = Math.min(first.readableBytes(), LONGEST_START);
        String text = first.toString(first.readerIndex(), length, StandardCharsets.ISO_8859_1);
        Matcher start = REQUEST.matcher(text);
        if (start.lookingAt()) {
            return HTTP_1;
        }
        if (start.hitEnd()) {
            return length < LONGEST_START ? UNDECIDED : HTTP_1;
        }
        return text.startsWith("CONNECT ") ? CONNECT : OTHER;
    }
}
