package dev.semel.reconcile;

import dev.semel.attempt.Attempt;
import dev.semel.attempt.AttemptRunner;
import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.ReconcileTransitions;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.telemetry.TraceSpan;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/** Sends an unknown's request again under its provider key, so that the target answers for the first one. */
final class Resends {
    private final Ledger ledger;
    private final AttemptRunner attempts;
    private final RandomGenerator random;

    Resends(AttemptRunner attempts, RandomGenerator random) {
        this.attempts = attempts;
        this.random = random;
        ledger = attempts.ledger();
    }

    /** Gives the record afterwards, which is unchanged if a resend is not safe. */
    Future<Operation> resend(Operation unknown, Write request, TraceSpan span) {
        if (attempts.stopSwitch().stops(request, unknown)) {
            return Future.succeededFuture(unknown);
        }
        Operation attempt = ReconcileTransitions.resend(unknown, request.proposal(), ledger.now(), random)
                .orElse(null);
        if (attempt == null || request.mayBeSentUnlike(unknown) || !isSafeWhateverTheClockDid(unknown, request)) {
            return Future.succeededFuture(unknown);
        }
        return attempts.offloader().call(() -> request.outgoing(attempt)).transform(stamped -> {
            if (stamped.succeeded()) {
                return reserveAndSend(unknown, attempt, request, stamped.result(), span);
            }
            return stamped.cause() instanceof UnusableRequest
                    ? Future.succeededFuture(unknown)
                    : Future.failedFuture(stamped.cause());
        });
    }

    private Future<Operation> reserveAndSend(
            Operation unknown, Operation attempt, Write request, Request outgoing, TraceSpan span) {
        return attempts.recorder().reserve(unknown, attempt).compose(written -> {
            Operation current = written.current();
            return written.stored() && current != null
                    ? send(request, current, outgoing, span)
                    : Future.succeededFuture(current == null ? unknown : current);
        });
    }

    /** The first attempt must be over by the earliest reading, and the key must still hold by the latest. */
    private boolean isSafeWhateverTheClockDid(Operation unknown, Write request) {
        AttemptHistory sends = unknown.sends();
        AttemptHistory.ProviderKey key = sends.providerKey();
        long latest = ledger.latest(key == null ? sends.sentAt() : key.firstSentAt());
        return LongStream.of(ledger.earliest(sends.sentAt()), latest)
                .allMatch(time -> ReconcileTransitions.resend(unknown, request.proposal(), time, random)
                        .isPresent());
    }

    private Future<Operation> send(Write request, Operation reserved, Request outgoing, TraceSpan span) {
        Attempt attempt = attempts.begin(request, reserved, span);
        return attempt.send(outgoing, attempt)
                .onSuccess(SendResult::discardRemaining)
                .compose(attempt::judge)
                .compose(attempt::record)
                .andThen(ended -> attempt.releaseAnswer())
                .map(result -> {
                    boolean settled = result.judged().outcome() instanceof Outcome.Applied;
                    attempts.telemetry()
                            .reconciled(result.operation(), Evidence.PROVIDER_KEY, settled ? "completed" : "unknown");
                    return result.operation();
                });
    }
}
