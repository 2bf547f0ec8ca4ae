package dev.semel.ledger;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.impl.NetSocketInternal;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.impl.RedisURI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A line to a single server that goes round the Redis client, whose buffers and queues take an eighth of a lone write's
 * time. It waits for no replica.
 */
final class DirectLine extends ByteToMessageDecoder implements RedisLine {
    private static final byte[] EVAL = RedisScript.text("EVAL");
    private static final byte[] EVALSHA = RedisScript.text("EVALSHA");

    private final NetClient client;
    private final RedisURI server;
    private final @Nullable String password;
    private final Resp replies = new Resp();
    private final Deque<Promise<Result>> waiting = new ArrayDeque<>();
    private @Nullable ChannelHandlerContext wire;

    /** {@code password} is used if the URL has none. */
    DirectLine(NetClient client, String url, @Nullable String password) {
        this.client = client;
        server = new RedisURI(url);
        this.password = server.password() != null ? server.password() : password;
    }

    @Override
    public Future<?> open() {
        return client.connect(server.socketAddress())
                .compose(socket -> {
                    ChannelHandlerContext last = ((NetSocketInternal) socket).channelHandlerContext();
                    wire = last.pipeline().addBefore(last.name(), null, this).context(this);
                    return password == null
                            ? Future.succeededFuture()
                            : prepare("AUTH", Objects.requireNonNullElse(server.user(), "default"), password);
                })
                .compose(known -> server.select() == null
                        ? Future.succeededFuture()
                        : prepare("SELECT", server.select().toString()));
    }

    private Future<Result> prepare(String... words) {
        return send(Arrays.stream(words)
                .map(word -> word.getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new));
    }

    @Override
    public Future<Result> run(RedisScript script, boolean withSource, List<byte[]> keys, List<byte[]> arguments) {
        byte[][] words = new byte[3 + keys.size() + arguments.size()][];
        int count = 0;
        words[count++] = withSource ? EVAL : EVALSHA;
        words[count++] = withSource ? script.source() : script.sha();
        words[count++] = RedisScript.text(keys.size());
        for (int i = 0; i < keys.size(); i++) {
            words[count++] = keys.get(i);
        }
        for (int i = 0; i < arguments.size(); i++) {
            words[count++] = arguments.get(i);
        }
        return send(words);
    }

    private Future<Result> send(byte[][] words) {
        if (wire == null || !wire.channel().isActive()) {
            return Future.failedFuture(RedisFault.UNSENT.asFailure());
        }
        ByteBuf bytes;
        try {
            byte[] command = Resp.command(words);
            bytes = wire.alloc().ioBuffer(command.length).writeBytes(command);
        } catch (OutOfMemoryError noRoom) {
            return Future.failedFuture(noRoom);
        }
        Promise<Result> reply = Promise.promise();
        waiting.add(reply);
        wire.writeAndFlush(bytes, wire.voidPromise());
        return reply.future();
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf input, List<Object> unused) {
        Response reply = replies.read(input);
        if (reply instanceof Throwable error) {
            waiting.remove().fail(error);
        } else if (reply != null) {
            waiting.remove().complete(new Result(reply, true));
        }
    }

    /** After a reply that could not be read, the next could be taken for another command's. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        giveUp(context);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        super.channelInactive(context);
        giveUp(context);
    }

    /** Whatever the cause, the commands that wait may have run. */
    private void giveUp(ChannelHandlerContext context) {
        List<Promise<Result>> unanswered = List.copyOf(waiting);
        wire = null;
        waiting.clear();
        context.close();
        unanswered.forEach(reply -> reply.fail(RedisFault.UNREACHABLE.asFailure()));
    }

    @Override
    public void close() {
        client.close();
    }
}
