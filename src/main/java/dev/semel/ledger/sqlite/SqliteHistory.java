package dev.semel.ledger.sqlite;

import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.store.Checkpoint;
import dev.semel.ledger.store.WitnessFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the file still holds all that the processes of its home have seen in it. Each transaction that reserves
 * anything compares it with all their checkpoints, so none can raise the count past a loss. Only {@link SqliteThread}
 * uses it.
 */
final class SqliteHistory {
    private final Path path;
    private final String namespace;
    private final LedgerClock clock;
    private final WitnessFiles witness;
    private @Nullable Row row;
    private volatile long committedGeneration;

    private record Row(String epoch, long generation, long count, boolean lost, String steps) {}

    SqliteHistory(Path path, String namespace, LedgerClock clock, Consumer<String> warn) {
        this.path = path;
        this.namespace = namespace;
        this.clock = clock;
        String place = String.valueOf(path.getFileName());
        witness = new WitnessFiles(path.toAbsolutePath().getParent(), namespace, place, 1, clock, warn);
    }

    /** The first call of a process, before the clock is read. */
    void open(SqliteFile file) throws SQLException {
        clock.adopt(read(file).steps(), witness.inheritedAnchor());
    }

    /** Why nothing may be reserved. It needs a transaction that may write. */
    @Nullable
    String problem(SqliteFile file) throws SQLException, IOException {
        if (file.isGone() || examine(file).lost()) {
            return "The ledger " + path + " was deleted or replaced, or has lost its latest records, so writes are"
                    + " refused until an operator accepts the loss.";
        }
        return null;
    }

    /** Counts a change whose loss could let a request be sent. There must be no {@link #problem}. */
    void count(SqliteFile file) throws SQLException {
        Row found = examine(file);
        store(file, new Row(found.epoch(), found.generation(), found.count() + 1, false, found.steps()));
    }

    /** Changes nothing, but has to reach the disk. */
    void rewrite(SqliteFile file) throws SQLException {
        store(file, examine(file));
    }

    boolean acceptLoss(SqliteFile file) throws SQLException {
        Row found = examine(file);
        if (found.lost()) {
            long generation = Math.max(found.generation() + 1, clock.now());
            store(file, new Row(UUID.randomUUID().toString(), generation, found.count(), false, found.steps()));
        }
        return found.lost();
    }

    /** Whether another process has accepted a loss that this one has yet to hear of. */
    boolean isAcceptedElsewhere() {
        long known = witness.checkpoint(0).generation();
        return checkpoints().stream().anyMatch(checkpoint -> checkpoint.generation() > known);
    }

    /** As of the latest transaction. Any thread may ask. */
    long generation() {
        return committedGeneration;
    }

    /** The checkpoint is saved before any request of the transaction is sent. */
    void afterTransaction(boolean committed) {
        if (committed && row != null && !row.lost()) {
            committedGeneration = row.generation();
            witness.save(0, new Checkpoint(row.epoch(), row.generation(), 0, row.count(), clock.now()));
        }
        row = null;
    }

    void close() {
        witness.close();
    }

    private Row examine(SqliteFile file) throws SQLException {
        if (row != null) {
            return row;
        }
        Row stored = read(file);
        boolean lost = stored.lost();
        long generation = stored.generation();
        for (Checkpoint known : checkpoints()) {
            lost |= known.epoch().equals(stored.epoch())
                    ? known.seen() > stored.count()
                    : !known.epoch().isEmpty() && known.generation() >= stored.generation();
            generation = Math.max(generation, known.generation());
        }
        clock.adopt(stored.steps(), null);
        String newSteps = clock.toPublish();
        String steps = newSteps.isEmpty() ? stored.steps() : newSteps;
        clock.adopt(steps, null);
        String epoch = stored.epoch().isEmpty() ? UUID.randomUUID().toString() : stored.epoch();
        Row found = new Row(epoch, generation, stored.count(), lost, steps);
        if (!found.equals(stored)) {
            store(file, found);
        }
        row = found;
        return found;
    }

    private List<Checkpoint> checkpoints() {
        List<Checkpoint> all = new ArrayList<>(List.of(witness.checkpoint(0)));
        witness.others().stream()
                .filter(WitnessFiles.Other::here)
                .forEach(other -> all.addAll(other.witness().checkpoints()));
        return all;
    }

    private Row read(SqliteFile file) throws SQLException {
        // A backup of the first release's file has no such table, and may be restored at any time.
        file.update("CREATE TABLE IF NOT EXISTS history (namespace TEXT PRIMARY KEY, epoch TEXT NOT NULL,"
                + " generation INTEGER NOT NULL, count INTEGER NOT NULL, lost INTEGER NOT NULL, steps TEXT NOT NULL)");
        List<Row> rows = file.query(
                "SELECT epoch, generation, count, lost, steps FROM history WHERE namespace = ?",
                found -> new Row(
                        found.getString(1),
                        found.getLong(2),
                        found.getLong(3),
                        found.getBoolean(4),
                        found.getString(5)),
                namespace);
        return rows.isEmpty() ? new Row("", 0, 0, false, "") : rows.get(0);
    }

    private void store(SqliteFile file, Row changed) throws SQLException {
        file.update(
                "INSERT INTO history VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
                        + " ON CONFLICT DO UPDATE SET epoch = ?2, generation = ?3, count = ?4, lost = ?5, steps = ?6",
                namespace,
                changed.epoch(),
                changed.generation(),
                changed.count(),
                changed.lost(),
                changed.steps());
        row = changed;
    }
}
