package dev.semel.upstream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Headers;
import dev.semel.proxy.FuzzedRequests;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlainMessageTest {
    private static final String AWKWARD = "\0\t\n\u000b\r +,-0124:@[_`aZ{\u007f\u0085\u00a0\u00c1\u00ff";
    private static final String ANSWER = "HTTP/1.1 201 Created\r\nContent-Length: 2\r\n\r\n{}";

    static Stream<FuzzedMessages> directions() {
        return Stream.of(new FuzzedRequests(), new FuzzedAnswers());
    }

    @ParameterizedTest
    @MethodSource("directions")
    void whatIsStillPlainAfterAnyOneEditIsWhatNettyReads(FuzzedMessages direction) {
        assertThat(direction.examples()).allMatch(FuzzedMessages::isPlain);

        direction.examples().stream()
                .flatMap(example -> edits(example).stream())
                .forEach(direction::check);
    }

    @Test
    void itGivesTheEndToEndFieldsAndTheBody() {
        ByteBuf packet = packet(
                        "..PUT /a HTTP/1.1\r\nConnection: keep-alive\r\ncontent-length: 2\r\nX-1: b c\r\n\r\n{}")
                .skipBytes(2);

        PlainMessage plain = PlainMessage.in(packet, 100);

        assertThat(plain)
                .isEqualTo(new PlainMessage(
                        "PUT", "/a", "HTTP/1.1", Headers.of("content-length", "2", "X-1", "b c"), 72, true));
        assertThat(plain.body(packet).content().toString(ISO_8859_1)).isEqualTo("{}");
    }

    @Test
    void aHeadPastItsLimitIsLeftToNetty() {
        int head = ANSWER.length() - 2;

        assertThat(PlainMessage.in(packet(ANSWER), head)).isNotNull();
        for (int limit = 0; limit < head; limit++) {
            assertThat(PlainMessage.in(packet(ANSWER), limit)).isNull();
        }
        assertThat(PlainMessage.in(packet("GET / HTTP/1.1\r\n" + "A: b\r\n".repeat(25) + "\r\n"), 8192))
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP/1.1 200 OK\r\n\r\n", "HTTP/1.1 200 OK\r\nContent-Length: 45\r\n\r\n"})
    void aBodyThatLooksLikeAnAnswerStaysABody(String head) {
        assertThat(FuzzedAnswers.answerTo("POST", List.of(head, ANSWER)))
                .startsWith(200)
                .contains(ANSWER);
    }

    @Test
    void aPlainAnswerMayFollowAnInterimOne() {
        assertThat(FuzzedAnswers.answerTo("POST", List.of("HTTP/1.1 100 Continue\r\n\r\n", ANSWER)))
                .containsExactly(201, "Created", Headers.of("Content-Length", "2"), "{}", true);
    }

    @Test
    void aConnectionThatSaysMoreThanItWasAskedIsNotUsedAgain() {
        assertThat(FuzzedAnswers.answerTo("POST", List.of(ANSWER + "H"))).endsWith("{}", false);
        assertThat(FuzzedAnswers.answerTo("POST", List.of(ANSWER, ANSWER))).endsWith("{}", false);
    }

    private static List<String> edits(String text) {
        List<String> edits = new ArrayList<>();
        for (int at = 0; at < text.length(); at++) {
            edits.add(text.substring(0, at) + text.substring(at + 1));
            for (char awkward : AWKWARD.toCharArray()) {
                edits.add(text.substring(0, at) + awkward + text.substring(at));
                edits.add(text.substring(0, at) + awkward + text.substring(at + 1));
            }
        }
        return edits;
    }

    private static ByteBuf packet(String text) {
        return Unpooled.copiedBuffer(text, ISO_8859_1);
    }
}
