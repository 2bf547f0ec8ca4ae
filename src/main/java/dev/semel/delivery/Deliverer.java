package dev.semel.delivery;

import dev.semel.background.Rounds;
import dev.semel.gate.CallerResult;
import dev.semel.gate.Gate;
import dev.semel.gate.RequestContext;
import dev.semel.http.Destination;
import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.policy.RouteDecision;
import io.vertx.core.Future;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The background round over the saved requests that are due. Every process makes it, and a claim gives each to one. */
public final class Deliverer {
    private static final long PERIOD_MILLIS = 1_000;
    private static final long BETWEEN_PAGES_MILLIS = 100;
    private static final int PAGE = 16;
    private static final int MOST_AT_ONCE = 48;

    /** So that a destination which hangs does not hold up the others. */
    private static final int MOST_AT_ONE_DESTINATION = 16;

    private final Gate gate;
    private final Ledger ledger;
    private final Rounds rounds;
    private final Routes routes;
    private final Map<OperationId, Destination> underWay = new HashMap<>();

    /**
     * What delivering asks of the routes.
     *
     * @param inForce gives something else after each reload
     */
    public record Routes(Function<Request, Future<RouteDecision>> router, Supplier<?> inForce) {}

    public Deliverer(Gate gate, Ledger ledger, Rounds rounds, Routes routes) {
        this.gate = gate;
        this.ledger = ledger;
        this.rounds = rounds;
        this.routes = routes;
    }

    public void start() {
        goOn(null);
    }

    private void goOn(@Nullable String cursor) {
        rounds.runAfter(cursor == null ? PERIOD_MILLIS : BETWEEN_PAGES_MILLIS, () -> takePage(cursor), this::goOn);
    }

    /** Gives the cursor of the next page, or null. */
    private Future<String> takePage(@Nullable String cursor) {
        return ledger.due(Ledger.Queue.DELIVERIES, ledger.now(), cursor, PAGE).map(page -> {
            page.items().forEach(this::take);
            return page.next();
        });
    }

    private void take(Operation due) {
        Destination destination = due.subject().destination();
        if (rounds.isStopped()
                || underWay.containsKey(due.id())
                || underWay.size() >= MOST_AT_ONCE
                || Collections.frequency(underWay.values(), destination) >= MOST_AT_ONE_DESTINATION) {
            return;
        }
        underWay.put(due.id(), destination);
        Future.succeededFuture(due)
                .compose(this::attendTo)
                .onFailure(rounds::report)
                .onComplete(ended -> underWay.remove(due.id()));
    }

    private Future<?> attendTo(Operation due) {
        SavedRequest saved = Objects.requireNonNull(due.saved());
        long latest = ledger.latest(saved.bounds().savedAt());
        Optional<Operation> ended = DeliveryTransitions.end(due, latest, ledger.generation(due.id()), ledger.now());
        if (ended.isPresent()) {
            return store(due, ended);
        }
        if (gate.isPaused(due)) {
            return Future.succeededFuture();
        }
        Request request = saved.request();
        if (request == null) {
            return store(due, DeliveryTransitions.leave(due, Obstacle.NO_KEY, ledger.now()));
        }
        Object routedBy = routes.inForce().get();
        return routes.router().apply(request).compose(decision -> {
            if (decision instanceof RouteDecision.Protect protect
                    && protect.write().delivery() != null
                    && DeliveryTransitions.fits(protect.write().proposal(), due)) {
                return store(due, DeliveryTransitions.claim(due, ledger.now()))
                        .compose(claimed -> claimed.isPresent()
                                ? deliver(claimed.get(), protect, routedBy)
                                : Future.succeededFuture());
            }
            return store(due, DeliveryTransitions.leave(due, Obstacle.NO_ROUTE, ledger.now()))
                    .mapEmpty();
        });
    }

    private Future<Void> deliver(Operation claimed, RouteDecision.Protect routed, Object routedBy) {
        Delivery delivery = new Delivery(
                claimed,
                routed,
                ledger.now(),
                () -> !routedBy.equals(routes.inForce().get())
                        || gate.handover().outgoing() != null,
                result -> report(claimed, result));
        return gate.handle(new RequestContext(delivery));
    }

    private void report(Operation claimed, CallerResult result) {
        Operation after = result.operation();
        if (result.reason() == Reason.BAD_REQUEST) {
            // An edited stamp no longer fits the request.
            store(claimed, DeliveryTransitions.stop(claimed, Obstacle.ROUTE_CHANGED, ledger.now()))
                    .onFailure(rounds::report);
        } else if (after != null) {
            if (result.reason() == Reason.FORWARDED || result.reason() == Reason.PRECONDITION_FAILED) {
                rounds.telemetry().delivered(after);
            }
            reportObstacle(claimed, after);
        }
    }

    /** Gives the record if it was stored. Whoever changed it first has left it in the queue, if it is still due. */
    private Future<Optional<Operation>> store(Operation read, Optional<Operation> next) {
        return next.isEmpty()
                ? Future.succeededFuture(next)
                : ledger.swap(read, next.get())
                        .map(written -> Optional.ofNullable(written.ifStored()))
                        .onSuccess(stored -> stored.ifPresent(after -> reportObstacle(read, after)));
    }

    private void reportObstacle(Operation before, Operation after) {
        Obstacle obstacle = obstacleOf(after);
        if (obstacle != null && obstacle != Obstacle.SETTLED && obstacle != obstacleOf(before)) {
            rounds.telemetry().deliveryStopped(after, obstacle);
        }
    }

    private static @Nullable Obstacle obstacleOf(Operation operation) {
        SavedRequest saved = operation.saved();
        return saved == null ? null : saved.obstacle();
    }
}
