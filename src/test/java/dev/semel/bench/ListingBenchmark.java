package dev.semel.bench;

import dev.semel.harness.Connection;
import dev.semel.harness.MockTarget;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.harness.Unchecked;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Times the operator API's lists over a small and a large ledger. Both are filled through the proxy and then asked in
 * turn, so that whatever else the machine does falls on both alike. docs/operators.md has the command.
 */
public final class ListingBenchmark {
    private static final int SMALL = 1_000;
    private static final int WRITERS = 32;
    private static final int WARM_UP = 100;
    private static final int SAMPLES = 200;

    /** The oldest operations have a route and an account of their own, which a scan would reach last. */
    private static final int RARE = 50;

    private static final String CONFIG = """
            defaults: {account: .body.tenant}
            routes:
              - {name: rare, match: POST localhost/rare}
              - {name: pay, match: POST localhost/payments, approval: required}
              - {name: order, match: POST localhost/orders}
            """;
    private static final List<String> QUERIES = List.of(
            "limit=50",
            "state=awaiting_approval,unknown&order=oldest",
            "route=rare",
            "account=rare",
            "view=suppressed");

    private ListingBenchmark() {}

    /** The one argument, if any, is the size of the large ledger. */
    public static void main(String[] arguments) {
        int large = arguments.length == 0 ? 100_000 : Integer.parseInt(arguments[0]);
        System.out.printf(
                "Median ms of %d calls, on the %s%n", SAMPLES, Semel.isNative() ? "native executable" : "JVM");
        System.out.printf(
                Locale.ROOT,
                "%-7s %-46s %5s %,9d %,9d %6s%n",
                "ledger",
                "GET /api/operations?",
                "items",
                SMALL,
                large,
                "ratio");
        compare("SQLite", Semel.with(), Semel.with(), large);
        try (RedisServer one = RedisServer.start();
                RedisServer other = RedisServer.start()) {
            compare("Redis", Semel.with().redis(one), Semel.with().redis(other), large);
        }
    }

    private static void compare(String ledger, Semel.Setup smallSetup, Semel.Setup largeSetup, int size) {
        try (Semel small = smallSetup.config(CONFIG).start();
                Semel large = largeSetup.config(CONFIG).start();
                MockTarget target = MockTarget.http()) {
            fill(small, target, SMALL);
            fill(large, target, size);
            for (String query : QUERIES) {
                String path = "/api/operations?" + query;
                int items = small.api(path).json().get("items").size();
                if (items == 0 || large.api(path).json().get("items").size() != items) {
                    throw new IllegalStateException("The two ledgers do not give like pages for " + query);
                }
                double[] medians = medians(path, small, large);
                System.out.printf(
                        Locale.ROOT,
                        "%-7s %-46s %5d %9.2f %9.2f %6.2f%n",
                        ledger,
                        query,
                        items,
                        medians[0],
                        medians[1],
                        medians[1] / medians[0]);
            }
        }
    }

    /** One in ten is held for approval, and one in ten is repeated. */
    private static void fill(Semel semel, MockTarget target, int size) {
        AtomicInteger made = new AtomicInteger();
        Unchecked.Action writer = () -> {
            try (Connection agent = semel.agent().connect()) {
                for (int n = made.getAndIncrement(); n < size; n = made.getAndIncrement()) {
                    String path = n < RARE ? "/rare" : n % 10 == 0 ? "/payments" : "/orders";
                    Request write = Request.post(
                                    target.url(path), "{\"tenant\":\"" + (n < RARE ? "rare" : "usual") + "\"}")
                            .intent("intent-" + n);
                    Reply reply = agent.send(write);
                    if (reply.status() != 201 && reply.status() != 428) {
                        throw new IllegalStateException("A write got " + reply);
                    }
                    if (n % 10 == 1) {
                        agent.send(write);
                    }
                }
            }
        };
        Stream.generate(() -> Unchecked.inBackground(Executors.callable(() -> Unchecked.run(writer))))
                .limit(WRITERS)
                .toList()
                .forEach(CompletableFuture::join);
    }

    private static double[] medians(String path, Semel... semels) {
        long[][] nanos = new long[semels.length][WARM_UP + SAMPLES];
        for (int call = 0; call < WARM_UP + SAMPLES; call++) {
            for (int i = 0; i < semels.length; i++) {
                Request request = Request.get(semels[i].adminUrl() + path).bearer(semels[i].adminToken());
                long start = System.nanoTime();
                Reply reply = semels[i].admin(request);
                nanos[i][call] = System.nanoTime() - start;
                if (reply.status() != 200) {
                    throw new IllegalStateException("A list got " + reply);
                }
            }
        }
        return Arrays.stream(nanos)
                .mapToDouble(
                        times -> Arrays.stream(times).skip(WARM_UP).sorted().toArray()[SAMPLES / 2] / 1e6)
                .toArray();
    }
}
