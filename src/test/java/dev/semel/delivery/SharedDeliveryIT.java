package dev.semel.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import dev.semel.harness.Unchecked;
import dev.semel.ledger.LedgerKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A sidecar and a console on one Redis, either of which may deliver. */
class SharedDeliveryIT extends DeliveryScenario {
    private static final String KEY = LedgerKey.generate();

    private static RedisServer redis;
    private static Semel console;
    private static Semel sidecar;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        console = setup("console").start();
        sidecar = setup("sidecar").start();
    }

    private static Semel.Setup setup(String role) {
        return Semel.with()
                .config(ROUTES)
                .redis(redis)
                .env("SEMEL_LEDGER_KEY", KEY)
                .flag("--role", role)
                .flag("--redis-timeout", "30s");
    }

    @AfterAll
    static void stop() {
        assertThat(console.log() + sidecar.log()).doesNotContain("s3cret", "bug");
        sidecar.close();
        console.close();
        redis.close();
    }

    @Override
    Semel semel() {
        return console;
    }

    @Override
    Reply send(Request request) {
        return sidecar.agent().send(request);
    }

    @Test
    void eachIsSentOnceAlthoughTwoProcessesAndSomeWaitingAgentsMay() {
        List<Request> refunds =
                Stream.generate(() -> write("/refunds")).limit(30).toList();
        List<String> ids =
                refunds.stream().map(refund -> send(refund).operation()).toList();
        assertThat(stored(ids.get(0))).hasSizeGreaterThan(TOKEN.length()).doesNotContain("s3cret");
        var waiting = refunds.stream()
                .limit(3)
                .map(refund -> Unchecked.inBackground(() -> send(refund.with("Prefer", "wait=60"))))
                .toList();

        ids.forEach(id -> decide(id, "approve"));
        ids.forEach(id -> await(id, "/state", "completed"));

        assertThat(waiting).allMatch(reply -> reply.join().status() == 201);
        assertThat(target.writes()).hasSize(30);
        assertThat(ids).allMatch(id -> stored(id).length() < TOKEN.length());
    }

    @Test
    void theConsoleResendsAnUnknownWhoseSidecarHasRestarted() {
        AtomicBoolean down = new AtomicBoolean(true);
        Fault outage =
                (exchange, commit) -> (down.get() ? Fault.dropWithoutEffect() : Fault.none()).play(exchange, commit);
        target.script(Collections.nCopies(20, outage).toArray(Fault[]::new));
        Reply lost = send(write("/charges"));
        assertThat(lost.error()).isEqualTo("outcome_unknown");

        sidecar.restart();
        down.set(false);

        assertThat(await(lost.operation(), "/state", "completed")
                        .path("evidence")
                        .asText())
                .isEqualTo("provider-key");
        assertThat(target.effects()).hasSize(1);
    }

    @Test
    void aRequestThatComesBackWithABackupIsErasedWhenTheLossIsAccepted() {
        String id = send(write("/refunds")).operation();
        Path backup = redis.backUp();
        decide(id, "cancel");

        redis.restore(backup);
        Patience.until(
                "the loss is noticed",
                () -> console.api("/api/ledger").json().path("emptied").asBoolean());
        assertThat(console.api("/api/ledger/accept-loss", "{}").status()).isEqualTo(200);

        assertThat(stored(id)).hasSizeLessThan(TOKEN.length());
        assertThat(decide(id, "approve").at("/delivery/status").asText()).isEqualTo("ledger_lost");
        Request later = write("/refunds");
        String next = Patience.eventually()
                .until(() -> send(later), reply -> reply.status() == 428)
                .operation();
        decide(next, "approve");
        await(next, "/state", "completed");
        assertThat(target.writes()).hasSize(1);
    }

    @Test
    void withoutALedgerKeyItNeitherReloadsNorStarts() throws IOException {
        Path file = Scratch.file("semel.yaml", "routes: []\n");
        Semel.Setup keyless = Semel.with().flag("--config", file).redis(redis).flag("--namespace", "keyless");
        try (Semel running = keyless.start()) {
            Files.writeString(file, ROUTES + "...\n");
            running.running().awaitOutput("The old routes stay in force: .* has deliver");
        }

        Command.Result refused = keyless.command().run();

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("\"refund\" has deliver", "--ledger-key");
    }

    private static String stored(String id) {
        List<?> keys = (List<?>) redis.call("KEYS", "*" + id.substring(3) + "*");
        return String.join(
                "", keys.stream().map(key -> (String) redis.call("GET", key)).toList());
    }
}
