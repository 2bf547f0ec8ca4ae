package dev.semel.ledger;

import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A line through the Vert.x Redis client, which knows sentinels and clusters. A script goes as a batch even when alone:
 * the library retries a single command behind the caller's back, and only a batch keeps WAIT on the script's connection.
 */
final class LibraryLine implements RedisLine {
    private final Redis client;
    private final RedisSettings settings;
    private final int replicas;
    private @Nullable RedisConnection connection;

    LibraryLine(Redis client, RedisSettings settings, int replicas) {
        this.client = client;
        this.settings = settings;
        this.replicas = replicas;
    }

    @Override
    public Future<?> open() {
        // The commands that a broken connection fails say all that there is to say.
        return client.connect().andThen(made -> {
            if (made.succeeded()) {
                connection = made.result().exceptionHandler(broken -> {});
            }
        });
    }

    @Override
    public Future<Result> run(RedisScript script, boolean withSource, List<byte[]> keys, List<byte[]> arguments) {
        RedisConnection open = Objects.requireNonNull(connection);
        Request run = Request.cmd(withSource ? Command.EVAL : Command.EVALSHA)
                .arg(withSource ? script.source() : script.sha())
                .arg(keys.size());
        keys.forEach(run::arg);
        arguments.forEach(run::arg);
        return open.batch(replicas == 0 ? List.of(run) : List.of(run, waitForReplicas()))
                .onFailure(cause -> {
                    // The library follows a redirection, and learns the new layout from it, only for a single command.
                    if (settings.mode() == RedisSettings.Mode.CLUSTER
                            && RedisFault.of(cause) == RedisFault.REDIRECTED) {
                        open.send(Request.cmd(Command.EXISTS).arg(keys.get(0)));
                    }
                })
                .map(replies -> new Result(
                        replies.get(0), replicas == 0 || replies.get(1).toInteger() >= replicas));
    }

    /** A third of the timeout, because a write may first have to sit out the WAIT of the batch before it. */
    private Request waitForReplicas() {
        return Request.cmd(Command.WAIT)
                .arg(replicas)
                .arg(Math.max(1, settings.timeout().toMillis() / 3));
    }

    @Override
    public void close() {
        client.close();
    }
}
