package dev.semel.console;

import static io.vertx.core.Future.succeededFuture;
import static io.vertx.core.http.HttpMethod.DELETE;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.semel.ledger.Ledger;
import dev.semel.policy.Operator.Right;
import dev.semel.runtime.Resources;
import io.vertx.core.Future;

/** Every route of the API, as {@code openapi.json} describes them. */
final class Endpoints {
    private Endpoints() {}

    static void addTo(Api api, Ledger ledger, ObservationList observations, Decisions decisions, TraceViewer traces) {
        OperationReader reader = new OperationReader(ledger, traces);
        api.add(GET, "/api/operations", new OperationList(ledger)::list);
        api.add(GET, "/api/operations/:id", reader::show);
        for (Decision decision : Decision.values()) {
            api.add(
                    POST,
                    "/api/operations/:id/" + decision.code(),
                    request -> decide(decision, request, reader, decisions));
        }
        api.add(GET, "/api/counts", new OperationList(ledger)::counts);
        api.add(GET, "/api/outages", new OutageList(ledger)::groups);
        api.add(GET, "/api/references", new OutageList(ledger)::export);
        api.add(POST, "/api/result-rows", BulkDecisions.MAX_BODY, OutageList::rows);
        api.add(POST, "/api/decisions", BulkDecisions.MAX_BODY, new BulkDecisions(ledger, decisions)::decide);
        api.add(GET, "/api/observations", request -> observations.list(request));
        api.add(GET, "/api/ledger", request -> {
            request.grant().require(Right.VIEW);
            return condition(ledger, observations);
        });
        api.add(POST, "/api/ledger/accept-loss", request -> acceptLoss(ledger, observations, request.grant()));
        api.add(GET, "/api/session", request -> succeededFuture(request.grant().describe()));
        api.add(POST, "/api/session", request -> succeededFuture(SignIn.open(request)));
        api.add(DELETE, "/api/session", request -> SignIn.close(request, ledger));
        api.add(GET, "/api/openapi.json", request -> {
            RawValue document =
                    new RawValue(Resources.text("console/openapi.json").orElseThrow());
            return succeededFuture(JsonNodeFactory.instance.rawValueNode(document));
        });
        api.refuseTheRest();
    }

    private static Future<JsonNode> decide(
            Decision decision, ApiRequest request, OperationReader reader, Decisions decisions) {
        return reader.find(request)
                .compose(read -> decisions.decide(decision, read, request))
                .compose(decided -> {
                    Future<JsonNode> answer = reader.afterDecision(decided, request);
                    SharedResults shared = new SharedResults(reader.ledger(), request.grant());
                    return decision == Decision.RESOLVE
                            ? answer.compose(document -> shared.warn(decided, document))
                            : answer;
                });
    }

    /** The way on after the ledger was found emptied. */
    private static Future<JsonNode> acceptLoss(Ledger ledger, ObservationList observations, Grant grant) {
        if (!grant.unrestricted()) {
            throw ApiError.forbidden("Accepting a loss needs an operator with every right on all routes and accounts.");
        }
        return ledger.acceptLoss(grant.name()).compose(accepted -> {
            if (!accepted) {
                throw ApiError.notApplicable("There is no loss to accept.");
            }
            return condition(ledger, observations);
        });
    }

    private static Future<JsonNode> condition(Ledger ledger, ObservationList observations) {
        return ledger.condition().map(condition -> {
            ObjectNode document = JsonNodeFactory.instance
                    .objectNode()
                    .put("problem", condition.problem())
                    .put("emptied", condition.emptied())
                    .put("observing", observations.scope().get().code());
            condition.warnings().forEach(document.putArray("warnings")::add);
            return document;
        });
    }
}
