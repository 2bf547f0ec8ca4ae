package dev.semel.proxy.tunnel;

import static dev.semel.proxy.tunnel.TunnelProtocolTest.clientHello;
import static dev.semel.proxy.tunnel.TunnelProtocolTest.inRecordsOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientHelloTest {
    private static final int PADDING = 21;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 100, 16_384})
    void theNameIsKnownOnlyOnceTheHelloIsWhole(int recordSize) {
        byte[] hello = inRecordsOf(recordSize, clientHello("h2"));

        for (int length = 0; length < hello.length; length++) {
            assertThat(ClientHello.read(Unpooled.wrappedBuffer(hello, 0, length)))
                    .isNull();
        }
        assertThat(read(hello)).isEqualTo(new ClientHello("crm.example.com", false));
    }

    @Test
    void twoNamesAreNoName() {
        assertThat(read(hello(names("a.test"))).serverName()).isEqualTo("a.test");
        assertThat(read(hello(names("a.test", "b.test"))).serverName()).isNull();
        assertThat(read(hello(names("a.test"), names("b.test"))).serverName()).isNull();
        assertThat(read(hello()).serverName()).isNull();
    }

    @Test
    void aLongHelloIsReadUpToTheLimit() {
        assertThat(read(hello(padding(30_000), names("a.test"))).serverName()).isEqualTo("a.test");

        ByteBuf tooLong = Unpooled.wrappedBuffer(hello(names("a.test"), padding(60_000)), 0, ClientHello.LONGEST);
        assertThat(ClientHello.read(tooLong).serverName()).isNull();
    }

    @Test
    void emptyRecordsCountTowardsTheLimit() {
        byte[] records = "\u0016\3\3\0\0".repeat(ClientHello.LONGEST / 5 + 1).getBytes(ISO_8859_1);

        assertThat(read(records).serverName()).isNull();
    }

    @Test
    void anotherKindOfRecordEndsIt() {
        byte[] hello = inRecordsOf(100, clientHello());
        hello[105] = 0x17;

        assertThat(read(hello).serverName()).isNull();
    }

    private static ClientHello read(byte[] bytes) {
        return ClientHello.read(Unpooled.wrappedBuffer(bytes));
    }

    private static byte[] hello(ByteBuf... extensions) {
        ByteBuf body =
                Unpooled.buffer().writeZero(34 + 1 + 2 + 1).writeBytes(vector(Unpooled.copiedBuffer(extensions)));
        ByteBuf record = Unpooled.buffer().writeMedium(0x160301).writeShort(0);
        record.writeByte(1).writeMedium(body.readableBytes()).writeBytes(body);
        return inRecordsOf(16_384, ByteBufUtil.getBytes(record));
    }

    private static ByteBuf names(String... names) {
        ByteBuf list = Unpooled.buffer();
        for (String name : names) {
            list.writeByte(0).writeShort(name.length()).writeCharSequence(name, ISO_8859_1);
        }
        return Unpooled.buffer().writeShort(0).writeBytes(vector(vector(list)));
    }

    private static ByteBuf padding(int length) {
        return Unpooled.buffer().writeShort(PADDING).writeShort(length).writeZero(length);
    }

    private static ByteBuf vector(ByteBuf content) {
        return Unpooled.buffer().writeShort(content.readableBytes()).writeBytes(content);
    }
}
