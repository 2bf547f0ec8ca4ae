package dev.semel.webhook;

import dev.semel.background.Rounds;
import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.policy.WebhookSettings;
import dev.semel.policy.protocol.ResponseBodies;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.SendResult;
import dev.semel.upstream.Sender;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Sends the webhooks that operations are owed. Each one's next try stands on its record, so that tries outlive a
 * restart and only one process on a ledger makes each. A try that a stop cuts off falls due when its claim runs out.
 */
public record WebhookSender(Ledger ledger, Sender sender, WebhookSettings target, Rounds rounds) {
    private static final long PERIOD_MILLIS = 1_000;
    private static final int MOST_AT_ONCE = 16;
    private static final int GONE = 410;

    public void start() {
        watch(Ledger.Queue.NOTICES, PERIOD_MILLIS);
        watch(Ledger.Queue.UNKNOWN_NOTICES, PERIOD_MILLIS);
    }

    private void watch(Ledger.Queue queue, long afterMillis) {
        rounds.runAfter(
                afterMillis, () -> round(queue), more -> watch(queue, more != null && more ? 1 : PERIOD_MILLIS));
    }

    /** Gives whether more may be due already. */
    private Future<Boolean> round(Ledger.Queue queue) {
        return ledger.due(queue, ledger.now(), null, MOST_AT_ONCE)
                .compose(page -> Future.join(
                                page.items().stream().map(this::take).toList())
                        .map(!page.items().isEmpty()));
    }

    private Future<?> take(Operation read) {
        if (rounds.isStopped()) {
            return Future.succeededFuture();
        }
        long now = ledger.now();
        PendingWebhook owed = WebhookSchedule.wanted(target.events(), read, now);
        if (owed == null) {
            return ledger.swap(read, read.withWebhooks(null));
        }
        long graceEnd = WebhookSchedule.graceEnd(read, owed.first());
        if (now < graceEnd) {
            return ledger.swap(read, read.withWebhooks(owed.putOffTo(graceEnd)));
        }
        PendingWebhook claimed = owed.claimed(now);
        return ledger.swap(read, read.withWebhooks(claimed)).compose(written -> {
            Operation stored = written.ifStored();
            return stored != null ? send(stored, claimed) : Future.succeededFuture();
        });
    }

    private Future<Ledger.Written> send(Operation operation, PendingWebhook claimed) {
        Request request =
                WebhookRequest.of(target, operation, claimed, Instant.now().getEpochSecond());
        return sender.send(request, WebhookSchedule.TIMEOUT, AttemptListener.BACKGROUND)
                .compose(result -> {
                    result.discardRemaining();
                    PendingWebhook again = nextTry(result, claimed);
                    return ledger.update(operation, current -> afterTry(current, claimed, again));
                });
    }

    /** More notices may have come meanwhile, and after a stall another process may have taken over. */
    private Optional<Operation> afterTry(Operation current, PendingWebhook claimed, @Nullable PendingWebhook again) {
        PendingWebhook owed = current.webhooks();
        if (owed == null || !owed.first().equals(claimed.first()) || owed.tries() != claimed.tries()) {
            return Optional.empty();
        }
        return Optional.of(
                current.withWebhooks(again == null ? owed.rest(ledger.now()) : owed.putOffTo(again.dueAt())));
    }

    private @Nullable PendingWebhook nextTry(SendResult result, PendingWebhook claimed) {
        if (result instanceof SendResult.NotSent unsent) {
            return afterFailure(claimed, "was not reached (" + unsent.detail() + ")", 0);
        }
        if (!(result instanceof SendResult.Answered answered)) {
            return afterFailure(claimed, "did not answer", 0);
        }
        int status = answered.answer().status();
        if (status == GONE) {
            warn("answered 410", false);
        }
        long now = ledger.now();
        long asked = Math.max(0, ResponseBodies.retryAt(answered.answer(), now) - now);
        return status / 100 == 2 || status == GONE ? null : afterFailure(claimed, "answered " + status, asked);
    }

    private @Nullable PendingWebhook afterFailure(PendingWebhook claimed, String what, long askedPause) {
        Optional<PendingWebhook> next = WebhookSchedule.afterFailure(
                claimed, askedPause, ThreadLocalRandom.current().nextDouble(), ledger.now());
        warn(what, next.isPresent());
        return next.orElse(null);
    }

    private void warn(String what, boolean again) {
        rounds.telemetry()
                .warn("The webhook at " + target + " " + what
                        + (again ? "; it will be tried again." : "; that message is given up."));
    }
}
