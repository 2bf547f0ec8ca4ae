package dev.semel.gate;

import dev.semel.ledger.Ledger;
import dev.semel.operation.Admission;
import dev.semel.operation.CheckTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.State;
import dev.semel.policy.protocol.ResponseBodies;
import dev.semel.policy.route.Precondition;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What stands between one request and its reservation: a pause, and its route's precondition.
 *
 * <p>The precondition is read while the record has no effect, and what was read counts only for the record that it was
 * read for. So a copy that was sent meanwhile is met as any repeat is, whatever it did to the target's answer.
 */
final class SendChecks {
    /** Other requests may outdate a reading, by changing the record. */
    private static final int MOST_READS = 3;

    private final GateServices services;
    private final Ledger ledger;
    private final Write write;
    private final @Nullable Precondition precondition;
    private final boolean delivering;
    private @Nullable Operation unread;
    private @Nullable Operation readFor;
    private @Nullable Reading reading;
    private Outcome.@Nullable TryLater unreadable;
    private boolean staleCredential;
    private boolean needsApproval;
    private int reads;

    SendChecks(GateServices services, Write write, Caller caller) {
        delivering = caller.delivers() != null;
        this.services = services;
        this.write = write;
        ledger = services.ledger();
        precondition = write.precondition().orElse(null);
    }

    /** The admission as it is, or with its step held back. */
    Admission applyTo(@Nullable Operation found, Admission admission) {
        Operation before = admission.before();
        if (before == null) {
            return admission;
        }
        // Revising it back would outdate the newer request's reading, and that request would then do the same.
        if (found != null && isOvertakenIn(found)) {
            return new Admission(Reason.PARAMETERS_CHANGED, found, false, false, null);
        }
        if (admission.reason() == Reason.FORWARDED
                && services.attempts().stopSwitch().stops(write, before)) {
            return CheckTransitions.paused(found, before, ledger.now());
        }
        if (precondition == null) {
            return admission;
        }
        if (unreadable != null) {
            return delivering
                    ? CheckTransitions.undeliverable(before, unreadable, staleCredential, ledger.now())
                    : CheckTransitions.unreadable(found, before, unreadable, staleCredential, ledger.now());
        }
        needsApproval = admission.reason() == Reason.APPROVAL_REQUIRED;
        Reading valid = readingFor(before);
        if (valid == null) {
            Admission held = CheckTransitions.unread(found, before, ledger.now());
            unread = held.operation();
            return held;
        }
        return valid.holds()
                ? CheckTransitions.cleared(admission, valid, ledger.now())
                : CheckTransitions.failed(before, valid, delivering, ledger.now());
    }

    private boolean isOvertakenIn(Operation found) {
        return readFor != null
                && readFor.id().equals(found.id())
                && !found.state().mayHaveEffect()
                && !write.isRevisionOf(found);
    }

    private @Nullable Reading readingFor(Operation operation) {
        if (reading == null
                || readFor == null
                || !readFor.id().equals(operation.id())
                || !ledger.isRecent(reading.at(), Reading.FRESH_MILLIS)) {
            return null;
        }
        // Copies that all found it false need not read again for one another.
        boolean confirms = !reading.holds()
                && operation.state() == State.FAILED
                && operation.sends().token() == readFor.sends().token();
        return confirms || operation.version() == readFor.version() ? reading : null;
    }

    /** Whether an operation that was not sent waits only for {@link #read}. */
    boolean isDue(Operation unsent) {
        return unread != null && unread.id().equals(unsent.id()) && unread.version() == unsent.version();
    }

    /** Why the latest read told nothing, or null. */
    @Nullable
    String whyUnreadable() {
        return unreadable == null ? null : unreadable.detail();
    }

    /** Each try reads anew. */
    void forget() {
        unread = null;
        readFor = null;
        reading = null;
        unreadable = null;
        reads = 0;
    }

    Future<?> read(Operation operation) {
        Precondition asked = Objects.requireNonNull(precondition);
        unread = null;
        readFor = operation;
        reading = null;
        staleCredential = false;
        if (++reads > MOST_READS) {
            return giveUp("each reading was out of date before it could be used", 0);
        }
        long began = ledger.now();
        Promise<Void> ended = Promise.promise();
        return services.offloader()
                .call(() -> asked.call(operation.id()))
                .compose(call -> services.attempts()
                        .sender()
                        .send(call, asked.timeout(), AttemptListener.holdingUntil(ended.future())))
                .onSuccess(SendResult::discardRemaining)
                .compose(sent -> take(sent, asked, operation, began))
                .recover(failure -> failure instanceof UnusableRequest
                        ? giveUp(String.valueOf(failure.getMessage()), 0)
                        : Future.failedFuture(failure))
                .andThen(done -> ended.complete());
    }

    private Future<Void> take(SendResult sent, Precondition asked, Operation operation, long began) {
        if (!(sent instanceof SendResult.Answered answered)) {
            return giveUp(sent.whyUnanswered(), 0);
        }
        long now = ledger.now();
        int status = answered.answer().status();
        staleCredential = asked.blamesCredential(status);
        if (status == 429 || status >= 500) {
            return giveUp("HTTP " + status, ResponseBodies.retryAt(answered.answer(), now));
        }
        if (!answered.whole()) {
            return giveUp("the answer was too large", 0);
        }
        // An answer may have lain unread while this process was stopped.
        if (!ledger.isRecent(began, asked.timeout())) {
            return giveUp("the answer came too late", 0);
        }
        return services.offloader()
                .call(() -> asked.read(operation.id(), answered.answer(), now))
                .andThen(read -> reading = read.result())
                .mapEmpty();
    }

    private Future<Void> giveUp(String why, long retryAt) {
        unreadable = new Outcome.TryLater(
                retryAt,
                "its precondition could not be read: " + why
                        + (needsApproval ? "; once it is read, the write needs approval" : ""));
        return Future.succeededFuture();
    }
}
