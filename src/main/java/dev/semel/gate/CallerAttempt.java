package dev.semel.gate;

import dev.semel.attempt.Attempt;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.route.Write;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.BodySink;
import dev.semel.upstream.SendResult;
import io.vertx.core.Promise;
import org.jspecify.annotations.Nullable;

/** Listens to an attempt for the caller that waits for it, and holds its answer until that is handed over. */
final class CallerAttempt implements AttemptListener {
    private final Gate gate;
    private final Caller caller;
    private final ReceiptTracker receipt;
    private final Write write;
    private final Operation reserved;
    private final Attempt attempt;
    private final Drill drill;
    private final Promise<Void> stored = Promise.promise();
    private @Nullable SendResult unclaimed;
    private boolean streaming;
    private boolean overdue;

    CallerAttempt(Gate gate, Caller caller, ReceiptTracker receipt, Write write, Operation reserved, Attempt attempt) {
        this.gate = gate;
        this.caller = caller;
        this.receipt = receipt;
        this.write = write;
        this.reserved = reserved;
        this.attempt = attempt;
        drill = reserved.sends().total() == 1 ? gate.drill() : Drill.NONE;
    }

    /** Once overdue, the request has left, and the question is only whether to go on reading its stream. */
    @Override
    public boolean stillWanted() {
        return overdue ? caller.isPresent() : caller.confirmPresent() && attempt.stillWanted();
    }

    @Override
    public @Nullable BodySink stream(Response head) {
        streaming = drill == Drill.NONE && !overdue && caller.isPresent() && caller.delivers() == null;
        return streaming ? caller.stream(head, reserved) : null;
    }

    @Override
    public boolean isStreaming() {
        return streaming;
    }

    @Override
    public boolean endsAnswer(byte[] chunk) {
        return attempt.endsAnswer(chunk);
    }

    @Override
    public long moreTime() {
        if (!write.proposal().patient() || receipt.isMissed() || caller.delivers() != null || gate.isDraining()) {
            return 0;
        }
        attempt.prolong(write.proposal().timeout());
        return write.proposal().timeout();
    }

    @Override
    public void deadlinePassed() {
        overdue = true;
    }

    @Override
    public void occupy(Runnable giveBack) {
        stored.future().onSuccess(done -> giveBack.run());
    }

    /** What the attempt is judged by, which in a drill is not what came. */
    SendResult heard(SendResult sent) {
        unclaimed = sent;
        if (!(sent instanceof SendResult.Answered) || drill != Drill.LOSE_TARGET_ANSWER) {
            return sent;
        }
        discardAnswer();
        return new SendResult.MaybeSent(UnknownCause.DRILL, null);
    }

    /** The answer's memory is given back once the ledger has the result. */
    void releaseOnceStored() {
        gate.services().retryQueue().afterWrites(reserved.id().slot(), stored::tryComplete);
    }

    CallerResult handOver(Operation operation, SendResult.Answered answered) {
        if (drill == Drill.LOSE_AGENT_ANSWER) {
            return new CallerResult.Silence(Reason.FORWARDED, operation, "the drill dropped the answer");
        }
        unclaimed = null;
        return new CallerResult.Original(operation, answered.answer(), answered.remaining());
    }

    void discardAnswer() {
        if (unclaimed != null) {
            unclaimed.discardRemaining();
            unclaimed = null;
        }
    }

    void close() {
        discardAnswer();
        releaseOnceStored();
    }
}
