package dev.semel.ledger;

import io.vertx.core.Future;
import io.vertx.redis.client.Response;
import java.util.List;

/** One pipelined connection to Redis, or to each node of a cluster. {@link RedisFault#of} reads its failures. */
interface RedisLine {
    Future<?> open();

    /** Sending the source also caches it, so it is needed only after Redis said that it lacks the script. */
    Future<Result> run(RedisScript script, boolean withSource, List<byte[]> keys, List<byte[]> arguments);

    void close();

    /**
     * What a script gave.
     *
     * @param replicated whether as many replicas as the line waits for hold its writes
     */
    record Result(Response value, boolean replicated) {}
}
