package dev.semel.upstream;

import io.netty.channel.SingleThreadEventLoop;
import java.util.function.IntSupplier;

/**
 * Keeps the event loop from sleeping while one caller writes to a ledger and a target that are both close by. Each such
 * write would wake the loop four times, which takes longer than they take to answer. The loop goes on serving
 * meanwhile. Slow or overlapping writes turn this off for a while, so that they cost next to no processor time.
 */
final class BusyWait implements Runnable {
    private static final long QUICK_WRITE_NANOS = 2_000_000;
    private static final long NEXT_REQUEST_NANOS = 200_000;
    private static final int MOST_MISSES_IN_A_ROW = 3;
    private static final int WRITES_SKIPPED = 200;

    private final SingleThreadEventLoop loop;
    private final IntSupplier writes;
    private final Runnable nextTurn;
    private boolean polling;
    private long until;
    private int missesInARow;
    private int toSkip;

    BusyWait(SingleThreadEventLoop loop, IntSupplier writes) {
        this.loop = loop;
        this.writes = writes;
        nextTurn = () -> loop.execute(this);
    }

    void writeBegan() {
        if (toSkip > 0) {
            toSkip--;
        } else if (writes.getAsInt() == 1) {
            until = System.nanoTime() + QUICK_WRITE_NANOS;
            if (!polling) {
                polling = true;
                loop.execute(this);
            }
        }
    }

    void writeEnded() {
        if (polling && writes.getAsInt() == 0) {
            missesInARow = 0;
            until = System.nanoTime() + NEXT_REQUEST_NANOS;
        }
    }

    /** A loop that has a task looks at its sockets without blocking. */
    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public void run() {
        polling = writes.getAsInt() <= 1 && System.nanoTime() - until < 0;
        if (polling) {
            // The ledger or the target may be waiting for this very core.
            Thread.yield();
            loop.executeAfterEventLoopIteration(nextTurn);
        } else if (writes.getAsInt() > 0) {
            missesInARow = Math.min(missesInARow + 1, MOST_MISSES_IN_A_ROW);
            toSkip = missesInARow == MOST_MISSES_IN_A_ROW ? WRITES_SKIPPED : 0;
        }
    }
}
