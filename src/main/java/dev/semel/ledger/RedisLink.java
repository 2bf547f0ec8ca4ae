package dev.semel.ledger;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pipelined connection to Redis (to each node of a cluster), made anew whenever it is lost. */
final class RedisLink {
    private static final long RECONNECT_PAUSE_MILLIS = 50;
    private static final long YOUNG_NANOS = 500_000_000;

    private final Vertx vertx;
    private final RedisSettings settings;
    private final RedisClients clients;
    private @Nullable Session session;
    /** Why commands fail at once, without waiting for the next connection. */
    private @Nullable RedisFault down;

    private boolean closed;
    private int calls;

    /** One client of the library, with the connection that it gave or is still making. */
    record Session(Redis client, Future<RedisConnection> connection, long openedAt) {}

    RedisLink(Vertx vertx, RedisSettings settings, RedisClients clients) {
        this.vertx = vertx;
        this.settings = settings;
        this.clients = clients;
    }

    /**
     * Runs a script.
     *
     * @param replicas how many replicas to wait for afterwards
     * @param began when the first of its callers began to wait, in nanoseconds
     */
    Future<RedisCall.Reply> run(
            RedisScript script, List<byte[]> keys, List<byte[]> arguments, int replicas, long began) {
        if (calls >= RedisClients.MOST_COMMANDS) {
            return Future.failedFuture(new LedgerUnavailable("Too many commands are waiting for Redis.", false));
        }
        calls++;
        return new RedisCall(vertx, settings, this, script, keys, arguments, replicas).start(began);
    }

    void callEnded() {
        calls--;
    }

    @Nullable
    RedisFault knownFault() {
        return closed ? RedisFault.UNREACHABLE : down;
    }

    Session session() {
        if (session == null) {
            session = connect();
        }
        return session;
    }

    /** Gives up a connection that failed. After a stall, commands fail at once until Redis answers a new one. */
    void drop(Session failed, RedisFault fault) {
        if (!failed.equals(session)) {
            return;
        }
        session = null;
        failed.client().close();
        if (fault == RedisFault.STALLED) {
            down = fault;
            reconnectSoon();
        }
    }

    /** Looks for the master again, and lets the replies that are on their way arrive. */
    void retire(Session doubted) {
        if (doubted.equals(session) && System.nanoTime() - doubted.openedAt() > YOUNG_NANOS) {
            session = null;
            vertx.setTimer(
                    settings.timeout().toMillis(), fired -> doubted.client().close());
        }
    }

    void close() {
        closed = true;
        if (session != null) {
            drop(session, RedisFault.UNREACHABLE);
        }
    }

    private Session connect() {
        Redis client = clients.next();
        Promise<RedisConnection> made = Promise.promise();
        Session opening = new Session(client, made.future(), System.nanoTime());
        long timer = vertx.setTimer(settings.timeout().toMillis(), fired -> failed(opening, made, RedisFault.STALLED));
        client.connect().onComplete(connected -> {
            vertx.cancelTimer(timer);
            if (connected.failed()) {
                failed(opening, made, RedisFault.of(connected.cause()));
            } else if (opening.equals(session)) {
                down = null;
                // The commands that a broken connection fails say all that there is to say.
                made.tryComplete(connected.result().exceptionHandler(broken -> {}));
            }
        });
        return opening;
    }

    private void failed(Session opening, Promise<RedisConnection> made, RedisFault fault) {
        if (opening.equals(session)) {
            session = null;
            opening.client().close();
            down = fault;
            reconnectSoon();
        }
        made.tryFail(fault.at(settings, false));
    }

    private void reconnectSoon() {
        vertx.setTimer(RECONNECT_PAUSE_MILLIS, fired -> {
            if (down != RedisFault.STALLED) {
                // A refusal is quick, so the next command may as well find out for itself.
                down = null;
            } else if (!closed) {
                session();
            }
        });
    }
}
