package dev.semel.ledger.redis;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.PauseFormat;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.ledger.store.ConditionalWrite;
import dev.semel.ledger.store.RepeatJournal;
import dev.semel.ledger.store.Store;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The store in Redis. Its scripts are in the resources, under semel/ledger. */
public final class RedisStore implements Store {
    private static final long SWEEP_PERIOD_MILLIS = 1000;
    private static final int TIMEOUTS_AT_START = 4;
    private static final long PAUSE_AT_START_MILLIS = 50;

    private final Vertx vertx;
    private final RedisKeys keys;
    private final Reconnector redis;
    /** WAIT holds up its connection, so the writes that need it have their own. */
    private final Reconnector replicatedRedis;

    private final RedisMonitor monitor;
    private final List<WriteBatcher> batchers = new ArrayList<>();
    private final List<WriteBatcher> replicatedBatchers = new ArrayList<>();
    private long sweepTimer = -1;

    private RedisStore(Vertx vertx, RedisSettings settings, String namespace, Consumer<String> warn) {
        this.vertx = vertx;
        keys = new RedisKeys(namespace, settings.mode() == RedisSettings.Mode.CLUSTER);
        RedisClients clients = new RedisClients(vertx, settings);
        redis = new Reconnector(vertx, settings, () -> clients.connection(0));
        replicatedRedis = new Reconnector(vertx, settings, () -> clients.connection(settings.replicas()));
        monitor = new RedisMonitor(vertx, redis, keys, namespace, warn);
        Context loop = vertx.getOrCreateContext();
        for (int group = 0; group < keys.groups(); group++) {
            batchers.add(new WriteBatcher(loop, redis, keys, monitor, group, 0));
            if (settings.replicas() > 0) {
                replicatedBatchers.add(
                        new WriteBatcher(loop, replicatedRedis, keys, monitor, group, settings.replicas()));
            }
        }
    }

    public static Future<Store> open(Vertx vertx, RedisSettings settings, String namespace, Consumer<String> warn) {
        try {
            return new RedisStore(vertx, settings, namespace, warn).start(settings);
        } catch (LedgerUnavailable badSettings) {
            return Future.failedFuture(badSettings);
        }
    }

    private Future<Store> start(RedisSettings settings) {
        long patience =
                settings.mustBeUp() ? TIMEOUTS_AT_START * settings.timeout().toMillis() : 0;
        return firstLook(settings, System.nanoTime(), patience).transform(looked -> {
            if (looked.failed() && settings.mustBeUp() && !LedgerUnavailable.isFull(looked.cause())) {
                return close().transform(closed -> Future.failedFuture(looked.cause()));
            }
            monitor.start(looked.failed() ? looked.cause().getMessage() : null);
            sweepTimer = vertx.setPeriodic(SWEEP_PERIOD_MILLIS, fired -> sweep());
            return Future.succeededFuture(this);
        });
    }

    /** The first connection also loads classes and roots, which on a busy machine can take longer than a command may. */
    private Future<Void> firstLook(RedisSettings settings, long began, long patienceMillis) {
        String stalled = RedisFault.STALLED.at(settings, false).getMessage();
        return monitor.look()
                .recover(failure -> Objects.equals(failure.getMessage(), stalled)
                                && (System.nanoTime() - began) / 1_000_000 < patienceMillis
                        ? vertx.timer(PAUSE_AT_START_MILLIS)
                                .compose(paused -> firstLook(settings, began, patienceMillis))
                        : Future.failedFuture(failure));
    }

    @Override
    public LedgerClock clock() {
        return monitor.clock();
    }

    @Override
    public boolean mayHaveSlept() {
        return monitor.mayHaveSlept();
    }

    @Override
    public Future<Result> write(ConditionalWrite change) {
        boolean replicated = !replicatedBatchers.isEmpty() && change.guardsAgainstSending();
        return (replicated ? replicatedBatchers : batchers)
                .get(keys.group(change.next().id()))
                .add(change);
    }

    @Override
    public Future<List<Optional<StoredRecord>>> read(List<OperationId> ids) {
        Map<OperationId, Optional<StoredRecord>> records = new HashMap<>();
        List<Future<?>> replies = new ArrayList<>();
        ids.stream().collect(Collectors.groupingBy(keys::group)).forEach((group, some) -> {
            List<String> names = keys.declared(group);
            for (OperationId id : some) {
                names.addAll(keys.own(id));
                names.addAll(keys.slot(id));
            }
            long bytes = (long) BYTES_A_READ * some.size() / ids.size();
            int least = group == keys.group(ids.get(0)) ? 1 : 0;
            replies.add(run(RedisScript.QUERY, names, List.of("read", bytes, least))
                    .onSuccess(reply -> {
                        for (int i = 0; i < reply.size(); i++) {
                            Response one = reply.get(i);
                            records.put(some.get(i), one.size() == 0 ? Optional.empty() : Optional.of(stored(one, 0)));
                        }
                    }));
        });
        return Future.all(replies)
                .map(all -> ids.stream()
                        .takeWhile(records::containsKey)
                        .map(records::get)
                        .toList());
    }

    /** A record and, if it follows, its content. */
    static StoredRecord stored(Response reply, int at) {
        return new StoredRecord(
                reply.get(at).toBytes(),
                reply.size() > at + 1 ? reply.get(at + 1).toBytes() : null);
    }

    @Override
    public Future<List<List<IndexEntry>>> scan(List<Range> ranges) {
        List<Object> arguments = new ArrayList<>(List.of("scan"));
        for (Range range : ranges) {
            Collections.addAll(arguments, range.prefix(), range.from(), range.descending(), range.count());
        }
        List<List<IndexEntry>> runs = new ArrayList<>();
        return queryEveryIndex(
                        arguments,
                        reply -> reply.forEach(run -> runs.add(run.stream()
                                .map(entry -> new IndexEntry(entry.toBytes()))
                                .toList())))
                .map(runs);
    }

    @Override
    public Future<long[]> count(List<byte[]> starts) {
        List<Object> arguments = new ArrayList<>(List.of("count"));
        arguments.addAll(starts);
        long[] counts = new long[starts.size()];
        return queryEveryIndex(
                        arguments,
                        reply -> Arrays.setAll(
                                counts, i -> counts[i] + reply.get(i).toLong()))
                .map(counts);
    }

    @Override
    public Future<Void> discard(IndexEntry entry) {
        OperationId id = entry.id();
        List<String> names = keys.declared(keys.group(id));
        names.add(keys.slot(id).get(0));
        names.add(keys.own(id).get(0));
        return run(RedisScript.SWEEP, names, List.of(entry.bytes())).mapEmpty();
    }

    @Override
    public Future<Void> note(List<Note> notes) {
        List<Future<?>> replies = new ArrayList<>();
        notes.stream()
                .collect(Collectors.groupingBy(one -> keys.group(one.id())))
                .forEach((group, all) -> {
                    List<String> names = keys.declared(group);
                    List<Object> arguments = new ArrayList<>(List.of(RepeatJournal.KEPT_BYTES));
                    for (Note one : all) {
                        IndexEntry suppressed = one.suppressed();
                        names.add(keys.repeats(one.id()));
                        Collections.addAll(
                                arguments, one.events(), suppressed == null ? "" : suppressed.bytes(), one.expiresAt());
                    }
                    replies.add(run(RedisScript.NOTE, names, arguments));
                });
        return Future.join(replies).mapEmpty();
    }

    @Override
    public Future<Void> putMemo(String name, byte[] value, long expiresAt, boolean evenIfFull) {
        RedisScript script = evenIfFull ? RedisScript.MEMO_WHEN_FULL : RedisScript.MEMO;
        return run(script, keys.forMemo(name), List.of(value, expiresAt)).mapEmpty();
    }

    @Override
    public Future<byte[]> memo(String name) {
        return run(RedisScript.QUERY, keys.forMemo(name), List.of("memo")).map(Response::toBytes);
    }

    @Override
    public Future<byte[]> repeats(OperationId id) {
        List<String> names = keys.declared(keys.group(id));
        names.add(keys.repeats(id));
        return run(RedisScript.QUERY, names, List.of("repeats")).map(Response::toBytes);
    }

    @Override
    public Future<Ledger.Condition> condition() {
        List<Future<?>> checks = new ArrayList<>();
        checks.add(monitor.inspect());
        replicatedBatchers.forEach(group -> checks.add(group.probe()));
        return Future.join(checks).transform(checked -> {
            boolean lost = monitor.lostGroup() != null && checks.get(0).succeeded();
            String problem = checked.failed() && !lost ? checked.cause().getMessage() : monitor.problem();
            return Future.succeededFuture(
                    new Ledger.Condition(problem, lost, monitor.isShortage(problem), monitor.warnings()));
        });
    }

    @Override
    public Ledger.@Nullable Memory memory() {
        return monitor.fullest();
    }

    @Override
    public long generation(OperationId id) {
        return monitor.group(keys.group(id)).checkpoint().generation();
    }

    @Override
    public Future<byte[]> pauses(byte[] known) {
        byte[] version = Arrays.copyOf(known, PauseFormat.VERSION_LENGTH);
        return run(RedisScript.READ_PAUSES, keys.pauses(), List.of("read", version))
                .map(reply -> reply.size() == 0 ? known : reply.get(0).toBytes());
    }

    @Override
    public Future<Boolean> swapPauses(byte[] read, byte[] next) {
        return run(RedisScript.SWAP_PAUSES, keys.pauses(), List.of("swap", read, next))
                .map(reply -> reply.toInteger() == 1);
    }

    @Override
    public Future<Boolean> acceptLoss() {
        return monitor.acceptLoss();
    }

    @Override
    public Future<Void> close() {
        vertx.cancelTimer(sweepTimer);
        return monitor.stop().andThen(stopped -> {
            redis.close();
            replicatedRedis.close();
        });
    }

    private void sweep() {
        for (int group = 0; group < keys.groups(); group++) {
            run(RedisScript.SWEEP, keys.declared(group, "index:swept", "index:cursor"), List.of());
        }
    }

    private Future<?> queryEveryIndex(List<?> arguments, Consumer<Response> collect) {
        List<Future<?>> replies = new ArrayList<>();
        for (int group = 0; group < keys.groups(); group++) {
            replies.add(run(RedisScript.QUERY, keys.declared(group), arguments).onSuccess(collect::accept));
        }
        return Future.all(replies);
    }

    private Future<Response> run(RedisScript script, List<String> names, List<?> arguments) {
        return redis.run(script, names, arguments, System.nanoTime()).map(ScriptCall.Reply::value);
    }
}
