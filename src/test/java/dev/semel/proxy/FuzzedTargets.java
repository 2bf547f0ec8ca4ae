package dev.semel.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.fuzz.Subject;
import dev.semel.harness.Unchecked;
import dev.semel.http.Destination;
import dev.semel.proxy.response.MalformedRequest;
import dev.semel.proxy.tunnel.TunnelProtocol;
import dev.semel.proxy.tunnel.TunnelProtocolTest;
import dev.semel.upstream.Origin;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;

/**
 * An input is a request's target, and also a tunnel's first bytes. A destination has one spelling, and is the one that
 * the JDK reads there. More bytes never overturn what the first ones showed.
 */
public final class FuzzedTargets implements Subject {
    @Override
    public List<String> examples() {
        return List.of(
                "https://CRM.example.com.:8443/orders?x=1",
                "http://[2001:DB8::0:1]:/a",
                "http://[::ffff:192.0.2.1]?q",
                "http://user@192.0.2.1:080/",
                "http://0xc0.0.2.1",
                "POST /orders HTTP/1.1\r\n",
                "PRI * HTTP/2.0\r\n",
                new String(TunnelProtocolTest.clientHello("h2", "http/1.1"), ISO_8859_1));
    }

    @Override
    public void check(String input) {
        checkProtocol(input.getBytes(ISO_8859_1));
        RequestTarget target;
        try {
            target = RequestTarget.parse(input, null);
        } catch (MalformedRequest refused) {
            assertThat(refused.getMessage()).endsWith(".");
            return;
        }
        Destination destination = target.origin().destination();
        assertThat(target.path()).startsWith("/").doesNotContain(" ", "\r", "\n", "#");
        assertThat(input).endsWith(target.path().substring(1));
        assertThat(Unchecked.get(() -> RequestTarget.destination(destination.authority(), 0)))
                .isEqualTo(destination);
        compareWithTheJdk(input, target.origin());
    }

    private static void compareWithTheJdk(String url, Origin origin) {
        URI uri;
        try {
            uri = new URI(url).parseServerAuthority();
        } catch (URISyntaxException stricterThanClientsAre) {
            return;
        }
        assertThat(uri.getUserInfo()).isNull();
        assertThat(origin.destination().port()).isEqualTo(uri.getPort() >= 0 ? uri.getPort() : origin.tls() ? 443 : 80);
        if (!uri.getHost().startsWith("[")) {
            assertThat(uri.getHost().toLowerCase(Locale.ROOT).replaceAll("\\.$", ""))
                    .isEqualTo(origin.destination().host());
        }
    }

    private static void checkProtocol(byte[] bytes) {
        ByteBuf all = Unpooled.wrappedBuffer(bytes);
        TunnelProtocol early = TunnelProtocol.of(all.slice(0, bytes.length / 2));
        assertThat(early).isIn(TunnelProtocol.UNDECIDED, TunnelProtocol.of(all));
        assertThat(all.readableBytes()).isEqualTo(bytes.length);
    }
}
