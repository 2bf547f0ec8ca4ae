package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.Query;
import dev.semel.operation.parts.State;
import dev.semel.policy.Operator;
import dev.semel.policy.Operator.Right;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;

/** Pages and counts of operations, within an operator's routes and accounts. */
record OperationList(Ledger ledger) {
    Future<JsonNode> list(ApiRequest request) {
        request.grant().require(Right.VIEW);
        LocalClock clock = request.clock(ledger.now());
        ListFilter filter = ListFilter.of(request.query(), clock).within(request.grant());
        int limit = filter.query().limit();
        return filter.read(ledger, filter.query().cursor(), limit).map(found -> {
            ObjectNode document = JsonNodeFactory.instance.objectNode();
            ArrayNode items = document.putArray("items");
            found.items().forEach(operation -> items.add(OperationDocument.brief(operation, clock)));
            return document.put("next", found.next())
                    .put("stopped_early", found.next() != null && items.size() < limit)
                    .put("searched_to", LocalClock.stamp(found.reached()));
        });
    }

    /** How many operations need a person. */
    Future<JsonNode> counts(ApiRequest request) {
        request.grant().require(Right.VIEW);
        Future<Integer> approvals =
                count(Set.of(State.AWAITING_APPROVAL), request.grant().operator());
        Future<Integer> unknowns = count(Set.of(State.UNKNOWN), request.grant().operator());
        Future<Integer> stopped = count(Query.UNDELIVERED, request.grant().operator());
        return Future.all(approvals, unknowns, stopped)
                .map(all -> JsonNodeFactory.instance
                        .objectNode()
                        .put("awaiting_approval", approvals.result())
                        .put("unknown", unknowns.result())
                        .put("delivery_stopped", stopped.result())
                        .put("complete", all.<Integer>list().stream().allMatch(count -> count < Ledger.MOST_COUNTED)));
    }

    private Future<Integer> count(Set<State> states, Operator operator) {
        Query all = Query.oldestWaiting(states);
        List<Future<Integer>> counts = operator.accounts().isEmpty()
                ? List.of(ledger.count(all.within(operator.routes(), null)))
                : operator.accounts().stream()
                        .map(account -> ledger.count(all.within(operator.routes(), account)))
                        .toList();
        return Future.all(counts)
                .map(done -> counts.stream().mapToInt(Future::result).sum());
    }
}
