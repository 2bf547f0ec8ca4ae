package dev.semel.gate;

import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.Overwrite;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.protocol.UrlHash;
import dev.semel.policy.route.Write;
import dev.semel.request.EventNames;
import dev.semel.runtime.Timers;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;

/** Takes protected writes in, up to a limit, and sees each through to its caller's answer. */
public final class Gate {
    /** Passed traffic must not depend on the ledger, so it waits for it only this long. */
    private static final long VOIDING_MILLIS = 1_000;

    private final GateServices services;
    private final Drill drill;
    private final int mostWrites;
    private final Capacity capacity;
    private final Cancellations cancellations;
    private final Handover handover;
    private boolean draining;

    public Gate(GateServices services, Drill drill, Limits limits) {
        this.services = services;
        this.drill = drill;
        mostWrites = limits.writes();
        capacity = new Capacity(limits, services.telemetry());
        cancellations = new Cancellations(services.timers());
        handover = new Handover(services.timers());
    }

    /** Sees a whole request through. Completes once it has been answered, and its context is closed. */
    public Future<Void> handle(RequestContext context) {
        return WriteFlow.run(this, context);
    }

    /** Gives a write a place among those in flight, if there is one, until its context closes. */
    boolean admit(RequestContext context, Capacity.Place place, Write write, ReceiptTracker receipt) {
        if (draining || capacity.writing() + services.retryQueue().size() >= mostWrites) {
            return false;
        }
        place.take();
        String callId = write.callId();
        if (callId != null) {
            cancellations.begin(callId, receipt);
            context.onClose(() -> cancellations.end(callId, receipt));
        }
        Subject subject = write.proposal().subject();
        String account = subject.account();
        if (account != null && context.client().lendsCredentials()) {
            services.reconciler().lend(subject.destination(), account, write.credentials());
        }
        return true;
    }

    CallerResult overloaded() {
        String cause = draining ? "Semel is shutting down" : mostWrites + " writes are in flight (--max-writes)";
        return new CallerResult.Held(Reason.OVERLOADED, null, cause, 0);
    }

    /** A client has cancelled its call, and so will not read the answer. The attempt goes on. Completes when it has ended. */
    public Future<?> cancel(String callId) {
        return cancellations.cancel(callId);
    }

    /** Voids the owed answers that a passed request makes stale. Never fails, and ends within a second. */
    public Future<Void> beforePassing(Request head) {
        if (!Overwrite.isMethod(head.method())) {
            return Future.succeededFuture();
        }
        String url = UrlHash.hash(head.destination(), head.target());
        Overwrite overwrite = new Overwrite(url, EventNames.inHead(head), List.of(), false, null, List.of());
        Promise<Void> ready = Promise.promise();
        Timers.Timer impatience = services.timers().after(VOIDING_MILLIS, ready::tryComplete);
        services.ledger()
                .tagged(overwrite.tags(), "")
                .compose(found -> services.recorder()
                        .voidAnswers(
                                found.stream().filter(overwrite::makesStale).toList(), overwrite))
                .onComplete(ended -> {
                    impatience.cancel();
                    ready.tryComplete();
                });
        return ready.future();
    }

    /** Refuses new writes, and sends waiting callers away. Attempts that are under way go on. */
    public void drain() {
        draining = true;
    }

    /** Whether every outcome is known and stored. */
    public boolean isIdle() {
        return capacity.isEmpty()
                && services.retryQueue().size() == 0
                && services.reconciler().busy() == 0;
    }

    /** Whether a pause would keep the operation from being sent, as far as this process knows. */
    public boolean isPaused(Operation operation) {
        return services.attempts()
                .stopSwitch()
                .known()
                .covers(operation.subject().route());
    }

    public Handover handover() {
        return handover;
    }

    public boolean isDraining() {
        return draining;
    }

    GateServices services() {
        return services;
    }

    Capacity capacity() {
        return capacity;
    }

    Drill drill() {
        return drill;
    }
}
