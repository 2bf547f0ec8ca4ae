package dev.semel.proxy.tunnel;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Unchecked;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

public class TunnelProtocolTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "POST /orders HTTP/1.1\r\n",
                "\r\n\r\npost\t/orders HTTP/1.0\r\n",
                "OPTIONS * HTTP/1.1\r\n",
                "VERSION-CONTROL /file HTTP/1.1\r\n",
                "PUT HTTPS://crm.example.com/ HTTP/1.1\r\n"
            })
    void aRequestIsHttpHoweverItIsSplit(String start) {
        assertDecidedAs(TunnelProtocol.HTTP_1, start.getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "PRI * HTTP/2.0\r\n",
                "SSH-2.0-OpenSSH_9.2\r\n",
                "EHLO mail.example.com\r\n",
                "*1\r\n$4\r\nPING\r\n"
            })
    void otherProtocolsAreNot(String start) {
        assertDecidedAs(TunnelProtocol.OTHER, start.getBytes(ISO_8859_1));
    }

    @Test
    void aRequestToAFurtherProxyIsToldApart() {
        assertDecidedAs(TunnelProtocol.CONNECT, "CONNECT http.example.com:443 HTTP/1.1\r\n".getBytes(ISO_8859_1));
    }

    @ParameterizedTest
    @CsvSource({"'', TLS", "http/1.1, TLS", "http/1.0, TLS", "h2 http/1.1, TLS", "h2, OTHER", "grpc-exp h2, OTHER"})
    void aHelloIsDecryptedUnlessItRulesHttp1Out(String offered, TunnelProtocol expected) {
        assertDecidedAs(expected, clientHello(offered.isEmpty() ? new String[0] : offered.split(" ")));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 100})
    void aHelloMayBeSplitOverRecords(int size) {
        assertDecidedAs(TunnelProtocol.TLS, inRecordsOf(size, clientHello("h2", "http/1.1")));
        assertDecidedAs(TunnelProtocol.OTHER, inRecordsOf(size, clientHello("h2")));
    }

    @Test
    void aDamagedHelloIsNeverTakenForHttpAndStaysUnread() {
        Random random = new Random(1);
        byte[] hello = clientHello("h2");
        for (int round = 0; round < 5_000; round++) {
            ByteBuf damaged = Unpooled.copiedBuffer(hello);
            damaged.setByte(random.nextInt(5, hello.length), random.nextInt(256));

            assertThat(TunnelProtocol.of(damaged)).isNotEqualTo(TunnelProtocol.HTTP_1);
            assertThat(damaged.readerIndex()).isZero();
        }
    }

    /** Every prefix gives the final decision or none, wherever in its buffer it starts. */
    private static void assertDecidedAs(TunnelProtocol expected, byte[] bytes) {
        for (int length = 0; length < bytes.length; length++) {
            assertThat(TunnelProtocol.of(Unpooled.wrappedBuffer(bytes, 0, length)))
                    .as("after %d bytes", length)
                    .isIn(TunnelProtocol.UNDECIDED, expected);
        }
        ByteBuf afterOthers = Unpooled.buffer().writeZero(7).skipBytes(7).writeBytes(bytes);
        assertThat(TunnelProtocol.of(afterOthers)).isEqualTo(expected);
    }

    /** The same handshake message, which came in one record, in records of this size. */
    public static byte[] inRecordsOf(int size, byte[] record) {
        ByteBuf records = Unpooled.buffer();
        for (int from = 5; from < record.length; from += size) {
            int length = Math.min(size, record.length - from);
            records.writeBytes(record, 0, 3).writeShort(length).writeBytes(record, from, length);
        }
        return ByteBufUtil.getBytes(records);
    }

    /** What the JDK's client sends first when it offers these application protocols. */
    public static byte[] clientHello(String... protocols) {
        SSLEngine client = Unchecked.get(SSLContext::getDefault).createSSLEngine("crm.example.com", 443);
        client.setUseClientMode(true);
        SSLParameters parameters = client.getSSLParameters();
        parameters.setApplicationProtocols(protocols);
        client.setSSLParameters(parameters);
        ByteBuffer hello = ByteBuffer.allocate(client.getSession().getPacketBufferSize());
        Unchecked.run(() -> client.wrap(ByteBuffer.allocate(0), hello));
        return Arrays.copyOf(hello.array(), hello.position());
    }
}
