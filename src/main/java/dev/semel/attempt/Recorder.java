package dev.semel.attempt;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Overwrite;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gets an attempt's beginning and end into the ledger, whatever becomes of the ledger's replies. */
public final class Recorder {
    private static final Outcome UNCONFIRMED = new Outcome.Unsent("the ledger did not confirm the reservation");

    private final Ledger ledger;
    private final LedgerRetryQueue retryQueue;
    private final Telemetry telemetry;

    public Recorder(Ledger ledger, LedgerRetryQueue retryQueue, Telemetry telemetry) {
        this.ledger = ledger;
        this.retryQueue = retryQueue;
        this.telemetry = telemetry;
    }

    /**
     * Writes a reservation over {@code found}, or into an empty slot. If the reply is lost nothing will be sent, so the
     * reservation is taken back in the background.
     */
    public Future<Ledger.Written> reserve(@Nullable Operation found, Operation attempt) {
        return ledger.write(found, attempt).onFailure(failure -> {
            if (failure instanceof LedgerUnavailable unavailable && unavailable.mayHaveRun()) {
                retryQueue.add(attempt.id().slot(), () -> takeBack(found, attempt));
            }
        });
    }

    /** Making the same write with the released record fences off the first one, should it still be on its way. */
    private Future<?> takeBack(@Nullable Operation found, Operation attempt) {
        Operation released = settled(attempt, UNCONFIRMED).stored(attempt.etag(), 0);
        return ledger.write(found, released).compose(written -> {
            Operation occupant = written.occupant();
            if (occupant == null || occupant.id().equals(attempt.id())) {
                return settleOccupant(written, attempt, UNCONFIRMED);
            }
            // New work may have taken the slot over from the reservation, which then stands under its own id.
            return ledger.find(attempt.id())
                    .compose(own -> own.map(reserved -> settle(reserved, attempt, UNCONFIRMED))
                            .orElseGet(() -> Future.succeededFuture(written)));
        });
    }

    /** Stores an outcome, or leaves it to the retry queue. Never fails: it gives the record as it is or is going to be. */
    Future<Attempt.Recorded> record(Operation attempt, Attempt.Judged judged) {
        Outcome outcome = judged.outcome();
        // Encoding a large answer can throw, and that must not lose the outcome.
        return Future.succeededFuture()
                .compose(begun -> store(attempt, outcome))
                .onFailure(failure -> recordLater(attempt, outcome))
                .transform(ended -> {
                    Operation current = ended.succeeded() ? ended.result().current() : null;
                    return Future.succeededFuture(
                            current != null && current.id().equals(attempt.id())
                                    ? new Attempt.Recorded(judged, current, true)
                                    : new Attempt.Recorded(judged, settled(attempt, outcome), false));
                });
    }

    void recordLater(Operation attempt, Outcome outcome) {
        retryQueue.add(attempt.id().slot(), () -> store(attempt, outcome));
    }

    /** A transition of the record as it stands at some time. */
    public interface Amendment {
        Optional<Operation> apply(Operation current, long now);
    }

    /** Changes a record in the background, however long the ledger is away. */
    public void amend(Operation seen, Amendment amendment) {
        retryQueue.add(seen.id().slot(), () -> update(seen, amendment));
    }

    /** Notes in the background that the caller of the attempt or replay that left the record as {@code seen} has its answer. */
    public void markReceived(Operation seen) {
        retryQueue.add(seen.id().slot(), new ReceiptMark(seen)::store);
    }

    /** A mark that was stored again after a lost reply would count another caller's replay as received. */
    private final class ReceiptMark {
        private final Operation seen;
        private Operation tried;
        private @Nullable Operation unconfirmed;

        ReceiptMark(Operation seen) {
            this.seen = seen;
            tried = seen;
        }

        Future<?> store() {
            return update(tried, this::apply).onFailure(failure -> {
                if (failure instanceof LedgerUnavailable unavailable && unavailable.mayHaveRun()) {
                    unconfirmed = tried;
                }
            });
        }

        private Optional<Operation> apply(Operation current, long now) {
            if (unconfirmed != null
                    && current.owed().total() < unconfirmed.owed().total()) {
                return Optional.empty();
            }
            tried = current;
            return NoKeyRule.received(current, seen, now);
        }
    }

    /** Voids the answers that a write makes stale. Never fails: what cannot be stored now is left to the retry queue. */
    public Future<Void> voidAnswers(List<Operation> stale, Overwrite by) {
        stale.forEach(operation -> amend(operation, by::applyTo));
        return Future.all(stale.stream()
                        .map(operation -> retryQueue.catchUp(operation.id().slot()))
                        .toList())
                .mapEmpty();
    }

    private Future<Ledger.Written> update(Operation seen, Amendment amendment) {
        return ledger.update(
                seen,
                current -> current.id().equals(seen.id()) ? amendment.apply(current, ledger.now()) : Optional.empty());
    }

    private Future<Ledger.Written> store(Operation attempt, Outcome outcome) {
        return settle(attempt, attempt, outcome).compose(written -> {
            if (written.current() != null) {
                return Future.succeededFuture(written);
            }
            // The ledger has lost the reservation, and this process alone knows that the write was sent.
            return ledger.reserve(settled(attempt, outcome)).compose(again -> settleOccupant(again, attempt, outcome));
        });
    }

    private Future<Ledger.Written> settleOccupant(Ledger.Written written, Operation attempt, Outcome outcome) {
        Operation occupant = written.occupant();
        return occupant == null ? Future.succeededFuture(written) : settle(occupant, attempt, outcome);
    }

    private Future<Ledger.Written> settle(Operation read, Operation attempt, Outcome outcome) {
        return ledger.update(
                        read,
                        current -> current.id().equals(attempt.id())
                                ? AttemptTransitions.settle(current, attempt, outcome, ledger.now())
                                : Optional.empty())
                .onSuccess(written -> {
                    Operation stored = written.ifStored();
                    if (stored != null && stored.endsWith(JournalEntry.Kind.DUPLICATE)) {
                        telemetry.duplicateFound(stored);
                    }
                });
    }

    Operation settled(Operation attempt, Outcome outcome) {
        return AttemptTransitions.settle(attempt, attempt, outcome, ledger.now())
                .orElseThrow();
    }
}
