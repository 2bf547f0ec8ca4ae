package dev.semel.gate;

import dev.semel.attempt.Attempt;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.observe.Duplicate;
import dev.semel.observe.Observation;
import dev.semel.observe.Observations;
import dev.semel.observe.SearchShape;
import dev.semel.operation.Overwrite;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.RequestSketch;
import dev.semel.policy.route.Write;
import dev.semel.reconcile.Reconciler;
import dev.semel.request.UrlPath;
import dev.semel.telemetry.FaultsOnly;
import dev.semel.telemetry.Telemetry;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Records observed writes beside their way to the target. Nothing waits for it, and what it cannot record is dropped. */
public final class Observer {
    private static final int SEARCHES_A_DAY = 1_000;
    private static final long DAY = TimeUnit.DAYS.toMillis(1);

    private final Observations observations;
    private final Telemetry telemetry;
    private final GateServices services;
    private final Gate gate;
    private final Cancellations cancellations;
    private final Semaphore lingering;
    private final int mostWrites;
    /** For each group of writes that bear on each other, when all that have been answered so far are recorded. */
    private final Map<String, Future<?>> answered = new HashMap<>();

    private final Set<SearchShape> searches = new HashSet<>();
    private int pending;

    /**
     * One request on its way. Neither future fails.
     *
     * @param at when it arrived, by {@link #now}
     * @param hangUp completes if its caller leaves without the answer
     */
    public record Sighting(long at, Future<Void> hangUp, Future<SendResult> result) {}

    /** Of {@code protection} it takes all but the ledger, the way to targets and the counters. */
    public Observer(Observations observations, GateServices protection, Limits limits) {
        this.observations = observations;
        telemetry = protection.telemetry();
        services = GateServices.over(
                observations.ledger(),
                (call, millis, listener) ->
                        Future.succeededFuture(new SendResult.NotSent("it is only observed", false)),
                new Reconciler.Routes(
                        unknown -> Optional.empty(),
                        call -> Future.succeededFuture(new RouteDecision.Pass(Subject.UNMATCHED))),
                limits,
                protection.timers(),
                protection.offloader(),
                new FaultsOnly(telemetry),
                protection.random());
        gate = new Gate(services, Drill.NONE, limits);
        cancellations = new Cancellations(services.timers());
        mostWrites = limits.writes();
        lingering = new Semaphore(Math.max(1, mostWrites / 8));
    }

    public long now() {
        return services.ledger().now();
    }

    /** A permit for each connection that is listened to after its caller has left. */
    public Semaphore lingering() {
        return lingering;
    }

    public boolean isIdle() {
        return pending == 0;
    }

    /** Follows a request, given what the routes say of all of it. Completes once it is recorded or dropped. */
    public Future<?> watch(String route, Future<RouteDecision> routed, Sighting seen) {
        if (pending + services.retryQueue().size() >= mostWrites) {
            drop(route, mostWrites + " are waiting to be recorded (--max-writes).");
            return Future.succeededFuture();
        }
        pending++;
        return routed.compose(decision -> follow(decision, seen))
                .recover(failure -> {
                    failed(route, failure);
                    return seen.result().mapEmpty();
                })
                .andThen(ended -> pending--);
    }

    private Future<Void> follow(RouteDecision decision, Sighting seen) {
        if (decision instanceof RouteDecision.Observe observed) {
            Write write = observed.write();
            RouteDecision.Observe.Refusal refusal = observed.refusal();
            if (write != null) {
                return observe(write, seen).compose(this::store);
            }
            if (refusal != null) {
                return seen.result().map(sent -> refused(refusal, seen, sent)).compose(this::store);
            }
        } else if (decision instanceof RouteDecision.Pass pass && pass.cancels() != null) {
            cancellations.cancel(pass.cancels().callId());
        }
        return Future.succeededFuture();
    }

    /** A retry can come before the first answer is recorded, and would then seem to overlap a request that has ended. */
    private Future<Observation> observe(Write write, Sighting seen) {
        String group = groupOf(write.proposal());
        ReceiptTracker receipt = new ReceiptTracker(services.recorder());
        String callId = write.callId();
        if (callId != null) {
            cancellations.begin(callId, receipt);
            seen.result().onComplete(ended -> cancellations.end(callId, receipt));
        }
        Future<Observation> played = answered.getOrDefault(group, Future.succeededFuture())
                .compose(before -> new ObservedFlow(services, write, seen, receipt).run());
        Future<Observation> stored = played.compose(observation ->
                services.retryQueue().catchUp(write.proposal().slot()).map(observation));
        seen.result().onComplete(ended -> holdBack(group, stored));
        return stored;
    }

    /** If the ledger fails one write, those behind it fail too, and do not each wait out its timeout in turn. */
    private void holdBack(String group, Future<?> stored) {
        Future<?> all = Future.all(answered.getOrDefault(group, Future.succeededFuture()), stored)
                .mapEmpty();
        answered.put(group, all);
        all.onComplete(ended -> answered.remove(group, all));
    }

    private static String groupOf(Proposal request) {
        RequestHashes hashes = request.revision().hashes();
        if (Overwrite.isMethod(request.revision().method())) {
            return hashes.url();
        }
        return hashes.outline().isEmpty() ? request.slot() : hashes.outline();
    }

    private Observation refused(RouteDecision.Observe.Refusal refusal, Sighting seen, SendResult sent) {
        Observation.Finding finding = new Observation.Finding(
                refusal.reason(),
                null,
                Attempt.statusOf(sent),
                null,
                seen.hangUp().isComplete(),
                Duplicate.NONE,
                null);
        return Observation.of(refusal.request(), seen.at(), finding, null, services.random());
    }

    private Future<Void> store(Observation observation) {
        Observation.Finding finding = observation.finding();
        return observations
                .add(observation)
                .onSuccess(stored -> telemetry.observed(
                        observation.subject(),
                        finding.would(),
                        finding.duplicate().code()))
                .mapEmpty();
    }

    private void failed(String route, Throwable failure) {
        if (LedgerUnavailable.isFull(failure)) {
            drop(route, "they leave room for protected writes: half of maxmemory in Redis, or half of the free disk.");
        } else if (failure instanceof LedgerUnavailable) {
            observations.recover();
            drop(route, "the ledger did not take them. To see why, run: semel doctor");
        } else if (failure instanceof OutOfMemoryError) {
            dropForMemory(route);
        } else {
            telemetry.bug(failure);
            telemetry.observationDropped(route);
        }
    }

    public void dropForMemory(String route) {
        drop(route, "there is no memory to spare for their copies (--max-buffered).");
    }

    private void drop(String route, String why) {
        telemetry.observationDropped(route);
        telemetry.warn("Some observed writes are sent but not recorded, because " + why);
    }

    /** Notes a request that passes: a PUT or DELETE may make an answer stale, as it would under protection. */
    public void passing(Request head) {
        gate.beforePassing(head);
    }

    /** Keeps the shape of a search that succeeded, if it is new. Only then are the routes asked what its path may show. */
    public void searched(Request head, Supplier<Future<Optional<RequestSketch>>> masked) {
        Optional<SearchShape> unmasked = SearchShape.of(head, UrlPath.normalise(head.target()));
        if (unmasked.isEmpty() || searches.size() >= SEARCHES_A_DAY || !searches.add(unmasked.get())) {
            return;
        }
        services.timers().after(DAY, () -> searches.remove(unmasked.get()));
        pending++;
        masked.get()
                .map(sketch -> sketch.flatMap(
                        shown -> SearchShape.of(head, shown.revision().path())))
                .compose(shape ->
                        shape.isPresent() ? observations.add(shape.get()).mapEmpty() : Future.succeededFuture())
                .onComplete(ended -> pending--);
    }
}
