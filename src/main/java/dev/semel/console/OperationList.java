package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.Ledger.Page;
import dev.semel.ledger.Query;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.Operator.Right;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.ext.web.handler.HttpException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pages of operations, within an operator's routes and accounts. */
record OperationList(Ledger ledger) {
    /** How many of the ledger's pages one call reads in search of something that the operator may see. */
    private static final int MAX_READS = 10;

    Future<JsonNode> list(ApiRequest request) {
        Grant grant = request.grant();
        grant.require(Right.VIEW);
        ListFilter filter = ListFilter.of(parameters(request));
        Query query = filter.query();
        String search = filter.search();
        Future<Page> page = search == null
                ? page(query, query.intent(), query.resultId(), query.cursor(), grant, MAX_READS)
                : search(query, search, grant);
        return page.map(found -> {
            LocalClock clock = request.clock(ledger.now());
            ObjectNode document = JsonNodeFactory.instance.objectNode();
            ArrayNode items = document.putArray("items");
            found.items().forEach(operation -> items.add(OperationDocument.brief(operation, clock)));
            return document.put("next", found.next());
        });
    }

    static MultiMap parameters(ApiRequest request) {
        try {
            return request.http().queryParams();
        } catch (HttpException e) {
            throw ApiError.badRequest("The query string has a malformed % escape.");
        }
    }

    private Future<Page> search(Query query, String text, Grant grant) {
        Future<Optional<Operation>> byId = OperationId.parse(text.toLowerCase(Locale.ROOT))
                .map(ledger::find)
                .orElse(Future.succeededFuture(Optional.empty()));
        Future<Page> byIntent = page(query, text, null, null, grant, MAX_READS);
        Future<Page> byResult = page(query, null, text, null, grant, MAX_READS);
        Future<Page> byEvent = page(query.inEvent(text), null, null, null, grant, MAX_READS);
        return Future.all(byId, byIntent, byResult, byEvent).map(all -> {
            Map<OperationId, Operation> found = new LinkedHashMap<>();
            byId.result().filter(grant::covers).ifPresent(operation -> found.put(operation.id(), operation));
            Stream.of(byIntent, byResult, byEvent)
                    .flatMap(page -> page.result().items().stream())
                    .forEach(operation -> found.putIfAbsent(operation.id(), operation));
            return new Page(found.values().stream().limit(query.limit()).toList(), null);
        });
    }

    /** The ledger narrows by routes and by one account. Several accounts are told apart here. */
    private Future<Page> page(
            Query asked,
            @Nullable String intent,
            @Nullable String resultId,
            @Nullable String cursor,
            Grant grant,
            int readsLeft) {
        Set<String> routes = asked.routes().isEmpty() ? grant.operator().routes() : asked.routes();
        Set<String> accounts = grant.operator().accounts();
        String account = asked.account() == null && accounts.size() == 1
                ? accounts.iterator().next()
                : asked.account();
        Query query = new Query(
                asked.view(),
                asked.states(),
                routes,
                account,
                intent,
                resultId,
                asked.oldestFirst(),
                cursor,
                asked.limit(),
                asked.event());
        if (!within(asked.routes(), grant.operator().routes())
                || (account != null && !within(Set.of(account), accounts))) {
            throw ApiError.forbidden("That route or account is not among those of " + grant.name() + ".");
        }
        return read(query).compose(page -> {
            List<Operation> visible =
                    page.items().stream().filter(grant::covers).toList();
            return visible.isEmpty() && page.next() != null && readsLeft > 1
                    ? page(asked, intent, resultId, page.next(), grant, readsLeft - 1)
                    : Future.succeededFuture(new Page(visible, page.next()));
        });
    }

    private static boolean within(Set<String> asked, Set<String> granted) {
        return granted.isEmpty() || granted.containsAll(asked);
    }

    private Future<Page> read(Query query) {
        try {
            return ledger.list(query);
        } catch (IllegalArgumentException e) {
            throw ApiError.badRequest("cursor must be the next of an earlier page, unchanged.");
        }
    }
}
