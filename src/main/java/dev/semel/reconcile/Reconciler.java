package dev.semel.reconcile;

import dev.semel.attempt.AttemptRunner;
import dev.semel.attempt.StopSwitch;
import dev.semel.http.Destination;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.Write;
import dev.semel.request.Credentials;
import dev.semel.telemetry.TraceSpan;
import dev.semel.telemetry.Traces;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Settles unknowns with evidence: first a resend under the provider key, then a look-up. */
public final class Reconciler {
    /** How long requests and credentials stay in memory. */
    private static final long KEPT_MILLIS = TimeUnit.HOURS.toMillis(24);

    private final Ledger ledger;
    private final Routes routes;
    private final Traces traces;
    private final StopSwitch stopSwitch;
    private final Paces paces;
    private final Resends resends;
    private final LookUps lookUps;
    private final RetainedRequests retained;
    private final SavedRequests saved;
    private final LentCredentials lent = new LentCredentials();
    private final Map<OperationId, Future<Operation>> running = new HashMap<>();

    /**
     * What reconciling asks of the routes.
     *
     * @param lookUps finds the look-up of an operation whose request is no longer in memory
     * @param router routes a retained request again
     */
    public record Routes(
            Function<Operation, Optional<LookUp>> lookUps, Function<Request, Future<RouteDecision>> router) {}

    public Reconciler(AttemptRunner attempts, Routes routes, Limits limits, RandomGenerator random) {
        this.routes = routes;
        ledger = attempts.ledger();
        traces = attempts.telemetry().traces();
        stopSwitch = attempts.stopSwitch();
        paces = new Paces(ledger);
        AttemptRunner paced = new AttemptRunner(
                ledger,
                paces.watching(attempts.sender()),
                attempts.recorder(),
                attempts.offloader(),
                attempts.telemetry(),
                stopSwitch);
        resends = new Resends(paced, random);
        lookUps = new LookUps(paced, routes.lookUps());
        retained = new RetainedRequests(limits.retainedBytes());
        saved = new SavedRequests(ledger);
    }

    /** Tries to settle an unknown with one of its own requests at hand, which is kept for later tries. */
    public Future<Operation> check(Operation unknown, Write request, TraceSpan span) {
        remember(unknown, request);
        return check(unknown, request, false, span);
    }

    /** Tries to settle an unknown now, and gives the record as it then stands. */
    public Future<Operation> check(Operation unknown) {
        return check(unknown, null, false, traces.of(unknown));
    }

    /** The same for the background, which yields to another process's turn and to the target's {@code Retry-After}. */
    Future<Operation> checkInTurn(Operation unknown) {
        return check(unknown, null, true, traces.of(unknown));
    }

    /** Keeps a request for the background, if its route can reconcile. */
    public void remember(Operation unknown, Write request) {
        if (request.proposal().terms().reconcilable()) {
            retained.keep(unknown, request, ledger.now());
            lent.lendToSameSender(request.proposal(), request.credentials(), ledger.now());
        }
    }

    /** Offers a live request's credentials to the look-ups of its account. */
    public void lend(Destination destination, String account, Credentials credentials) {
        lent.lendToAccount(destination, account, credentials, ledger.now());
    }

    public boolean isChecking(Operation operation) {
        return running.containsKey(operation.id());
    }

    /** How many operations are being worked on. */
    public int busy() {
        return running.size();
    }

    /** Whether its turn has come, and this process has what a resend or a look-up needs. */
    boolean isDueAndCheckable(Operation operation) {
        long now = ledger.now();
        if (!(operation.status() instanceof Status.Unknown unknown)
                || unknown.checkAt() == 0
                || unknown.checkAt() > now
                || operation.isUnreadable()
                || isChecking(operation)) {
            return false;
        }
        if (retained.canCheck(operation, now) || saved.mayAllowCheck(operation)) {
            return !stopSwitch.known().covers(operation.subject().route())
                    || routes.lookUps().apply(operation).isPresent();
        }
        LookUp lookUp = routes.lookUps().apply(operation).orElse(null);
        if (lookUp != null && lookUp.needsCredentials(operation) && lent.borrow(operation, false) == null) {
            lent.miss(operation);
            return false;
        }
        return lookUp != null;
    }

    /** Whether, since this was last asked, credentials have come that some due unknown lacked. */
    boolean takeCanCheckMore() {
        return lent.takeMissedOneCame();
    }

    Pace pace(Destination destination) {
        return paces.of(destination);
    }

    void forgetOldRequests() {
        retained.forgetBefore(ledger.now() - KEPT_MILLIS);
        lent.forgetBefore(ledger.now() - KEPT_MILLIS);
    }

    private Future<Operation> check(Operation unknown, @Nullable Write atHand, boolean inTurn, TraceSpan span) {
        OperationId id = unknown.id();
        Future<Operation> underWay = running.get(id);
        if (underWay != null) {
            return underWay;
        }
        if (unknown.state() != State.UNKNOWN || unknown.isUnreadable()) {
            return Future.succeededFuture(unknown);
        }
        Promise<Operation> checked = Promise.promise();
        running.put(id, checked.future());
        Future.succeededFuture()
                .compose(begun -> bestRequest(unknown, atHand))
                .compose(request -> resendThenLookUp(unknown, request.orElse(null), atHand, inTurn, span))
                .onComplete(ended -> {
                    running.remove(id);
                    if (ended.succeeded()) {
                        if (ended.result().state() == State.COMPLETED) {
                            retained.forget(id);
                        }
                        saved.checked(unknown, ended.result());
                    }
                    checked.handle(ended);
                });
        return checked.future();
    }

    /** The one at hand may differ in an ignored field from the one that was sent. */
    private Future<Optional<Write>> bestRequest(Operation unknown, @Nullable Write atHand) {
        if (atHand != null && atHand.isRevisionOf(unknown)) {
            return Future.succeededFuture(Optional.of(atHand));
        }
        Request stored = saved.of(unknown);
        return stored == null
                ? retainedRequest(unknown, atHand)
                : routes.router()
                        .apply(stored)
                        .compose(decision -> decision instanceof RouteDecision.Protect protect
                                        && protect.write().delivery() != null
                                        && protect.write().isRevisionOf(unknown)
                                ? Future.succeededFuture(Optional.of(protect.write()))
                                : retainedRequest(unknown, atHand));
    }

    private Future<Optional<Write>> retainedRequest(Operation unknown, @Nullable Write atHand) {
        Request kept = retained.request(unknown);
        if (kept == null) {
            return Future.succeededFuture(Optional.ofNullable(atHand));
        }
        return routes.router().apply(kept).map(decision -> {
            if (decision instanceof RouteDecision.Protect protect) {
                return Optional.of(protect.write());
            }
            retained.forget(unknown.id());
            return Optional.ofNullable(atHand);
        });
    }

    private Future<Operation> resendThenLookUp(
            Operation unknown, @Nullable Write request, @Nullable Write atHand, boolean inTurn, TraceSpan span) {
        return (request == null ? Future.succeededFuture(unknown) : resends.resend(unknown, request, span))
                .compose(current -> {
                    if (!current.revision().isSameAs(unknown.revision())
                            || (inTurn && pace(current.subject().destination()).isResting())) {
                        return Future.succeededFuture(current);
                    }
                    boolean resent = current.sends().token() != unknown.sends().token();
                    Credentials credentials =
                            atHand != null ? atHand.credentials() : lent.borrow(current, request != null);
                    return lookUps.lookUp(current, request, credentials, inTurn && !resent, span);
                });
    }
}
