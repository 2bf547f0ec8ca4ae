package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.Operator.Right;
import io.vertx.core.Future;
import java.util.List;

/** Finds one operation for an operator, and shows as much of it as that operator may see. */
record OperationReader(Ledger ledger) {
    Future<JsonNode> show(ApiRequest request) {
        request.grant().require(Right.VIEW);
        return find(request)
                .compose(
                        operation -> ledger.repeats(operation.id()).map(repeats -> whole(operation, repeats, request)));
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
        return ledger.repeats(operation.id()).otherwise(List.of()).map(repeats -> whole(operation, repeats, request));
    }

    private JsonNode whole(Operation operation, List<JournalEntry> repeats, ApiRequest request) {
        return OperationDocument.whole(operation, repeats, request.grant(), request.clock(ledger.now()));
    }
}
