package dev.semel.ledger.sqlite;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.ledger.sqlite.SqliteThread.Access;
import dev.semel.ledger.store.ConditionalWrite;
import dev.semel.ledger.store.Store;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The store in one SQLite file, which the processes of one machine can share. */
public final class SqliteStore implements Store {
    private static final long SWEEP_PERIOD_MILLIS = 5000;

    private final Vertx vertx;
    private final SqliteThread thread;
    private final SqliteHistory history;
    private final String namespace;
    private final LedgerClock clock = new LedgerClock(LedgerClock::steadyMillis);
    private final DiskReserve reserve;
    private final Consumer<String> warn;
    private @Nullable String reported;
    private boolean writeFailed;
    private long sweepTimer = -1;

    private SqliteStore(Vertx vertx, Path path, DiskReserve reserve, String namespace, Consumer<String> warn) {
        this.reserve = reserve;
        this.warn = warn;
        this.vertx = vertx;
        this.namespace = namespace;
        Context loop = vertx.getOrCreateContext();
        history = new SqliteHistory(path, namespace, clock, warning -> loop.runOnContext(back -> warn.accept(warning)));
        thread = new SqliteThread(vertx, path, history, reserve);
    }

    public static Future<Store> open(
            Vertx vertx, Path path, DiskReserve reserve, String namespace, Consumer<String> warn) {
        SqliteStore store = new SqliteStore(vertx, path, reserve, namespace, warn);
        return store.thread
                .submit(Access.WRITE, file -> {
                    store.history.open(file);
                    store.now();
                    return Optional.ofNullable(store.history.problem(file));
                })
                .<Store>map(problem -> {
                    store.report(problem.orElse(null));
                    store.sweep();
                    store.sweepTimer = vertx.setPeriodic(SWEEP_PERIOD_MILLIS, fired -> store.sweep());
                    return store;
                })
                .onFailure(unusable -> store.close());
    }

    /** The file's clock is this machine's, which is read each time. */
    @Override
    public LedgerClock clock() {
        synchronized (clock) {
            long asked = LedgerClock.steadyMillis();
            clock.learn(System.currentTimeMillis(), asked);
        }
        return clock;
    }

    @Override
    public boolean mayHaveSlept() {
        return false;
    }

    @Override
    public Future<Result> write(ConditionalWrite change) {
        long decidedAt = now();
        return thread.submit(Access.WRITE, file -> {
                    boolean guards = change.guardsAgainstSending();
                    String problem = change.needsEveryRecord() || guards ? history.problem(file) : null;
                    if (problem != null && change.needsEveryRecord()) {
                        throw new LedgerUnavailable(problem, false);
                    }
                    if (!LedgerClock.isTimely(decidedAt, now(), SqliteThread.TIMEOUT_MILLIS)) {
                        throw new LedgerUnavailable(CLOCK_JUMPED, false);
                    }
                    if (!change.mayUseReserve() && reserve.isShort(file)) {
                        throw thread.full();
                    }
                    Result result = records(file).write(change);
                    if (result.applied() && guards && problem == null) {
                        history.count(file);
                    }
                    return result;
                })
                .onFailure(failure -> writeFailed = true);
    }

    @Override
    public Future<List<Optional<StoredRecord>>> read(List<OperationId> ids) {
        return thread.submit(Access.READ, file -> {
            List<Optional<StoredRecord>> found = new ArrayList<>();
            for (long bytes = 0; found.size() < ids.size() && bytes < BYTES_A_READ; ) {
                StoredRecord stored = records(file).read(ids.get(found.size()));
                found.add(Optional.ofNullable(stored));
                bytes += stored == null ? 0 : stored.size();
            }
            return found;
        });
    }

    @Override
    public Future<List<List<IndexEntry>>> scan(List<Range> ranges) {
        return thread.submit(Access.READ, file -> {
            List<List<IndexEntry>> runs = new ArrayList<>();
            for (Range range : ranges) {
                new SqliteIndex(file, namespace).scan(range, runs);
            }
            return runs;
        });
    }

    @Override
    public Future<long[]> count(List<byte[]> starts) {
        return thread.submit(Access.READ, file -> {
            long[] counts = new long[starts.size()];
            for (int i = 0; i < counts.length; i++) {
                counts[i] = new SqliteIndex(file, namespace).count(starts.get(i));
            }
            return counts;
        });
    }

    @Override
    public Future<Void> discard(IndexEntry entry) {
        return thread.submit(Access.WRITE, file -> {
                    if (records(file).read(entry.id()) == null) {
                        new SqliteIndex(file, namespace).remove(entry);
                    }
                    return entry;
                })
                .mapEmpty();
    }

    @Override
    public Future<Void> note(List<Note> notes) {
        return thread.submit(Access.WRITE, file -> {
                    if (reserve.isShort(file)) {
                        throw thread.full();
                    }
                    for (Note note : notes) {
                        records(file).note(note);
                    }
                    return notes;
                })
                .mapEmpty();
    }

    @Override
    public Future<Void> putMemo(String name, byte[] value, long expiresAt, boolean evenIfFull) {
        return thread.submit(Access.WRITE, file -> {
                    if (!evenIfFull && reserve.isShort(file)) {
                        throw thread.full();
                    }
                    records(file).putMemo(name, value, expiresAt);
                    return name;
                })
                .mapEmpty();
    }

    @Override
    public Future<byte[]> memo(String name) {
        return thread.submit(Access.READ, file -> records(file).memo(name));
    }

    @Override
    public Future<byte[]> repeats(OperationId id) {
        return thread.submit(Access.READ, file -> records(file).journal(id).events());
    }

    @Override
    public Future<Ledger.Condition> condition() {
        boolean inDoubt = writeFailed;
        return thread.submit(Access.WRITE, file -> {
                    String problem = history.problem(file);
                    if (problem == null && reserve.isShort(file)) {
                        throw thread.full();
                    }
                    if (problem == null && inDoubt) {
                        // A transaction that changes nothing succeeds even on a disk that takes no writes.
                        history.rewrite(file);
                    }
                    return new Ledger.Condition(problem, problem != null, false, List.of());
                })
                .onSuccess(stored -> writeFailed &= !inDoubt)
                .otherwise(failure ->
                        new Ledger.Condition(failure.getMessage(), false, LedgerUnavailable.isFull(failure), List.of()))
                .onSuccess(condition -> report(condition.problem()));
    }

    private void report(@Nullable String problem) {
        if (!Objects.equals(problem, reported)) {
            warn.accept(problem == null ? RECOVERED : problem);
        }
        reported = problem;
    }

    @Override
    public long generation(OperationId id) {
        return history.generation();
    }

    @Override
    public Future<byte[]> pauses(byte[] known) {
        return thread.submit(Access.READ, file -> new SqlitePauses(file, namespace).read());
    }

    @Override
    public Future<Boolean> swapPauses(byte[] read, byte[] next) {
        return thread.submit(Access.WRITE, file -> {
            if (file.isGone()) {
                throw new LedgerUnavailable("The ledger was deleted or replaced. Accept that loss first.", false);
            }
            return new SqlitePauses(file, namespace).swap(read, next);
        });
    }

    @Override
    public Future<Boolean> acceptLoss() {
        return thread.submit(Access.READ, SqliteFile::isGone)
                .compose(gone -> thread.submit(Access.REOPEN, file -> history.acceptLoss(file) || gone));
    }

    @Override
    public Future<Void> close() {
        vertx.cancelTimer(sweepTimer);
        return thread.submit(Access.CLOSE, file -> true).<Void>mapEmpty().otherwiseEmpty();
    }

    private void sweep() {
        thread.submit(Access.WRITE, this::sweep).onSuccess(more -> {
            if (more) {
                sweep();
            }
        });
    }

    private boolean sweep(SqliteFile file) throws SQLException, IOException {
        SqliteRecords records = records(file);
        // This also publishes the clock's steps.
        history.problem(file);
        reserve.refill();
        return new SqliteSweep(file).run(records.now(), records.keptFrom());
    }

    private SqliteRecords records(SqliteFile file) {
        return new SqliteRecords(file, namespace, now(), clock.keptFrom());
    }
}
