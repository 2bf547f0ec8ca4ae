package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.console.content.Comparison;
import dev.semel.console.content.TargetAnswer;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.Memo;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.Operator.Right;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;

/** Finds one operation for an operator, and shows as much of it as that operator may see. */
record OperationReader(Ledger ledger, TraceViewer traces) {
    Future<JsonNode> show(ApiRequest request) {
        request.grant().require(Right.VIEW);
        return find(request)
                .compose(operation ->
                        ledger.repeats(operation.id()).compose(repeats -> whole(operation, repeats, request)));
    }

    Future<Operation> find(ApiRequest request) {
        OperationId id = OperationId.parse(request.http().pathParam("id")).orElseThrow(ApiError::noSuchOperation);
        return ledger.find(id)
                .map(found -> found.filter(request.grant()::covers).orElseThrow(ApiError::noSuchOperation));
    }

    /** The decision is stored by now, so a failure to read the repeats must not make it look refused. */
    Future<JsonNode> afterDecision(Operation operation, ApiRequest request) {
        if (!request.grant().can(Right.VIEW)) {
            return Future.succeededFuture(OperationDocument.receipt(operation));
        }
        return ledger.repeats(operation.id())
                .otherwise(List.of())
                .compose(repeats -> whole(operation, repeats, request));
    }

    private Future<JsonNode> whole(Operation operation, List<JournalEntry> repeats, ApiRequest request) {
        ObjectNode document = OperationDocument.whole(operation, repeats, request.grant(), request.clock(ledger.now()));
        traces.addTo(document, operation.subject().trace());
        Future<Optional<Memo>> answer = memo(operation, Memo.Kind.ANSWER);
        Future<Optional<Memo>> held = memo(operation, Memo.Kind.HELD);
        return Future.all(answer, held).map(both -> {
            // An answer can tell more than its request did, so the right to view is not enough.
            TargetAnswer.addTo(
                    document, operation, answer.result(), request.grant().can(Right.RESOLVE));
            return document.set(
                    "held_back",
                    held.result().map(memo -> heldBack(memo, operation)).orElse(null));
        });
    }

    /** One from before the operation began belongs to an expired one that had the same key. */
    private Future<Optional<Memo>> memo(Operation operation, Memo.Kind kind) {
        return ledger.memo(operation.id(), kind)
                .map(found -> found.filter(memo -> memo.at() >= operation.createdAt()))
                .otherwise(Optional.empty());
    }

    private static ObjectNode heldBack(Memo memo, Operation operation) {
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("at", LocalClock.stamp(memo.at()));
        byte[] own = operation.revision().parameters();
        new Comparison(memo.content().length == 0 ? null : memo.content(), own == null ? List.of() : List.of(own))
                .addTo(document, "the operation's parameters", false);
        return memo.content().length == 0
                ? document.put("changes", "Its parameters were too large to keep.")
                : document;
    }
}
