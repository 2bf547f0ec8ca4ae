package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.Query;
import dev.semel.observe.Observation;
import dev.semel.observe.Observations;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.ObservedRoutes;
import dev.semel.policy.Operator;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.Supplier;

/** Pages of observed writes, within an operator's routes and accounts. {@code scope} is what this Semel observes now. */
public record ObservationList(Observations observations, Supplier<ObservedRoutes.Scope> scope) {
    private static final List<String> NAMES = List.of("route", "event", "view", "order", "limit", "cursor");

    Future<JsonNode> list(ApiRequest request) {
        request.grant().require(Operator.Right.VIEW);
        QueryString given = request.query();
        Query query =
                ListFilter.of(given, request.clock(System.currentTimeMillis())).query();
        if (!NAMES.containsAll(given.parameters().names())
                || (query.view() != Query.View.ALL && query.view() != Query.View.POSSIBLE_DUPLICATES)) {
            throw ApiError.badRequest(
                    "Observations take only " + String.join(", ", NAMES) + ", and the view possible_duplicates.");
        }
        return observations
                .list(query)
                .recover(failure -> Future.failedFuture(
                        failure instanceof IllegalArgumentException ? ApiError.badCursor() : failure))
                .map(batch -> {
                    ObjectNode document = JsonNodeFactory.instance.objectNode();
                    ArrayNode items = document.putArray("items");
                    batch.items().stream()
                            .filter(observation -> request.grant().covers(observation.stored()))
                            .forEach(observation -> describe(observation, items.addObject()));
                    return document.put("next", batch.next());
                });
    }

    private static void describe(Observation observation, ObjectNode item) {
        Subject subject = observation.subject();
        Observation.Finding finding = observation.finding();
        State state = finding.state();
        item.put("at", LocalClock.stamp(observation.at()))
                .put("route", subject.route())
                .put("destination", subject.destination().authority())
                .put("method", observation.request().method())
                .put("path", observation.request().path())
                .put("summary", observation.request().summary())
                .put("event", subject.eventName())
                .put("intent_id", subject.intent())
                .put("status", finding.status() == 0 ? null : Integer.valueOf(finding.status()))
                .put("outcome", state == null ? null : state.code())
                .put("result_id", observation.resultId())
                .put("missed", finding.missed())
                .put("would", finding.would().code())
                .put("duplicate", finding.duplicate().code())
                .put("earlier_result_id", finding.earlierResultId());
    }
}
