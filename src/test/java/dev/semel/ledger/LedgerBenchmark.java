package dev.semel.ledger;

import dev.semel.harness.RedisServer;
import dev.semel.harness.Scratch;
import dev.semel.harness.Unchecked;
import dev.semel.ledger.redis.RedisSettings;
import dev.semel.operation.Compaction;
import dev.semel.operation.IndexTag;
import dev.semel.operation.Operation;
import dev.semel.operation.Proposal;
import dev.semel.operation.Reason;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prints what an operation costs each ledger. See docs/ledger.md. */
public final class LedgerBenchmark {
    private static final int FEW = 1000;
    private static final int MANY = Integer.getInteger("operations", 100_000);
    private static final int CALLERS = 64;
    private static final int DAILY = 250;
    private static final int RECORD_DAYS = 14;
    private static final int KEY_DAYS = 90;
    private static final long KEEP_RECORD = RECORD_DAYS * 24 * Sample.HOUR;
    private static final String EXPIRE_CONTENT =
            "for _, key in ipairs(redis.call('KEYS', '*:content')) do redis.call('DEL', key) end";
    private static final byte[] PARAMETERS = Sample.bytes("x".repeat(1100));

    private LedgerBenchmark() {}

    public static void main(String[] arguments) {
        List<String> parts = List.of(arguments.length == 0 ? new String[] {"cpu", "memory", "sqlite"} : arguments);
        if (parts.contains("cpu")) {
            cpu();
        }
        if (parts.contains("memory")) {
            memory("an intent", LedgerBenchmark::sample);
            memory("a random key in an event", number -> sample(number).withRandomKey());
        }
        if (parts.contains("sqlite")) {
            sqlite();
        }
    }

    private static void cpu() {
        try (RedisServer redis = RedisServer.start("--appendonly", "no");
                OpenLedger ledger = OpenLedger.redis(redis.url(), "default")) {
            inParallel(ledger, 0, FEW, LedgerBenchmark::write);
            double cpu = cpuMicros(redis);
            inParallel(ledger, FEW, MANY, LedgerBenchmark::write);
            print("Redis CPU for a new write, us", (cpuMicros(redis) - cpu) / (MANY - FEW));
            cpu = cpuMicros(redis);
            inParallel(ledger, 0, MANY, (it, number) -> replay(it, number % FEW));
            print("Redis CPU for a replay, us", (cpuMicros(redis) - cpu) / MANY);
            cpu = cpuMicros(redis);
            compactOldest(ledger, MANY);
            print("Redis CPU for a compaction, us", (cpuMicros(redis) - cpu) / MANY);
        }
    }

    private static void memory(String kind, IntFunction<Sample> samples) {
        try (RedisServer redis = RedisServer.start("--appendonly", "no");
                OpenLedger ledger = OpenLedger.redis(redis.url(), "default")) {
            playDays("Redis, " + kind, List.of(redis), ledger, samples);
        }
        try (RedisCluster cluster = new RedisCluster(60_000);
                OpenLedger ledger = OpenLedger.redis(
                        OpenLedger.RedisFlags.of(cluster.urls()).mode(RedisSettings.Mode.CLUSTER))) {
            playDays("Cluster, " + kind, cluster.nodes(), ledger, samples);
        }
    }

    /**
     * Records age a day at a time, so that Redis' hash tables have the sizes that steady traffic gives them. Ageing all at
     * once would leave them sized for the peak, and a reload would make them as small as they can be.
     */
    private static void playDays(String name, List<RedisServer> nodes, OpenLedger ledger, IntFunction<Sample> samples) {
        double peak = 0;
        double content = 0;
        double whole = 0;
        double withoutContent = 0;
        for (int day = 1; day <= KEY_DAYS; day++) {
            compactOldest(ledger, day > RECORD_DAYS ? DAILY : 0);
            inParallel(ledger, day * DAILY, (day + 1) * DAILY, (it, number) -> write(it, samples.apply(number)));
            peak = used(nodes);
            nodes.forEach(node -> node.call("EVAL", EXPIRE_CONTENT, 0));
            withoutContent = used(nodes);
            content += (peak - withoutContent) / KEY_DAYS;
            whole = day == RECORD_DAYS ? withoutContent : whole;
        }
        // What is left then is Redis' own, such as scripts and statistics.
        nodes.forEach(node -> node.call("FLUSHALL", "SYNC"));
        double empty = used(nodes);
        double record = (whole - empty) / RECORD_DAYS / DAILY;
        print(name + ": bytes with its answer", record + content / DAILY);
        print(name + ": bytes whole", record);
        print(name + ": bytes compact", (withoutContent - whole) / (KEY_DAYS - RECORD_DAYS) / DAILY);
        print(name + ": bytes for each daily write", (peak - empty) / DAILY);
    }

    /** As if their keep-record had ended. */
    private static void compactOldest(OpenLedger ledger, int count) {
        long later = ledger.now() + KEEP_RECORD;
        int left = count;
        while (left > 0) {
            int most = Math.min(100, left);
            List<Operation> page = ledger.call(it -> it.due(Ledger.Queue.COMPACTIONS, later, null, most))
                    .items();
            if (page.isEmpty()) {
                throw new IllegalStateException(left + " records never fell due");
            }
            ledger.call(it -> Future.all(page.stream()
                    .map(each -> it.update(each, current -> Compaction.compact(current, later)))
                    .toList()));
            left -= page.size();
        }
    }

    /** Less the buffers that do not grow with the ledger. */
    private static double used(List<RedisServer> nodes) {
        return nodes.stream()
                .map(node -> (String) node.call("INFO", "memory"))
                .mapToDouble(info ->
                        field(info, "used_memory") - field(info, "mem_clients_normal") - field(info, "mem_aof_buffer"))
                .sum();
    }

    private static void sqlite() {
        Path file = Scratch.folder().resolve("ledger.db");
        try (OpenLedger ledger = OpenLedger.sqlite(file, "default")) {
            inParallel(ledger, 0, FEW, LedgerBenchmark::write);
            long began = System.nanoTime();
            inParallel(ledger, FEW, MANY, LedgerBenchmark::write);
            print("SQLite new writes a second", (MANY - FEW) * 1e9 / (System.nanoTime() - began));
        }
        print("SQLite bytes for an operation with its content", Unchecked.get(() -> Files.size(file)) / (double) MANY);
    }

    private static Sample sample(int number) {
        return Sample.named("order-2026-01-05/create-" + number)
                .account("acme")
                .event("ticket-" + number)
                .keepRecord(KEEP_RECORD)
                .parameters(PARAMETERS);
    }

    /** As the gate does, it first looks for related operations. */
    private static Future<Ledger.Written> reserve(Ledger ledger, Sample sample) {
        Proposal request = sample.proposal();
        return ledger.tagged(IndexTag.soughtBy(request), request.slot())
                .compose(related -> ledger.reserve(sample.first(ledger.now())));
    }

    private static Future<?> write(Ledger ledger, int number) {
        return write(ledger, sample(number));
    }

    private static Future<?> write(Ledger ledger, Sample sample) {
        return reserve(ledger, sample).compose(reserved -> {
            Operation attempt = reserved.current();
            return ledger.swap(
                    attempt, Sample.completed(attempt, UUID.randomUUID().toString(), ledger.now()));
        });
    }

    private static Future<?> replay(Ledger ledger, int number) {
        return reserve(ledger, sample(number)).onSuccess(found -> ledger.noteRepeat(found.current(), Reason.REPLAYED));
    }

    private static void inParallel(OpenLedger ledger, int from, int to, BiFunction<Ledger, Integer, Future<?>> work) {
        int step = 10_000;
        for (int start = from; start < to; start += step) {
            int first = start;
            ledger.call(it -> Future.all(IntStream.range(first, first + CALLERS)
                    .mapToObj(number ->
                            Future.<Void>future(done -> inTurn(it, number, Math.min(to, first + step), work, done)))
                    .toList()));
        }
    }

    private static void inTurn(
            Ledger ledger, int number, int to, BiFunction<Ledger, Integer, Future<?>> work, Promise<Void> done) {
        if (number >= to) {
            done.complete();
        } else {
            work.apply(ledger, number).onComplete(ok -> inTurn(ledger, number + CALLERS, to, work, done), done::fail);
        }
    }

    private static double cpuMicros(RedisServer redis) {
        String info = (String) redis.call("INFO", "cpu");
        return 1e6 * (field(info, "used_cpu_sys") + field(info, "used_cpu_user"));
    }

    private static double field(String info, String name) {
        Matcher line = Pattern.compile(name + ":([\\d.]+)").matcher(info);
        return Double.parseDouble(line.results().findFirst().orElseThrow().group(1));
    }

    private static void print(String figure, double value) {
        System.out.printf("%s: %.1f%n", figure, value);
    }
}
