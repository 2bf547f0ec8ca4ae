package dev.semel.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedirectedPortsTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @Test
    void nothingListensByDefault() {
        assertThat(new RedirectedPorts().listeners()).isEmpty();
    }

    @Test
    void eachListenerStandsForOnePort() {
        assertThat(RedirectedPorts.listeners("80:7413, 443:7414", List.of(LOOPBACK)))
                .isEqualTo(
                        Map.of(new InetSocketAddress(LOOPBACK, 7413), 80, new InetSocketAddress(LOOPBACK, 7414), 443));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "80",
                "80:",
                ":7413",
                "80:0",
                "0:7413",
                "80:65536",
                "80:7413,",
                "80:1:2",
                "http:7413",
                "80:7413,443:7413"
            })
    void anythingElseIsRefused(String pairs) {
        assertThatThrownBy(() -> RedirectedPorts.listeners(pairs, List.of(LOOPBACK)))
                .isInstanceOf(CommandFailure.class)
                .hasMessageStartingWith("--redirected-ports");
    }
}
