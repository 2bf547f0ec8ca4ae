package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.FakeClock;
import dev.semel.harness.Fault;
import dev.semel.harness.FaultLink;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A clock that steps proves nothing, and takes nothing away. */
class ClockStepIT extends Scenario {
    private static final Duration TEN_MINUTES = Duration.ofMinutes(10);
    private static final String ROUTES = """
            routes:
              - name: searched
                match: POST localhost/searched
                stamp: .body.external_id = $reference
                lookup:
                  url: '@uri "/orders?external_id=\\($reference)"'
                  found: .body.items[] | select(.external_id == $reference)
                  absent: .body.items == []
                  absent-after: 5m
              - name: soon-absent
                match: POST localhost/soon-absent
                timeout: 3s
                stamp: .body.external_id = $reference
                lookup:
                  url: '@uri "/orders?external_id=\\($reference)"'
                  found: .body.items[] | select(.external_id == $reference)
                  absent: .body.items == []
                  absent-after: 1s
              - name: key-expires
                match: POST localhost/key-expires
                timeout: 3s
                provider-key: {header: Idempotency-Key, valid-for: 4s}
              - {name: brief-miss, match: POST localhost/brief-miss, missed-window: 5m}
              - {name: brief-key, match: POST localhost/brief-key, keep-answer: 5m, keep-key: 5m}
            """;

    private final FakeClock clock = new FakeClock();

    @AutoClose
    private RedisServer redis;

    @AutoClose
    private Semel semel;

    /** Whose clock steps. */
    enum Stepping {
        SIDECAR,
        /** To the sidecar this is the same as having been suspended. */
        REDIS,
        HOST_OF_BOTH,
        HOST_OF_THE_FILE
    }

    @Override
    Semel semel() {
        return semel;
    }

    @ParameterizedTest
    @EnumSource
    void aStepEitherWayCausesNoSecondSendAndSwallowsNothing(Stepping stepping) {
        start(stepping);
        target.store().hide(true);
        target.script(Fault.drop(), Fault.drop());
        String operation = send(keyed("/searched")).operation();
        assertThat(send(unkeyed("/brief-miss")).error()).isEqualTo("outcome_unknown");

        step(stepping, TEN_MINUTES);

        assertStillUnknown(operation);
        assertThat(settled(unkeyed("/brief-miss")).error()).isEqualTo("outcome_unknown");
        assertEffects(2);
        target.store().hide(false);
        assertResult(repeatWhile(keyed("/searched"), "outcome_unknown"), "ord_1");
        assertAbsenceIsStillProvedInTime("after-the-step");

        assertCreated(settled(unkeyed("/orders")));
        // The resend is refused, so that the key is still needed after the step.
        target.script(Fault.drop(), Fault.refuse(503), Fault.refuse(503), Fault.refuse(503));
        assertThat(settled(unkeyed("/key-expires").key("expiring")).error()).isEqualTo("outcome_unknown");
        step(stepping, TEN_MINUTES.multipliedBy(-2));
        Patience.sleep(1500);
        int writes = target.writes().size();

        assertThat(settled(unkeyed("/key-expires").key("expiring")).error()).isEqualTo("outcome_unknown");
        assertThat(target.writes()).hasSize(writes);
        Reply again = settled(unkeyed("/orders"));
        assertThat(again.replayed()).as("%s", again).isFalse();
        assertThat(target.writes()).hasSize(writes + 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"HOST_OF_BOTH", "HOST_OF_THE_FILE"})
    void aStepWhileSemelIsDownIsNoticedByItsHome(Stepping stepping) {
        start(stepping);
        target.store().hide(true);
        target.script(Fault.drop());
        String operation = send(keyed("/searched")).operation();
        assertCreated(send(unkeyed("/brief-key").key("brief")));
        semel.kill();

        clock.step(TEN_MINUTES);
        semel.restart();

        assertStillUnknown(operation);
        if (stepping == Stepping.HOST_OF_THE_FILE) {
            assertThat(send(unkeyed("/brief-key").key("brief")).error()).isEqualTo("already_completed");
        }
        assertEffects(2);
    }

    @Test
    void aSidecarThatStartsAfterAStepLearnsOfItFromRedis() {
        start(Stepping.REDIS);
        target.store().hide(true);
        target.script(Fault.drop());
        String operation = send(keyed("/searched")).operation();
        step(Stepping.REDIS, TEN_MINUTES);
        semel.close();

        semel = Semel.with().config(ROUTES).redis(redis).start();

        assertStillUnknown(operation);
        assertSentOnce();
    }

    @Test
    void aStepBackThatNoSidecarSawDoesNotRenewAnApproval() {
        String routes = "routes: [{name: approved, match: POST localhost/approved, approval: {expires: 4s}}]";
        redis = RedisServer.startOn(clock);
        semel = Semel.with().config(routes).redis(redis).start();
        String operation = settled(keyed("/approved")).operation();
        String revision = semel.operation(operation).path("revision").asText();
        Reply approved = semel.api("/api/operations/" + operation + "/approve", "{\"revision\":\"" + revision + "\"}");
        assertThat(approved.status()).isEqualTo(200);
        semel.close();
        clock.step(TEN_MINUTES.negated());

        semel = Semel.with().config(routes).redis(redis).start();
        // Only time that some sidecar watched counts, and the first one last looked up to a second before the approval.
        Patience.until(
                "it has read the clock",
                () -> semel.api("/api/ledger").status() == 200
                        && semel.api("/api/operations/" + operation).status() == 200);
        Patience.sleep(5500);

        assertError(repeatWhile(keyed("/approved"), "ledger_unavailable"), 428, "approval_required");
        assertThat(semel.operation(operation).path("state").asText()).isEqualTo("awaiting_approval");
        assertNothingSent();
    }

    @Test
    void aSidecarThatIsSuspendedWhileItConnectsDoesNotSendWhenItWakes() {
        start(Stepping.HOST_OF_BOTH);
        try (MockTarget secure = secureTarget();
                FaultLink slow = FaultLink.to(secure.port())) {
            slow.stall();
            var reply = agent().sendInBackground(Request.post("https://localhost:" + slow.port() + "/orders", ORDER)
                    .key("late"));
            Patience.until(
                    "it is reserved",
                    () -> !semel.api("/api/operations?state=in_flight")
                            .json()
                            .path("items")
                            .isEmpty());

            // Every wall clock has moved on, and the sidecar's steady clock has not.
            clock.step(TEN_MINUTES);
            slow.heal();

            assertThat(reply.join().error()).isEqualTo("not_sent");
            assertThat(secure.requests()).isEmpty();
        }
    }

    private void start(Stepping stepping) {
        Semel.Setup setup = Semel.with().config(ROUTES);
        if (stepping != Stepping.REDIS) {
            clock.environment().forEach(setup::env);
        }
        if (stepping != Stepping.HOST_OF_THE_FILE) {
            redis = stepping == Stepping.SIDECAR ? RedisServer.start() : RedisServer.startOn(clock);
            setup.redis(redis).flag("--redis-timeout", "30s");
        }
        semel = Deployment.warm(setup.start());
    }

    /** Also shows that the step has reached the ledger, or has had no say. */
    private void step(Stepping stepping, Duration by) {
        Instant before = ledgerTime();
        clock.step(by);
        Duration moved = Duration.between(before, ledgerTime());
        assertThat(moved.minus(stepping == Stepping.SIDECAR ? Duration.ZERO : by))
                .isBetween(Duration.ofSeconds(-1), Duration.ofMinutes(4));
    }

    private Instant ledgerTime() {
        try (var elsewhere = MockTarget.http()) {
            Reply reply = settled(Request.post(elsewhere.url("/orders"), "{}").key("time-" + System.nanoTime()));
            return Instant.parse(
                    semel.operation(reply.operation()).path("created_at").asText());
        }
    }

    private void assertStillUnknown(String operation) {
        int lookUps = target.reads().size();
        eventually().untilAsserted(() -> {
            send(keyed("/searched"));
            assertThat(target.reads()).hasSizeGreaterThan(lookUps + 1);
        });
        assertThat(journal(operation)).doesNotContain("absent");
    }

    private void assertAbsenceIsStillProvedInTime(String key) {
        target.script(Fault.dropWithoutEffect());
        Request write = unkeyed("/soon-absent").key(key);
        assertThat(settled(write).error()).isEqualTo("outcome_unknown");
        assertCreated(repeatWhile(write, "outcome_unknown", "not_sent"));
    }

    /** A write that meets the step itself is refused unsent. */
    private Reply settled(Request request) {
        return repeatWhile(request, "ledger_unavailable", "not_sent");
    }
}
