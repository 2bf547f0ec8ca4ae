package dev.semel.ledger.store;

import dev.semel.ledger.LedgerClock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The home's memory of the ledgers that it was used with. Each process has a file of its own, which it locks while it
 * runs and overwrites before each send. That is not synced: it outlives {@code kill -9}, and after a power cut it may
 * only be behind.
 */
public final class WitnessFiles {
    private static final int MOST_BYTES = 1 << 16;
    private static final int MOST_OF_OTHER_PLACES = 32;

    private final @Nullable Path folder;
    private final String prefix;
    private final String place;
    private final LedgerClock clock;
    private final Consumer<String> warn;
    private final String id = UUID.randomUUID().toString();
    private final String boot = bootId();
    private final List<Checkpoint> checkpoints;
    /** The others at this process's start, until its own file has taken their place. */
    private List<Other> predecessors;

    private LedgerClock.@Nullable Anchor anchor;
    private @Nullable FileChannel channel;
    private boolean closed;

    /**
     * Another process's file.
     *
     * @param here whether it is about the ledger at this process's place
     * @param ended whether that process has ended
     * @param complete whether it has ended and the file is sure to cover all that it sent
     */
    public record Other(Path file, Witness witness, boolean here, boolean ended, boolean complete) {
        long seenAt() {
            return witness.checkpoints().stream()
                    .mapToLong(Checkpoint::seenAt)
                    .max()
                    .orElse(0);
        }
    }

    /** Without a home, only this process remembers. */
    public WitnessFiles(
            @Nullable Path home, String namespace, String place, int groups, LedgerClock clock, Consumer<String> warn) {
        folder = home == null ? null : home.resolve("witnesses");
        prefix = UUID.nameUUIDFromBytes(namespace.getBytes(StandardCharsets.UTF_8))
                        .toString()
                        .replace("-", "")
                + "-";
        this.place = place;
        this.clock = clock;
        this.warn = new HourlyWarnings(warn);
        checkpoints = new ArrayList<>(Collections.nCopies(groups, Checkpoint.NONE));
        predecessors = others();
    }

    public String id() {
        return id;
    }

    public Checkpoint checkpoint(int group) {
        return checkpoints.get(group);
    }

    /** Those whose checkpoints the group has yet to be found to satisfy. */
    public List<Other> predecessors(int group) {
        return checkpoint(group).equals(Checkpoint.NONE) ? predecessors : List.of();
    }

    public void save(int group, Checkpoint checkpoint) {
        checkpoints.set(group, checkpoint);
        LedgerClock.Anchor latest = clock.anchor();
        anchor = latest == null ? anchor : latest;
        if (folder == null || closed) {
            return;
        }
        try {
            write(channel == null ? create(folder) : channel, false);
            if (!predecessors.isEmpty() && !checkpoints.contains(Checkpoint.NONE)) {
                succeed(predecessors);
                predecessors = List.of();
            }
        } catch (IOException | OverlappingFileLockException unwritable) {
            warn.accept(folder + " cannot be written, so after a restart this process may not notice that the ledger"
                    + " has lost records; give it a --home that is writable and lasts.");
            abandon(folder);
        }
    }

    /** What the other processes of this home and namespace have seen, the latest first. */
    public List<Other> others() {
        List<Other> others = new ArrayList<>();
        if (folder == null || !Files.isDirectory(folder)) {
            return others;
        }
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, this::isAnothers)) {
            files.forEach(file -> read(file).ifPresent(others::add));
        } catch (IOException unreadable) {
            warnOfUnreadable(folder);
        }
        others.sort(Comparator.comparingLong(Other::seenAt).reversed());
        return others;
    }

    /** Steady clocks can be compared only within one run of one machine. */
    public LedgerClock.@Nullable Anchor inheritedAnchor() {
        return predecessors.stream()
                .filter(other -> other.here() && isThisBoot(other.witness()))
                .findFirst()
                .map(other -> other.witness().anchor())
                .orElse(null);
    }

    /** Deletes the files that this process's now covers. Warns if the home has moved to another ledger. */
    private void succeed(List<Other> others) {
        String epoch = checkpoint(0).epoch();
        if (others.stream()
                .noneMatch(other -> other.here()
                        || other.witness().checkpoints().get(0).epoch().equals(epoch))) {
            warn.accept(
                    "This home last used the ledger " + others.get(0).witness().place() + ". The one at " + place
                            + " is another, so a repeat of an earlier write will be sent as new.");
        }
        try {
            int elsewhere = 0;
            for (Other other : others) {
                if (other.ended() && (other.here() || ++elsewhere > MOST_OF_OTHER_PLACES)) {
                    Files.deleteIfExists(other.file());
                }
            }
        } catch (IOException undeletable) {
            warn.accept("Old files in " + folder + " cannot be deleted.");
        }
    }

    public void close() {
        closed = true;
        try (FileChannel open = channel) {
            if (open != null) {
                write(open, true);
                open.force(true);
            }
        } catch (IOException unwritable) {
            warn.accept(folder + " cannot be written.");
        }
        channel = null;
    }

    private FileChannel create(Path in) throws IOException {
        Files.createDirectories(in, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        FileChannel created =
                FileChannel.open(in.resolve(prefix + id), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        channel = created;
        created.lock();
        write(created, false);
        // The files of earlier processes are about to be deleted.
        created.force(true);
        return created;
    }

    private void write(FileChannel to, boolean last) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(new Witness(id, place, boot, last, anchor, checkpoints).encode());
        while (bytes.hasRemaining()) {
            to.write(bytes, bytes.position());
        }
    }

    /** A file that has fallen behind must not vouch for a ledger later. */
    private void abandon(Path in) {
        try (FileChannel open = channel) {
            if (open != null) {
                Files.deleteIfExists(in.resolve(prefix + id));
            }
        } catch (IOException undeletable) {
            warn.accept("Old files in " + in + " cannot be deleted.");
        }
        channel = null;
    }

    /** Closing any descriptor of this process's own file would release its lock. */
    private boolean isAnothers(Path file) {
        String name = String.valueOf(file.getFileName());
        return name.startsWith(prefix) && !name.endsWith(id);
    }

    private Optional<Other> read(Path file) {
        try (FileChannel in = FileChannel.open(file)) {
            boolean ended = isUnlocked(in);
            return Witness.decode(Channels.newInputStream(in).readNBytes(MOST_BYTES))
                    .filter(witness -> !witness.checkpoints().isEmpty())
                    .map(witness -> new Other(
                            file,
                            witness,
                            LedgerPlaces.areSame(witness.place(), place),
                            ended,
                            ended && (witness.closed() || isThisBoot(witness))));
        } catch (NoSuchFileException succeeded) {
            return Optional.empty();
        } catch (IOException unreadable) {
            warnOfUnreadable(file);
            return Optional.empty();
        }
    }

    private void warnOfUnreadable(Path path) {
        warn.accept(path + " cannot be read, so a loss of the ledger's records may go unnoticed.");
    }

    private static boolean isUnlocked(FileChannel file) throws IOException {
        try {
            return file.tryLock(0, Long.MAX_VALUE, true) != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    private boolean isThisBoot(Witness witness) {
        return !boot.isEmpty() && boot.equals(witness.boot());
    }

    private static String bootId() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }
}
