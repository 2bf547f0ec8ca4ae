package dev.semel.background;

import dev.semel.ledger.Ledger;
import dev.semel.operation.Compaction;
import dev.semel.operation.Operation;
import io.vertx.core.Future;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Compacts the records whose {@code keep-record} has ended. Every process looks now and then. Of two that meet at a
 * backlog, the one that loses most of a page leaves the rest to the other, so nothing has to be elected or leased.
 */
public final class Compactor {
    private static final long SHORTEST_REST = 5_000;
    private static final long LONGEST_REST = 15_000;
    private static final long BETWEEN_PAGES = 100;
    private static final int PAGE = 100;

    private final Ledger ledger;
    private final Rounds rounds;
    private final RandomGenerator random;

    private boolean busy;

    public Compactor(Ledger ledger, Rounds rounds, RandomGenerator random) {
        this.ledger = ledger;
        this.rounds = rounds;
        this.random = random;
    }

    /** It begins at once, because some ledgers are only ever opened by short runs. */
    public void start() {
        goOn(null);
    }

    public boolean isIdle() {
        return !busy;
    }

    private void goOn(@Nullable String cursor) {
        rounds.run(() -> compactPage(cursor), next -> {
            busy = false;
            long pause = next == null ? random.nextLong(SHORTEST_REST, LONGEST_REST) : BETWEEN_PAGES;
            rounds.timers().after(pause, () -> goOn(next));
        });
    }

    /** Gives the cursor to go on from, or null to rest. */
    private Future<String> compactPage(@Nullable String cursor) {
        busy = true;
        return ledger.due(Ledger.Queue.COMPACTIONS, ledger.now(), cursor, PAGE)
                .compose(page -> compact(page.items()).map(wonMost -> wonMost ? page.next() : null));
    }

    /** Gives whether at least half were left to this process. */
    private Future<Boolean> compact(List<Operation> due) {
        List<Future<Ledger.Written>> writes = due.stream()
                .map(each -> ledger.update(each, current -> Compaction.compact(current, ledger.now())))
                .toList();
        return Future.join(writes).map(all -> {
            long won = writes.stream().filter(write -> write.result().stored()).count();
            return 2 * won >= due.size();
        });
    }
}
