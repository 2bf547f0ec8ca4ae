package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Scratch;
import dev.semel.ledger.OpenLedger.RedisFlags;
import dev.semel.ledger.redis.RedisSettings;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.parts.State;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A store without room takes no new work, and goes on serving what it has. */
class FullLedgerTest {
    private static final long PLENTY = 1L << 30;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final Path file = Scratch.folder().resolve("ledger.db");
    private final AtomicLong free = new AtomicLong(PLENTY);
    private final long now = System.currentTimeMillis();

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void aRedisAtItsMaxmemory() {
        RedisServer redis = keep(RedisServer.start());

        finishesItsWork(() -> OpenLedger.redis(redis.url(), "default"), full -> limit(redis, full));
    }

    @Test
    void aClusterAtItsMaxmemory() {
        RedisCluster cluster = keep(new RedisCluster(60_000));

        finishesItsWork(
                () -> OpenLedger.redis(RedisFlags.of(cluster.urls()).mode(RedisSettings.Mode.CLUSTER)),
                full -> cluster.nodes().forEach(node -> limit(node, full)));
    }

    @Test
    void aFileOnAFullDisk() {
        finishesItsWork(() -> OpenLedger.sqlite(file, free::get), full -> free.set(full ? 0 : PLENTY));
    }

    @Test
    void aFileTakesWritesAgainOnceItsOwnRecordsHaveExpired() {
        OpenLedger ledger = keep(OpenLedger.sqlite(file, free::get));
        for (int i = 0; i < 10; i++) {
            ledger.change(
                    ledger.add(Sample.named("large-" + i).kept(1, 1).first(ledger.now())),
                    it -> Sample.answered(it, new byte[1 << 20], ledger.now() + 1000));
        }
        free.set(0);

        Patience.until("their pages are free", () -> !ledger.condition().full());
        assertThat(ledger.reserve(Sample.named("new").first(now)).stored()).isTrue();
    }

    @Test
    void aRedisThatCannotSaveIsStillOpenedAndRead() {
        RedisServer redis = keep(RedisServer.start());
        OpenLedger ledger = keep(OpenLedger.redis(redis.url(), "default"));
        ledger.change(ledger.add(Sample.named("done").first(now)), it -> Sample.completed(it, "ord_1", now));
        Operation attempt = ledger.add(Sample.named("sent").first(now));
        // No snapshot can take the name of a folder.
        assertThat(redis.folder().resolve("dump.rdb").toFile().mkdir()).isTrue();
        redis.call("CONFIG", "SET", "save", "3600 1");
        redis.call("BGSAVE");
        Patience.until("Redis refuses writes", () -> ledger.condition().full());

        for (OpenLedger each : List.of(ledger, keep(OpenLedger.redis(redis.url(), "default")))) {
            assertThat(each.condition().problem()).contains("cannot write to its disk");
            assertThat(each.reserve(Sample.named("done").first(now)).occupant().answer())
                    .isNotNull();
            assertRefused(() -> each.reserve(Sample.named("new").first(now)));
            assertRefused(() -> each.swap(attempt, Sample.completed(attempt, "ord_2", now)));
        }

        redis.call("CONFIG", "SET", "save", "");
        ledger.change(attempt, it -> Sample.completed(it, "ord_2", now));
        assertRecovers(ledger);
    }

    @Test
    void aLossIsNoticedAndAcceptedOnAFullRedis() {
        RedisServer redis = keep(RedisServer.start());
        OpenLedger ledger = keep(OpenLedger.redis(redis.url(), "default"));
        ledger.add(Sample.named("forgotten").first(now));
        limit(redis, true);
        redis.call("FLUSHALL");

        assertThat(ledger.condition()).matches(seen -> seen.emptied() && !seen.full());
        assertThat(ledger.<Boolean>call(it -> it.acceptLoss("ops"))).isTrue();
        assertThat(ledger.condition()).matches(seen -> !seen.emptied() && seen.full());
    }

    private void finishesItsWork(Supplier<OpenLedger> open, Consumer<Boolean> setFull) {
        OpenLedger ledger = keep(open.get());
        byte[] large = new byte[100_000];
        ledger.change(ledger.add(Sample.named("done").first(now)), it -> Sample.answered(it, large, now));
        Operation small = ledger.add(Sample.named("small").first(now));
        Operation big = ledger.add(Sample.named("big").first(now));
        Operation waiting = ledger.add(Sample.named("waiting").needingApproval().first(now));
        setFull.accept(true);

        for (OpenLedger each : List.of(ledger, keep(open.get()))) {
            assertThat(each.condition()).matches(seen -> seen.full() && !seen.emptied());
            assertThat(each.reserve(Sample.named("done").first(now))
                            .occupant()
                            .answer()
                            .body())
                    .isEqualTo(large);
            assertRefused(() -> each.reserve(Sample.named("new").first(now)));
        }
        Patience.until("it is logged", () -> ledger.warnings().stream().anyMatch(line -> line.contains("is full")));
        assertThat(PausesTest.change(ledger, "refund", true)).isEqualTo(ledger.call(Ledger::pauses));

        ledger.change(small, it -> Sample.completed(it, "ord_2", now));
        assertThat(ledger.find(small.id()).orElseThrow().answer()).isNotNull();
        assertThat(ledger.change(big, it -> Sample.answered(it, large, now)).answer())
                .isNotNull();
        assertThat(ledger.find(big.id()).orElseThrow())
                .matches(it -> it.state() == State.COMPLETED && it.answer() == null && "ord_1".equals(it.resultId()));
        Operation approved = ledger.change(
                waiting,
                it -> OperatorTransitions.approve(
                                it, it.revision().digest(), new OperatorTransitions.By("ops", "", now, null))
                        .orElseThrow());
        assertRefused(() -> ledger.swap(approved, Sample.named("waiting").after(approved, now)));

        setFull.accept(false);
        assertRecovers(ledger);
    }

    private void assertRecovers(OpenLedger ledger) {
        assertThat(ledger.reserve(Sample.named("new").first(now)).stored()).isTrue();
        assertThat(ledger.condition()).isEqualTo(new Ledger.Condition(null, false, false, List.of()));
    }

    /** A refusal that may have run would have to be taken back, for as long as the store is full. */
    private static void assertRefused(ThrowingCallable write) {
        assertThatThrownBy(write)
                .hasMessageContaining("full")
                .matches(it -> LedgerUnavailable.isFull(it) && !((LedgerUnavailable) it).mayHaveRun());
    }

    /** Without its scripts, as after a restart, Redis first asks for a script's source and only then refuses it. */
    private static void limit(RedisServer redis, boolean full) {
        redis.call("CONFIG", "SET", "maxmemory", full ? 1 : 0);
        redis.call("SCRIPT", "FLUSH");
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.add(0, resource);
        return resource;
    }
}
