package dev.semel.delivery;

import dev.semel.gate.Caller;
import dev.semel.gate.CallerResult;
import dev.semel.gate.RequestContext;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Write;
import dev.semel.upstream.BodySink;
import io.vertx.core.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * One pass of a saved request through the gate: a client and a caller without a socket.
 *
 * @param reloaded whether the routes have changed since they judged it, so that it must be judged again first
 */
record Delivery(
        Operation delivers,
        RouteDecision.Protect routed,
        long arrivedAt,
        BooleanSupplier reloaded,
        Consumer<CallerResult> then)
        implements RequestContext.Client, Caller {
    @Override
    public Future<RouteDecision> routeAndIdentify() {
        return Future.succeededFuture(routed);
    }

    @Override
    public Future<Boolean> isRenamed(Write write) {
        return Future.succeededFuture(reloaded.getAsBoolean());
    }

    @Override
    public Future<Void> passOrRefuse(RouteDecision decision) {
        throw new IllegalStateException("Only a protected write is delivered");
    }

    @Override
    public Caller callerOf(Write write) {
        return this;
    }

    /** They may be days old. */
    @Override
    public boolean lendsCredentials() {
        return false;
    }

    @Override
    public void leaveMemoryBudget() {
        // The number of deliveries and the size of a saved request bound its memory.
    }

    @Override
    public boolean isPresent() {
        return true;
    }

    @Override
    public BodySink stream(Response head, Operation operation) {
        throw new IllegalStateException("Nothing is streamed to a delivery");
    }

    /** The agent has had no answer from it. */
    @Override
    public Future<Boolean> answer(CallerResult result) {
        then.accept(result);
        return Future.succeededFuture(false);
    }
}
