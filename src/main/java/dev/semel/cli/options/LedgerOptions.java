package dev.semel.cli.options;

import dev.semel.http.Limits;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.SecretHandling;
import dev.semel.ledger.redis.RedisSettings;
import dev.semel.ledger.redis.RedisStore;
import dev.semel.ledger.sqlite.DiskReserve;
import dev.semel.ledger.sqlite.SqliteStore;
import dev.semel.ledger.store.Store;
import dev.semel.ledger.store.StoredLedger;
import dev.semel.observe.Observations;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which ledger to use. */
@RegisterForReflection
public final class LedgerOptions {
    @Option(
            names = "--redis",
            paramLabel = "URLS",
            description = "The ledger's Redis, as redis:// or rediss:// URLs with commas (a SQLite file in the home).")
    private @Nullable String urls;

    @Option(names = "--redis-mode", paramLabel = "MODE", description = "standalone, sentinel or cluster (standalone).")
    private RedisSettings.Mode mode = RedisSettings.Mode.STANDALONE;

    @Option(
            names = "--redis-master",
            paramLabel = "NAME",
            description = "The sentinels' name for the master (mymaster).")
    private String master = "mymaster";

    @Option(names = "--redis-password", paramLabel = "PASSWORD", description = "Redis's password, if its URL has none.")
    private @Nullable String password;

    @Option(names = "--redis-ca", paramLabel = "FILE", description = "The roots to trust for rediss://, as PEM.")
    private @Nullable Path roots;

    @Option(
            names = "--redis-replicas",
            paramLabel = "N",
            description = "Sends only once this many replicas hold the reservation (0).")
    private int replicas;

    @Option(names = "--redis-timeout", paramLabel = "TIME", description = "How long to wait for Redis (2s).")
    private Duration timeout = Duration.ofSeconds(2);

    @Option(
            names = "--redis-may-evict",
            description = "Takes writes although Redis may evict their records, after which a repeat is sent again.")
    private boolean mayEvict;

    @Option(
            names = "--embedded",
            description = "Allows the file ledger in Kubernetes, where a pod's files may not last.")
    private boolean embedded;

    @Mixin
    private LedgerKeyOptions keys = new LedgerKeyOptions();

    /** Empty for the embedded ledger. */
    public Optional<RedisSettings> redis(boolean mustBeUp) {
        if (urls == null) {
            if (password != null
                    || roots != null
                    || replicas != 0
                    || mayEvict
                    || mode != RedisSettings.Mode.STANDALONE) {
                throw new CommandFailure("There are settings for Redis but no --redis; give its URL, or drop them.");
            }
            return Optional.empty();
        }
        if (embedded) {
            throw new CommandFailure("--embedded and --redis name different ledgers; drop one of them.");
        }
        if (replicas < 0 || timeout.isZero()) {
            throw new CommandFailure(
                    replicas < 0 ? "--redis-replicas cannot be negative." : "--redis-timeout cannot be 0.");
        }
        List<String> each = List.of(urls.strip().split("\\s*,\\s*(?=\\w+://)", -1));
        if (!each.stream().allMatch(url -> url.matches("(?i)rediss?://\\S+"))) {
            throw new CommandFailure("--redis must be a URL such as redis://127.0.0.1:6379, or several with commas.");
        }
        if (roots != null) {
            TrustedRoots.read(roots, "--redis-ca");
        }
        return Optional.of(new RedisSettings(
                each, mode, master, password, roots, replicas, timeout, mayEvict, null, mustBeUp, false));
    }

    /** Refuses settings that contradict each other, and a ledger that would silently vanish with its pod. */
    public void check() {
        keys.check(urls == null);
        if (redis(true).isEmpty() && !embedded && System.getenv("KUBERNETES_SERVICE_HOST") != null) {
            throw new CommandFailure("In Kubernetes a file ledger is lost with its pod, and writes are then sent again;"
                    + " give --redis, or --embedded if the home is on a lasting volume.");
        }
    }

    /** Ask before opening one only to read it: opening a file ledger would create it. */
    public boolean exists(HomeOptions home) {
        return redis(true).isPresent() || Files.exists(home.ledgerFile());
    }

    /** Makes the embedded ledger's key, if it needs one. */
    public void prepareKey(HomeOptions home) {
        if (urls == null) {
            keys.prepare(home.home());
        }
    }

    public SecretHandling secrecy(HomeOptions home, Limits limits) {
        return keys.secrecy(urls == null ? home.home() : null, limits);
    }

    /**
     * Call it on the event loop. {@code warn} is given sentences for the log, and {@code time} the nanoseconds that
     * each write took.
     */
    public Future<Ledger> open(
            Vertx vertx,
            HomeOptions home,
            String namespace,
            SecretHandling secrecy,
            boolean mustBeUp,
            Consumer<String> warn,
            LongConsumer time) {
        Optional<RedisSettings> redis = redis(mustBeUp).map(settings -> settings.withHome(home.home()));
        return openStore(vertx, home, redis, home.ledgerFile(), DiskReserve::beside, namespace, warn)
                .map(store -> new StoredLedger(vertx, store, secrecy, warn, time));
    }

    /** The observations lie under a name that no namespace can have, or in a file of their own. Use them on the event loop. */
    public Observations observations(Vertx vertx, HomeOptions home, String namespace, SecretHandling secrecy) {
        Optional<RedisSettings> redis = redis(false).map(RedisSettings::withoutSafeguards);
        Path file = home.ledgerFile().resolveSibling("observations.db");
        String apart = namespace + "/observed";
        // A store's warnings speak of writes that are refused or sent again, which is never so here.
        Consumer<String> unheard = warning -> {};

        return new Observations(
                () -> openStore(vertx, home, redis, file, DiskReserve::sparing, apart, unheard)
                        .map(store -> new StoredLedger(vertx, store, secrecy, unheard, nanos -> {})),
                () -> redis.isPresent() || Files.exists(file));
    }

    private static Future<Store> openStore(
            Vertx vertx,
            HomeOptions home,
            Optional<RedisSettings> redis,
            Path file,
            Function<Path, DiskReserve> reserve,
            String namespace,
            Consumer<String> warn) {
        if (redis.isPresent()) {
            return RedisStore.open(vertx, redis.get(), namespace, warn);
        }
        home.prepareForLedger();
        return SqliteStore.open(vertx, file, reserve.apply(file), namespace, warn);
    }

    /** The ledger's place, without any password. */
    public String describe(HomeOptions home) {
        return redis(true)
                .map(RedisSettings::toString)
                .orElseGet(() -> home.ledgerFile().toString());
    }
}
