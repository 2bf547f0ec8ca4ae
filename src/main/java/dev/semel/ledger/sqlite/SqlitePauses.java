package dev.semel.ledger.sqlite;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** The table of pauses, which the first pause makes. Only {@link SqliteThread} uses it. */
record SqlitePauses(SqliteFile file, String namespace) {
    byte[] read() throws SQLException {
        List<byte[]> rows = file.number("SELECT count(*) FROM sqlite_schema WHERE name = 'pauses'") == 0
                ? List.of()
                : file.query("SELECT pauses FROM pauses WHERE namespace = ?", row -> row.getBytes(1), namespace);
        return rows.isEmpty() ? new byte[0] : rows.get(0);
    }

    boolean swap(byte[] read, byte[] next) throws SQLException {
        if (!Arrays.equals(read(), read)) {
            return false;
        }
        file.update("CREATE TABLE IF NOT EXISTS pauses (namespace TEXT PRIMARY KEY, pauses BLOB NOT NULL)");
        file.update("REPLACE INTO pauses VALUES (?, ?)", namespace, next);
        return true;
    }
}
