package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Connection;
import dev.semel.harness.Fault;
import dev.semel.harness.FaultLink;
import dev.semel.harness.Patience;
import dev.semel.harness.Ports;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In doubt nothing is sent, and Semel recovers without a restart. */
class RedisFaultsIT extends Scenario {
    @AutoClose
    private static RedisServer redis;

    @AutoClose
    private static FaultLink link;

    @AutoClose
    private static Semel semel;

    enum Outage {
        DOWN(() -> redis.kill(), () -> redis.restart()),
        READ_ONLY(() -> redis.call("REPLICAOF", "127.0.0.1", Ports.free()), () -> redis.call("REPLICAOF", "NO", "ONE")),
        FULL(() -> redis.call("CONFIG", "SET", "maxmemory", 1), () -> redis.call("CONFIG", "SET", "maxmemory", 0));

        private final Runnable begin;
        private final Runnable end;

        Outage(Runnable begin, Runnable end) {
            this.begin = begin;
            this.end = end;
        }
    }

    @BeforeAll
    static void start() {
        // Some of these tests kill sidecars, whom a Redis that does not sync would await after its restart.
        redis = RedisServer.start("--appendfsync", "always");
        link = FaultLink.to(redis.port());
        semel = Deployment.setup()
                .flag("--redis", link.redisUrl())
                .flag("--redis-timeout", "5s")
                .start();
    }

    @BeforeEach
    void recover() {
        link.heal();
        Deployment.warm(semel);
    }

    @Override
    Semel semel() {
        return semel;
    }

    @ParameterizedTest
    @EnumSource
    void duringAnOutageWritesAreRefusedAndReadsPass(Outage outage) {
        Request earlier = unkeyed("/orders").key("earlier");
        assertCreated(send(earlier));

        outage.begin.run();
        try {
            assertOnlyReadsGoThrough();
        } finally {
            outage.end.run();
        }

        assertCreated(repeatWhile(keyed("/orders"), "ledger_unavailable", "in_flight", "not_sent"));
        assertReplay(send(earlier), "ord_1");
        assertEffects(2);
    }

    @Test
    void aStallOfTenSecondsIsNotWaitedOut() {
        link.stall();
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
        while (System.nanoTime() < end) {
            assertOnlyReadsGoThrough();
            Patience.sleep(500);
        }

        // The reservations that were given up on now reach Redis after all.
        link.heal();

        assertCreated(repeatWhile(keyed("/orders"), "ledger_unavailable", "in_flight", "not_sent"));
        assertSentOnce();
    }

    @Test
    void aLostReplyToTheReservationLeavesNoKeyBlocked() {
        Request write = unkeyed("/orders").intent("reply-is-lost");
        int dropped = link.droppedReplies();
        link.dropReplyTo("reply-is-lost");

        Reply reply = send(write);

        assertThat(link.droppedReplies()).isEqualTo(dropped + 1);
        if (reply.status() == 503) {
            assertNothingSent();
            reply = repeatWhile(write, "ledger_unavailable", "in_flight", "not_sent");
        }
        assertCreated(reply);
        assertSentOnce();
    }

    @Test
    void aResultThatCannotBeStoredYetStillReachesItsCaller() {
        cutRedisOnceCommitted();

        assertThat(send(keyed("/orders")).status()).isEqualTo(201);
        link.heal();

        assertReplay(repeatWhile(keyed("/orders"), "ledger_unavailable", "in_flight"), "ord_1");
        assertSentOnce();
    }

    /** Many clients close in two steps, and Semel may probe them in between, when they have only half-closed. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCallerThatLeftBeforeTheReservationIsNotSentFor(boolean probedWhileClosing) throws IOException {
        Request write = unkeyed("/orders").intent("caller-leaves");
        link.stallAt("caller-leaves");
        try (Connection caller = agent().begin(write)) {
            Patience.until("the reservation is held up", link::isStalled);
            if (probedWhileClosing) {
                caller.socket().shutdownOutput();
                assertThat(caller.read(2)).asString().isEqualTo("HT");
            }
        }
        send(Request.get("http://semel.internal/ping"));

        link.heal();

        Request query =
                Request.get("http://semel.internal/operations?intent=caller-leaves&destination=" + target.authority());
        eventually()
                .untilAsserted(() ->
                        assertThat(send(query).json().findValuesAsText("state")).containsExactly("ready"));
        assertNothingSent();
        assertCreated(repeatWhile(write, "not_sent"));
    }

    @Test
    void aSweepersLateWriteDoesNotUndoACompletion() {
        try (var sweepersLink = FaultLink.to(redis.port());
                var sweeper = Deployment.setup()
                        .flag("--redis", sweepersLink.redisUrl())
                        .flag("--redis-timeout", "60s")
                        .start()) {
            sweepersLink.stallAt("lease_lapsed");
            cutRedisOnceCommitted();
            String operation = send(keyed("/impatient")).operation();
            Patience.until("the sweeper writes that the lease has lapsed", sweepersLink::isStalled);

            link.heal();
            assertReplay(
                    repeatWhile(keyed("/impatient"), "ledger_unavailable", "in_flight", "outcome_unknown"), "ord_1");
            sweepersLink.heal();

            // This follows the sweeper's held write on the same connection.
            assertReplay(sweeper.agent().send(keyed("/impatient")), "ord_1");
            assertThat(sweeper.operation(operation).path("state").asText()).isEqualTo("completed");
            assertSentOnce();
        }
    }

    @Test
    void twoHundredWritesAtOnceSurviveADistantRedis() {
        try (var distant = FaultLink.to(redis.port());
                var sidecar = Deployment.warm(Deployment.setup()
                        .flag("--redis", distant.redisUrl())
                        .flag("--redis-timeout", "60s")
                        .start())) {
            distant.delay(50);

            List<Reply> replies = RepeatIT.atOnce(
                    200, i -> sidecar.agent(), i -> unkeyed("/orders").key("event-" + i));

            assertThat(replies).allSatisfy(Scenario::assertCreated);
            assertEffects(200);
        }
    }

    private void cutRedisOnceCommitted() {
        target.script(Fault.afterCommit(reply -> {
            link.cut();
            return reply;
        }));
    }

    private void assertOnlyReadsGoThrough() {
        int writes = target.writes().size();
        Reply refused = send(keyed("/orders"));
        assertError(refused, 503, "ledger_unavailable");
        assertThat(refused.header("Retry-After")).matches("\\d+");
        assertThat(target.writes()).hasSize(writes);
        assertThat(send(Request.get(target.url("/orders"))).status()).isEqualTo(200);
        for (String probe : List.of("live", "ready")) {
            given().get(semel.adminUrl() + "/q/health/" + probe).then().statusCode(200);
        }
    }
}
