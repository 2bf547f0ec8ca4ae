package dev.semel.app;

import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.HomeOptions;
import dev.semel.cli.options.LedgerOptions;
import dev.semel.cli.options.PolicyOptions;
import dev.semel.cli.options.ScanOptions;
import dev.semel.cli.options.StandardError;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import dev.semel.ledger.SecretHandling;
import dev.semel.observe.Observation;
import dev.semel.observe.Observations;
import dev.semel.observe.SearchShape;
import dev.semel.operation.Operation;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the newest of a ledger's records, a page at a time. It needs no running Semel, and does not disturb one. */
public final class LedgerScan {
    /** For each kind of record. */
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private static final int PAGE = 200;

    private final EventLoop loop;
    private final int most;
    private final List<String> said = new ArrayList<>();
    private int locked;

    /** Who is given each kind of record. */
    public record Readers(
            Consumer<Operation> operations, Consumer<Observation> observations, Consumer<SearchShape> searches) {}

    private LedgerScan(EventLoop loop, int most) {
        this.loop = loop;
        this.most = most;
    }

    /** Gives sentences that say how much was read. */
    public static List<String> read(ScanOptions options, HomeOptions home, PolicyOptions policy, Readers readers) {
        int most = options.newest();
        LedgerOptions ledger = options.ledger;
        boolean hasLedger = ledger.exists(home);
        SecretHandling secrecy = ledger.secrecy(home, policy.limits());
        String namespace = policy.namespace();
        try (EventLoop loop = EventLoop.standalone()) {
            LedgerScan scan = new LedgerScan(loop, most);
            if (hasLedger) {
                scan.readOperations(
                        loop.await(() -> ledger.open(
                                loop.vertx(), home, namespace, secrecy, true, StandardError::tell, nanos -> {})),
                        readers);
            }
            int observed = scan.readObservations(
                    loop.get(() -> ledger.observations(loop.vertx(), home, namespace, secrecy)), readers);
            if (!hasLedger && observed == 0) {
                throw new CommandFailure("There is no ledger in " + home.home()
                        + "; run the agent behind Semel first, or give the --home or --redis that the run had.");
            }
            if (scan.locked > 0) {
                scan.said.add(scan.locked + " of them are encrypted under another key. Give it as --ledger-key.");
            }
            return scan.said;
        }
    }

    private void readOperations(Ledger ledger, Readers readers) {
        try {
            readPages(
                    "protected operations",
                    cursor -> ledger.list(Query.inStates(Set.of(), false, cursor, PAGE)),
                    readers.operations());
        } finally {
            loop.await(ledger::close);
        }
    }

    private int readObservations(Observations observations, Readers readers) {
        try {
            loop.await(observations::searches).forEach(readers.searches());
            return readPages(
                    "observed writes",
                    cursor -> observations
                            .list(cursor, PAGE)
                            .map(batch -> new Ledger.Page(
                                    batch.items().stream()
                                            .map(Observation::stored)
                                            .toList(),
                                    batch.next())),
                    stored -> readers.observations().accept(new Observation(stored)));
        } finally {
            loop.await(observations::close);
        }
    }

    private int readPages(
            String kind, Function<@Nullable String, Future<Ledger.Page>> pages, Consumer<Operation> reader) {
        long end = System.nanoTime() + LONGEST.toNanos();
        String cursor = null;
        int read = 0;
        boolean more;
        do {
            String from = cursor;
            Ledger.Page page = loop.await(() -> pages.apply(from));
            List<Operation> taken = page.items().stream().limit(most - read).toList();
            taken.forEach(reader);
            read += taken.size();
            locked += (int) taken.stream().filter(Operation::isUnreadable).count();
            cursor = page.next();
            more = taken.size() < page.items().size() || (cursor != null && System.nanoTime() - end > 0);
        } while (cursor != null && !more);
        said.add(
                more
                        ? "Only a part of the " + kind + " was read: the newest " + read + "."
                        : "All " + kind + " were read: " + read + ".");
        return read;
    }
}
