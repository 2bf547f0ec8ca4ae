package dev.semel.gate;

import dev.semel.attempt.Recorder;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.State;
import org.jspecify.annotations.Nullable;

/** Tells the ledger whether one caller got its answer, which decides what the next identical request is. */
final class ReceiptTracker {
    private final Recorder recorder;
    private @Nullable Operation attempt;
    private boolean missed;

    ReceiptTracker(Recorder recorder) {
        this.recorder = recorder;
    }

    /** The caller's own attempt has begun. */
    void attempting(Operation reserved) {
        attempt = NoKeyRule.applies(reserved) && !reserved.isBeingDelivered() ? reserved : null;
        if (missed) {
            recordMiss();
        }
    }

    /** The caller hung up or cancelled. That is recorded at once, because its retry may come before the result. */
    void missed() {
        if (!missed) {
            missed = true;
            recordMiss();
        }
    }

    boolean isMissed() {
        return missed;
    }

    private void recordMiss() {
        Operation sent = attempt;
        if (sent != null) {
            recorder.amend(sent, (current, now) -> NoKeyRule.missed(current, sent, now));
        }
    }

    private boolean hasRecordedMissOf(Operation seen) {
        return missed
                && attempt != null
                && attempt.sends().token() == seen.sends().token();
    }

    void answered(CallerResult result, boolean reached, boolean tookAnswer) {
        Operation seen = result.operation();
        if (seen == null || seen.state() != State.COMPLETED) {
            return;
        }
        boolean awaited = seen.owed().unreceived() > 0;

        if (result instanceof CallerResult.Replay || result.reason() == Reason.ALREADY_COMPLETED) {
            if (awaited && reached) {
                recorder.markReceived(seen);
            } else if (awaited && (tookAnswer || !hasRecordedMissOf(seen))) {
                // One hang-up owes one answer, which the caller's retry may have taken already.
                recorder.amend(seen, (current, now) -> NoKeyRule.missedReplay(current, seen, now));
            }
        } else if (!reached || missed) {
            missed();
        } else if (result instanceof CallerResult.Original && attempt != null) {
            if (awaited) {
                recorder.markReceived(seen);
            } else {
                recorder.amend(seen, (current, now) -> NoKeyRule.receivedLate(current, seen, now));
            }
        }
    }
}
