package dev.semel.upstream;

import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Text;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * HTTP/1.1's framing, on both sides of the proxy. Fields keep their order and letter case.
 *
 * <p>Netty's encoders would change bytes: they write a URL as UTF-8, which turns each byte above 127 into two, and they
 * drop or rewrite the Content-Length of a 1xx, 204 or 205. Nor can they leave out the start of a status line, which a
 * probe of a half-closed caller has sent ahead.
 */
public final class HttpFraming {
    /** In place of a length: the fields already frame the message, or it has no body. */
    public static final long AS_GIVEN = -1;
    /** In place of a length: the body follows in chunks. */
    public static final long CHUNKED = -2;

    private static final int USUAL_HEAD = 384;
    private static final Set<String> HOP_BY_HOP = Text.wordSet(
            "connection proxy-connection keep-alive te transfer-encoding upgrade proxy-authorization proxy-authenticate");

    private HttpFraming() {}

    /** The fields that are meant for the other end, and not for this connection. */
    public static Headers endToEnd(HttpHeaders fields) {
        Set<String> named = new HashSet<>();
        for (String names : fields.getAll(HttpHeaderNames.CONNECTION)) {
            for (String name : names.split(",", -1)) {
                named.add(name.trim().toLowerCase(Locale.ROOT));
            }
        }
        // Dropping the length would let a body be read as the next request.
        named.remove("content-length");
        List<String> kept = new ArrayList<>(2 * fields.size());
        fields.forEach(field -> {
            String name = field.getKey().toLowerCase(Locale.ROOT);
            if (!HOP_BY_HOP.contains(name) && !named.contains(name)) {
                kept.add(field.getKey());
                kept.add(field.getValue());
            }
        });
        return Headers.of(kept);
    }

    /** A message's head. {@code length} is its body's, or {@link #AS_GIVEN} or {@link #CHUNKED}. */
    public static ByteBuf head(String firstLine, Headers headers, long length) {
        StringBuilder text = new StringBuilder(USUAL_HEAD).append(firstLine).append("\r\n");
        boolean framed = length == AS_GIVEN;
        for (int i = 0; i < headers.size(); i++) {
            String name = headers.name(i);
            if (length == AS_GIVEN || !name.equalsIgnoreCase("Content-Length")) {
                text.append(name).append(": ").append(headers.value(i)).append("\r\n");
            } else if (length >= 0 && !framed) {
                text.append(name).append(": ").append(length).append("\r\n");
                framed = true;
            }
        }
        if (length == CHUNKED) {
            text.append("Transfer-Encoding: chunked\r\n");
        } else if (!framed) {
            text.append("Content-Length: ").append(length).append("\r\n");
        }
        return bytes(text.append("\r\n").toString());
    }

    /** Takes over {@code data}, which must not be empty. */
    public static ByteBuf chunk(ByteBuf data) {
        return Unpooled.wrappedBuffer(bytes(Integer.toHexString(data.readableBytes()) + "\r\n"), data, bytes("\r\n"));
    }

    public static ByteBuf lastChunk(Headers trailers) {
        return head("0", trailers, AS_GIVEN);
    }

    private static ByteBuf bytes(String text) {
        return Unpooled.wrappedBuffer(text.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** Whether text that an expression made could end a line of the head, and so start another. */
    static boolean breaksLines(Request request) {
        Headers headers = request.headers();
        boolean breaks = hasLineEnd(request.target()) || request.target().contains(" ");
        for (int i = 0; i < headers.size(); i++) {
            breaks |= hasLineEnd(headers.name(i)) || hasLineEnd(headers.value(i));
        }
        return breaks;
    }

    private static boolean hasLineEnd(String text) {
        return text.indexOf('\n') >= 0 || text.indexOf('\r') >= 0;
    }
}
