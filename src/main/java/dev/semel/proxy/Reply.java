package dev.semel.proxy;

import dev.semel.operation.Answer;
import dev.semel.operation.Headers;
import dev.semel.upstream.Outlet;
import dev.semel.upstream.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import org.jspecify.annotations.Nullable;

/** The answer to one request, framed for the client that asked. */
final class Reply implements Outlet {
    private static final int SMALL_BODY = 2 << 10;

    private final ClientConnection connection;
    private final Channel channel;
    private final boolean headRequest;
    private final boolean oldClient;
    private final boolean requestHasBody;
    private boolean keepAlive;
    private boolean begun;
    private boolean chunked;
    private boolean bodiless;
    /** Held back so that a small body leaves in the same packet. */
    private @Nullable ByteBuf unsentHead;

    Reply(ClientConnection connection, Channel channel, RequestHead request) {
        this.connection = connection;
        this.channel = channel;
        headRequest = request.method().equals("HEAD");
        oldClient = request.oldClient();
        requestHasBody = request.length() != 0;
        keepAlive = request.keepAlive();
    }

    Channel channel() {
        return channel;
    }

    ClientConnection connection() {
        return connection;
    }

    boolean requestHasBody() {
        return requestHasBody;
    }

    void closeAfterwards() {
        keepAlive = false;
    }

    boolean hasBegun() {
        return begun;
    }

    /** A head that another follows, or that ends HTTP on this connection. */
    void interim(int status, String phrase, Headers headers) {
        if (!oldClient || status >= 200) {
            channel.writeAndFlush(Wire.head(channel.alloc(), line(status, phrase), headers, Wire.AS_GIVEN, 0));
        }
    }

    Future<Boolean> whole(Answer answer) {
        bodiless = hasNoBody(answer.status());
        int length = answer.body().length;
        ByteBuf bytes = head(answer, bodiless && length == 0 ? Wire.AS_GIVEN : length, length);
        Future<Boolean> written = end(bodiless ? bytes : bytes.writeBytes(answer.body()));
        if (!written.isComplete()) {
            connection.holdUntil(written, length);
        }
        return written;
    }

    /** Begins an answer whose body follows in parts. */
    void begin(Answer head) {
        bodiless = hasNoBody(head.status());
        boolean framed = bodiless || head.headers().first("Content-Length") != null;
        chunked = !framed && !oldClient;
        keepAlive &= framed || chunked;
        unsentHead = head(head, chunked ? Wire.CHUNKED : Wire.AS_GIVEN, SMALL_BODY);
    }

    private boolean hasNoBody(int status) {
        return headRequest || status == 204 || status == 304;
    }

    private ByteBuf head(Answer answer, long length, int room) {
        begun = true;
        keepAlive &= !requestHasBody || connection.hasWholeRequest();
        Headers headers = answer.headers();
        if (!keepAlive || oldClient) {
            headers = headers.plus("Connection", keepAlive ? "keep-alive" : "close");
        }
        return Wire.head(channel.alloc(), line(answer.status(), answer.phrase()), headers, length, room);
    }

    private static StringBuilder line(int status, String phrase) {
        return new StringBuilder(Wire.USUAL_HEAD)
                .append("HTTP/1.1 ")
                .append(status)
                .append(' ')
                .append(phrase);
    }

    /** Queues a part of the body until {@link #flush}, and takes {@code data} over. */
    void add(ByteBuf data) {
        if (bodiless || !data.isReadable()) {
            data.release();
            return;
        }
        ByteBuf framed = chunked ? Wire.chunk(channel.alloc(), data) : data;
        if (unsentHead != null && unsentHead.writableBytes() >= framed.readableBytes()) {
            unsentHead.writeBytes(framed);
            framed.release();
        } else {
            channel.write(takeHead(), channel.voidPromise());
            channel.write(framed, channel.voidPromise());
        }
    }

    Future<Boolean> flush() {
        return whenWritten(channel.writeAndFlush(takeHead()));
    }

    private ByteBuf takeHead() {
        ByteBuf head = unsentHead;
        unsentHead = null;
        return head == null ? Unpooled.EMPTY_BUFFER : head;
    }

    @Override
    public Future<Boolean> write(byte[] chunk) {
        add(Unpooled.wrappedBuffer(chunk));
        return flush();
    }

    @Override
    public Future<Boolean> finish() {
        return finish(Headers.NONE);
    }

    Future<Boolean> finish(Headers trailers) {
        if (!chunked) {
            return end(takeHead());
        }
        channel.write(takeHead(), channel.voidPromise());
        return end(Wire.lastChunk(channel.alloc(), trailers));
    }

    @Override
    public void abort() {
        channel.writeAndFlush(takeHead()).addListener(ChannelFutureListener.CLOSE);
    }

    private Future<Boolean> end(ByteBuf last) {
        return whenWritten(channel.writeAndFlush(last)).andThen(written -> connection.replyEnded(keepAlive));
    }

    private static Future<Boolean> whenWritten(ChannelFuture writing) {
        if (writing.isDone()) {
            return Future.succeededFuture(writing.isSuccess());
        }
        Promise<Boolean> written = Promise.promise();
        writing.addListener(ended -> written.complete(ended.isSuccess()));
        return written.future();
    }
}
