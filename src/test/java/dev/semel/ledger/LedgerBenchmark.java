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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prints what an operation costs each ledger. See docs/ledger.md. */
public final class LedgerBenchmark {
    private static final int FEW = 1000;
    private static final int MANY = Integer.getInteger("operations", 100_000);
    private static final int CALLERS = 64;
    private static final long KEEP_RECORD = 14 * 24 * Sample.HOUR;
    private static final byte[] PARAMETERS = Sample.bytes("x".repeat(1100));

    private LedgerBenchmark() {}

    public static void main(String[] arguments) {
        List<String> stores = arguments.length == 0 ? List.of("redis", "cluster", "sqlite") : List.of(arguments);
        if (stores.contains("redis")) {
            redis();
        }
        if (stores.contains("cluster")) {
            cluster();
        }
        if (stores.contains("sqlite")) {
            sqlite();
        }
    }

    private static void redis() {
        try (RedisServer redis = RedisServer.start("--appendonly", "no", "--enable-debug-command", "local");
                OpenLedger ledger = OpenLedger.redis(redis.url(), "default")) {
            inParallel(ledger, 0, FEW, LedgerBenchmark::write);
            double cpu = cpuMicros(redis);
            inParallel(ledger, FEW, MANY, LedgerBenchmark::write);
            print("Redis CPU for a new write, us", (cpuMicros(redis) - cpu) / (MANY - FEW));
            cpu = cpuMicros(redis);
            inParallel(ledger, 0, MANY, (it, number) -> replay(it, number % FEW));
            print("Redis CPU for a replay, us", (cpuMicros(redis) - cpu) / MANY);
            delete(redis, "*:repeats");
            redis.call("ZREMRANGEBYLEX", "semel:{default:0}:index", "[s", "(t");
            age("Redis", List.of(redis), ledger);
        }
    }

    private static void cluster() {
        try (RedisCluster cluster = new RedisCluster(60_000);
                OpenLedger ledger = OpenLedger.redis(
                        OpenLedger.RedisFlags.of(cluster.urls()).mode(RedisSettings.Mode.CLUSTER))) {
            inParallel(ledger, 0, MANY, LedgerBenchmark::write);
            age("Cluster", cluster.nodes(), ledger);
        }
    }

    /** Drops what expires with the answer, and then compacts as if keep-record had ended. */
    private static void age(String store, List<RedisServer> nodes, OpenLedger ledger) {
        double withContent = used(nodes);
        nodes.forEach(node -> delete(node, "*:content"));
        double whole = used(nodes);
        double cpu = nodes.stream().mapToDouble(LedgerBenchmark::cpuMicros).sum();
        long later = ledger.now() + KEEP_RECORD;
        List<Operation> due;
        do {
            due = ledger.call(it -> it.due(Ledger.Queue.COMPACTIONS, later, null, 100))
                    .items();
            List<Operation> page = due;
            ledger.call(it -> Future.all(page.stream()
                    .map(each -> it.update(each, current -> Compaction.compact(current, later)))
                    .toList()));
        } while (!due.isEmpty());
        print(
                store + " CPU for a compaction, us",
                (nodes.stream().mapToDouble(LedgerBenchmark::cpuMicros).sum() - cpu) / MANY);
        double compact = used(nodes);
        // What is left then is Redis' own, such as scripts and statistics.
        nodes.forEach(node -> node.call("FLUSHALL", "SYNC"));
        double empty = used(nodes);
        print(store + " bytes for an operation with its content", (withContent - empty) / MANY);
        print(store + " bytes for an operation without it", (whole - empty) / MANY);
        print(store + " bytes for a compact operation", (compact - empty) / MANY);
    }

    private static void delete(RedisServer node, String pattern) {
        ((List<?>) node.call("KEYS", pattern)).forEach(key -> node.call("DEL", key));
    }

    /** Less the buffers of connections, which do not grow with the ledger. */
    private static double used(List<RedisServer> nodes) {
        // Here all records age at once, which leaves Redis' hash tables larger than they are under steady traffic.
        nodes.forEach(node -> node.call("DEBUG", "RELOAD"));
        return nodes.stream()
                .mapToDouble(node -> info(node, "used_memory") - info(node, "mem_clients_normal"))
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
    private static Future<Ledger.Written> reserve(Ledger ledger, int number) {
        Sample sample = sample(number);
        Proposal request = sample.proposal();
        return ledger.tagged(IndexTag.soughtBy(request), request.slot())
                .compose(related -> ledger.reserve(sample.first(ledger.now())));
    }

    private static Future<?> write(Ledger ledger, int number) {
        return reserve(ledger, number).compose(reserved -> {
            Operation attempt = reserved.current();
            return ledger.swap(attempt, Sample.completed(attempt, new UUID(number, number).toString(), ledger.now()));
        });
    }

    private static Future<?> replay(Ledger ledger, int number) {
        return reserve(ledger, number).onSuccess(found -> ledger.noteRepeat(found.current(), Reason.REPLAYED));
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
        return 1e6 * (info(redis, "used_cpu_sys") + info(redis, "used_cpu_user"));
    }

    private static double info(RedisServer redis, String field) {
        Matcher line = Pattern.compile(field + ":([\\d.]+)").matcher((String) redis.call("INFO"));
        return Double.parseDouble(line.results().findFirst().orElseThrow().group(1));
    }

    private static void print(String figure, double value) {
        System.out.printf("%s: %.1f%n", figure, value);
    }
}
