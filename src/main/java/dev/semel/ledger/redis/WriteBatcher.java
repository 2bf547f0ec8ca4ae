package dev.semel.ledger.redis;

import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.format.FieldWriter;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.ledger.store.BatchResults;
import dev.semel.ledger.store.Checkpoint;
import dev.semel.ledger.store.ConditionalWrite;
import dev.semel.ledger.store.Store;
import dev.semel.operation.Operation;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the changes of one turn of the event loop into runs of write.lua, which describes their arguments. */
final class WriteBatcher {
    /** ElastiCache Serverless takes at most 3,999 arguments in a command. */
    private static final int MOST_CHANGES = 80;

    private static final int MOST_BYTES = 1 << 20;

    /** So many go at once, so that Redis works on them while the rest of the turn is still being worked out. */
    private static final int WORTH_SENDING = 16;

    private static final int MOST_LOOKS = 2;
    private static final int LOOK_AGAIN = -1;
    private static final int NOT_TRIED = -2;
    private static final int STALE = -3;

    private final Context loop;
    private final RedisSettings settings;
    private final Reconnector redis;
    private final RedisKeys keys;
    private final RedisMonitor monitor;
    private final KeyGroup group;
    private final int replicas;
    private final Deque<Write> waiting = new ArrayDeque<>();
    private boolean flushComing;

    private static final class Write {
        private final ConditionalWrite change;
        private final Promise<Store.Result> result = Promise.promise();
        private final long decidedAt;
        private long since = System.nanoTime();
        private int looks;
        private boolean mayHaveRun;

        Write(ConditionalWrite change, long decidedAt) {
            this.change = change;
            this.decidedAt = decidedAt;
        }

        void fail(@Nullable String problem, boolean reachedRedis) {
            result.tryFail(new LedgerUnavailable(String.valueOf(problem), mayHaveRun || reachedRedis));
        }

        void failFor(Throwable cause, boolean reachedRedis) {
            result.tryFail(new LedgerUnavailable(
                    String.valueOf(cause.getMessage()), mayHaveRun || reachedRedis, LedgerUnavailable.isFull(cause)));
        }
    }

    WriteBatcher(Context loop, Reconnector redis, RedisKeys keys, RedisMonitor monitor, int group, int replicas) {
        this.loop = loop;
        this.settings = redis.settings();
        this.redis = redis;
        this.keys = keys;
        this.monitor = monitor;
        this.group = monitor.group(group);
        this.replicas = replicas;
    }

    /** A Redis that is known to be failing is not given the change, so that it is sure not to have run. */
    Future<Store.Result> add(ConditionalWrite change) {
        Write write = new Write(change, monitor.clock().now());
        if (group.mustLeaveRoom() && change.needsEveryRecord()) {
            write.result.fail(new LedgerUnavailable("Redis has used half of its maxmemory.", false, true));
        } else if (!group.answers() || monitor.mayHaveSlept() || problemFor(change) != null) {
            lookFirst(write);
        } else {
            enqueue(write);
        }
        return write.result.future();
    }

    /** Runs an empty batch. Fails unless Redis and enough replicas answer. */
    Future<Void> probe() {
        return redis.run(RedisScript.WRITE, keys.forWrite(group.number()), opening(), System.nanoTime())
                .compose(reply -> reply.replicated()
                        ? Future.succeededFuture()
                        : Future.failedFuture(new LedgerUnavailable(fewReplicas(), false)));
    }

    private @Nullable String problemFor(ConditionalWrite change) {
        KeyGroup lost = monitor.lostGroup();
        return change.needsEveryRecord() ? (lost == null ? group : lost).problem() : null;
    }

    /** What was in the way may be over by now, or may only be news to this process, as an accepted loss is. */
    private void lookFirst(Write write) {
        if (write.looks++ == MOST_LOOKS) {
            write.fail("Redis at " + settings + " changed while it was being checked.", false);
            return;
        }
        monitor.refresh(group, false)
                .onComplete(looked -> BatchResults.answer(loop, () -> {
                    String problem = problemFor(write.change);
                    if (looked.failed()) {
                        write.failFor(looked.cause(), false);
                    } else if (problem != null) {
                        write.fail(problem, false);
                    } else {
                        enqueue(write);
                    }
                }));
    }

    private void enqueue(Write write) {
        waiting.add(write);
        if (replicas == 0 && waiting.size() >= WORTH_SENDING) {
            sendBatch();
        }
        if (!flushComing) {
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

    private Future<ScriptCall.Reply> sendBatch() {
        List<Write> batch = new ArrayList<>();
        List<String> names = keys.forWrite(group.number());
        List<Object> arguments = opening();
        boolean intoReserve = waiting.element().change.mayUseReserve();
        for (int bytes = 0; nextIs(intoReserve) && batch.size() < MOST_CHANGES && bytes < MOST_BYTES; ) {
            Write write = waiting.remove();
            batch.add(write);
            describe(write, names, arguments);
            bytes += write.change.stored().size();
        }
        String epoch = group.checkpoint().epoch();
        RedisScript script = intoReserve ? RedisScript.WRITE_WHEN_FULL : RedisScript.WRITE;
        return redis.run(script, names, arguments, batch.get(0).since)
                .onComplete(ended -> finishBatch(batch, epoch, ended));
    }

    private boolean nextIs(boolean intoReserve) {
        return !waiting.isEmpty() && waiting.element().change.mayUseReserve() == intoReserve;
    }

    private List<Object> opening() {
        Checkpoint known = group.checkpoint();
        List<String> facts = group.server().lines();
        List<Object> arguments = new ArrayList<>();
        Collections.addAll(
                arguments, monitor.writer(), known.epoch(), known.own(), known.seen(), replicas > 0, facts.size());
        arguments.addAll(facts);
        return arguments;
    }

    private void describe(Write write, List<String> names, List<Object> arguments) {
        ConditionalWrite change = write.change;
        Operation basis = change.basis();
        Operation next = change.next();
        List<String> archive = basis == null || basis.id().keyed() ? List.of() : keys.own(basis.id());
        names.addAll(keys.slot(next.id()));
        names.addAll(archive);
        byte[] content = change.stored().content();
        long notBefore = write.decidedAt + group.skew() - LedgerClock.TIMELY_WITHIN;
        long notAfter =
                notBefore + 2 * LedgerClock.TIMELY_WITHIN + settings.timeout().toMillis();
        byte[] terms = new FieldWriter()
                .fixed(basis == null ? 0 : basis.etag(), Long.BYTES)
                .fixed(change.needsEveryRecord() ? 1 : 0, 1)
                .fixed(change.guardsAgainstSending() ? 1 : 0, 1)
                .fixed(archive.size(), 1)
                .fixed(Double.doubleToLongBits((double) notBefore), Double.BYTES)
                .fixed(Double.doubleToLongBits((double) notAfter), Double.BYTES)
                .fixed(change.removed().size(), Short.BYTES)
                .fixed(change.added().size(), Short.BYTES)
                .done();
        Collections.addAll(arguments, change.kind(), terms, change.stored().record(), expiry(next.expiresAt()));
        Collections.addAll(arguments, change.content(), content == null ? "" : content, expiry(next.answerExpiresAt()));
        change.removed().forEach(entry -> arguments.add(entry.bytes()));
        change.added().forEach(entry -> arguments.add(entry.bytes()));
    }

    private static String expiry(long time) {
        return time >= IndexEntry.END_OF_TIME ? "" : Long.toString(Math.max(1, time));
    }

    private void finishBatch(List<Write> batch, String epoch, AsyncResult<ScriptCall.Reply> ended) {
        if (ended.failed()) {
            if (!LedgerUnavailable.isFull(ended.cause())) {
                group.noteFailure();
            }
            boolean mayHaveRun = !(ended.cause() instanceof LedgerUnavailable known) || known.mayHaveRun();
            failAll(batch, ended.cause(), mayHaveRun);
            return;
        }
        ScriptCall.Reply reply = ended.result();
        Response value = reply.value();
        if (value.size() > 1
                && reply.replicated()
                && !group.confirm(epoch, value.get(1).toLong(), value.get(2).toLong())) {
            failAll(batch, new LedgerUnavailable(String.valueOf(GroupCondition.BEHIND.problem()), true), true);
            return;
        }
        for (int i = 0; i < batch.size(); i++) {
            Write write = batch.get(i);
            Response outcome = value.get(0).get(i);
            write.mayHaveRun |= reply.repeated();
            BatchResults.answer(loop, () -> {
                try {
                    finish(write, outcome, reply.replicated());
                } catch (OutOfMemoryError noRoom) {
                    write.fail("There is no memory to spare for the ledger's reply.", true);
                }
            });
        }
    }

    private void failAll(List<Write> batch, Throwable cause, boolean mayHaveRun) {
        batch.forEach(write -> BatchResults.answer(loop, () -> write.failFor(cause, mayHaveRun)));
    }

    private void finish(Write write, Response outcome, boolean replicated) {
        if (outcome.type() == ResponseType.MULTI) {
            StoredRecord occupant = outcome.size() == 0 ? null : RedisStore.stored(outcome, 1);
            int requests = occupant == null ? 0 : outcome.get(0).toInteger();
            write.result.complete(new Store.Result(false, requests, occupant, write.mayHaveRun));
        } else if (outcome.type() != ResponseType.NUMBER) {
            write.result.fail(RedisFault.of(outcome.toString()).at(settings, true));
        } else if (outcome.toInteger() == LOOK_AGAIN) {
            lookFirst(write);
        } else if (outcome.toInteger() == NOT_TRIED) {
            write.since = System.nanoTime();
            enqueue(write);
        } else if (outcome.toInteger() == STALE) {
            monitor.refresh(group, true)
                    .onComplete(looked -> BatchResults.answer(loop, () -> write.fail(Store.CLOCK_JUMPED, false)));
        } else if (replicated) {
            write.result.complete(new Store.Result(true, outcome.toInteger(), null, write.mayHaveRun));
        } else {
            write.fail(fewReplicas(), true);
        }
    }

    private String fewReplicas() {
        return "Redis at " + settings + " has fewer replicas in step than --redis-replicas " + replicas + " asks for.";
    }
}
