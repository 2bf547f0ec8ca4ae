package dev.semel.proxy;

import dev.semel.runtime.Timers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;

/**
 * Tells a caller that has left from one that has only half-closed, by writing single bytes that the response would have
 * anyway. A caller that has left resets the connection, which fails the next write. One that reads notices nothing.
 */
final class HalfCloseProbe {
    static final String VERSION = "HTTP/1.1 ";

    /** From another machine the reset takes a while to come back. */
    private static final long[] PAUSES_MILLIS = {100, 400, 2_000};

    private final Channel channel;
    private final Timers timers;
    private Spare spare = Spare.START_OF_HEAD;
    private int sentAhead;
    private boolean probed;

    /** The bytes that can be written ahead at this point of the response. */
    enum Spare {
        START_OF_HEAD,
        ZEROS_BEFORE_CHUNK_SIZE,
        NONE
    }

    HalfCloseProbe(Channel channel, Timers timers) {
        this.channel = channel;
        this.timers = timers;
    }

    void start() {
        now();
        schedule(0);
    }

    /** On loopback the reset for the first byte fails the second. */
    void now() {
        writeByte();
        writeByte();
    }

    private void schedule(int round) {
        if (round < PAUSES_MILLIS.length && canWrite()) {
            timers.after(PAUSES_MILLIS[round], () -> {
                writeByte();
                schedule(round + 1);
            });
        }
    }

    private boolean canWrite() {
        return spare != Spare.NONE && sentAhead < VERSION.length() && channel.isActive();
    }

    private void writeByte() {
        if (canWrite()) {
            probed = true;
            char next = spare == Spare.START_OF_HEAD ? VERSION.charAt(sentAhead++) : '0';
            channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {(byte) next}));
        }
    }

    boolean hasProbed() {
        return probed;
    }

    /** Gives a head without the bytes that went ahead of it. {@code next} is what can be written once it has left. */
    ByteBuf trim(ByteBuf head, Spare next) {
        head.skipBytes(sentAhead);
        sentAhead = 0;
        spare = spare == Spare.NONE ? spare : next;
        return head;
    }

    void stop() {
        spare = Spare.NONE;
    }
}
