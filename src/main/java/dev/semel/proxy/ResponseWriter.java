package dev.semel.proxy;

import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.proxy.HalfCloseProbe.Spare;
import dev.semel.upstream.ConnectionLogin;
import dev.semel.upstream.HttpFraming;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import org.jspecify.annotations.Nullable;

/** The answer to one request, framed for the client that sent it. */
final class ResponseWriter {
    private static final int SLICE = 32 << 10;

    private final ClientConnection connection;
    private final Channel channel;
    private final boolean headRequest;
    private final boolean oldClient;
    private final boolean requestHasBody;
    private final HalfCloseProbe probe;
    private final Promise<Long> callerEnd = Promise.promise();
    private boolean keepAlive;
    private Framing framing = Framing.NOT_BEGUN;
    /** Held back until the body begins, so that a caller can be probed until then. */
    private @Nullable ByteBuf unsentHead;

    /** How the client will know where the body ends. */
    private enum Framing {
        NOT_BEGUN,
        NO_BODY,
        LENGTH,
        CHUNKS,
        CLOSE
    }

    ResponseWriter(ClientConnection connection, Channel channel, RequestHead request) {
        this.connection = connection;
        this.channel = channel;
        headRequest = request.method().equals("HEAD");
        oldClient = request.oldClient();
        requestHasBody = request.length() != 0;
        keepAlive = request.keepAlive();
        probe = new HalfCloseProbe(channel, connection.proxy().context().timers());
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
        return framing != Framing.NOT_BEGUN;
    }

    boolean statesLength() {
        return framing == Framing.NO_BODY || framing == Framing.LENGTH;
    }

    /** The caller has closed, or half-closed. */
    void callerEnded() {
        callerEnd.tryComplete(System.nanoTime());
    }

    void onCallerEnd(Runnable work) {
        callerEnd.future().onSuccess(nanos -> work.run());
    }

    boolean callerHasEnded() {
        return callerEnd.future().isComplete() || !channel.isActive();
    }

    long callerEndedNanos() {
        return callerEnd.future().isComplete() ? callerEnd.future().result() : System.nanoTime();
    }

    /** It may have left, or only have nothing more to say. The two look the same until something is written. */
    void callerHalfClosed() {
        if (!callerHasEnded()) {
            probe.start();
        }
        callerEnded();
    }

    /** A caller that has half-closed gives no sign when it leaves, and may have done so since it was last probed. */
    void probeAgain() {
        if (callerHasEnded()) {
            probe.now();
        }
    }

    /** Whether a caller that has left would have been told from one that has half-closed. */
    boolean wasProbed() {
        return probe.hasProbed();
    }

    /** A head that another follows, or that ends HTTP on this connection. */
    void interim(int status, String phrase, Headers headers) {
        if (!oldClient || status >= 200) {
            Spare next = status == 101 || status >= 200 ? Spare.NONE : Spare.START_OF_HEAD;
            channel.writeAndFlush(probe.trim(encode(status, phrase, headers, HttpFraming.AS_GIVEN), next));
        }
    }

    Future<Boolean> whole(Response answer) {
        boolean bodiless = hasNoBody(answer.status());
        int length = answer.body().length;
        framing = bodiless ? Framing.NO_BODY : Framing.LENGTH;
        ByteBuf head = probe.trim(head(answer, bodiless && length == 0 ? HttpFraming.AS_GIVEN : length), Spare.NONE);
        Future<Boolean> written =
                end(bodiless ? head : Unpooled.wrappedBuffer(head, Unpooled.wrappedBuffer(answer.body())));
        if (!written.isComplete()) {
            connection.holdUntil(written, length);
        }
        return written;
    }

    /** Begins an answer whose body follows in parts. */
    void begin(Response head) {
        if (hasNoBody(head.status())) {
            framing = Framing.NO_BODY;
        } else if (head.headers().first("Content-Length") != null) {
            framing = Framing.LENGTH;
        } else {
            framing = oldClient ? Framing.CLOSE : Framing.CHUNKS;
        }
        keepAlive &= framing != Framing.CLOSE;
        unsentHead = head(head, framing == Framing.CHUNKS ? HttpFraming.CHUNKED : HttpFraming.AS_GIVEN);
    }

    private boolean hasNoBody(int status) {
        return headRequest || status == 204 || status == 304;
    }

    private ByteBuf head(Response answer, long length) {
        keepAlive &= !requestHasBody || connection.hasWholeRequest();
        Headers headers = answer.headers();
        if (answer.status() == 401 && ConnectionLogin.isAskedForBy(headers)) {
            // Without it, browsers and Windows do not log in through a proxy (RFC 4559, 6).
            headers = headers.with("Proxy-Support", "Session-Based-Authentication");
        }
        if (!keepAlive || oldClient) {
            headers = headers.plus("Connection", keepAlive ? "keep-alive" : "close");
        }
        return encode(answer.status(), answer.phrase(), headers, length);
    }

    private static ByteBuf encode(int status, String phrase, Headers headers, long length) {
        return HttpFraming.head(HalfCloseProbe.VERSION + status + " " + phrase, headers, length);
    }

    /** Queues a part of the body until {@link #flush}, and takes {@code data} over. */
    void add(ByteBuf data) {
        if (framing == Framing.NO_BODY || !data.isReadable()) {
            data.release();
        } else {
            channel.write(takeHead(), channel.voidPromise());
            channel.write(framing == Framing.CHUNKS ? HttpFraming.chunk(data) : data, channel.voidPromise());
        }
    }

    Future<Boolean> flush() {
        connection.wrote();
        return whenWritten(channel.writeAndFlush(takeHead()));
    }

    private ByteBuf takeHead() {
        ByteBuf head = unsentHead;
        unsentHead = null;
        Spare next = framing == Framing.CHUNKS ? Spare.ZEROS_BEFORE_CHUNK_SIZE : Spare.NONE;
        return head == null ? Unpooled.EMPTY_BUFFER : probe.trim(head, next);
    }

    Future<Boolean> write(byte[] chunk) {
        add(Unpooled.wrappedBuffer(chunk));
        return flush();
    }

    Future<Boolean> finish(Headers trailers) {
        ByteBuf head = takeHead();
        return end(framing == Framing.CHUNKS ? Unpooled.wrappedBuffer(head, HttpFraming.lastChunk(trailers)) : head);
    }

    void abort() {
        probe.stop();
        channel.writeAndFlush(takeHead()).addListener(ChannelFutureListener.CLOSE);
    }

    private Future<Boolean> end(ByteBuf last) {
        probe.stop();
        return inSlices(last).andThen(written -> connection.responseEnded(keepAlive));
    }

    /** Only what the socket is about to take is encrypted, and copied out of the heap. */
    private Future<Boolean> inSlices(ByteBuf bytes) {
        while (bytes.readableBytes() > SLICE && channel.isActive()) {
            ChannelFuture writing = channel.writeAndFlush(bytes.readRetainedSlice(SLICE));
            if (!writing.isDone()) {
                return whenWritten(writing).compose(written -> inSlices(bytes));
            }
        }
        return whenWritten(channel.writeAndFlush(bytes));
    }

    private static Future<Boolean> whenWritten(ChannelFuture writing) {
        Promise<Boolean> written = Promise.promise();
        writing.addListener(ended -> written.complete(ended.isSuccess()));
        return written.future();
    }
}
