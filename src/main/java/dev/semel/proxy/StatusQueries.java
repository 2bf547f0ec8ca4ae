package dev.semel.proxy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Query;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Status;
import dev.semel.policy.ObservedRoutes;
import dev.semel.policy.Reload;
import dev.semel.proxy.response.MalformedRequest;
import dev.semel.proxy.response.Problem;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** {@code http://semel.internal/}. Anyone who can use the proxy can ask, so it gives states and never answers. */
record StatusQueries(ProxyContext context) {
    private static final String OPERATIONS = "/operations";
    private static final int MOST_ITEMS = 100;

    static boolean serves(Destination destination) {
        return destination.host().equals("semel.internal");
    }

    void answer(ClientRequest request) {
        Request head = request.head();
        Future.succeededFuture(head)
                .compose(this::find)
                .otherwise(failure -> explain(failure).answer(head.headers()))
                .onSuccess(request.writer()::whole);
    }

    private Future<Response> find(Request head) {
        QueryStringDecoder url = new QueryStringDecoder(head.target());
        String path = url.path();
        if (!head.method().equals("GET") && !head.method().equals("HEAD")) {
            return Future.failedFuture(new MalformedRequest("semel.internal answers only GET."));
        } else if (path.equals("/ping")) {
            return Future.succeededFuture(json(ping()));
        } else if (path.equals("/ca.pem")) {
            return Future.succeededFuture(
                    ok("application/x-pem-file", context.authority().pem()));
        } else if (path.equals(OPERATIONS)) {
            return list(url.parameters());
        }
        Optional<OperationId> id = path.startsWith(OPERATIONS + "/")
                ? OperationId.parse(path.substring(OPERATIONS.length() + 1))
                : Optional.empty();
        if (id.isEmpty()) {
            return Future.succeededFuture(notFound(
                    "semel.internal serves ping, ca.pem, operations/ID, operations?intent=&destination= and operations?event=.",
                    head));
        }
        return context.services()
                .ledger()
                .find(id.get())
                .map(found -> found.map(operation -> json(status(operation)))
                        .orElseGet(() -> notFound("The ledger has no such operation.", head)));
    }

    /** {@code semel doctor} reads this where it cannot reach the ledger itself. */
    private ObjectNode ping() {
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("semel", "ok");
        context.services()
                .ledger()
                .missingKeys()
                .forEach(id -> document.withArrayProperty("missing_ledger_keys").add(id));
        Reload.Cause refusal = context.live().refusal();
        if (refusal != null) {
            document.put("routes_problem", refusal.phrase);
        }
        ObservedRoutes.Scope observing = context.policy().observed().scope();
        if (observing != ObservedRoutes.Scope.NONE) {
            document.put("observing", observing.code());
        }
        String problem = context.services().ledger().lastProblem();
        return problem == null ? document : document.put("ledger_problem", problem);
    }

    private Future<Response> list(Map<String, List<String>> parameters) {
        List<String> intents = parameters.getOrDefault("intent", List.of());
        List<String> events = parameters.getOrDefault("event", List.of());
        if (intents.size() + events.size() != 1 || intents.contains("") || events.contains("")) {
            return Future.failedFuture(
                    new MalformedRequest(
                            "Name one intent or one event: operations?intent=INTENT&destination=HOST, or operations?event=EVENT."));
        }
        String cursor =
                parameters.containsKey("cursor") ? parameters.get("cursor").get(0) : null;
        Query query = events.isEmpty()
                ? Query.ofIntent(intents.get(0), MOST_ITEMS)
                : Query.inStates(Set.of(), true, cursor, MOST_ITEMS).inEvent(events.get(0));
        List<String> destinations = parameters.getOrDefault("destination", List.of());
        return context.services().ledger().list(query).map(page -> {
            ObjectNode document = JsonNodeFactory.instance.objectNode();
            ArrayNode items = document.putArray("items");
            page.items().stream()
                    .filter(operation -> destinations.stream().allMatch(wanted -> isAt(operation, wanted)))
                    .forEach(operation -> items.add(status(operation)));
            return json(events.isEmpty() ? document : document.put("next", page.next()));
        });
    }

    private static boolean isAt(Operation operation, String wanted) {
        Destination destination = operation.subject().destination();
        return wanted.equalsIgnoreCase(destination.authority()) || wanted.equalsIgnoreCase(destination.host());
    }

    private static ObjectNode status(Operation operation) {
        ObjectNode status = Problem.describe(operation, JsonNodeFactory.instance.objectNode())
                .put("destination", operation.subject().authority())
                .put("sends", operation.sends().total());
        // After a redirect or a mere acceptance, the state alone would promise too much.
        return operation.status() instanceof Status.Completed completed
                ? status.put("evidence", completed.evidence().code())
                : status;
    }

    private static Problem explain(Throwable failure) {
        if (failure instanceof MalformedRequest malformed) {
            return malformed.problem();
        }
        return failure instanceof LedgerUnavailable
                ? Problem.plain(Reason.LEDGER_UNAVAILABLE, String.valueOf(failure.getMessage()))
                : Problem.plain(Reason.BAD_REQUEST, "The URL's escapes are malformed, or its cursor is.");
    }

    private static Response notFound(String sentence, Request head) {
        return Problem.plain(Reason.NOT_FOUND, sentence).answer(head.headers());
    }

    private static Response json(ObjectNode document) {
        return ok("application/json", document.toString());
    }

    private static Response ok(String type, String text) {
        Headers headers = Headers.of("Content-Type", type, "Cache-Control", "no-store");
        return new Response(200, "OK", headers, text.getBytes(StandardCharsets.UTF_8));
    }
}
