package dev.semel.ledger;

import static dev.semel.ledger.Sample.HOUR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.ledger.format.Index;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.ledger.store.RecordCodec;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.Compaction;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.Outcome;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.RecordSettings;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompactRecordsTest {
    private static final long DAY = 24 * HOUR;
    private static final Query ALL = Query.inStates(Set.of(), true, null, 100);

    private final long now = System.currentTimeMillis();
    private final long old = now - 15 * DAY;

    @ParameterizedTest
    @EnumSource
    void whatIsSettledShrinksAndKeepsItsAnswerToARepeat(StoreKind kind) {
        try (OpenLedger ledger = kind.open(UUID.randomUUID().toString())) {
            List<Operation> whole = settled().stream().map(ledger::add).toList();
            assertThat(due(ledger)).hasSameSizeAs(whole);

            for (Operation before : whole) {
                Operation compact =
                        ledger.change(before, it -> Compaction.compact(it, now).orElseThrow());

                assertThat(ledger.find(before.id())).contains(compact);
                assertThat(compact.expiresAt() - before.expiresAt()).isBetween(0L, 999L);
                assertThat(repeat(before.subject().intent(), compact))
                        .isEqualTo(repeat(before.subject().intent(), before));
                assertThat(compact.resultId()).isEqualTo(before.resultId());
                assertThat(compact.tookEffect()).isEqualTo(before.tookEffect());
            }
            assertThat(due(ledger)).isEmpty();
            assertThat(ledger.listAll(ALL)).isEmpty();
        }
    }

    @Test
    void whatIsOpenDecidedOrWrittenWithoutTheSettingStaysWhole() {
        Operation attempt = sample("a").first(old);
        Operation unknown = Sample.unknown(attempt, old);
        OperatorTransitions.By ada = new OperatorTransitions.By("ada", "", old, null);

        assertThat(List.of(
                        attempt,
                        unknown,
                        sample("a").needingApproval().first(old),
                        Sample.settled(attempt, new Outcome.Unsent("refused"), old),
                        Sample.settled(attempt, new Outcome.Applied(null, null, "", Evidence.REDIRECT, "there"), old),
                        OperatorTransitions.resolveCompleted(unknown, unknown.version(), "ord_1", ada)
                                .orElseThrow(),
                        done(sample("a").unkeyed()),
                        done(Sample.named("a")),
                        done(sample("a").kept(DAY, 7 * DAY).keepRecord(14 * DAY))))
                .extracting(Compaction::dueAt)
                .containsOnly(RecordSettings.FOREVER);
    }

    @Test
    void itWaitsForItsAnswerAndItsWebhooks() {
        Operation attempt = sample("a").kept(1, 90 * DAY).keepRecord(HOUR).first(old);
        Operation settledLate = AttemptTransitions.settle(
                        Sample.unknown(attempt, old),
                        attempt,
                        new Outcome.Applied(null, "ord_1", "201", Evidence.ANSWER, null),
                        old)
                .orElseThrow();

        assertThat(Compaction.dueAt(done(sample("a")))).isEqualTo(old + 14 * DAY);
        assertThat(Compaction.dueAt(done(sample("a").kept(30 * DAY, 90 * DAY).keepRecord(14 * DAY))))
                .isEqualTo(old + 30 * DAY);
        assertThat(Compaction.dueAt(settledLate)).isEqualTo(old + 3 * DAY);
    }

    @Test
    void aResultThatIsRecordedOnceMoreIsNoSecondEffect() {
        Operation attempt = sample("a").first(old);
        Operation compact =
                Compaction.compact(Sample.completed(attempt, "ord_1", old), now).orElseThrow();

        assertThat(AttemptTransitions.settle(
                        compact, attempt, new Outcome.Applied(null, "ord_1", "201", Evidence.ANSWER, null), now))
                .isEmpty();
    }

    @Test
    void twoProcessesEmptyTheIndexOfAFullRedisAndOneSoonLeavesItToTheOther() {
        try (RedisServer redis = RedisServer.start();
                OpenLedger one = OpenLedger.redis(redis.url(), "default");
                OpenLedger other = OpenLedger.redis(redis.url(), "default")) {
            List<Operation> backlog = new ArrayList<>(settled());
            IntStream.range(0, 500).forEach(number -> backlog.add(done(sample("order-" + number))));
            one.reserveAll(backlog);
            redis.call("CONFIG", "SET", "maxmemory", 1);
            List<Long> rests = new CopyOnWriteArrayList<>();

            one.compactInBackground(rests::add);
            other.compactInBackground(rests::add);

            Patience.until(
                    "both rest",
                    () -> rests.stream().filter(pause -> pause > 1000).count() == 2);
            assertThat(redis.call("ZCARD", "semel:{default:0}:index")).isEqualTo(0L);
            assertThat(rests).as("pages, of which each alone would take 6").hasSizeLessThan(10);
            assertThat(backlog)
                    .allSatisfy(
                            each -> assertThat(one.find(each.id()).orElseThrow().isCompact())
                                    .isTrue());
        }
    }

    @Test
    void itFitsTheAllocationThatKeepsAKeyWithin300BytesOfRedis() {
        Operation whole =
                Sample.completed(sample("a").first(old), UUID.randomUUID().toString(), old);
        Operation compact = Compaction.compact(whole, now).orElseThrow();

        StoredRecord stored = new RecordCodec(InClear.SECRETS, warning -> {}).encode(compact, 1, 1);

        // Redis adds 4 bytes, and its allocator then gives 96. One hash is to spare, for the request's cookies.
        assertThat(stored.size()).isLessThanOrEqualTo(92 - Compaction.HASH_DIGITS / 2);
        assertThat(Index.entriesOf(compact)).isEmpty();
    }

    @Test
    void memoryIsThatOfTheFullestMaster() {
        RedisCluster cluster = StoreKind.cluster();
        try (OpenLedger ledger = StoreKind.CLUSTER.open("memory")) {
            cluster.nodes().get(0).call("CONFIG", "SET", "maxmemory", "8gb");
            cluster.nodes().get(1).call("CONFIG", "SET", "maxmemory", "4gb");
            ledger.condition();

            Ledger.Memory memory = ledger.call(it -> Future.succeededFuture(it.memory()));

            assertThat(memory.most()).isEqualTo(4L << 30);
            assertThat(memory.used()).isGreaterThan(100_000);
        } finally {
            cluster.nodes().forEach(node -> node.call("CONFIG", "SET", "maxmemory", 0));
        }
    }

    private List<Operation> settled() {
        Operation failed = Sample.settled(sample("cancelled").first(old), new Outcome.Refused("400"), old);
        Outcome accepted = new Outcome.Applied(null, null, "202", Evidence.ACCEPTED, null);
        return List.of(
                done(sample("completed")),
                done(sample("for ever").kept(DAY, RecordSettings.FOREVER).keepRecord(DAY)),
                Sample.settled(sample("accepted").first(old), accepted, old),
                Sample.settled(sample("failed").first(old), new Outcome.Refused("400"), old),
                OperatorTransitions.supersede(failed, old).orElseThrow());
    }

    private static Sample sample(String name) {
        return Sample.named(name).account("acme").event("ticket-731").keepRecord(14 * DAY);
    }

    private Operation done(Sample sample) {
        return Sample.settled(sample.first(old), new Outcome.Applied(null, "ord_1", "201", Evidence.ANSWER, null), old);
    }

    private List<Object> repeat(String name, Operation found) {
        Admission admission = Admission.next(found, sample(name).proposal(), Arrival.at(now), now, new Random());
        Operation next = admission.operation();
        boolean sent = admission.reason() == Reason.FORWARDED;
        return List.of(
                admission.reason(),
                next.state(),
                next.sends().total(),
                sent ? next.sends().ofRevision() : 0);
    }

    private List<Operation> due(OpenLedger ledger) {
        return ledger.call(it -> it.due(Ledger.Queue.COMPACTIONS, now, null, 100))
                .items();
    }
}
