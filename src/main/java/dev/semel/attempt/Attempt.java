package dev.semel.attempt;

import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.Memo;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.route.Write;
import dev.semel.runtime.BodyBuffer;
import dev.semel.telemetry.TraceSpan;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One reserved attempt, in its three steps: send, judge and record. It is its own listener if no caller waits. */
public final class Attempt implements AttemptListener {
    private static final Outcome UNREAD =
            new Outcome.Lost(UnknownCause.INCONCLUSIVE_ANSWER, "there was no memory to spare for reading the answer");

    private static final SendResult PAUSED = new SendResult.NotSent(Outcome.Unsent.PAUSED.detail(), false);
    private static final SendResult PAUSES_UNKNOWN = new SendResult.NotSent(StopSwitch.NOT_KNOWN.detail(), false);
    private static final SendResult STALE = new SendResult.NotSent("its precondition was read too long before", false);

    private final AttemptRunner runner;
    private final Ledger ledger;
    private final Write write;
    private final Operation reserved;
    private final TraceSpan within;
    private final TraceSpan span;
    private final Predicate<byte[]> endOfAnswer;
    private final long beganNanos = System.nanoTime();
    private final Promise<Void> finished = Promise.promise();
    private AttemptListener listener = this;

    /** Why it was held back at the last moment, if it was. */
    private @Nullable SendResult withheld;

    /** What came back, what that proves, and how long the target took. */
    public record Judged(SendResult sent, Outcome outcome, long upstreamNanos) {}

    /**
     * An attempt that has ended. Whoever takes this must pipe or discard the rest of its answer.
     *
     * @param stored false if the ledger has yet to learn of it
     */
    public record Recorded(Judged judged, Operation operation, boolean stored) {}

    Attempt(AttemptRunner runner, Write write, Operation reserved, TraceSpan within) {
        this.runner = runner;
        this.write = write;
        this.reserved = reserved;
        this.within = within;
        span = within.request(reserved.isBeingResent() ? "resend" : "attempt", reserved);
        ledger = runner.ledger();
        endOfAnswer = write.endOfAnswer();
    }

    /** The only place where a protected write leaves for its target. */
    public Future<SendResult> send(Request outgoing, AttemptListener heardBy) {
        listener = heardBy;
        withheld = null;
        return runner.stopSwitch()
                .catchUp()
                .compose(
                        current -> runner.stopSwitch().stops(write, reserved)
                                ? Future.succeededFuture(PAUSED)
                                : runner.sender()
                                        .send(outgoing, timeLeft(), heardBy)
                                        .compose(sent -> unlessWithheld(sent, outgoing)),
                        failure -> Future.succeededFuture(PAUSES_UNKNOWN));
    }

    /** If connecting outlasted what was known of the pauses, no byte has left, and it waits for newer knowledge. */
    private Future<SendResult> unlessWithheld(SendResult sent, Request outgoing) {
        if (withheld == null || !sent.equals(SendResult.NotSent.CALLER_LEFT)) {
            return Future.succeededFuture(sent);
        }
        return withheld.equals(PAUSES_UNKNOWN) ? send(outgoing, listener) : Future.succeededFuture(withheld);
    }

    public Future<Judged> judge(SendResult sent) {
        long nanos = System.nanoTime() - beganNanos;
        if (sent instanceof SendResult.Answered answered) {
            return judgeAnswer(answered)
                    .compose(outcome -> noteAnswer(answered, outcome).map(new Judged(sent, outcome, nanos)));
        }
        // The sender calls every "no" from stillWanted a caller that left.
        if (sent.equals(SendResult.NotSent.CALLER_LEFT) && timeLeft() <= 0) {
            return judge(SendResult.NotSent.TOO_LATE);
        }
        if (sent instanceof SendResult.NotSent && hasApprovalExpired()) {
            return Future.succeededFuture(new Judged(sent, Outcome.Unsent.APPROVAL_EXPIRED, nanos));
        }
        Outcome outcome = sent instanceof SendResult.MaybeSent maybe
                ? new Outcome.Lost(maybe.cause(), maybe.cause().code())
                : new Outcome.Unsent(((SendResult.NotSent) sent).detail());
        return Future.succeededFuture(new Judged(sent, outcome, nanos));
    }

    /**
     * Keeps an excerpt for operators, and never fails. They read a completed write's answer where it is stored for
     * replays, but without a key that goes too soon for whoever approved it.
     */
    private Future<?> noteAnswer(SendResult.Answered answered, Outcome outcome) {
        boolean wanted = !(outcome instanceof Outcome.Applied) || (reserved.approval() != null && !reserved.keyed());
        if (!wanted || !answered.whole() || answered.room() == BodyBuffer.Room.PAST_BUDGET) {
            return Future.succeededFuture();
        }
        return runner.offloader()
                .call(() -> write.excerpt(answered.answer()))
                .onSuccess(excerpt -> {
                    if (excerpt != null) {
                        ledger.noteMemo(
                                reserved,
                                new Memo(Memo.Kind.ANSWER, reserved.sends().sentAt(), excerpt));
                    }
                })
                .otherwiseEmpty();
    }

    /** An answer that Semel is too short of memory to read may be a refusal inside a 200. */
    private Future<Outcome> judgeAnswer(SendResult.Answered answered) {
        if (answered.room() == BodyBuffer.Room.PAST_BUDGET && write.isJudgedByBody()) {
            return Future.succeededFuture(UNREAD);
        }
        long now = ledger.now();
        return runner.offloader()
                .call(() -> write.judge(answered.answer(), answered.whole(), reserved, now))
                .recover(failure -> failure instanceof OutOfMemoryError
                        ? Future.succeededFuture(UNREAD)
                        : Future.failedFuture(failure));
    }

    /** Stores the outcome, and any answer that comes after the deadline too. Never fails. */
    public Future<Recorded> record(Judged judged) {
        span.end(judged.outcome(), statusOf(judged.sent()));
        if (judged.outcome() instanceof Outcome.Lost lost && !reserved.isBeingResent()) {
            runner.telemetry().becameUnknown(runner.recorder().settled(reserved, lost), lost.cause());
        }
        if (!(judged.sent() instanceof SendResult.NotSent)) {
            runner.telemetry().upstreamTime(judged.upstreamNanos());
        }
        return within.step("ledger record").until(store(judged), Recorded::operation);
    }

    /** The target's status; 0 if it gave no answer. */
    public static int statusOf(SendResult sent) {
        return sent instanceof SendResult.Answered given ? given.answer().status() : 0;
    }

    private Future<Recorded> store(Judged judged) {
        Future<SendResult> late = judged.sent() instanceof SendResult.MaybeSent maybe ? maybe.late() : null;
        return runner.recorder().record(reserved, judged).compose(recorded -> {
            // A caller that is being streamed to waits for the end, however late.
            if (late != null && listener.isStreaming()) {
                return late.compose(this::judge).compose(this::store);
            }
            if (late != null) {
                late.onSuccess(this::storeLateAnswer);
            }
            return Future.succeededFuture(recorded);
        });
    }

    private void storeLateAnswer(SendResult late) {
        if (late instanceof SendResult.Answered answered) {
            answered.discardRemaining();
            judgeAnswer(answered)
                    .onSuccess(outcome -> runner.recorder().recordLater(reserved, outcome))
                    .onFailure(runner.telemetry()::bug);
        }
    }

    /** The request is wholly written, so a lease that is renewed too late costs an unknown, and never a second send. */
    public void prolong(long millis) {
        long deadline = Math.max(ledger.now(), ledger.earliest(reserved.sends().sentAt())) + millis;
        runner.recorder()
                .amend(reserved, (current, now) -> AttemptTransitions.prolong(current, reserved, deadline, now));
    }

    /** The sender's own deadline stands still while the machine is suspended. */
    @Override
    public boolean stillWanted() {
        if (timeLeft() <= 0) {
            return false;
        }
        withheld = obstacle();
        return withheld == null;
    }

    private @Nullable SendResult obstacle() {
        if (!runner.stopSwitch().catchUp().succeeded()) {
            return PAUSES_UNKNOWN;
        }
        if (runner.stopSwitch().stops(write, reserved)) {
            return PAUSED;
        }
        // A resend goes by no reading, because the first attempt may have changed the answer.
        Reading reading = reserved.isBeingResent() ? null : reserved.revision().reading();
        return reading != null && !ledger.isRecent(reading.at(), Reading.FRESH_MILLIS) ? STALE : null;
    }

    @Override
    public boolean endsAnswer(byte[] chunk) {
        return endOfAnswer.test(chunk);
    }

    @Override
    public void occupy(Runnable giveBack) {
        finished.future().onSuccess(done -> giveBack.run());
    }

    /** Gives back the memory of an answer that it heard itself. */
    public void releaseAnswer() {
        finished.tryComplete();
    }

    /** For how long it may still begin. The clock may have moved on since it was reserved. */
    private long timeLeft() {
        SavedRequest saved = reserved.saved();
        // Only the confirmed reservation shows for certain that no loss has been accepted since the request was saved.
        if (saved != null && reserved.isBeingDelivered() && saved.predatesLoss(ledger.generation(reserved.id()))) {
            return 0;
        }
        return hasApprovalExpired()
                ? 0
                : ledger.timeLeft(reserved.sends().sentAt(), reserved.sends().deadline());
    }

    private boolean hasApprovalExpired() {
        Approval approval = reserved.approval();
        Approval.Decision decision = approval == null ? null : approval.decision();
        return approval != null
                && decision != null
                && !approval.covers(reserved.revision(), ledger.latest(decision.at()));
    }
}
