package dev.semel.ledger;

import dev.semel.operation.Operation;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Gathers the changes that come while Redis is busy into one run of write.lua, which describes their arguments. */
final class RedisWrites {
    private static final int MOST_CHANGES = 128;

    /** A lone change, or a batch of this size, leaves before the turn ends, so that Redis works meanwhile. */
    private static final int EAGER_BATCH = 12;

    private static final int MOST_BYTES = 1 << 20;
    private static final int EPOCH_DIFFERS = -1;
    private static final int NOT_TRIED = -2;
    private static final byte[] NOTHING = new byte[0];

    private final Context loop;
    private final RedisSettings settings;
    private final RedisLink link;
    private final RedisKeys keys;
    private final RedisWatch watch;
    private final RedisScript script;
    private final int group;
    private final int replicas;
    private final List<byte[]> declared;
    private final Deque<Waiting> waiting = new ArrayDeque<>();
    private boolean flushComing;
    private int batchesUnderWay;

    private record Waiting(Change change, Promise<Store.Result> result, long since, boolean lookedAgain) {}

    /** What every batch of a store shares. */
    record Shared(Context loop, RedisSettings settings, RedisKeys keys, RedisWatch watch, RedisScript script) {}

    RedisWrites(Shared shared, RedisLink link, int group, int replicas) {
        loop = shared.loop();
        settings = shared.settings();
        keys = shared.keys();
        watch = shared.watch();
        script = shared.script();
        this.link = link;
        this.group = group;
        this.replicas = replicas;
        declared = keys.declared(group);
    }

    Future<Store.Result> add(Change change) {
        Promise<Store.Result> result = Promise.promise();
        add(new Waiting(change, result, System.nanoTime(), false));
        return result.future();
    }

    /** Runs an empty batch. Fails unless Redis and enough replicas answer. */
    Future<Void> probe() {
        return link.run(script, declared, List.of(NOTHING, keys.index(group)), System.nanoTime())
                .compose(reply -> reply.replicated() ? Future.succeededFuture() : Future.failedFuture(fewReplicas()));
    }

    private void add(Waiting write) {
        waiting.add(write);
        if (replicas == 0 && (batchesUnderWay == 0 || waiting.size() >= EAGER_BATCH)) {
            sendBatch();
        } else if (!flushComing) {
            flushComing = true;
            loop.runOnContext(turnEnded -> flush());
        }
    }

    private void flush() {
        if (replicas > 0 && !waiting.isEmpty()) {
            // WAIT blocks its connection, so the next batch may as well go on growing here.
            sendBatch().onComplete(ended -> loop.runOnContext(turnEnded -> flush()));
            return;
        }
        while (!waiting.isEmpty()) {
            sendBatch();
        }
        flushComing = false;
    }

    private Future<RedisCall.Reply> sendBatch() {
        List<Waiting> batch = new ArrayList<>();
        List<byte[]> arguments = new ArrayList<>(2 + 10 * Math.min(waiting.size(), MOST_CHANGES));
        arguments.add(watch.expectedEpoch(group));
        arguments.add(keys.index(group));
        for (int bytes = 0; !waiting.isEmpty() && batch.size() < MOST_CHANGES && bytes < MOST_BYTES; ) {
            Waiting write = waiting.remove();
            batch.add(write);
            describe(write.change(), arguments);
            bytes += write.change().stored().size();
        }
        batchesUnderWay++;
        return link.run(script, declared, arguments, batch.get(0).since()).onComplete(ended -> {
            for (int i = 0; i < batch.size(); i++) {
                Waiting write = batch.get(i);
                int place = i;
                Callers.answer(loop, () -> {
                    if (ended.failed()) {
                        write.result().fail(ended.cause());
                    } else {
                        Response value = ended.result().value();
                        finishOrFail(write, batch.size() == 1 ? value : value.get(place), ended.result());
                    }
                });
            }
            batchesUnderWay--;
        });
    }

    private void describe(Change change, List<byte[]> arguments) {
        Operation basis = change.basis();
        List<byte[]> parts = parts(change);
        FieldWriter shape = new FieldWriter(basis == null ? 4 : 16)
                .fixed(change.kind().code(), 1)
                .fixed(parts.size(), 1)
                .fixed(change.removed().size(), 1)
                .fixed(change.added().size(), 1);
        if (basis != null) {
            shape.fixed(basis.etag(), 8).fixed(basis.requests(), 4);
            shape.raw(RedisScript.text(basis.id().generation()));
        }
        arguments.add(shape.done());
        arguments.add(keys.slot(change.next().id()));
        arguments.addAll(parts);
        change.removed().forEach(entry -> arguments.add(entry.bytes()));
        change.added().forEach(entry -> arguments.add(entry.bytes()));
    }

    private static List<byte[]> parts(Change change) {
        if (change.kind() == Change.Kind.RECOUNT) {
            return List.of();
        }
        byte[] record = change.stored().record();
        byte[] content = change.stored().content();
        byte[] expiry = expiry(change.next().expiresAt());
        if (content != null) {
            return List.of(record, expiry, content, expiry(change.next().answerExpiresAt()));
        }
        return expiry.length == 0 ? List.of(record) : List.of(record, expiry);
    }

    private static byte[] expiry(long time) {
        return time >= Entry.END_OF_TIME ? NOTHING : RedisScript.text(Math.max(1, time));
    }

    private void finishOrFail(Waiting write, Response outcome, RedisCall.Reply reply) {
        try {
            finish(write, outcome, reply);
        } catch (OutOfMemoryError noRoom) {
            write.result().tryFail(new LedgerUnavailable("There is no memory to spare for the ledger's reply.", true));
        }
    }

    private void finish(Waiting write, Response outcome, RedisCall.Reply reply) {
        if (outcome.type() == ResponseType.MULTI) {
            Stored occupant = outcome.size() == 0 ? null : RedisStore.stored(outcome, 1);
            int requests = occupant == null ? 0 : outcome.get(0).toInteger();
            write.result().complete(new Store.Result(false, requests, occupant, reply.repeated()));
        } else if (outcome.type() != ResponseType.NUMBER) {
            RedisFault fault = RedisFault.of(outcome.toString());
            write.result().fail(fault.at(settings, true));
        } else if (outcome.toInteger() == EPOCH_DIFFERS) {
            lookAgain(write, reply.repeated());
        } else if (outcome.toInteger() == NOT_TRIED) {
            if (reply.repeated()) {
                write.result().fail(RedisFault.UNREACHABLE.at(settings, true));
            } else {
                add(new Waiting(write.change(), write.result(), System.nanoTime(), write.lookedAgain()));
            }
        } else if (reply.replicated()) {
            write.result().complete(new Store.Result(true, outcome.toInteger(), null, reply.repeated()));
        } else {
            write.result().fail(fewReplicas());
        }
    }

    /** The epoch may merely be news to this process: Redis was down at its start, or a loss has been accepted. */
    private void lookAgain(Waiting write, boolean mayHaveRun) {
        watch.lookAfresh().onComplete(looked -> {
            if (looked.failed()) {
                String problem = String.valueOf(looked.cause().getMessage());
                write.result().fail(new LedgerUnavailable(problem, mayHaveRun));
            } else if (watch.emptied() || write.lookedAgain() || mayHaveRun) {
                write.result().fail(new LedgerUnavailable(RedisWatch.EMPTIED, mayHaveRun));
            } else {
                add(new Waiting(write.change(), write.result(), write.since(), true));
            }
        });
    }

    private LedgerUnavailable fewReplicas() {
        return new LedgerUnavailable(
                "Redis at " + settings + " has fewer replicas in step than --redis-replicas " + replicas + " asks for.",
                true);
    }
}
