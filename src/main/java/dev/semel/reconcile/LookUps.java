package dev.semel.reconcile;

import dev.semel.attempt.AttemptRunner;
import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.operation.LookUpResult;
import dev.semel.operation.Operation;
import dev.semel.operation.ReconcileTransitions;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.Status;
import dev.semel.policy.protocol.ResponseBodies;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.request.Credentials;
import dev.semel.request.secrets.SecretsInContext;
import dev.semel.request.secrets.SentCredentials;
import dev.semel.runtime.Offloader;
import dev.semel.telemetry.Telemetry;
import dev.semel.telemetry.TraceSpan;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.SendResult;
import dev.semel.upstream.Sender;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks the target whether an unknown took effect. A claim in the ledger keeps other processes off it meanwhile. */
final class LookUps {
    private final Ledger ledger;
    private final Sender sender;
    private final Function<Operation, Optional<LookUp>> routes;
    private final Offloader offloader;
    private final Telemetry telemetry;

    LookUps(AttemptRunner attempts, Function<Operation, Optional<LookUp>> routes) {
        this.routes = routes;
        ledger = attempts.ledger();
        sender = attempts.sender();
        offloader = attempts.offloader();
        telemetry = attempts.telemetry();
    }

    /** Gives the record afterwards, which is unchanged if this process cannot look it up now. */
    Future<Operation> lookUp(
            Operation unknown,
            @Nullable Write request,
            @Nullable Credentials credentials,
            boolean onlyIfDue,
            TraceSpan span) {
        LookUp lookUp = (request != null ? request.lookUp() : routes.apply(unknown)).orElse(null);
        if (lookUp == null || (request == null && credentials == null && lookUp.needsCredentials(unknown))) {
            return Future.succeededFuture(unknown);
        }
        return ledger.update(unknown, current -> claim(current, unknown, lookUp, onlyIfDue))
                .compose(written -> {
                    Operation claimed = written.current();
                    if (!written.stored() || claimed == null) {
                        return Future.succeededFuture(claimed == null ? unknown : claimed);
                    }
                    // Absence is proved by time that has really passed, whatever the clock has done since.
                    long beganAt = ledger.earliest(claimed.sends().sentAt());
                    Promise<Void> concluded = Promise.promise();
                    TraceSpan asking = span.request("look-up", claimed);
                    return ask(lookUp, claimed, request, credentials, AttemptListener.holdingUntil(concluded.future()))
                            .onSuccess(asking::end)
                            .compose(found -> span.step("ledger record")
                                    .until(conclude(claimed, beganAt, found), Function.identity()))
                            .andThen(ended -> concluded.complete());
                });
    }

    private Optional<Operation> claim(Operation current, Operation read, LookUp lookUp, boolean onlyIfDue) {
        long now = ledger.now();
        boolean due = current.status() instanceof Status.Unknown unknown && unknown.checkAt() <= now;
        return current.version() == read.version() && (due || !onlyIfDue)
                ? ReconcileTransitions.claim(current, now, now + lookUp.timeout() + AttemptHistory.LEASE_GRACE)
                : Optional.empty();
    }

    private Future<LookUpResult> ask(
            LookUp lookUp,
            Operation claimed,
            @Nullable Write request,
            @Nullable Credentials credentials,
            AttemptListener listener) {
        return offloader
                .call(() -> lookUp.call(claimed, request, credentials))
                .compose(question -> new LookUpRounds(sender, listener, offloader::call, lookUp)
                        .ask(question, claimed, request, credentials)
                        .compose(sent -> {
                            if (!(sent instanceof SendResult.Answered answered)) {
                                return Future.succeededFuture(new LookUpResult.Unavailable(sent.whyUnanswered(), 0));
                            }
                            long now = ledger.now();
                            return offloader.call(() -> marked(
                                    read(lookUp, claimed, request, answered, now), question, request, credentials));
                        }))
                .recover(failure -> failure instanceof UnusableRequest
                        ? Future.succeededFuture(new LookUpResult.Inconclusive(String.valueOf(failure.getMessage())))
                        : Future.failedFuture(failure));
    }

    /** What was found is stored and shown, and may repeat the credentials of the look-up or of the write. */
    private static LookUpResult marked(
            LookUpResult found, Request question, @Nullable Write request, @Nullable Credentials borrowed) {
        if (!(found instanceof LookUpResult.One one) || one.answer() == null) {
            return found;
        }
        List<String> secrets =
                new ArrayList<>(SentCredentials.of(question.headers(), borrowed == null ? Credentials.NONE : borrowed));
        if (request != null) {
            secrets.addAll(SentCredentials.of(request.call().headers(), request.credentials()));
        }
        return new LookUpResult.One(SecretsInContext.marked(one.answer(), secrets), one.resultId());
    }

    private LookUpResult read(
            LookUp lookUp, Operation claimed, @Nullable Write request, SendResult.Answered answered, long now) {
        if (Paces.isOutage(answered)) {
            int status = answered.answer().status();
            return new LookUpResult.Unavailable(
                    "HTTP " + status + (status == 429 ? ": a rate limit" : ": the target is down or busy"),
                    ResponseBodies.retryAt(answered.answer(), now));
        }
        return answered.whole()
                ? lookUp.read(claimed, request, answered.answer())
                : new LookUpResult.Inconclusive("the answer was too large");
    }

    private Future<Operation> conclude(Operation claimed, long beganAt, LookUpResult found) {
        return ledger.update(
                        claimed,
                        current -> ReconcileTransitions.conclude(current, claimed, beganAt, found, ledger.now()))
                .map(written -> {
                    Operation current = written.current();
                    if (written.stored() && current != null) {
                        report(claimed, current, found);
                    }
                    return current == null ? claimed : current;
                });
    }

    private void report(Operation before, Operation after, LookUpResult found) {
        String result =
                switch (after.state()) {
                    case COMPLETED -> "completed";
                    case UNKNOWN -> found instanceof LookUpResult.Several ? "duplicates" : "unknown";
                    default -> "absent";
                };
        telemetry.reconciled(after, Evidence.LOOKUP, result);
        if (after.has(Flag.DUPLICATES) && !before.has(Flag.DUPLICATES)) {
            telemetry.duplicateFound(after);
        }
    }
}
