package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import io.vertx.core.Future;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Takes one decision on many unknowns, or says what that would do. Each is decided by itself, as if it came alone. */
record BulkDecisions(Ledger ledger, Decisions decisions) {
    private static final int MOST_ITEMS = 100;

    /** Just below the admin port's own limit, whose refusal says nothing. */
    static final int MAX_BODY = 60 << 10;

    private static final List<String> MEMBERS = List.of("decision", "outcome", "note", "preview", "items");
    private static final List<String> ITEM_MEMBERS = List.of("operation_id", "version", "result_id");

    Future<JsonNode> decide(ApiRequest request) {
        JsonMembers body = request.json().allowOnly(MEMBERS, "The body");
        boolean preview = body.flag("preview");
        Choice choice = choice(body);
        Grant grant = request.grant();
        choice.rightsLacking(grant).forEach(grant::require);
        String note = body.text("note");
        if (note.isEmpty() && !preview && choice != Choice.RECONCILE) {
            throw ApiError.badRequest("note is required: say what you checked.");
        }
        Map<OperationId, DecisionBody> items = items(body.object().path("items"), choice, note);
        Map<OperationId, Future<ObjectNode>> results = new LinkedHashMap<>();
        List<String> resultIds =
                items.values().stream().map(DecisionBody::resultId).toList();
        items.forEach((id, item) -> {
            boolean sharedHere = !item.resultId().isEmpty() && Collections.frequency(resultIds, item.resultId()) > 1;
            results.put(id, decideOne(id, item, sharedHere, grant, preview));
        });
        return Future.join(List.copyOf(results.values())).otherwiseEmpty().map(ended -> {
            ObjectNode document = JsonNodeFactory.instance
                    .objectNode()
                    .put("preview", preview)
                    .put("consequence", consequence(choice));
            ArrayNode done = document.putArray("done");
            ArrayNode skipped = document.putArray("skipped");
            results.forEach((id, result) -> {
                if (result.succeeded()) {
                    done.add(result.result());
                } else {
                    skipped.add(skip(id, result.cause()));
                }
            });
            return document;
        });
    }

    private static Choice choice(JsonMembers body) {
        String name = body.text("decision");
        if (name.isEmpty()) {
            throw ApiError.badRequest("decision is required: resolve or reconcile.");
        }
        Decision decision =
                ApiCodes.parse(new Decision[] {Decision.RESOLVE, Decision.RECONCILE}, "decision on many", name);
        if (decision == Decision.RECONCILE && body.object().hasNonNull("outcome")) {
            throw ApiError.badRequest("reconcile takes no outcome.");
        }
        return DecisionBody.choice(decision, body);
    }

    private static Map<OperationId, DecisionBody> items(JsonNode list, Choice choice, String note) {
        if (!list.isArray() || list.size() > MOST_ITEMS) {
            throw ApiError.badRequest(
                    "items must be a list of at most " + MOST_ITEMS + " operations. Send more in several calls.");
        }
        Map<OperationId, DecisionBody> items = new LinkedHashMap<>();
        for (JsonNode entry : list) {
            JsonMembers item = new JsonMembers(entry).allowOnly(ITEM_MEMBERS, "An item");
            OperationId id = OperationId.parse(entry.path("operation_id").asText())
                    .orElseThrow(
                            () -> ApiError.badRequest("Item " + (items.size() + 1) + " has no valid operation_id."));
            Long version = item.version();
            String resultId = item.text("result_id");
            if (version == null) {
                throw ApiError.badRequest(id + " needs its version: send back the one that you were shown.");
            }
            if (!resultId.isEmpty() && choice != Choice.COMPLETED) {
                throw ApiError.badRequest("A result_id goes only with the outcome completed.");
            }
            if (items.put(id, new DecisionBody(choice, "", version, resultId, note)) != null) {
                throw ApiError.badRequest(id + " is in items twice.");
            }
        }
        return items;
    }

    /** A check is only made due. The background then asks at its own pace, which spares a target that is recovering. */
    private Future<ObjectNode> decideOne(
            OperationId id, DecisionBody item, boolean sharedHere, Grant grant, boolean preview) {
        return ledger.find(id).compose(found -> {
            Operation read = found.filter(grant::covers).orElseThrow(ApiError::noSuchOperation);
            refuseUnlessOpen(read, item, grant);
            return (preview ? Future.succeededFuture(read) : decisions.store(item, read, grant))
                    .compose(current -> new SharedResults(ledger, grant)
                            .others(current, item.resultId(), 1)
                            .map(others -> OperationDocument.receipt(current)
                                    .put("shares_result_id", sharedHere || others > 0)));
        });
    }

    /** What a person has recorded may be corrected here. What the target has said may be only one by one. */
    private void refuseUnlessOpen(Operation read, DecisionBody item, Grant grant) {
        if (!Objects.equals(item.version(), read.version())) {
            throw Decisions.changed(read);
        }
        boolean settledByOperator =
                read.status() instanceof Status.Completed done && done.evidence() == Evidence.OPERATOR;
        if (read.state() != State.UNKNOWN && !settledByOperator) {
            throw ApiError.notApplicable("The operation is " + read.state().code()
                    + ". Only unknowns, and those that a person has settled, are decided many at once.");
        }
        OperatorTransitions.By by = grant.by(read, item.note(), ledger.now());
        if (item.choice().apply(read, item.resultId(), by).isEmpty()) {
            throw ApiError.notApplicable(item.choice().whyNot(read));
        }
    }

    private ObjectNode skip(OperationId id, Throwable failure) {
        ApiError error = Api.explain(failure, decisions.telemetry());
        return JsonNodeFactory.instance
                .objectNode()
                .put("operation_id", id.toString())
                .put("code", error.code())
                .put("detail", error.getMessage());
    }

    private static String consequence(Choice choice) {
        if (choice == Choice.RECONCILE) {
            return "Semel asks the target about each again, at a pace that spares it. This cannot cause a second effect.";
        }
        return choice == Choice.COMPLETED
                ? "Each is recorded as having taken effect. One that did not is lost, because its repeat is told that it is done."
                : "Every one of these that did take effect, or still does, will happen twice, because it can then be sent again."
                        + " On a route with deliver, Semel sends it by itself. In an outage some usually did, so check each at the target first.";
    }
}
