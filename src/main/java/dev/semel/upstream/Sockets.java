package dev.semel.upstream;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.nio.AbstractNioChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** All sockets, to clients and to targets, and the file descriptors and read buffers that they share. */
public final class Sockets {
    /** For the ledger, the admin port, the resolver and files that are opened later. */
    private static final int RESERVED_DESCRIPTORS = 128;

    private final long descriptors = freeDescriptors();
    private final ReadSizes reads;
    private final SendQueues queues;
    private final Consumer<String> warn;
    private int open;

    Sockets(Executor loop, long queuedBytes, Consumer<String> warn) {
        this.warn = warn;
        queues = new SendQueues(queuedBytes, warn);
        reads = new ReadSizes(loop, () -> open);
    }

    /** Sets a new socket up, and counts it until it closes. */
    public void add(Channel channel) {
        channel.config().setAllocator(PooledByteBufAllocator.DEFAULT).setRecvByteBufAllocator(reads);
        channel.config().setOption(ChannelOption.TCP_NODELAY, true);
        channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
        channel.pipeline().addLast(queues, new CloseOnError());
        open++;
        channel.closeFuture().addListener(closed -> open--);
    }

    /** Clients leave a quarter of the descriptors for the connections that their requests need. */
    public boolean hasRoomForClient() {
        return open < usable() / 4 * 3;
    }

    boolean hasRoomForTarget() {
        return open < usable();
    }

    private long usable() {
        return Math.max(descriptors / 2, descriptors - RESERVED_DESCRIPTORS);
    }

    public void warnOfDescriptors() {
        warn.accept("Connections are being refused, because Semel is short of file descriptors; raise ulimit -n.");
    }

    /** Reads what has arrived, a close included, without waiting for the loop to notice it. */
    public static void readNow(Channel channel) {
        if (channel.isActive() && channel.unsafe() instanceof AbstractNioChannel.NioUnsafe socket) {
            socket.read();
        }
    }

    /** Only Linux says. Elsewhere the limit shows when a socket cannot be made. */
    private static long freeDescriptors() {
        try (Stream<Path> inUse = Files.list(Path.of("/proc/self/fd"))) {
            Matcher limit =
                    Pattern.compile("Max open files +(\\d+)").matcher(Files.readString(Path.of("/proc/self/limits")));
            return limit.find() ? Long.parseLong(limit.group(1)) - inUse.count() : Long.MAX_VALUE;
        } catch (IOException notLinux) {
            return Long.MAX_VALUE;
        }
    }
}
