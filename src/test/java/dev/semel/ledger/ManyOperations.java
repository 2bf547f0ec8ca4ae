package dev.semel.ledger;

import dev.semel.harness.RedisServer;
import java.util.UUID;
import java.util.stream.IntStream;

/** Fills a Redis with completed operations, far sooner than the proxy would. */
public final class ManyOperations {
    private ManyOperations() {}

    public static void addTo(RedisServer redis, int count) {
        try (OpenLedger ledger = OpenLedger.redis(redis.url(), "default")) {
            long now = ledger.now();
            ledger.reserveAll(IntStream.range(0, count)
                    .mapToObj(i -> Sample.completed(
                            Sample.named(UUID.randomUUID().toString()).first(now), "many", now))
                    .toList());
        }
    }
}
