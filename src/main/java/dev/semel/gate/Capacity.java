package dev.semel.gate;

import dev.semel.http.Limits;
import dev.semel.telemetry.Telemetry;

/** Counts the requests in the gate. Those that wait have limits of their own, so that they cannot keep writes out. */
final class Capacity {
    /** So much of each waiting request is bounded by their number alone. */
    private static final int SMALL_REQUEST = 4 << 10;

    private static final int READS_A_SECOND = 500;
    private static final int BYTES_READ_A_SECOND = 4 << 20;

    private final Limits limits;
    private final Telemetry telemetry;
    private int writing;
    private int waiting;
    private long waitingBytes;

    Capacity(Limits limits, Telemetry telemetry) {
        this.limits = limits;
        this.telemetry = telemetry;
    }

    int writing() {
        return writing;
    }

    boolean isEmpty() {
        return writing + waiting == 0;
    }

    /** How seldom each waiting caller must read its record for all of them together to cost the ledger little. */
    long millisBetweenReads() {
        return Math.max(1_000L * waiting / READS_A_SECOND, 1_000 * waitingBytes / BYTES_READ_A_SECOND);
    }

    Place of(RequestContext context) {
        return new Place(context);
    }

    /** One request's place. Once it has waited it stays among those that wait, so it is never turned away later. */
    final class Place {
        private final RequestContext context;
        private boolean waits;
        private long bytes;

        private Place(RequestContext context) {
            this.context = context;
        }

        /** Counts it among the writes in flight. Whichever place it has by then is freed when its context closes. */
        void take() {
            writing++;
            context.onClose(this::free);
        }

        /** Moves it to the callers that wait, with the bytes that it holds. Gives whether there was room. */
        boolean moveToWaiting(long size) {
            if (waits) {
                return true;
            }
            long beyondSmall = Math.max(0, size - SMALL_REQUEST);
            if (waiting >= limits.waiting() || waitingBytes + beyondSmall > limits.waitingBytes()) {
                telemetry.warn(
                        waiting >= limits.waiting()
                                ? "A caller was answered without waiting, because " + waiting
                                        + " are waiting already (--max-waiting)."
                                : "A caller was answered without waiting, because large requests that wait may take only "
                                        + limits.waitingBytes() + " bytes (a sixteenth of --max-buffered).");
                return false;
            }
            free();
            waits = true;
            bytes = beyondSmall;
            waiting++;
            waitingBytes += bytes;
            context.client().leaveMemoryBudget();
            return true;
        }

        private void free() {
            if (waits) {
                waiting--;
                waitingBytes -= bytes;
            } else {
                writing--;
            }
        }
    }
}
