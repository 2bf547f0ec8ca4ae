package dev.semel.upstream;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import java.util.concurrent.Executor;
import java.util.function.IntSupplier;

/** How much one socket reads at a time. Reads go to the heap, where Java's ciphers work. */
final class ReadSizes extends AdaptiveRecvByteBufAllocator {
    /** Every open socket may come to hold one read, so they share this memory, down to a record of TLS each. */
    private static final int HELD_BY_ALL = 8 << 20;

    private static final int TLS_RECORD = 16 << 10;

    /** A small write needs several turns of the loop, so the sockets that are busy must keep each turn short. */
    private static final int READ_IN_A_TURN = 512 << 10;

    private static final int SMALLEST = 4 << 10;

    private final Executor loop;
    private final IntSupplier openSockets;
    private int readsInThisTurn;
    private int readsInLastTurn;

    ReadSizes(Executor loop, IntSupplier openSockets) {
        this.loop = loop;
        this.openSockets = openSockets;
        // Whoever gets the bytes can stop the reading before more come.
        maxMessagesPerRead(1);
    }

    @Override
    @SuppressWarnings("deprecation")
    public Handle newHandle() {
        return new DelegatingHandle(super.newHandle()) {
            @Override
            public ByteBuf allocate(ByteBufAllocator allocator) {
                return allocator.heapBuffer(Math.min(guess(), nextShare()));
            }
        };
    }

    /** Counts a read, and gives the most that it may take. */
    int nextShare() {
        if (readsInThisTurn++ == 0) {
            loop.execute(this::endTurn);
        }
        int ofMemory = Math.max(TLS_RECORD, HELD_BY_ALL / Math.max(1, openSockets.getAsInt()));
        int ofTurn = Math.max(SMALLEST, READ_IN_A_TURN / Math.max(readsInThisTurn, readsInLastTurn));
        return Math.min(ofMemory, ofTurn);
    }

    private void endTurn() {
        readsInLastTurn = readsInThisTurn;
        readsInThisTurn = 0;
    }
}
