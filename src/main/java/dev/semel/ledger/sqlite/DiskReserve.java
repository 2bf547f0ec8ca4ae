package dev.semel.ledger.sqlite;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/**
 * Room that is set aside in a file beside the ledger, so that work in hand can be finished after the disk has filled up.
 * It is given back a little at a time, because whatever filled the disk may take what SQLite leaves.
 */
public final class DiskReserve {
    private static final int SIZE = 8 << 20;
    private static final int STEP = 1 << 20;
    private static final int BLOCK = 128 << 10;

    /** New work stops here, which leaves room for the write-ahead log even if the reserve is never touched. */
    private static final int LEAST_ROOM = 2 * SIZE;

    /** What expendable records always leave free. */
    private static final long SPARED = 8L * SIZE;

    private final Path file;
    private final LongSupplier freeOnDisk;

    public DiskReserve(Path ledger, LongSupplier freeOnDisk) {
        file = ledger.resolveSibling(ledger.getFileName() + "-reserve");
        this.freeOnDisk = freeOnDisk;
    }

    public static DiskReserve beside(Path ledger) {
        File disk = ledger.toFile();
        return new DiskReserve(ledger, () -> {
            long free = disk.getUsableSpace();
            // Some file systems give no figures at all.
            return free == 0 && disk.getTotalSpace() == 0 ? Long.MAX_VALUE : free;
        });
    }

    /** For a file of expendable records, which must leave as much free as it takes, and {@link #SPARED} more. */
    public static DiskReserve sparing(Path ledger) {
        LongSupplier free = beside(ledger).freeOnDisk;
        return new DiskReserve(ledger, () -> free.getAsLong() - ledger.toFile().length() - SPARED);
    }

    /** Whether too little is left for new work. The file never shrinks, so the pages of expired records count. */
    boolean isShort(SqliteFile ledger) throws SQLException {
        long free = freeOnDisk.getAsLong();
        return free < LEAST_ROOM
                && free + size() + ledger.number("PRAGMA freelist_count") * ledger.number("PRAGMA page_size")
                        < LEAST_ROOM;
    }

    /** Gives whether there was any room left to give back. */
    boolean release() {
        try (FileChannel reserve = FileChannel.open(file, StandardOpenOption.WRITE)) {
            long size = reserve.size();
            reserve.truncate(Math.max(0, size - STEP));
            return size > 0;
        } catch (IOException none) {
            return false;
        }
    }

    /** Sets aside what is missing, if the disk can spare it. */
    void refill() {
        if (size() >= SIZE || freeOnDisk.getAsLong() < LEAST_ROOM - size()) {
            return;
        }
        // A file system that compresses would keep no room for zeros.
        byte[] noise = new byte[BLOCK];
        new SplittableRandom().nextBytes(noise);
        try (FileChannel reserve = FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
            for (long missing = SIZE - reserve.size(); missing > 0; ) {
                missing -= reserve.write(ByteBuffer.wrap(noise, 0, (int) Math.min(BLOCK, missing)));
            }
        } catch (IOException noRoomAfterAll) {
            // The next sweep tries again.
        }
    }

    private long size() {
        return file.toFile().length();
    }
}
