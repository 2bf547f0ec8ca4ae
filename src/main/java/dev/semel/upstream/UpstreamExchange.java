package dev.semel.upstream;

import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.runtime.Timers;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request on its way to a target, with the one fact that matters most: whether its first byte was written. */
final class UpstreamExchange implements UpstreamConnection.Listener {
    private static final int SLICE = 64 << 10;
    /** How long past the deadline a late answer is still listened for. */
    private static final long LINGER_MILLIS = 60_000;

    private final Upstream upstream;
    private final Request request;
    private final AttemptListener listener;
    private final long deadlineNanos;

    private Promise<SendResult> result = Promise.promise();
    private Timers.Timer deadline;
    private Timers.@Nullable Timer linger;
    /** Null for as long as no byte has been written. */
    private @Nullable UpstreamConnection connection;

    private @Nullable ResponseReader reader;
    private @Nullable ChannelFuture lastWrite;
    private int written;

    UpstreamExchange(Upstream upstream, Request request, long millis, AttemptListener listener) {
        this.upstream = upstream;
        this.request = request;
        this.listener = listener;
        deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        deadline = upstream.timers().after(millis, this::deadlinePassed);
    }

    Future<SendResult> start() {
        upstream.connection(request, false).onComplete(connecting -> {
            if (connecting.succeeded()) {
                send(connecting.result());
            } else {
                ConnectFailure failure = ConnectFailure.from(connecting.cause());
                end(new SendResult.NotSent(failure.why(), failure.blamesTarget()));
            }
        });
        return result.future();
    }

    private void send(UpstreamConnection connected) {
        boolean tooLate = result.future().isComplete() || isOverdue();
        if (tooLate || !listener.stillWanted()) {
            connected.release();
            end(tooLate ? SendResult.NotSent.TOO_LATE : SendResult.NotSent.CALLER_LEFT);
            return;
        }
        if (!connected.isOpen()) {
            end(new SendResult.NotSent(ConnectFailure.closedAtOnce().why(), true));
            return;
        }
        // From here on the request counts as sent.
        connection = connected;
        byte[] body = request.body();
        boolean bodiless = body.length == 0
                && request.headers().first("Content-Length") == null
                && !request.method().startsWith("P");
        written = Math.min(body.length, SLICE);
        ByteBuf head = connected.begin(request, bodiless ? HttpFraming.AS_GIVEN : body.length, this);
        write(connected.channel(), Unpooled.wrappedBuffer(head, Unpooled.wrappedBuffer(body, 0, written)));
        drained();
    }

    /** Slices keep a large body from being copied whole into socket buffers. */
    @Override
    public void drained() {
        byte[] body = request.body();
        while (connection != null
                && written < body.length
                && connection.channel().isWritable()
                && !isOverdue()) {
            int from = written;
            written = Math.min(body.length, from + SLICE);
            write(connection.channel(), Unpooled.wrappedBuffer(body, from, written - from));
        }
    }

    /** The promise is noted first, because the flush may call for the next slice. */
    private void write(Channel channel, ByteBuf slice) {
        ChannelPromise promise = channel.newPromise();
        lastWrite = promise;
        channel.writeAndFlush(slice, promise);
    }

    private boolean isOverdue() {
        return System.nanoTime() - deadlineNanos >= 0;
    }

    private boolean isWhollyWritten() {
        return written == request.body().length && lastWrite != null && lastWrite.isSuccess();
    }

    @Override
    public void head(Response head) {
        if (connection != null) {
            reader = new ResponseReader(connection, head, upstream.answerBuffer(), listener, this::end);
            reader.begin(upstream.timers());
        }
    }

    @Override
    public void body(HttpContent content) {
        if (content instanceof LastHttpContent && connection != null) {
            if (isWhollyWritten()) {
                connection.release();
            } else {
                connection.close();
            }
        }
        if (reader != null) {
            reader.add(content);
        }
    }

    @Override
    public void lull() {
        if (reader != null) {
            reader.lull();
        }
    }

    /** It does not count for the breaker, whose refusal would hide the cause. */
    @Override
    public void refused(UnsupportedTarget unsupported) {
        end(new SendResult.NotSent(unsupported.why(), false));
    }

    @Override
    public void cut() {
        if (reader != null) {
            reader.cut();
        }
        end(new SendResult.MaybeSent(UnknownCause.CONNECTION_LOST, null));
    }

    private void deadlinePassed() {
        long more = isWhollyWritten() ? listener.moreTime() : 0;
        if (more > 0) {
            deadline = upstream.timers().after(more, this::deadlinePassed);
            return;
        }
        listener.deadlinePassed();
        if (connection == null) {
            end(new SendResult.NotSent("connecting timed out", true));
        } else if (isWhollyWritten() && upstream.lingering().tryAcquire()) {
            Promise<SendResult> onTime = result;
            result = Promise.promise();
            linger = upstream.timers().after(LINGER_MILLIS, this::lingered);
            onTime.complete(new SendResult.MaybeSent(UnknownCause.TIMEOUT, result.future()));
        } else {
            giveUp(connection);
        }
    }

    private void lingered() {
        if (reader != null && reader.isWatched() && listener.stillWanted()) {
            linger = upstream.timers().after(LINGER_MILLIS, this::lingered);
        } else if (connection != null) {
            giveUp(connection);
        }
    }

    /** A reset also drops what the kernel has not sent, which must not land after the deadline. */
    private void giveUp(UpstreamConnection connected) {
        if (connected.isOpen()) {
            connected.channel().config().setOption(ChannelOption.SO_LINGER, 0);
            connected.channel().pipeline().firstContext().close();
        }
        connected.close();
        if (reader != null) {
            reader.cut();
        }
        end(new SendResult.MaybeSent(UnknownCause.TIMEOUT, null));
    }

    private void end(SendResult outcome) {
        deadline.cancel();
        if (linger != null) {
            linger.cancel();
            linger = null;
            upstream.lingering().release();
        }
        result.tryComplete(outcome);
    }
}
