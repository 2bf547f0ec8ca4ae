package dev.semel.ledger;

import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.policy.yaml.Written;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A ledger that opens on its first use, and tries again on a later one if that failed. Until then it has this machine's time. */
public final class LazyLedger implements Ledger {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Supplier<Future<Ledger>> opener;
    private @Nullable Future<Ledger> opening;
    private @Nullable Ledger open;
    private long triedAtNanos;
    private boolean closed;

    public LazyLedger(Supplier<Future<Ledger>> opener) {
        this.opener = opener;
    }

    private <T> Future<T> with(Function<Ledger, Future<T>> use) {
        if (open != null) {
            return use.apply(open);
        }
        if (closed) {
            return Future.failedFuture(new LedgerUnavailable("The ledger is closed.", false));
        }
        if (opening == null || (opening.failed() && System.nanoTime() - triedAtNanos > PAUSE_NANOS)) {
            triedAtNanos = System.nanoTime();
            opening = Future.succeededFuture()
                    .compose(begun -> opener.get())
                    .recover(failure ->
                            Future.failedFuture(new LedgerUnavailable(String.valueOf(failure.getMessage()), false)))
                    .andThen(opened -> open = opened.result());
        }
        return opening.compose(use);
    }

    @Override
    public long now() {
        return open == null ? System.currentTimeMillis() : open.now();
    }

    @Override
    public long earliest(long since) {
        return open == null ? now() : open.earliest(since);
    }

    @Override
    public long latest(long since) {
        return open == null ? now() : open.latest(since);
    }

    @Override
    public long timeLeft(long from, long until) {
        return open == null ? 0 : open.timeLeft(from, until);
    }

    @Override
    public Future<Written> write(@Nullable Operation basis, Operation next) {
        return with(ledger -> ledger.write(basis, next));
    }

    @Override
    public Future<Optional<Operation>> find(OperationId id) {
        return with(ledger -> ledger.find(id));
    }

    @Override
    public Future<List<Operation>> tagged(List<String> tags, String exceptSlot) {
        return with(ledger -> ledger.tagged(tags, exceptSlot));
    }

    @Override
    public Future<List<Operation>> occupants(List<String> slots) {
        return with(ledger -> ledger.occupants(slots));
    }

    @Override
    public Future<List<JournalEntry>> repeats(OperationId id) {
        return with(ledger -> ledger.repeats(id));
    }

    @Override
    public void noteMemo(Operation operation, Memo memo) {
        if (open != null) {
            open.noteMemo(operation, memo);
        }
    }

    @Override
    public Future<Optional<Memo>> memo(OperationId id, Memo.Kind kind) {
        return with(ledger -> ledger.memo(id, kind));
    }

    @Override
    public Future<Void> endSession(String id, long millis) {
        return with(ledger -> ledger.endSession(id, millis));
    }

    @Override
    public Future<Boolean> hasSessionEnded(String id) {
        return with(ledger -> ledger.hasSessionEnded(id));
    }

    @Override
    public Future<Page> list(Query query) {
        return with(ledger -> ledger.list(query));
    }

    @Override
    public Future<Integer> count(Query query) {
        return with(ledger -> ledger.count(query));
    }

    @Override
    public Future<Page> due(Queue queue, long upTo, @Nullable String cursor, int limit) {
        return with(ledger -> ledger.due(queue, upTo, cursor, limit));
    }

    @Override
    public Future<Long> countDue(Queue queue, long upTo) {
        return with(ledger -> ledger.countDue(queue, upTo));
    }

    @Override
    public Future<Map<State, Tally>> census() {
        return with(Ledger::census);
    }

    @Override
    public long generation(OperationId id) {
        return open == null ? 0 : open.generation(id);
    }

    @Override
    public Future<Pauses> pauses() {
        return with(Ledger::pauses);
    }

    @Override
    public Future<Pauses> changePauses(UnaryOperator<Pauses> change) {
        return with(ledger -> ledger.changePauses(change));
    }

    @Override
    public Future<Boolean> acceptLoss(String operator) {
        return with(ledger -> ledger.acceptLoss(operator));
    }

    @Override
    public void noteRepeat(Operation operation, Reason reason) {
        if (open != null) {
            open.noteRepeat(operation, reason);
        }
    }

    @Override
    public Future<Condition> condition() {
        return with(Ledger::condition)
                .otherwise(failure -> new Condition(failure.getMessage(), false, false, List.of()));
    }

    @Override
    public @Nullable String lastProblem() {
        return open == null ? null : open.lastProblem();
    }

    @Override
    public @Nullable Memory memory() {
        return open == null ? null : open.memory();
    }

    @Override
    public List<String> missingKeys() {
        return open == null ? List.of() : open.missingKeys();
    }

    /** Does not wait for a store that has yet to open. */
    @Override
    public Future<Void> close() {
        closed = true;
        if (open == null && opening != null) {
            opening.onSuccess(Ledger::close);
        }
        return open == null ? Future.succeededFuture() : open.close();
    }
}
