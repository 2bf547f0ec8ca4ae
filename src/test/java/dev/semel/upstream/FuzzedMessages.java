package dev.semel.upstream;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.fuzz.Subject;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;

/** A plain message means the same to Semel as it does to Netty's decoder, which gets whatever comes in two packets. */
public abstract class FuzzedMessages implements Subject {
    @Override
    public void check(String input) {
        if (isPlain(input)) {
            assertThat(read(List.of(input)))
                    .as(input)
                    .isEqualTo(read(List.of(input.substring(0, 1), input.substring(1))));
        }
    }

    static boolean isPlain(String input) {
        return PlainMessage.in(Unpooled.copiedBuffer(input, ISO_8859_1), Integer.MAX_VALUE) != null;
    }

    /** All that the rest of Semel learns from these packets. */
    protected abstract List<Object> read(List<String> packets);

    protected static void deliver(List<String> packets, EmbeddedChannel channel) {
        for (String packet : packets) {
            if (channel.isOpen()) {
                channel.writeInbound(Unpooled.copiedBuffer(packet, ISO_8859_1));
            }
        }
    }
}
