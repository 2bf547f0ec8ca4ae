package dev.semel.ledger;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Semel;
import dev.semel.harness.Unchecked;
import dev.semel.operation.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Times what reads many records, on an encrypted Redis that it fills directly. docs/search.md has the command. */
public final class SearchBenchmark {
    private static final int ROUNDS = 3;
    private static final int A_BATCH = 1_000;

    private SearchBenchmark() {}

    /** The one argument, if any, is the number of operations. One in five is unknown. */
    public static void main(String[] arguments) {
        int size = arguments.length == 0 ? 100_000 : Integer.parseInt(arguments[0]);
        String key = LedgerKey.generate();
        try (RedisServer redis = RedisServer.start("--appendonly", "no")) {
            List<Operation> oldest = fill(redis, key, size);
            try (Semel semel = Semel.with()
                    .redis(redis)
                    .flag("--role", "console")
                    .env("SEMEL_LEDGER_KEY", key)
                    .start()) {
                System.out.printf(
                        Locale.ROOT,
                        "%,d operations, on the %s; ms, best of %d%n",
                        size,
                        Semel.isNative() ? "native executable" : "JVM",
                        ROUNDS);
                System.out.printf(
                        "%-32s %7s %6s %9s %9s %22s%n", "", "found", "calls", "first", "all", "another call, 99th %");
                time(semel, "A word of the newest", "operations?q=customer" + (size - 1));
                time(semel, "A word of the oldest", "operations?q=customer0");
                time(semel, "The oldest's whole intent", "operations?q=order-0");
                time(
                        semel,
                        "The oldest's reference",
                        "operations?q=" + oldest.get(0).id().reference());
                time(
                        semel,
                        "A reference without a key",
                        "operations?q=" + oldest.get(1).id().reference());
                time(semel, "Counting what needs a person", "counts?");
                time(semel, "Grouping the unknowns", "outages?");
            }
        }
    }

    /** Gives the two oldest, of which the second has no key. */
    private static List<Operation> fill(RedisServer redis, String key, int size) {
        SecretHandling secrets =
                new SecretHandling(LedgerKey.parse(key), List.of(), answer -> false, (id, answer) -> false);
        try (OpenLedger ledger = OpenLedger.redis(OpenLedger.RedisFlags.of(redis.url()), "default", secrets)) {
            long start = ledger.now() - size;
            List<Operation> oldest = new ArrayList<>();
            for (int first = 0; first < size; first += A_BATCH) {
                List<Operation> batch = IntStream.range(first, Math.min(size, first + A_BATCH))
                        .mapToObj(number -> operation(number, start + number))
                        .toList();
                ledger.reserveAll(batch);
                oldest.addAll(batch.subList(0, first == 0 ? 2 : 0));
            }
            return oldest;
        }
    }

    private static Operation operation(int number, long time) {
        String line = "{\"sku\":\"A-100\",\"name\":\"Blue widget, large\",\"quantity\":2,\"price\":74.95},";
        String parameters = "{\"body\":{\"lines\":[" + line.repeat(5) + "{}],\"name\":\"Customer" + number + "\"}}";
        Sample sample =
                Sample.named("order-" + number).route("route-" + number % 3).parameters(Sample.bytes(parameters));
        Operation attempt = (number == 1 ? sample.unkeyed() : sample).first(time);
        return number % 5 == 1 ? Sample.unknown(attempt, time) : Sample.completed(attempt, "ord_" + number, time);
    }

    /** Meanwhile it asks something trivial of the same event loop, every 5 ms. */
    private static void time(Semel semel, String name, String path) {
        Walk best = null;
        List<Long> waits = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            CompletableFuture<Walk> walking = Unchecked.inBackground(() -> walk(semel, path));
            do {
                long began = System.nanoTime();
                semel.api("/api/session");
                waits.add(System.nanoTime() - began);
                Unchecked.run(() -> Thread.sleep(5));
            } while (!walking.isDone());
            best = best == null || walking.join().all() < best.all() ? walking.join() : best;
        }
        Collections.sort(waits);
        System.out.printf(
                Locale.ROOT,
                "%-32s %7d %6d %9.0f %9.0f %22.1f%n",
                name,
                best.found(),
                best.calls(),
                best.first() / 1e6,
                best.all() / 1e6,
                waits.get(waits.size() * 99 / 100) / 1e6);
    }

    private record Walk(int found, int calls, long first, long all) {}

    /** Follows the cursors until something is found. */
    private static Walk walk(Semel semel, String path) {
        long began = System.nanoTime();
        long first = 0;
        String cursor = "";
        for (int calls = 1; ; calls++) {
            Reply reply = semel.api("/api/" + path + cursor);
            JsonNode page = reply.json();
            first = calls == 1 ? System.nanoTime() - began : first;
            int found = page.path("count")
                    .asInt(page.path("unknown").asInt(page.path("items").size()));
            if (found > 0) {
                return new Walk(found, calls, first, System.nanoTime() - began);
            }
            if (!page.hasNonNull("next")) {
                throw new IllegalStateException(path + " found nothing: " + reply);
            }
            cursor = "&cursor=" + page.get("next").asText();
        }
    }
}
