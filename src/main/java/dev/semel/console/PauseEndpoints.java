package dev.semel.console;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.attempt.StopSwitch;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Pauses;
import dev.semel.policy.Operator.Right;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The stop switch in the API. A null route stands for all routes.
 *
 * @param routes the names of those that can be paused
 */
public record PauseEndpoints(StopSwitch stopSwitch, Ledger ledger, Supplier<List<String>> routes) {
    private static final int MOST_NAMED = 20;

    void addTo(Api api) {
        api.add(GET, "/api/pauses", request -> {
            request.grant().require(Right.VIEW);
            return stopSwitch.read().map(pauses -> document(pauses, request.grant()));
        });
        api.add(POST, "/api/pause", request -> change(null, true, request));
        api.add(POST, "/api/resume", request -> change(null, false, request));
        api.add(
                POST,
                "/api/routes/:route/pause",
                request -> change(request.http().pathParam("route"), true, request));
        api.add(
                POST,
                "/api/routes/:route/resume",
                request -> change(request.http().pathParam("route"), false, request));
    }

    private Future<JsonNode> change(@Nullable String route, boolean pauses, ApiRequest request) {
        Grant grant = request.grant();
        grant.require(Right.APPROVE);
        if (!grant.coversWhole(route)) {
            throw ApiError.forbidden("This needs the right to approve " + (route == null ? "all routes" : "that route")
                    + " for every account, which " + grant.name() + " does not have.");
        }
        String note = request.json().allowOnly(List.of("note"), "The body").text("note");
        return stopSwitch
                .change(current -> {
                    refusePointless(current, route, pauses, grant);
                    return current.with(new Pauses.Change(route, pauses, grant.name(), note, ledger.now()));
                })
                .recover(failure -> Future.failedFuture(pauses ? notPaused(failure) : failure))
                .map(changed -> document(changed, grant));
    }

    /** Writes stop during an outage, which is easily taken for the pause. */
    private static Throwable notPaused(Throwable failure) {
        return failure instanceof LedgerUnavailable
                ? new ApiError(
                        503,
                        "ledger_unavailable",
                        failure.getMessage()
                                + " The pause is not confirmed, and without it writes go on as soon as the ledger is back. Repeat it until it is recorded.")
                : failure;
    }

    /** A route that has left the configuration can still be resumed. */
    private void refusePointless(Pauses current, @Nullable String route, boolean pauses, Grant grant) {
        if (current.has(route)) {
            return;
        }
        if (route != null && !routes.get().contains(route)) {
            List<String> names = pausable(grant);
            String some = String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMED)));
            throw new ApiError(
                    404,
                    "not_found",
                    "No route named " + route + " protects writes, so nothing was changed."
                            + (names.isEmpty()
                                    ? ""
                                    : " These do: " + some + (names.size() > MOST_NAMED ? " and more." : ".")));
        }
        if (pauses) {
            return;
        }
        if (route == null) {
            throw ApiError.notApplicable(
                    "There is no pause of all routes. One that was paused by name is resumed by name.");
        }
        throw ApiError.notApplicable(
                current.has(null)
                        ? "That route is stopped by the pause of all routes, which can only be lifted as a whole."
                        : "That route is not paused.");
    }

    private List<String> pausable(Grant grant) {
        return routes.get().stream().filter(route -> mayChange(grant, route)).toList();
    }

    private static boolean mayChange(Grant grant, @Nullable String route) {
        return grant.can(Right.APPROVE) && grant.coversWhole(route);
    }

    private JsonNode document(Pauses pauses, Grant grant) {
        ObjectNode document = JsonNodeFactory.instance.objectNode();
        list(document.putArray("paused"), pauses.inForce(), grant);
        list(document.putArray("journal"), grant.can(Right.VIEW) ? pauses.journal() : List.of(), grant);
        pausable(grant).forEach(document.putArray("may_pause")::add);
        return document.put("may_pause_all", mayChange(grant, null));
    }

    private static void list(ArrayNode into, List<Pauses.Change> changes, Grant grant) {
        Set<String> routes = grant.operator().routes();
        // A note may speak of other accounts.
        boolean seesNotes = grant.can(Right.VIEW) && grant.operator().accounts().isEmpty();
        for (Pauses.Change change : changes) {
            if (change.route() == null || routes.isEmpty() || routes.contains(change.route())) {
                into.addObject()
                        .put("event", change.pauses() ? "paused" : "resumed")
                        .put("route", change.route())
                        .put("operator", change.operator())
                        .put("note", seesNotes && !change.note().isEmpty() ? change.note() : null)
                        .put("at", LocalClock.stamp(change.at()))
                        .put("allowed", mayChange(grant, change.route()));
            }
        }
    }
}
