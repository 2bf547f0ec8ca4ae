package dev.semel.gate;

import dev.semel.attempt.Attempt;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Write;
import dev.semel.telemetry.TraceSpan;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** The write path, from top to bottom: route, identify, reserve, send, judge, record, answer. */
final class WriteFlow {
    private final Gate gate;
    private final RequestContext context;
    private final Write write;
    private final TraceSpan span;
    private final Caller caller;
    private final Capacity.Place place;
    private final ReceiptTracker receipt;
    private final Reservation reservation;
    private final CallerResults results;
    private final FollowUp followUp;

    static Future<Void> run(Gate gate, RequestContext context) {
        return context.routeAndIdentify() // 1 and 2
                .compose(decision -> decision instanceof RouteDecision.Protect protect
                        ? new WriteFlow(gate, context, protect.write()).protect()
                        : context.client().passOrRefuse(decision))
                .andThen(ended -> context.close());
    }

    private Future<Void> protect() {
        if (!gate.admit(context, place, write, receipt)) {
            span.decided(Reason.OVERLOADED, null);
            return span.until(caller.answer(gate.overloaded()).mapEmpty());
        }
        caller.onHangUp(receipt::missed);
        return span.until(reserveAndSend(null).otherwise(results::failure).compose(this::answer)); // 7
    }

    /** Runs again on the record as it was last {@code seen}, after a wait, a reconciliation or a pause. */
    private Future<CallerResult> reserveAndSend(@Nullable Operation seen) {
        return context.client()
                .isRenamed(write)
                .compose(renamed -> gate.handover().counting(() -> reservation.reserve(seen, renamed))) // 3
                .compose(result -> result instanceof Reservation.Reserved reserved
                        ? attempt(reserved)
                        : followUp.withoutAttempt(result))
                .compose(next -> next instanceof FollowUp.Again again
                        ? reserveAndSend(again.seen())
                        : Future.succeededFuture(((FollowUp.Done) next).result()));
    }

    private Future<FollowUp.Next> attempt(Reservation.Reserved reserved) {
        Attempt attempt = gate.services().attempts().begin(write, reserved.operation(), span);
        CallerAttempt listener = new CallerAttempt(gate, caller, receipt, write, reserved.operation(), attempt);
        context.onClose(listener::close);
        receipt.attempting(reserved.operation());
        results.attempting();
        return attempt.send(reserved.outgoing(), listener) // 4
                .map(listener::heard)
                .compose(attempt::judge) // 5
                .compose(attempt::record) // 6
                .compose(recorded -> followUp.afterAttempt(recorded, listener));
    }

    private Future<Void> answer(CallerResult result) {
        span.decided(result.reason(), result.operation());
        Future<Boolean> reached = caller.answer(result);
        followUp.overheadSince(context.receivedNanos())
                .ifPresent(gate.services().telemetry()::overhead);
        return reached.andThen(ended ->
                        receipt.answered(result, ended.succeeded() && ended.result(), reservation.tookAnswer()))
                .mapEmpty();
    }

    private WriteFlow(Gate gate, RequestContext context, Write write) {
        this.gate = gate;
        this.context = context;
        this.write = write;
        caller = context.client().callerOf(write);
        span = gate.services().telemetry().traces().write(write.proposal(), write::traceparents, caller.delivers());
        place = gate.capacity().of(context);
        receipt = new ReceiptTracker(gate.services().recorder());
        reservation = new Reservation(gate.services(), write, caller, span);
        results = new CallerResults(gate.services(), write, caller);
        followUp = new FollowUp(gate, place, write, caller, reservation, results, span);
    }
}
