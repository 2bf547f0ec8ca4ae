package dev.semel.tracing;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A protobuf message, read by field number. */
record Protobuf(byte[] bytes) {
    /** A number comes as its decimal text. */
    List<Protobuf> all(int field) {
        List<Protobuf> values = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
            long tag = varint(in);
            byte[] value =
                    switch ((int) tag & 7) {
                        case 0 -> Long.toString(varint(in)).getBytes(StandardCharsets.UTF_8);
                        case 1 -> take(in, 8);
                        case 2 -> take(in, (int) varint(in));
                        default -> take(in, 4);
                    };
            if (tag >> 3 == field) {
                values.add(new Protobuf(value));
            }
        }
        return values;
    }

    Protobuf get(int field) {
        return all(field).stream().findFirst().orElse(new Protobuf(new byte[0]));
    }

    String text() {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    String hex() {
        return HexFormat.of().formatHex(bytes);
    }

    private static byte[] take(ByteBuffer in, int length) {
        byte[] value = new byte[length];
        in.get(value);
        return value;
    }

    private static long varint(ByteBuffer in) {
        byte first = in.get();
        return first >= 0 ? first : (first & 0x7f) | varint(in) << 7;
    }
}
