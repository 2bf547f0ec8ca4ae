package dev.semel.upstream;

import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.WriteBufferWaterMark;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Bounds the bytes that wait for slow readers. Whoever feeds a socket stops as soon as the kernel takes no more, so each
 * queue holds about one read. If all queues together pass their budget, the connection that has been stuck longest is
 * closed. Otherwise Java would block the event loop until it had buffers again.
 */
@ChannelHandler.Sharable
final class SendQueues extends ChannelDuplexHandler {
    private static final WriteBufferWaterMark MARKS = new WriteBufferWaterMark(2 << 10, 4 << 10);

    /** The part of a TLS record that the stopped source has read ahead. */
    private static final int HELD_BY_SOURCE = 32 << 10;

    /** In the order in which they got stuck. */
    private final Map<ChannelHandlerContext, Long> stuck = new LinkedHashMap<>();

    private final Consumer<String> warn;
    private long free;

    SendQueues(long budget, Consumer<String> warn) {
        free = budget;
        this.warn = warn;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.channel().config().setWriteBufferWaterMark(MARKS);
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        context.flush();
        Channel channel = context.channel();
        if (channel.isWritable() || !channel.isActive()) {
            return;
        }
        long queued = channel.bytesBeforeWritable();
        if (queued == Long.MAX_VALUE) {
            // Netty's word for a socket that is still read, but whose queue was dropped, as after a failed write.
            forget(context);
            return;
        }
        long bytes = queued + HELD_BY_SOURCE;
        free -= bytes - stuck.getOrDefault(context, 0L);
        stuck.put(context, bytes);
        while (free < 0) {
            ChannelHandlerContext longest = stuck.keySet().iterator().next();
            forget(longest);
            warn.accept("Connections that have stopped reading are being closed, to stay within --max-buffered.");
            // From here the close passes no TLS, whose goodbye would wait in the same queue.
            longest.close();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable()) {
            forget(context);
        }
        context.fireChannelWritabilityChanged();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        forget(context);
    }

    private void forget(ChannelHandlerContext context) {
        free += Objects.requireNonNullElse(stuck.remove(context), 0L);
    }
}
