package dev.semel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Ports;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Semel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What stops a start-up is said in one line, with no stack trace. */
class StartUpErrorIT {
    @ParameterizedTest
    @ValueSource(strings = {"--port", "--admin-port"})
    void aTakenPort(String flag) {
        try (var taken = MockTarget.http()) {
            assertThat(complaint(Semel.with().flag(flag, taken.port()))).contains(String.valueOf(taken.port()), flag);
        }
    }

    @Test
    void aTakenPortForRedirectedTraffic() {
        try (var taken = MockTarget.http()) {
            assertThat(complaint(Semel.with().flag("--redirected-ports", "80:" + taken.port())))
                    .contains("127.0.0.1:" + taken.port(), "--redirected-ports");
        }
    }

    @Test
    void anUnreachableRedis() {
        int port = Ports.free();

        assertThat(complaint(Semel.with().flag("--redis", "redis://:hunter2@127.0.0.1:" + port)))
                .contains("Redis", String.valueOf(port))
                .doesNotContain("hunter2");
    }

    @Test
    void aMistypedVariableIsNamedBesideTheFailureThatItCauses() {
        try (RedisServer redis = RedisServer.start()) {
            redis.call("CONFIG", "SET", "requirepass", "hunter2");
            Command.Result result = Semel.with()
                    .redis(redis)
                    .env("SEMEL_REDIS_PASWORD", "hunter2")
                    .command()
                    .run();

            assertThat(result.status()).isEqualTo(2);
            assertThat(result.out() + result.err())
                    .contains("SEMEL_REDIS_PASWORD", "Did you mean SEMEL_REDIS_PASSWORD?")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void anUnknownSetting() {
        String yaml = "routes:\n  - match: POST localhost/orders\n    timout: 5s\n";

        assertThat(complaint(Semel.with().config(yaml)))
                .containsPattern("semel\\.yaml(:|, line )3")
                .contains("timout", "timeout");
    }

    @Test
    void aWrongFlagValue() {
        assertThat(complaint(Semel.with().flag("--drill", "everything"))).contains("--drill", "lose-target-answer");
    }

    @Test
    void aLedgerThatWouldVanishWithItsPod() {
        assertThat(complaint(Semel.with().env("KUBERNETES_SERVICE_HOST", "127.0.0.1")))
                .contains("--redis", "--embedded");
    }

    private static String complaint(Semel.Setup setup) {
        Command.Result result = setup.command().run();
        assertThat(result.status()).as("%s", result).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).hasLineCount(1).doesNotContain("Exception");
        return result.err();
    }
}
