package dev.semel.gate;

import dev.semel.ledger.Ledger;
import dev.semel.operation.IndexTag;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.Proposal;
import dev.semel.policy.route.Write;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Withdraws the older intent that a request names. That comes first, so that the two are never both on their way. */
record Withdrawal(Ledger ledger, Proposal newer, Write.Superseded older) {
    Future<?> run() {
        return ledger.reserve(OperatorTransitions.supersedeUnseen(older.slot(), older.intent(), newer, ledger.now()))
                .compose(written -> supersede(Stream.ofNullable(written.occupant())))
                .compose(done -> withdrawElsewhere());
    }

    /** Its record lies in another slot if an event set its key aside, or if it has been carried over an edit of the routes. */
    private Future<?> withdrawElsewhere() {
        List<String> tags = Stream.concat(Stream.of(older.slot()), older.headerSlots().stream())
                .map(IndexTag::alias)
                .toList();
        Future<List<Operation>> occupants = ledger.occupants(older.headerSlots());
        return ledger.tagged(tags, newer.slot())
                .compose(tagged -> occupants.compose(found ->
                        supersede(Stream.concat(tagged.stream(), found.stream()).filter(this::isOlder))));
    }

    private boolean isOlder(Operation found) {
        boolean byHeader = older.headerSlots().contains(found.id().slot())
                || older.headerSlots().contains(found.revision().hashes().headerSlot());
        boolean sameTenant =
                Objects.equals(found.subject().account(), newer.subject().account());
        return !found.answersTo(newer.slot()) && (found.answersTo(older.slot()) || (byHeader && sameTenant));
    }

    private Future<?> supersede(Stream<Operation> operations) {
        return Future.all(operations
                .map(found -> ledger.update(found, current -> OperatorTransitions.supersede(current, ledger.now())))
                .toList());
    }
}
