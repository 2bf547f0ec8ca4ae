package dev.semel.ledger;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.DecoderException;
import io.vertx.core.buffer.Buffer;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.impl.types.BulkType;
import io.vertx.redis.client.impl.types.ErrorType;
import io.vertx.redis.client.impl.types.MultiType;
import io.vertx.redis.client.impl.types.NumberType;
import io.vertx.redis.client.impl.types.SimpleStringType;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The part of Redis' protocol, RESP2, that write.lua needs: it has no nulls. An instance reads one connection. */
final class Resp {
    private static final int LONGEST_LINE = 4096;
    private static final int MOST_ELEMENTS = 4096;

    private final Deque<MultiType> unfinished = new ArrayDeque<>();

    static byte[] command(byte[][] words) {
        int size = digits(words.length) + 3;
        for (byte[] word : words) {
            size += digits(word.length) + word.length + 5;
        }
        byte[] out = new byte[size];
        int at = putCount(out, 0, '*', words.length);
        for (byte[] word : words) {
            at = putCount(out, at, '$', word.length);
            System.arraycopy(word, 0, out, at, word.length);
            at = endLine(out, at + word.length);
        }
        return out;
    }

    private static int digits(int count) {
        int digits = 1;
        for (int rest = count; rest >= 10; rest /= 10) {
            digits++;
        }
        return digits;
    }

    private static int putCount(byte[] out, int at, char kind, int count) {
        int last = at + digits(count);
        out[at] = (byte) kind;
        for (int place = last, rest = count; place > at; place--, rest /= 10) {
            out[place] = (byte) ('0' + rest % 10);
        }
        return endLine(out, last + 1);
    }

    private static int endLine(byte[] out, int at) {
        out[at] = '\r';
        out[at + 1] = '\n';
        return at + 2;
    }

    /** Takes the next element if it is whole, and gives the reply that it ends, if any. Throws on what is not RESP2. */
    @Nullable
    Response read(ByteBuf input) {
        Response value = element(input);
        if (value instanceof MultiType array && !array.complete()) {
            unfinished.push(array);
            return null;
        }
        while (value != null && !unfinished.isEmpty()) {
            MultiType array = unfinished.element();
            array.add(value);
            value = array.complete() ? unfinished.pop() : null;
        }
        return value;
    }

    private static @Nullable Response element(ByteBuf input) {
        int start = input.readerIndex();
        int end = input.indexOf(start, Math.min(input.writerIndex(), start + LONGEST_LINE), (byte) '\n');
        if (end < 0) {
            expect(input.readableBytes() < LONGEST_LINE);
            return null;
        }
        byte[] line = new byte[end + 1 - start];
        input.readBytes(line);
        expect(line.length > 2 && line[line.length - 2] == '\r');
        String text = new String(line, 1, line.length - 3, StandardCharsets.ISO_8859_1);
        return switch (line[0]) {
            case ':' -> NumberType.create(Long.parseLong(text));
            case '+' -> SimpleStringType.create(text);
            case '-' -> ErrorType.create(text);
            case '*' -> MultiType.create(count(text, MOST_ELEMENTS), false);
            case '$' -> bulk(input, start, count(text, Integer.MAX_VALUE - 2));
            default -> throw notResp();
        };
    }

    private static @Nullable Response bulk(ByteBuf input, int start, int length) {
        if (input.readableBytes() < length + 2) {
            input.readerIndex(start);
            return null;
        }
        byte[] bytes = new byte[length];
        input.readBytes(bytes);
        expect(input.readByte() == '\r' && input.readByte() == '\n');
        return BulkType.create(Buffer.buffer(bytes), false);
    }

    private static int count(String text, int most) {
        int count = Integer.parseInt(text);
        expect(count >= 0 && count <= most);
        return count;
    }

    private static void expect(boolean wellFormed) {
        if (!wellFormed) {
            throw notResp();
        }
    }

    private static DecoderException notResp() {
        return new DecoderException("not a reply of the ledger's script");
    }
}
