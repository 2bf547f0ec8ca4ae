package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.semel.harness.FaultLink;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Unchecked;
import dev.semel.ledger.OpenLedger.RedisFlags;
import dev.semel.ledger.redis.GroupCondition;
import dev.semel.operation.IndexTag;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A Redis that misbehaves, and a ledger that is never reopened. */
class RedisFaultTest {
    private static final String INDEX = "semel:{default:0}:index";

    @AutoClose
    private final RedisServer redis = Replication.server();

    @AutoClose
    private final FaultLink link = FaultLink.to(redis.port());

    @AutoClose
    private OpenLedger ledger = OpenLedger.redis(RedisFlags.of(link.redisUrl()));

    private final long now = ledger.now();
    private final Operation order = Sample.named("order-1").first(now);
    private int probes;

    @Test
    void theWritesOfOneTurnShareScripts() {
        List<Operation> many = IntStream.range(0, 100)
                .mapToObj(i -> Sample.named("order-" + i).first(now))
                .toList();

        RedisCommandLog monitor = new RedisCommandLog(redis);
        ledger.reserveAll(many);

        // A script goes as soon as it has 16 changes. A run of the write script ends by raising its writer's count.
        assertThat(monitor.commands().stream()
                        .filter(line -> line.matches(".*lua] \"ZADD\" \"[^ ]*:writers\" \"\\d.*")))
                .hasSize(7);
    }

    @Test
    void aReservationWhoseReplyIsLostKnowsItself() {
        awaitWrites();
        link.dropReplyTo(order.id().slot());

        Operation reserved = ledger.add(order);

        assertThat(link.droppedReplies()).isEqualTo(1);
        assertThat(reserved.requests()).isEqualTo(1);
    }

    @Test
    void aResultWhoseReplyIsLostKnowsItself() {
        Operation attempt = ledger.add(order);
        link.dropReplyTo("Created");

        Operation completed = ledger.change(attempt, it -> Sample.completed(it, "ord_1", now));

        assertThat(link.droppedReplies()).isEqualTo(1);
        assertThat(ledger.find(order.id())).get().usingRecursiveComparison().isEqualTo(completed);
    }

    @Test
    void forgottenScriptsAreSentAgain() {
        awaitWrites();
        redis.call("SCRIPT", "FLUSH");

        assertThat(ledger.reserve(order).stored()).isTrue();
        assertThat(ledger.listAll(Query.ofIntent("order-1", 5))).containsExactly(order.id());
    }

    @Test
    void noConnectionOfAnIdleLedgerLooksIdleToRedis() {
        awaitWrites();
        List<String> connections = scriptClients();
        redis.call("CONFIG", "SET", "timeout", 3);

        Patience.sleep(5000);

        assertThat(scriptClients()).hasSize(1).isEqualTo(connections);
    }

    @Test
    void aWriteAfterRedisClosedItsConnectionsIsStored() {
        awaitWrites();

        redis.call("CLIENT", "KILL", "TYPE", "normal");

        assertThat(ledger.reserve(order).stored()).isTrue();
    }

    @Test
    void recordsOutliveAKilledRedis() {
        ledger.add(order);
        redis.kill();
        assertThat(refusal()).hasMessageStartingWith("Redis at " + link.redisUrl());

        redis.restart();

        awaitWrites();
        assertThat(ledger.reserve(order).stored()).isFalse();
    }

    @Test
    void aStalledRedisTimesOutAndLaterWritesAreNotSentToIt() {
        reopen(RedisFlags.of(link.redisUrl()).timeoutMillis(2000).mayBeDown());
        awaitWrites();
        link.stallAt(order.id().slot());

        LedgerUnavailable first = catchThrowableOfType(LedgerUnavailable.class, () -> ledger.reserve(order));

        assertThat(first).hasMessageEndingWith("did not answer in time.");
        assertThat(first.mayHaveRun()).isTrue();
        assertThat(refusal().mayHaveRun()).isFalse();
        link.heal();
        awaitWrites();
    }

    @Test
    void openingOutlastsOneTimeoutButNotASilentRedis() {
        link.stall();
        assertThatThrownBy(() -> OpenLedger.redis(RedisFlags.of(link.redisUrl()).timeoutMillis(100)))
                .hasMessageEndingWith("did not answer in time.");

        var opening = Unchecked.inBackground(
                () -> OpenLedger.redis(RedisFlags.of(link.redisUrl()).timeoutMillis(2000)));
        Patience.sleep(2500);
        link.heal();

        try (OpenLedger opened = opening.join()) {
            assertThat(opened.warnings()).isEmpty();
        }
    }

    @Test
    void aReadOnlyRedisRefusesWrites() {
        try (FaultLink silentMaster = FaultLink.to(redis.port())) {
            silentMaster.cut();
            redis.call("REPLICAOF", "127.0.0.1", silentMaster.port());

            assertThat(refusal()).hasMessageEndingWith("is read-only.");

            redis.call("REPLICAOF", "NO", "ONE");
        }
        awaitWrites();
    }

    @Test
    void aLedgerThatOpensWhileRedisIsDownCatchesUp() {
        link.cut();
        assertThatThrownBy(() -> OpenLedger.redis(RedisFlags.of(link.redisUrl())))
                .isInstanceOf(LedgerUnavailable.class);
        reopen(RedisFlags.of(link.redisUrl()).mayBeDown());
        assertThat(ledger.condition().problem()).isNotNull();

        link.heal();

        awaitWrites();
        Patience.until("the recovery is logged", () -> ledger.warnings().contains("The ledger takes writes again."));
    }

    @Test
    void anEmptiedLedgerRefusesEveryProcessUntilTheLossIsAccepted() {
        Operation completed = ledger.change(ledger.add(order), it -> Sample.completed(it, "ord_1", now));
        ledger.reserve(order);
        for (int loss = 0; loss < 2; loss++) {
            redis.call("FLUSHALL");

            assertThatThrownBy(() -> ledger.reserve(order)).hasMessage(GroupCondition.EMPTIED.problem());
            assertThat(ledger.find(completed.id())).isEmpty();
            try (OpenLedger console = OpenLedger.redis(redis.url(), "default")) {
                assertThat(console.condition().emptied()).isTrue();
                assertThatThrownBy(() -> console.reserve(order)).hasMessage(GroupCondition.EMPTIED.problem());
                assertThat(console.<Boolean>call(it -> it.acceptLoss("ops"))).isTrue();
                assertThat(console.warnings()).anyMatch(line -> line.startsWith("Operator ops accepted"));
            }
            assertThat(ledger.reserve(order).stored()).isTrue();
        }
    }

    @Test
    void aNewProcessCannotHideALossFromAnOldOne() {
        link.cut();
        redis.call("FLUSHALL");
        try (OpenLedger newcomer = OpenLedger.redis(redis.url(), "default")) {
            link.heal();

            Patience.until("the old process notices", () -> ledger.condition().emptied());

            assertThatThrownBy(() -> newcomer.reserve(order)).hasMessage(GroupCondition.EMPTIED.problem());
        }
    }

    @Test
    void settingsThatCanLoseRecordsAreWarnedOfOnce() {
        reopen(RedisFlags.of(redis.url()).mayEvict());
        redis.call("CONFIG", "SET", "maxmemory-policy", "volatile-lru", "maxmemory", "1gb", "appendonly", "no");

        List<String> warnings = ledger.condition().warnings();
        ledger.condition();

        assertThat(warnings)
                .satisfiesExactly(
                        eviction -> assertThat(eviction).contains("volatile-lru", "noeviction"),
                        persistence -> assertThat(persistence).contains("appendonly yes"));
        assertThat(ledger.warnings()).isEqualTo(warnings);
    }

    @Test
    void aReservationWaitsForReplicasButAResultDoesNot() {
        reopen(RedisFlags.of(redis.url()).replicas(1).timeoutMillis(3000).mayBeDown());
        Operation attempt;
        try (RedisServer replica = Replication.replicaOf(redis)) {
            attempt = awaitWrites();
            assertThat(replica.call("EXISTS", key(attempt.id()))).isEqualTo(1L);
        }

        assertThat(refusal().mayHaveRun()).isTrue();
        Patience.eventually()
                .untilAsserted(() -> assertThat(ledger.condition().problem()).contains("--redis-replicas 1"));
        assertThat(ledger.change(attempt, it -> Sample.completed(it, "ord_1", now))
                        .state())
                .isEqualTo(State.COMPLETED);
    }

    @Test
    void aDamagedRecordBlocksItsOwnSlotAndNoOther() {
        Operation overwritten = ledger.add(Sample.named("overwritten").first(now));
        Operation retyped = Sample.named("retyped").first(now);
        redis.call("SET", key(overwritten.id()), "something else entirely");
        redis.call("LPUSH", key(retyped.id()), "a list");

        assertThatThrownBy(() -> ledger.reserve(overwritten)).hasMessageEndingWith("is damaged and cannot be read.");
        assertThatThrownBy(() -> ledger.reserveAll(List.of(retyped, order))).isInstanceOf(LedgerUnavailable.class);

        assertThat(ledger.call(it -> it.due(Ledger.Queue.LEASES, Long.MAX_VALUE, null, 10))
                        .items())
                .extracting(Operation::id)
                .containsExactly(order.id());
        assertThat(ledger.warnings()).anyMatch(line -> line.contains(overwritten.id() + " is damaged"));
    }

    @Test
    void entriesOfExpiredAndEvictedRecordsLeaveTheIndex() {
        ledger.change(
                ledger.add(Sample.named("brief").kept(100, 100).first(now)),
                it -> Sample.settled(it, new Outcome.Refused("400"), now));
        redis.call("DEL", key(ledger.add(order).id()));
        Operation kept = ledger.add(Sample.named("kept").first(now));

        assertThat(ledger.call(it -> it.due(Ledger.Queue.LEASES, Long.MAX_VALUE, null, 10))
                        .items())
                .extracting(Operation::id)
                .containsExactly(kept.id());
        long tags = IndexTag.of(kept).size() + IndexTag.of(order).size();
        Patience.until(
                "only the kept lease is left", () -> redis.call("ZCARD", INDEX).equals(1 + tags));
    }

    @Test
    void aChangeThatWasHeldUpForLongerThanItsTimeoutIsNotStored() {
        reopen(RedisFlags.of(link.redisUrl()).timeoutMillis(1000).mayBeDown());
        awaitWrites();
        RedisCommandLog monitor = new RedisCommandLog(redis);
        link.stallAt(order.id().slot());
        Patience.eventually().until(() -> {
            assertThatThrownBy(() -> ledger.reserve(order)).isInstanceOf(LedgerUnavailable.class);
            return link.isStalled();
        });
        Patience.sleep(1500);

        link.heal();

        awaitWrites();
        assertThat(monitor.commands()).anyMatch(line -> line.contains(order.id().slot()));
        assertThat(ledger.find(order.id())).isEmpty();
    }

    private void reopen(RedisFlags flags) {
        ledger.close();
        ledger = OpenLedger.redis(flags);
    }

    private List<String> scriptClients() {
        return ((String) redis.call("CLIENT", "LIST"))
                .lines()
                .filter(client -> !client.contains("cmd=client"))
                .map(client -> client.split(" ")[0])
                .toList();
    }

    private Operation probe() {
        return ledger.add(Sample.named("probe-" + probes++).first(now));
    }

    private LedgerUnavailable refusal() {
        return catchThrowableOfType(LedgerUnavailable.class, this::probe);
    }

    private Operation awaitWrites() {
        return Patience.eventually().ignoreException(LedgerUnavailable.class).until(this::probe, stored -> true);
    }

    private static String key(OperationId id) {
        return "semel:{default:" + id.slot().charAt(0) + "}:" + id.slot();
    }
}
