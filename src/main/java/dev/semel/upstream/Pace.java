package dev.semel.upstream;

import io.netty.channel.SingleThreadEventLoop;

/** When the event loop takes the steps of writes: at once for a write that is alone, and in batches for many. */
public final class Pace {
    private final SingleThreadEventLoop loop;
    private final BusyWait busyWait;
    private int writes;

    Pace(SingleThreadEventLoop loop) {
        this.loop = loop;
        busyWait = new BusyWait(loop, () -> writes);
    }

    /** Counts a request that may turn out to be a write, until {@link #end}. */
    public void begin() {
        writes++;
    }

    /** It is a write, and now waits for the ledger. */
    public void expectQuickReplies() {
        busyWait.writeBegan();
    }

    public void end() {
        writes--;
        busyWait.writeEnded();
    }

    /**
     * Under load a step waits until the loop has read its sockets. Many writes then take the same step back to back,
     * which keeps its code in the processor's cache and wakes each peer once for all of them.
     */
    public void step(Runnable step) {
        if (writes <= 1) {
            step.run();
        } else {
            loop.execute(step);
        }
    }
}
