package dev.semel.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Connection;
import dev.semel.harness.FaultLink;
import dev.semel.harness.Patience;
import dev.semel.harness.Ports;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Running;
import dev.semel.harness.Semel;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StartingUpIT {
    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final FaultLink link = FaultLink.to(redis.port());

    private final int port = Ports.free();
    private final String admin = "http://127.0.0.1:" + port;

    @Test
    void untilTheLedgerIsOpenTheApiAsksToBeCalledAgain() {
        link.stallAt("semel");
        try (Running semel = Semel.with()
                .flag("--redis", link.redisUrl())
                .flag("--redis-timeout", "60s")
                .flag("--admin-port", port)
                .command()
                .start()) {
            Patience.until("Semel to wait for Redis", link::isStalled);

            Reply early = send(Request.post(admin + "/api/pause", "{}"));
            assertThat(early.status()).isEqualTo(503);
            assertThat(early.json().get("code").asText()).isEqualTo("starting");
            assertThat(early.header("Retry-After")).isEqualTo("1");
            assertThat(send(Request.get(admin + "/q/health/live")).status()).isEqualTo(200);

            link.heal();
            semel.awaitOutput("Semel is listening");

            assertThat(send(Request.post(admin + "/api/pause", "{}")).status()).isEqualTo(401);
            assertThat(send(Request.get(admin + "/nothing")).status()).isEqualTo(404);
        }
    }

    private Reply send(Request request) {
        try (Connection connection = Connection.to(port)) {
            return connection.send(request);
        }
    }
}
