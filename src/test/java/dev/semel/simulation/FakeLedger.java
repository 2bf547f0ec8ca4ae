package dev.semel.simulation;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Memo;
import dev.semel.ledger.Pauses;
import dev.semel.ledger.Query;
import dev.semel.operation.IndexTag;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.policy.yaml.Written;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One process's way to the {@link Records}. A command may be refused, run late, run twice, or lose its reply. */
final class FakeLedger implements Ledger {
    /** No write is stored later than this after a sidecar decided on it. */
    static final long LATEST_WRITE = 42_000;

    private static final long TIMEOUT = 1_000;
    private static final long LONGEST_OUTAGE = 20_000;
    private static final LedgerUnavailable REFUSED = new LedgerUnavailable("The ledger refused.", false);
    private static final LedgerUnavailable UNANSWERED = new LedgerUnavailable("The ledger did not answer.", true);
    private static final LedgerUnavailable UNTIMELY = new LedgerUnavailable("The ledger's clock jumped.", false);
    private static final Future<Page> NOTHING_DUE = Future.succeededFuture(new Page(List.of(), null));

    private final World world;
    private final FakeProcess process;
    private final Timekeeper time;
    private long cutOffUntil;
    private long generation;

    FakeLedger(World world, FakeProcess process) {
        this.world = world;
        this.process = process;
        time = process.time();
        generation = world.records.generation();
        if (world.route.plot() == Plot.CLOCKS) {
            watchClock();
        }
    }

    private void watchClock() {
        process.after(Timekeeper.LOOKS_EVERY, () -> look().onComplete(ended -> watchClock()));
    }

    private Future<?> look() {
        return run(time.new Look()::run).onSuccess(look -> {
            look.hear();
            if (!time.reckoning.toPublish().isEmpty()) {
                look();
            }
        });
    }

    @Override
    public long now() {
        return time.reckoning.now();
    }

    @Override
    public long earliest(long since) {
        return time.reckoning.earliest(since);
    }

    @Override
    public long latest(long since) {
        return time.reckoning.latest(since);
    }

    @Override
    public long timeLeft(long from, long until) {
        return time.mayHaveSlept() ? 0 : time.reckoning.timeLeft(from, until);
    }

    @Override
    public Future<Written> write(Operation read, Operation next) {
        return store(read, next)
                .compose(written -> written != null
                        ? Future.succeededFuture(written)
                        : look().transform(looked -> Future.failedFuture(UNTIMELY)));
    }

    /** Gives null if the store's clock does not bear out the time at which the change was decided. */
    private Future<Written> store(Operation read, Operation next) {
        long etag = world.records.newEtag();
        long decidedAt = now();
        boolean steadyClocks = world.route.plot() != Plot.CLOCKS;
        Supplier<Written> write = () -> steadyClocks || LedgerClock.isTimely(decidedAt, world.records.time(), TIMEOUT)
                ? world.records.write(read, next, etag)
                : null;
        if (!world.weather.strikes(Fault.LEDGER_RUNS_TWICE)) {
            return run(write);
        }
        process.stall(TIMEOUT);
        boolean startsAttempt = next.state() == State.IN_FLIGHT
                && (read == null || read.sends().token() != next.sends().token());
        return run(write)
                .compose(unheard -> run(write).transform(again -> {
                    Written written = again.result();
                    // The real ledger does not let a caller take its own reservation for a twin's.
                    boolean unconfirmed = written == null
                            || (startsAttempt
                                    && !written.stored()
                                    && written.current() != null
                                    && written.current().sends().token()
                                            == next.sends().token());
                    return unconfirmed ? Future.failedFuture(UNANSWERED) : Future.succeededFuture(written);
                }));
    }

    @Override
    public Future<Optional<Operation>> find(OperationId id) {
        return run(() -> Optional.ofNullable(world.records.find(id)));
    }

    @Override
    public Future<List<Operation>> tagged(List<String> tags, String exceptSlot) {
        return run(() -> world.records.all().stream()
                .filter(operation -> !operation.id().slot().equals(exceptSlot))
                .filter(operation -> IndexTag.of(operation).stream()
                        .anyMatch(tag -> tags.contains(tag.name()) && tag.until() > now()))
                .toList());
    }

    @Override
    public Future<List<Operation>> occupants(List<String> slots) {
        return slots.isEmpty()
                ? Future.succeededFuture(List.of())
                : run(() -> slots.stream()
                        .map(world.records::occupant)
                        .filter(Objects::nonNull)
                        .toList());
    }

    @Override
    public long generation(OperationId id) {
        return generation;
    }

    @Override
    public Future<Page> due(Queue queue, long upTo, String cursor, int limit) {
        // Most rounds find nothing, and their round trips would take most of the simulation's time.
        return world.records.due(queue, upTo).isEmpty()
                ? NOTHING_DUE
                : run(() -> new Page(world.records.due(queue, upTo), null));
    }

    private <T> Future<T> run(Supplier<T> command) {
        Promise<T> reply = Promise.promise();
        process.step();
        if (!process.isAlive()) {
            return reply.future();
        }
        Weather weather = world.weather;
        int stalls = weather.stalls();
        if (weather.strikes(Fault.LEDGER_CUT_OFF)) {
            cutOffUntil = world.clock.now() + world.random.nextLong(LONGEST_OUTAGE);
        }
        long there = process.frozenFor() + weather.delay(Fault.LEDGER_SLOW, TIMEOUT / 2);
        if (world.clock.now() < cutOffUntil || weather.strikes(Fault.LEDGER_REFUSES)) {
            process.hear(there, () -> reply.fail(REFUSED));
        } else if (weather.strikes(Fault.LEDGER_RUNS_LATE)) {
            world.clock.message(there + TIMEOUT + world.random.nextLong(LONGEST_OUTAGE), command::get);
            process.hear(there + TIMEOUT, () -> reply.fail(UNANSWERED));
        } else if (weather.strikes(Fault.LEDGER_REPLY_LOST)) {
            world.clock.message(there, command::get);
            process.hear(there + world.random.nextLong(TIMEOUT), () -> reply.fail(UNANSWERED));
        } else {
            world.clock.message(there, () -> {
                T result = command.get();
                // A process hears of an accepted loss at the latest with the reply to a write.
                long heard = result instanceof Written ? world.records.generation() : 0;
                long back = weather.delay(Fault.LEDGER_SLOW, TIMEOUT / 2);
                if (back > Weather.USUAL_DELAY) {
                    process.stall(back);
                }
                process.hear(back, () -> {
                    generation = Math.max(generation, heard);
                    reply.complete(result);
                });
            });
        }
        if (weather.stalls() > stalls || world.clock.now() < cutOffUntil) {
            // Long enough for the timeout, and for the pause before the next try.
            process.stall(there + 2 * TIMEOUT);
        }
        return reply.future();
    }

    @Override
    public void noteRepeat(Operation operation, Reason reason) {
        // No decision reads the journal of repeats.
    }

    @Override
    public Future<List<JournalEntry>> repeats(OperationId id) {
        throw offTheRequestPath();
    }

    @Override
    public void noteMemo(Operation operation, Memo memo) {
        // Nothing that is simulated reads a memo.
    }

    @Override
    public Future<Optional<Memo>> memo(OperationId id, Memo.Kind kind) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Future<Void> endSession(String id, long millis) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Future<Boolean> hasSessionEnded(String id) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Future<Page> list(Query query) {
        throw offTheRequestPath();
    }

    @Override
    public Future<Integer> count(Query query) {
        throw offTheRequestPath();
    }

    @Override
    public Future<Long> countDue(Queue queue, long upTo) {
        throw offTheRequestPath();
    }

    @Override
    public Future<Map<State, Tally>> census() {
        throw offTheRequestPath();
    }

    @Override
    public Future<Condition> condition() {
        throw offTheRequestPath();
    }

    @Override
    public Future<Pauses> pauses() {
        return world.checks.hasPauses ? run(world.checks::pauses) : Future.succeededFuture(Pauses.NONE);
    }

    @Override
    public Future<Pauses> changePauses(UnaryOperator<Pauses> change) {
        throw offTheRequestPath();
    }

    @Override
    public Future<Boolean> acceptLoss(String operator) {
        throw offTheRequestPath();
    }

    @Override
    public Future<Void> close() {
        throw offTheRequestPath();
    }

    private static UnsupportedOperationException offTheRequestPath() {
        return new UnsupportedOperationException("Neither the gate nor the reconciler should need this.");
    }
}
