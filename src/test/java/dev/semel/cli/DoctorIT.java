package dev.semel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Ports;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import dev.semel.harness.TestAuthority;
import org.junit.jupiter.api.Test;

class DoctorIT {
    @Test
    void underRunItFindsNothingWrong() {
        Command.Result result = Semel.command("run", "--")
                .arguments(Semel.launcher().toArray())
                .arguments("doctor")
                .run()
                .succeeded();

        assertThat(result.out().lines()).allMatch(line -> line.startsWith("ok "));
        assertThat(result.out()).contains("Semel answers on", "holds Semel's CA", "ledger.db accepts writes");
    }

    @Test
    void itAndTheSemelThatStartsBothNameAMistypedVariable() {
        Command.Result result = Semel.command("run", "--")
                .arguments(Semel.launcher().toArray())
                .arguments("doctor")
                .env("SEMEL_LEDGR_KEY", "hunter2")
                .run()
                .succeeded();

        assertThat(result.out()).containsPattern("warn +config +Semel ignores the variable SEMEL_LEDGR_KEY");
        assertThat(result.err()).contains("SEMEL_LEDGR_KEY", "Did you mean SEMEL_LEDGER_KEY?");
        assertThat(result.out() + result.err()).doesNotContain("hunter2");
    }

    @Test
    void everyFaultIsListedAndNoPasswordShown() {
        Command.Result result = Semel.command("doctor", "--port", Ports.free())
                .arguments("--config", Scratch.file("semel.yaml", "routs: []\n"))
                .env("SEMEL_REDIS", "redis://:hunter2@127.0.0.1:" + Ports.free())
                .run();

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out().lines())
                .satisfiesExactly(
                        line -> assertThat(line).matches("FAIL +config .*routs.*"),
                        line -> assertThat(line).matches("FAIL +proxy +No Semel answers.*"),
                        line -> assertThat(line).matches("FAIL +ledger .*Redis.*"));
        assertThat(result.out() + result.err()).doesNotContain("hunter2");
    }

    @Test
    void itSeesGapsInTheClientsAndInRedis() {
        try (RedisServer redis = RedisServer.start(
                        "--appendonly", "no", "--maxmemory", "64mb", "--maxmemory-policy", "allkeys-lru");
                Semel semel = Semel.with().redis(redis).start()) {
            Command.Result gaps = Semel.command("doctor", "--redis", redis.url())
                    .env("HTTPS_PROXY", semel.proxyUrl())
                    .env("NO_PROXY", "crm.example.com")
                    .env("CURL_CA_BUNDLE", TestAuthority.TRUSTED.pem())
                    .run();
            redis.kill();
            Command.Result outage =
                    Semel.command("doctor", "--port", semel.port()).run();

            assertThat(gaps.status()).isEqualTo(1);
            assertThat(gaps.out())
                    .containsPattern("warn +proxy +http_proxy is not set")
                    .containsPattern("warn +proxy +NODE_OPTIONS lacks")
                    .containsPattern("warn +proxy +PYTHONPATH does not begin")
                    .containsPattern("warn +proxy .*not protected: crm.example.com")
                    .containsPattern("FAIL +trust +CURL_CA_BUNDLE .* lacks this Semel's CA")
                    .containsPattern("FAIL +ledger .*noeviction")
                    .containsPattern("warn +ledger .*append");
            assertThat(outage.out()).containsPattern("FAIL +ledger +The running Semel cannot read its ledger");
        }
    }
}
