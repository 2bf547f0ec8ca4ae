package dev.semel.proxy.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.policy.Policy;
import dev.semel.upstream.UnsupportedTarget;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LearntTunnelsTest {
    private static final Destination BANK = new Destination("bank.test", 443);
    private static final Request READ = new Request("GET", true, BANK, "/", Headers.NONE, new byte[0]);

    private long nanos;
    private Policy policy;

    @Test
    void newSettingsEndWhatWasLearnt() {
        LearntTunnels tunnels = tunnels("routes: []");
        tunnels.learn(READ, UnsupportedTarget.HTTP_2);

        use("defaults: {timeout: 5s}");
        assertThat(tunnels.reasonFor(BANK)).isEqualTo(UnsupportedTarget.HTTP_2);
        use("defaults: {require-key: true}");
        assertThat(tunnels.reasonFor(BANK)).isNull();
    }

    @Test
    void aDestinationIsDecryptedAgainAfterAnHour() {
        LearntTunnels tunnels = tunnels("routes: []");
        tunnels.learn(READ, UnsupportedTarget.HTTP_2);

        nanos = TimeUnit.MINUTES.toNanos(59);
        assertThat(tunnels.reasonFor(BANK)).isEqualTo(UnsupportedTarget.HTTP_2);
        nanos = TimeUnit.MINUTES.toNanos(61);
        assertThat(tunnels.reasonFor(BANK)).isNull();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "routes: [{match: POST bank.test/pay}]",
                "routes: [{match: POST bank.test/pay, approval: required}]",
                "defaults: {require-key: true}"
            })
    void whatTheSettingsProtectIsNeverTunnelled(String settings) {
        LearntTunnels tunnels = tunnels(settings);

        assertThat(tunnels.learn(READ, UnsupportedTarget.CLIENT_CERTIFICATE)).isFalse();
        assertThat(tunnels.reasonFor(BANK)).isNull();
    }

    private LearntTunnels tunnels(String settings) {
        use(settings);
        return new LearntTunnels(() -> policy, () -> nanos);
    }

    private void use(String settings) {
        policy = Policy.parse("semel.yaml", settings, Map.of(), Limits.DEFAULTS, "test");
    }
}
