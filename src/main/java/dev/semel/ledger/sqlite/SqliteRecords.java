package dev.semel.ledger.sqlite;

import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.ledger.store.ConditionalWrite;
import dev.semel.ledger.store.Store;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One namespace's records in the file, under the same rules as write.lua's. Those that expire before {@code keptFrom} are gone. */
record SqliteRecords(SqliteFile file, String namespace, long now, long keptFrom) {

    /** A record without its content, which may be large and is seldom needed. */
    private record Found(String name, StoredRecord stored) {}

    Store.Result write(ConditionalWrite change) throws SQLException {
        Operation basis = change.basis();
        Operation next = change.next();
        String slot = next.id().slot();
        Found found = change.kind() == ConditionalWrite.Kind.SWAP ? locate(next.id()) : named(slot);
        if (found == null) {
            return basis == null ? put(slot, change, next.requests()) : new Store.Result(false, 0, null, false);
        }
        StoredRecord occupant = found.stored();
        if (!occupant.hasKnownHeader()) {
            return new Store.Result(false, 0, occupant, false);
        }
        if (basis == null) {
            return new Store.Result(false, count(slot, occupant, next.requests()), whole(found), false);
        }
        if (occupant.etag() != basis.etag()) {
            return new Store.Result(false, occupant.requests(), whole(found), false);
        }
        if (change.kind() == ConditionalWrite.Kind.SUCCEED) {
            int left = Math.max(1, occupant.requests() - next.requests());
            rewrite(slot, slot + basis.id().generation(), occupant.recordWithRequests(left));
            return put(slot, change, next.requests());
        }
        return put(found.name(), change, occupant.requests());
    }

    @Nullable
    StoredRecord read(OperationId id) throws SQLException {
        Found found = locate(id);
        return found == null ? null : whole(found);
    }

    private @Nullable Found locate(OperationId id) throws SQLException {
        Found archived = id.keyed() ? null : named(id.slot() + id.generation());
        return archived == null ? named(id.slot()) : archived;
    }

    private @Nullable Found named(String name) throws SQLException {
        List<Found> rows = file.query(
                "SELECT record FROM records WHERE namespace = ? AND name = ? AND expires >= ?",
                row -> new Found(
                        name, new StoredRecord(Objects.requireNonNullElse(row.getBytes(1), new byte[0]), null)),
                namespace,
                name,
                keptFrom);
        return rows.isEmpty() ? null : rows.get(0);
    }

    private StoredRecord whole(Found found) throws SQLException {
        List<StoredRecord> rows = file.query(
                "SELECT content FROM records WHERE namespace = ? AND name = ? AND content_expires >= ?",
                row -> new StoredRecord(found.stored().record(), row.getBytes(1)),
                namespace,
                found.name(),
                now);
        return rows.isEmpty() ? found.stored() : rows.get(0);
    }

    private int count(String name, StoredRecord occupant, int more) throws SQLException {
        int requests = (int) Math.min(Integer.MAX_VALUE, (long) occupant.requests() + more);
        if (requests != occupant.requests()) {
            rewrite(name, name, occupant.recordWithRequests(requests));
        }
        return requests;
    }

    private void rewrite(String name, String newName, byte[] record) throws SQLException {
        file.update(
                "UPDATE records SET name = ?, record = ? WHERE namespace = ? AND name = ?",
                newName,
                record,
                namespace,
                name);
    }

    private Store.Result put(String name, ConditionalWrite change, int requests) throws SQLException {
        Operation next = change.next();
        byte[] content = change.stored().content();
        byte[] record = change.stored().recordWithRequests(requests);
        if (change.content() == ConditionalWrite.Content.REPLACE) {
            // REPLACE would also rewrite the index of names, and so have more pages to sync.
            file.update(
                    "INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5, ?6)"
                            + " ON CONFLICT DO UPDATE SET expires = ?3, content_expires = ?4, record = ?5, content = ?6",
                    namespace,
                    name,
                    next.expiresAt(),
                    content == null ? null : next.answerExpiresAt(),
                    record,
                    content);
        } else {
            // The min of a null is null, so content that is gone gets no expiry.
            file.update(
                    "UPDATE records SET expires = ?, content_expires = min(content_expires, ?), record = ?"
                            + " WHERE namespace = ? AND name = ?",
                    next.expiresAt(),
                    next.answerExpiresAt(),
                    record,
                    namespace,
                    name);
        }
        SqliteIndex index = new SqliteIndex(file, namespace);
        for (IndexEntry entry : change.removed()) {
            index.remove(entry);
        }
        for (IndexEntry entry : change.added()) {
            index.add(entry);
        }
        return new Store.Result(true, requests, null, false);
    }

    void note(Store.Note note) throws SQLException {
        Store.Note before = journal(note.id());
        SqliteIndex index = new SqliteIndex(file, namespace);
        if (note.suppressed() != null) {
            if (before.suppressed() != null) {
                index.remove(before.suppressed());
            }
            index.add(note.suppressed());
        }
        Store.Note all = before.followedBy(note);
        byte[] entry = all.suppressed() == null ? null : all.suppressed().bytes();
        String name = note.id().toString();
        file.update(
                "REPLACE INTO repeats VALUES (?, ?, ?, ?, ?)", namespace, name, all.expiresAt(), entry, all.events());
    }

    /** Memos share the table of repeats, and so its sweep. No memo is named like an operation. */
    void putMemo(String name, byte[] value, long expiresAt) throws SQLException {
        file.update("REPLACE INTO repeats VALUES (?, ?, ?, NULL, ?)", namespace, name, expiresAt, value);
    }

    byte[] memo(String name) throws SQLException {
        List<byte[]> rows = file.query(
                "SELECT events FROM repeats WHERE namespace = ? AND name = ? AND expires >= ?",
                row -> row.getBytes(1),
                namespace,
                name,
                now);
        return rows.isEmpty() ? new byte[0] : rows.get(0);
    }

    /** All that is kept of an operation's repeats. */
    Store.Note journal(OperationId id) throws SQLException {
        List<Store.Note> rows = file.query(
                "SELECT events, suppressed, expires FROM repeats WHERE namespace = ? AND name = ? AND expires >= ?",
                row -> new Store.Note(id, row.getBytes(1), entry(row.getBytes(2)), row.getLong(3)),
                namespace,
                id.toString(),
                now);
        return rows.isEmpty() ? new Store.Note(id, new byte[0], null, now) : rows.get(0);
    }

    private static @Nullable IndexEntry entry(byte @Nullable [] bytes) {
        return bytes == null ? null : new IndexEntry(bytes);
    }
}
