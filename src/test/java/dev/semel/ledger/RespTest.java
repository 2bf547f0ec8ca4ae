package dev.semel.ledger;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RespTest {
    @Test
    void aCommandIsAnArrayOfCountedWords() {
        byte[][] words = Stream.of("SET", "", "\r\n$1\r\n", "x".repeat(10), "y".repeat(1000))
                .map(RedisScript::text)
                .toArray(byte[][]::new);

        assertThat(new String(Resp.command(words), ISO_8859_1))
                .isEqualTo("*5\r\n$3\r\nSET\r\n$0\r\n\r\n$6\r\n\r\n$1\r\n\r\n$10\r\nxxxxxxxxxx\r\n$1000\r\n"
                        + "y".repeat(1000) + "\r\n");
    }

    @Test
    void repliesAreTheSameHoweverTheirBytesArrive() {
        String bytes =
                "+OK\r\n:-2\r\n*0\r\n*4\r\n:1\r\n*0\r\n*3\r\n:2147483647\r\n$6\r\n\r\n:1\r\n\r\n$0\r\n\r\n*1\r\n:7\r\n"
                        + "-NOSCRIPT gone\r\n";

        for (int packet = 1; packet <= bytes.length(); packet++) {
            assertThat(read(bytes, packet))
                    .containsExactly(
                            "SIMPLE OK",
                            "NUMBER -2",
                            "MULTI []",
                            "MULTI [1, [], [2147483647, \r\n:1\r\n, ], [7]]",
                            "ERROR NOSCRIPT gone");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"HTTP/1.1 400 Bad Request\r\n", ":1\n", ":x\r\n", "$-1\r\n", "$1\r\nab\r\n", "*99999999\r\n"})
    void anythingElseIsRefused(String bytes) {
        assertThatThrownBy(() -> read(bytes, bytes.length())).isInstanceOf(RuntimeException.class);
    }

    @Test
    void aLineWithoutEndIsRefused() {
        assertThatThrownBy(() -> read("+" + "x".repeat(5000), 100)).hasMessageContaining("not a reply");
    }

    private static List<String> read(String bytes, int packet) {
        Resp resp = new Resp();
        ByteBuf input = Unpooled.buffer();
        List<String> replies = new ArrayList<>();
        for (int at = 0; at < bytes.length(); at += packet) {
            input.writeCharSequence(bytes.substring(at, Math.min(bytes.length(), at + packet)), ISO_8859_1);
            for (int before = -1; input.readerIndex() > before; ) {
                before = input.readerIndex();
                Response reply = resp.read(input);
                if (reply != null) {
                    replies.add(reply.type() + " " + reply);
                }
            }
        }
        return replies;
    }
}
