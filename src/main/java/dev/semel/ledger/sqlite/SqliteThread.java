package dev.semel.ledger.sqlite;

import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.store.BatchResults;
import dev.semel.runtime.Workers;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Does SQLite's blocking work. All the jobs that are waiting share one transaction, and so one sync to disk. */
final class SqliteThread {
    private static final int MOST_WAITING = 16_384;
    private static final int MOST_A_TRANSACTION = 256;
    static final long TIMEOUT_MILLIS = 2L * SqliteFile.BUSY_MILLIS;

    /** The second comes when the file is opened, and its shared memory cannot grow. Neither leaves a change behind. */
    private static final Set<SQLiteErrorCode> NO_ROOM =
            Set.of(SQLiteErrorCode.SQLITE_FULL, SQLiteErrorCode.SQLITE_IOERR_SHMSIZE);

    private final Vertx vertx;
    private final Context loop;
    private final Path path;
    private final SqliteHistory history;
    private final DiskReserve reserve;
    private final BlockingQueue<Job<?>> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
    private @Nullable SqliteFile file;
    private boolean stopped;

    /** What a job needs from the file. */
    enum Access {
        READ,
        WRITE,
        /** Before the job, a file that is gone is replaced by a new one. The job may write. */
        REOPEN,
        /** After the job, the file is closed and the thread ends. */
        CLOSE
    }

    /** What to do on the thread. Throwing {@link LedgerUnavailable} before any change fails this job alone. */
    interface Work<T> {
        T run(SqliteFile file) throws SQLException, IOException;
    }

    /** Who got to a job first. */
    private enum Taker {
        NOBODY,
        THREAD,
        TIMEOUT
    }

    /** A job runs again if its transaction found the disk full. */
    private record Job<T>(Access access, Work<T> work, Promise<T> promise, AtomicReference<Taker> taker) {
        boolean takeFor(Taker one) {
            return taker.compareAndSet(Taker.NOBODY, one) || taker.get() == one;
        }

        /** Gives what answers the caller, which must wait for the commit. */
        Runnable run(SqliteFile file) throws SQLException, IOException {
            if (!takeFor(Taker.THREAD)) {
                return () -> {};
            }
            try {
                T result = work.run(file);
                return () -> promise.tryComplete(result);
            } catch (LedgerUnavailable refusal) {
                return () -> promise.tryFail(refusal);
            }
        }
    }

    SqliteThread(Vertx vertx, Path path, SqliteHistory history, DiskReserve reserve) {
        this.reserve = reserve;
        this.history = history;
        this.vertx = vertx;
        this.path = path;
        loop = vertx.getOrCreateContext();
        Workers.named("ledger").newThread(this::serve).start();
    }

    <T> Future<T> submit(Access access, Work<T> work) {
        Job<T> job = new Job<>(access, work, Promise.promise(), new AtomicReference<>(Taker.NOBODY));
        if (stopped || !waiting.offer(job)) {
            return Future.failedFuture(unavailable(stopped ? "is closed" : "has too much work waiting", false));
        }
        stopped = access == Access.CLOSE;
        long timer = vertx.setTimer(
                TIMEOUT_MILLIS,
                fired -> job.promise.tryFail(unavailable("did not answer in time", !job.takeFor(Taker.TIMEOUT))));
        return job.promise.future().andThen(ended -> vertx.cancelTimer(timer));
    }

    private void serve() {
        try {
            boolean closing = false;
            while (!closing) {
                List<Job<?>> jobs = new ArrayList<>(List.of(waiting.take()));
                waiting.drainTo(jobs, MOST_A_TRANSACTION - 1);
                closing = needs(jobs, Access.CLOSE);
                List<Runnable> answers = transact(jobs);
                loop.runOnContext(back -> answers.forEach(answer -> BatchResults.answer(loop, answer)));
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private List<Runnable> transact(List<Job<?>> jobs) throws InterruptedException {
        for (boolean first = true; ; first = false) {
            try {
                return commit(jobs);
            } catch (LedgerUnavailable failure) {
                if (!LedgerUnavailable.isFull(failure)) {
                    return failing(jobs, failure);
                }
                if (!first && !reserve.release()) {
                    return jobs.size() == 1 ? failing(jobs, failure) : oneByOne(jobs);
                }
                emptyLog();
            }
        }
    }

    /** What only reads, or needs little room, must not fail with the others. */
    private List<Runnable> oneByOne(List<Job<?>> jobs) throws InterruptedException {
        List<Runnable> answers = new ArrayList<>();
        for (Job<?> job : jobs) {
            answers.addAll(transact(List.of(job)));
        }
        return answers;
    }

    /** The next transaction can then use the write-ahead log from its start, and needs no room for that. */
    private void emptyLog() {
        try {
            if (file != null) {
                file.number("PRAGMA wal_checkpoint(PASSIVE)");
            }
        } catch (SQLException noRoom) {
            // The log goes on growing instead.
        }
    }

    private List<Runnable> commit(List<Job<?>> jobs) throws InterruptedException {
        boolean closing = needs(jobs, Access.CLOSE);
        if (closing && file == null) {
            // A file that was refused must not be opened again, and perhaps created, just to be closed.
            return failing(jobs, unavailable("is closed", false));
        }
        boolean committing = false;
        try {
            SqliteFile open = open(needs(jobs, Access.REOPEN));
            open.update(needs(jobs, Access.WRITE) || needs(jobs, Access.REOPEN) ? "BEGIN IMMEDIATE" : "BEGIN");
            List<Runnable> answers = new ArrayList<>();
            for (Job<?> job : jobs) {
                answers.add(job.run(open));
            }
            committing = true;
            open.update("COMMIT");
            history.afterTransaction(true);
            if (closing) {
                history.close();
                open.close();
            }
            return answers;
        } catch (SQLException | IOException | RuntimeException | OutOfMemoryError failure) {
            rollBack(failure);
            history.afterTransaction(false);
            throw explain(failure, committing);
        }
    }

    private static List<Runnable> failing(List<Job<?>> jobs, LedgerUnavailable failure) {
        return jobs.stream()
                .<Runnable>map(job -> () -> job.promise.tryFail(failure))
                .toList();
    }

    private SqliteFile open(boolean replaceIfGone) throws SQLException, IOException, InterruptedException {
        if (file != null && file.isGone() && (replaceIfGone || history.isAcceptedElsewhere())) {
            file.close();
            file = null;
        }
        if (file == null) {
            file = SqliteFile.open(path);
        }
        return file;
    }

    private void rollBack(Throwable failure) {
        try {
            if (file != null) {
                file.update("ROLLBACK");
            }
        } catch (SQLException noTransaction) {
            // It never began, or SQLite has rolled it back itself.
            failure.addSuppressed(noTransaction);
        }
    }

    private static boolean needs(List<Job<?>> jobs, Access access) {
        return jobs.stream().anyMatch(job -> job.access == access);
    }

    private LedgerUnavailable explain(Throwable failure, boolean mayHaveRun) {
        if (failure instanceof LedgerUnavailable explained) {
            return explained;
        }
        String cause = failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
        if (failure instanceof SQLiteException sqlite) {
            if (NO_ROOM.contains(sqlite.getResultCode())) {
                return full();
            }
            cause = sqlite.getResultCode().message;
        }
        return unavailable("cannot be used (" + cause + ")", mayHaveRun);
    }

    LedgerUnavailable full() {
        return new LedgerUnavailable(
                "The disk of the ledger " + path + " is full, so new writes are refused until it has room.",
                false,
                true);
    }

    private LedgerUnavailable unavailable(String phrase, boolean mayHaveRun) {
        return new LedgerUnavailable("The ledger " + path + " " + phrase + ".", mayHaveRun);
    }
}
