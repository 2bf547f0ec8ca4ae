package dev.semel.ledger;

import dev.semel.background.Compactor;
import dev.semel.background.Rounds;
import dev.semel.harness.Patience;
import dev.semel.ledger.redis.RedisSettings;
import dev.semel.ledger.redis.RedisStore;
import dev.semel.ledger.sqlite.DiskReserve;
import dev.semel.ledger.sqlite.SqliteStore;
import dev.semel.ledger.store.StoredLedger;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.runtime.Timers;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A ledger on an event loop, with calls that wait for it. */
final class OpenLedger implements AutoCloseable {
    private static final Vertx VERTX =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true));
    private static final Context LOOP = VERTX.getOrCreateContext();

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final Ledger ledger;

    private OpenLedger(Function<Consumer<String>, Future<Ledger>> opening) {
        ledger = onLoop(() -> opening.apply(warnings::add));
    }

    static OpenLedger sqlite(Path file, String namespace) {
        return new OpenLedger(warn -> SqliteStore.open(VERTX, file, DiskReserve.beside(file), namespace, warn)
                .map(store -> new StoredLedger(VERTX, store, InClear.SECRETS, warn, nanos -> {})));
    }

    /** On a disk that claims to have so many bytes free. */
    static OpenLedger sqlite(Path file, LongSupplier free) {
        return new OpenLedger(warn -> SqliteStore.open(VERTX, file, new DiskReserve(file, free), "default", warn)
                .map(store -> new StoredLedger(VERTX, store, InClear.SECRETS, warn, nanos -> {})));
    }

    static OpenLedger redis(String url, String namespace) {
        return redis(RedisFlags.of(url), namespace);
    }

    static OpenLedger redis(RedisFlags flags) {
        return redis(flags, "default");
    }

    static OpenLedger redis(RedisFlags flags, String namespace) {
        return redis(flags, namespace, InClear.SECRETS);
    }

    static OpenLedger redis(RedisFlags flags, String namespace, SecretHandling secrets) {
        return new OpenLedger(warn -> RedisStore.open(VERTX, flags.settings(), namespace, warn)
                .map(store -> new StoredLedger(VERTX, store, secrets, warn, nanos -> {})));
    }

    /** {@link RedisSettings} with defaults that never hurry a loaded machine. */
    static final class RedisFlags {
        private final List<String> urls;
        private RedisSettings.Mode mode = RedisSettings.Mode.STANDALONE;
        private String password;
        private Path ca;
        private int replicas;
        private Duration timeout = Duration.ofSeconds(30);
        private boolean mayEvict;
        private Path home;
        private boolean mustBeUp = true;

        private RedisFlags(List<String> urls) {
            this.urls = urls;
        }

        static RedisFlags of(String... urls) {
            return new RedisFlags(List.of(urls));
        }

        RedisFlags mode(RedisSettings.Mode changed) {
            mode = changed;
            return this;
        }

        RedisFlags password(String changed) {
            password = changed;
            return this;
        }

        RedisFlags ca(Path changed) {
            ca = changed;
            return this;
        }

        RedisFlags replicas(int changed) {
            replicas = changed;
            return this;
        }

        RedisFlags timeoutMillis(int changed) {
            timeout = Duration.ofMillis(changed);
            return this;
        }

        RedisFlags mayEvict() {
            mayEvict = true;
            return this;
        }

        RedisFlags home(Path changed) {
            home = changed;
            return this;
        }

        RedisFlags mayBeDown() {
            mustBeUp = false;
            return this;
        }

        private RedisSettings settings() {
            return new RedisSettings(
                    urls, mode, "mymaster", password, ca, replicas, timeout, mayEvict, home, mustBeUp, false);
        }
    }

    /** Gives the future's result, or throws its failure. */
    <T> T call(Function<Ledger, Future<T>> work) {
        return onLoop(() -> work.apply(ledger));
    }

    /** Compacts until the first long rest, and tells of every pause. */
    void compactInBackground(LongConsumer pauses) {
        Timers timers = (millis, then) -> {
            pauses.accept(millis);
            long timer = VERTX.setTimer(millis > 1000 ? Integer.MAX_VALUE : millis, fired -> then.run());
            return () -> VERTX.cancelTimer(timer);
        };
        Telemetry telemetry = (Telemetry) Proxy.newProxyInstance(
                Telemetry.class.getClassLoader(), new Class<?>[] {Telemetry.class}, (proxy, method, arguments) -> {
                    throw new AssertionError(Arrays.toString(arguments));
                });
        LOOP.runOnContext(
                begun -> new Compactor(ledger, new Rounds(timers, telemetry, () -> false), new Random()).start());
    }

    List<String> warnings() {
        return warnings;
    }

    long now() {
        return call(it -> Future.succeededFuture(it.now()));
    }

    Ledger.Written reserve(Operation fresh) {
        return call(it -> it.reserve(fresh));
    }

    Ledger.Written swap(Operation read, Operation next) {
        return call(it -> it.swap(read, next));
    }

    /** Reserves an empty slot. */
    Operation add(Operation fresh) {
        return stored(reserve(fresh));
    }

    /** Swaps a record that nobody else changes. */
    Operation change(Operation read, Function<Operation, Operation> transition) {
        return stored(swap(read, transition.apply(read)));
    }

    /** Reserves all in one turn of the event loop. */
    List<Ledger.Written> reserveAll(List<Operation> fresh) {
        return call(it -> Future.all(fresh.stream().map(it::reserve).toList()).map(all -> all.list()));
    }

    Optional<Operation> find(OperationId id) {
        return call(it -> it.find(id));
    }

    List<JournalEntry> repeats(OperationId id) {
        return call(it -> it.repeats(id));
    }

    Ledger.Condition condition() {
        return call(Ledger::condition);
    }

    /** Follows the cursors to the end. */
    List<OperationId> listAll(Query query) {
        List<OperationId> ids = new ArrayList<>();
        String cursor = null;
        do {
            Query next = query.page(cursor, query.limit());
            Ledger.Page page = call(it -> it.list(next));
            page.items().forEach(item -> ids.add(item.id()));
            cursor = page.next();
        } while (cursor != null);
        return ids;
    }

    @Override
    public void close() {
        call(Ledger::close);
    }

    private static Operation stored(Ledger.Written written) {
        if (!written.stored()) {
            throw new AssertionError("The write was not stored: " + written);
        }
        return written.current();
    }

    private static <T> T onLoop(Supplier<Future<T>> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        LOOP.runOnContext(nothing -> Future.succeededFuture()
                .compose(started -> work.get())
                .onComplete(result::complete, result::completeExceptionally));
        try {
            return result.orTimeout(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
        }
    }
}
