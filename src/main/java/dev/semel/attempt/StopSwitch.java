package dev.semel.attempt;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Pauses;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.policy.route.Write;
import dev.semel.runtime.Timers;
import io.vertx.core.Future;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What this process knows of the pauses. It reads them in the background, so that a write need not. */
public final class StopSwitch {

    public static final Outcome.Unsent NOT_KNOWN =
            new Outcome.Unsent("the ledger did not say whether its route is paused");

    /** Counted from when the ledger was asked, so a pause holds everywhere this long after it is stored. */
    private static final long TRUSTED_MILLIS = 2_000;

    private static final long EVERY_MILLIS = 1_000;

    /** An answer is out of date on arrival if the ledger or this process stalled, which seldom happens so often. */
    private static final int MOST_READS = 5;

    private final Ledger ledger;
    private final Timers timers;
    private volatile Pauses known = Pauses.NONE;
    private Consumer<Pauses> onChange = pauses -> {};
    private long askedAt;
    private @Nullable Future<Pauses> reading;

    public StopSwitch(Ledger ledger, Timers timers) {
        this.ledger = ledger;
        this.timers = timers;
    }

    /** Reads now, and from then on. Completes after the first try, and never fails. */
    public Future<?> follow(Consumer<Pauses> listener) {
        onChange = listener;
        return join().otherwiseEmpty().andThen(ended -> timers.after(EVERY_MILLIS, () -> follow(listener)));
    }

    /** As last read, however long ago that was. Any thread may ask. */
    public Pauses known() {
        return known;
    }

    /** An operation stays paused under the name that its route had. */
    public boolean stops(Write write, Operation operation) {
        return known.covers(write.proposal().subject().route())
                || known.covers(operation.subject().route());
    }

    public Future<Pauses> read() {
        long asked = ledger.now();
        return Future.succeededFuture().compose(begun -> ledger.pauses()).map(pauses -> {
            askedAt = asked;
            return learn(pauses);
        });
    }

    public Future<Pauses> change(UnaryOperator<Pauses> change) {
        return ledger.changePauses(change).map(this::learn);
    }

    /** Succeeds once {@link #known} is recent enough to send by, which it nearly always is already. */
    Future<?> catchUp() {
        return catchUp(0);
    }

    /** The first read may have been under way, and so says little of the ledger as it is now. */
    private Future<Void> catchUp(int reads) {
        if (isCurrent()) {
            return Future.succeededFuture();
        }
        if (reads == MOST_READS) {
            return Future.failedFuture(new LedgerUnavailable("The ledger answers too slowly.", false));
        }
        return join().transform(read ->
                read.succeeded() || reads == 0 ? catchUp(reads + 1) : Future.failedFuture(read.cause()));
    }

    private boolean isCurrent() {
        return askedAt != 0 && ledger.isRecent(askedAt, TRUSTED_MILLIS);
    }

    private Future<Pauses> join() {
        if (reading == null || reading.isComplete()) {
            reading = read();
        }
        return reading;
    }

    private Pauses learn(Pauses pauses) {
        Pauses before = known;
        known = pauses;
        if (pauses.version() != before.version()) {
            onChange.accept(pauses);
        }
        return pauses;
    }
}
