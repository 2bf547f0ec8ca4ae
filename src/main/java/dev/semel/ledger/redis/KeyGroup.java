package dev.semel.ledger.redis;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.store.Checkpoint;
import dev.semel.ledger.store.WitnessFiles;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** This process's view of one group of keys: whether it is intact, and how far it has come. watch.lua has the rules. */
final class KeyGroup {
    private final RedisSettings settings;
    private final Reconnector redis;
    private final RedisKeys keys;
    private final int number;
    private final WitnessFiles witness;
    private final LedgerClock clock;
    private Future<Void> looking = Future.succeededFuture();
    private @Nullable Promise<Void> nextLook;
    private RedisServerFacts server = RedisServerFacts.UNKNOWN;
    private RedisServerFacts.Survey survey = RedisServerFacts.Survey.NONE;
    private @Nullable GroupCondition condition;
    private @Nullable String shortage;
    private String steps = "";
    private boolean answers;
    private boolean metOutage;
    private Ledger.Memory memory = new Ledger.Memory(0, 0);
    private long skew;

    KeyGroup(int number, Reconnector redis, RedisKeys keys, WitnessFiles witness, LedgerClock clock) {
        this.number = number;
        this.redis = redis;
        this.keys = keys;
        this.witness = witness;
        this.clock = clock;
        settings = redis.settings();
    }

    int number() {
        return number;
    }

    /** Whether Redis has run the latest script that it was given for this group. */
    boolean answers() {
        return answers;
    }

    void noteFailure() {
        answers = false;
    }

    boolean isLost() {
        return condition != null && condition.isLoss();
    }

    /** Why nothing may be reserved here, as of the latest look. */
    @Nullable
    String problem() {
        String found = condition == null ? null : condition.problem();
        return found != null || settings.mayEvict() ? found : server.evictionProblem();
    }

    /** Why Redis had no room at the latest look. Writes do not go by this, but find out for themselves. */
    @Nullable
    String shortage() {
        return shortage;
    }

    /** Whether the room that Redis had left at the latest look is kept for records that matter more. */
    boolean mustLeaveRoom() {
        return settings.expendable() && memory.share() > 0.5;
    }

    /** That of its server at the latest look. Nothing is used if the server does not say. */
    Ledger.Memory memory() {
        return memory;
    }

    RedisServerFacts server() {
        return server;
    }

    /** How far this group's node is ahead of the first group's, whose clock is the ledger's. */
    long skew() {
        return skew;
    }

    Checkpoint checkpoint() {
        return witness.checkpoint(number);
    }

    /**
     * Notes a confirmed batch, before any of its requests is sent.
     *
     * @param ownBefore the count at this writer's previous batch, as Redis had it
     * @return false if Redis had lost a batch whose reply was still on its way when this one left
     */
    boolean confirm(String epoch, long ownBefore, long count) {
        Checkpoint known = checkpoint();
        if (!known.epoch().equals(epoch)) {
            return true;
        }
        boolean whole = ownBefore >= known.own();
        witness.save(number, whole ? known.wrote(count, clock.now() + skew) : known.broken());
        return whole;
    }

    /** Joins the look that is under way, if there is one. */
    Future<Void> look() {
        return looking.isComplete() && nextLook == null ? begin() : looking;
    }

    /** Unlike {@link #look}, sees everything that happened before the call. */
    Future<Void> lookAfresh() {
        if (nextLook != null) {
            return nextLook.future();
        }
        Promise<Void> next = Promise.promise();
        nextLook = next;
        looking.onComplete(earlier -> {
            nextLook = null;
            begin().onComplete(next);
        });
        return next.future();
    }

    /** Also reads the server's configuration anew. */
    Future<Void> inspect() {
        return survey().compose(surveyed -> lookAfresh());
    }

    Future<Void> acceptLoss() {
        return run("accept");
    }

    /** Takes this process off the roll, so that Redis does not await it after a restart. */
    Future<Void> leave() {
        return answers ? looking.transform(earlier -> run("leave")) : Future.succeededFuture();
    }

    private Future<Void> begin() {
        RedisServerFacts before = server;
        looking = (server.lines().isEmpty() ? survey() : Future.<Void>succeededFuture())
                .compose(surveyed -> run("look"))
                .compose(ran -> server.run().equals(before.run()) && server.needsInfo() == before.needsInfo()
                        ? Future.succeededFuture()
                        : survey().compose(surveyed -> run("look")))
                .compose(ran -> number == 0 && !clock.toPublish().isEmpty() ? run("look") : Future.succeededFuture());
        return looking;
    }

    private Future<Void> survey() {
        return server.survey(redis, keys.absent(number))
                .andThen(found -> survey = found.result())
                .mapEmpty();
    }

    private Future<Void> run(String action) {
        List<Object> arguments = new ArrayList<>();
        Collections.addAll(
                arguments, action, (settings.replicas() > 0 ? "replicated:" : "") + witness.id(), UUID.randomUUID());
        Collections.addAll(arguments, settings.mayEvict(), metOutage, survey.syncedRun(), survey.info());
        Collections.addAll(arguments, steps, number == 0 ? clock.toPublish() : "");
        addCheckpoint(arguments, "complete", witness.id(), checkpoint());
        for (WitnessFiles.Other other : witness.predecessors(number)) {
            List<Checkpoint> checkpoints = other.witness().checkpoints();
            if (checkpoints.size() == keys.groups()) {
                String role = (other.complete() ? "complete" : "partial") + (other.here() ? "" : " elsewhere");
                addCheckpoint(arguments, role, other.witness().id(), checkpoints.get(number));
            }
        }
        long asked = LedgerClock.steadyMillis();
        return watch(arguments)
                .andThen(ended -> {
                    answers = ended.succeeded();
                    metOutage |= ended.failed();
                })
                .compose(reply -> {
                    take(reply.value(), asked);
                    return Future.succeededFuture();
                });
    }

    /** Redis' refusal is how a look learns that it is full. A full one must still be checked for losses. */
    private Future<ScriptCall.Reply> watch(List<Object> arguments) {
        List<String> names = keys.forWatch(number);
        long began = System.nanoTime();
        return redis.run(RedisScript.WATCH, names, arguments, began)
                .andThen(ended -> shortage =
                        LedgerUnavailable.isFull(ended.cause()) ? ended.cause().getMessage() : null)
                .recover(failure -> LedgerUnavailable.isFull(failure)
                        ? redis.run(RedisScript.WATCH_WHEN_FULL, names, arguments, began)
                        : Future.failedFuture(failure))
                .recover(failure -> LedgerUnavailable.isFull(failure) && number == 0
                        ? readClock(began).transform(read -> Future.failedFuture(failure))
                        : Future.failedFuture(failure));
    }

    /** For a Redis that takes no write at all. Repeats are still answered from it, and by its time. */
    private Future<?> readClock(long began) {
        long asked = LedgerClock.steadyMillis();
        return redis.run(RedisScript.QUERY, keys.declared(number, "steps"), List.of("clock"), began)
                .map(ScriptCall.Reply::value)
                .onSuccess(
                        reply -> learnTime(reply.get(0).toLong(), reply.get(1).toString(), 0, asked));
    }

    private void learnTime(long time, String storedSteps, long highest, long asked) {
        steps = storedSteps;
        clock.hear(steps, time, highest, asked, witness.inheritedAnchor());
    }

    private void take(Response reply, long asked) {
        long time = reply.get(0).toLong();
        if (number == 0) {
            learnTime(time, reply.get(5).toString(), reply.get(15).toLong(), asked);
        } else {
            long ahead = time - clock.now();
            skew = Math.max(ahead, Math.min(0, ahead + LedgerClock.steadyMillis() - asked));
        }
        condition = GroupCondition.valueOf(reply.get(1).toString());
        server = RedisServerFacts.of(reply, 6);
        memory = new Ledger.Memory(reply.get(13).toLong(), reply.get(14).toLong());
        // While there is a loss, the old checkpoints are the evidence.
        String epoch = reply.get(2).toString();
        if (!epoch.equals("lost")) {
            witness.save(
                    number,
                    checkpoint()
                            .looked(epoch, reply.get(3).toLong(), reply.get(4).toLong(), time));
        }
    }

    private static void addCheckpoint(List<Object> arguments, String role, String writer, Checkpoint checkpoint) {
        Collections.addAll(arguments, role, writer, checkpoint.epoch(), checkpoint.generation());
        Collections.addAll(arguments, checkpoint.own(), checkpoint.seen(), checkpoint.seenAt());
    }
}
