package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.ledger.Ledger;
import dev.semel.outage.Outages;
import dev.semel.outage.ReferenceFile;
import dev.semel.outage.ResultFile;
import dev.semel.outage.UnreadableFile;
import dev.semel.policy.Operator.Right;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Unknowns in groups and as CSV, within an operator's routes and accounts, and the rows of a file that comes back. */
record OutageList(Ledger ledger) {
    private static final List<String> NAMES = List.of("route", "account", "cause", "from", "to", "q");
    private static final int MOST_GROUPS = 200;

    /** Well within the time that the console and the terminal wait for an answer. */
    private static final long LONGEST_COUNT = 10_000;

    Future<JsonNode> groups(ApiRequest request) {
        request.grant().require(Right.VIEW);
        QueryString unknowns = request.query().allowOnly(NAMES).with("state", "unknown");
        ListFilter filter = ListFilter.of(unknowns, request.clock(ledger.now())).within(request.grant());
        Outages outages = new Outages();
        Promise<Ledger.Page> gathered = Promise.promise();
        gather(filter, null, outages, ledger.now() + LONGEST_COUNT, gathered);
        return gathered.future().map(last -> {
            List<Outages.Outage> all = outages.all();
            ObjectNode document = JsonNodeFactory.instance.objectNode();
            ArrayNode items = document.putArray("items");
            all.stream()
                    .limit(MOST_GROUPS)
                    .forEach(outage -> items.addObject()
                            .put("route", outage.route())
                            .put("cause", outage.cause().code())
                            .put("from", LocalClock.stamp(outage.from()))
                            .put("to", LocalClock.stamp(outage.to()))
                            .put("count", outage.count())
                            .put("checkable", outage.checkable())
                            .put("stamped", outage.stamped()));
            return document.put("groups", all.size())
                    .put("count", all.stream().mapToInt(Outages.Outage::count).sum())
                    .put("stopped_early", last.next() != null)
                    .put("searched_to", LocalClock.stamp(last.reached()));
        });
    }

    /** Ends with the last page that it read. Futures that were composed instead would unwind on one deep stack. */
    private void gather(
            ListFilter filter, @Nullable String cursor, Outages into, long deadline, Promise<Ledger.Page> done) {
        filter.read(ledger, cursor, ListFilter.MAX_LIMIT).onFailure(done::fail).onSuccess(page -> {
            page.items().forEach(into::add);
            if (page.next() == null || ledger.now() > deadline) {
                done.complete(page);
            } else {
                gather(filter, page.next(), into, deadline, done);
            }
        });
    }

    /** One page of a list, as a part of a file. The first part has the header. */
    Future<JsonNode> export(ApiRequest request) {
        request.grant().require(Right.VIEW);
        ListFilter filter =
                ListFilter.of(request.query(), request.clock(ledger.now())).within(request.grant());
        String cursor = filter.query().cursor();
        return filter.read(ledger, cursor, filter.query().limit()).map(page -> {
            StringBuilder csv = new StringBuilder(cursor == null ? ReferenceFile.HEADER : "");
            page.items().forEach(operation -> csv.append(ReferenceFile.row(operation)));
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("csv", csv.toString())
                    .put("next", page.next());
        });
    }

    /** Reads one part of a file, and keeps nothing of it. */
    static Future<JsonNode> rows(ApiRequest request) {
        request.grant().require(Right.RESOLVE);
        QueryString parameters = request.query().allowOnly(List.of("cursor", "more"));
        ResultFile part;
        try {
            part = ResultFile.read(
                    request.body().toString(StandardCharsets.UTF_8),
                    parameters.single("cursor"),
                    "true".equals(parameters.single("more")));
        } catch (UnreadableFile e) {
            throw ApiError.badRequest(String.valueOf(e.getMessage()));
        }
        ObjectNode document = JsonNodeFactory.instance.objectNode();
        ArrayNode rows = document.putArray("rows");
        part.rows()
                .forEach(row -> rows.addObject()
                        .put("line", row.line())
                        .put("reference", row.reference())
                        .put("result_id", row.resultId())
                        .put("problem", row.problem()));
        return Future.succeededFuture(document.put("cursor", part.cursor()).put("rest", part.rest()));
    }
}
