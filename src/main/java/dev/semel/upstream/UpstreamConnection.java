package dev.semel.upstream;

import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Response;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.nio.charset.StandardCharsets;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;

/** One HTTP/1.1 connection to a target, which carries one exchange at a time. */
public final class UpstreamConnection extends ChannelInboundHandlerAdapter {
    /** A close that follows a shorter pause is more likely a fault than an idle limit. */
    private static final long SHORTEST_RACE_MILLIS = 20;

    /** A close may lie unread for longer than this only if the process has been stopped. */
    private static final long FRESH_MILLIS = 500;

    private static final int REFUSAL_BYTES = 2 << 10;

    private final Channel channel;
    private final Origin origin;
    private final ConnectionPool pool;
    private final String targetPrefix;
    private final @Nullable String proxyAuthorization;
    private final ResponseDecoder decoder;
    private final TargetProfile target;
    private @Nullable Listener listener;
    private @Nullable ConnectionLogin owner;
    /** A head that waits for the start of its body, which may show an {@link UnsupportedTarget}. */
    private @Nullable Response refusal;

    private @Nullable UnsupportedTarget refusedAs;
    private Phase phase = Phase.AWAITING_HEAD;
    private boolean loggedIn;
    private boolean hadCredentials;
    private long idleBeforeMillis;
    private boolean keepAlive = true;
    private long idleSince;
    private long idleSinceByWallClock;
    private boolean probing;

    UpstreamConnection(
            Channel channel,
            Origin origin,
            ConnectionPool pool,
            int headLimit,
            String prefix,
            @Nullable String authorization) {
        this.channel = channel;
        this.origin = origin;
        this.pool = pool;
        targetPrefix = prefix;
        proxyAuthorization = authorization;
        decoder = new ResponseDecoder(headLimit);
        target = pool.profile(origin);
        // A target may answer and close before it has read the request. The write then fails, but the answer is there.
        channel.config().setAutoClose(false);
        CloseOnError.addAhead(channel, decoder, this);
        channel.config().setAutoRead(true);
    }

    /** How far the response to the current request has come. */
    private enum Phase {
        AWAITING_HEAD,
        INTERIM,
        FINAL
    }

    /** Hears one exchange, until it releases or closes the connection. */
    public interface Listener {
        /** A 1xx answer. */
        default void interim(HttpResponse response) {}

        void head(Response head);

        /** The connection releases {@code content} afterwards. */
        void body(HttpContent content);

        /** All that the socket had is read. */
        default void lull() {}

        /** The target can take more of the request. */
        void drained();

        /** The connection ended, or stopped making sense, before the answer did. */
        void cut();

        /** The target did not take the request, and the connection is closed. */
        void refused(UnsupportedTarget unsupported);
    }

    /** Begins an exchange, and gives its head for writing. {@code length} is as for {@link HttpFraming#head}. */
    public ByteBuf begin(Request request, long length, Listener heard) {
        listener = heard;
        decoder.expectAnswerTo(request.method());
        phase = Phase.AWAITING_HEAD;
        idleBeforeMillis = wasUsedBefore() ? idleMillis() : 0;
        if (probing) {
            // A short outage must not cut a request that waits for its answer.
            probing = false;
            setKeepAlive(60, 8);
        }
        Headers headers = withLogin(request);
        hadCredentials = headers.first("Authorization") != null;
        if (headers.first("Host") == null) {
            headers = headers.plus("Host", request.destination().hostHeader(request.tls()));
        }
        if (proxyAuthorization != null) {
            headers = headers.plus("Proxy-Authorization", proxyAuthorization);
        }
        return HttpFraming.head(
                request.method() + " " + targetPrefix + request.target() + " HTTP/1.1", headers, length);
    }

    private Headers withLogin(Request request) {
        Headers headers = request.headers().without(ConnectionLogin.TICKET);
        ConnectionLogin login = pool.login(request);
        String token = login == null ? null : login.token(origin);
        if (login != null && token != null) {
            owner = login;
            login.adopt(this);
            headers = headers.plus("Authorization", token);
        }
        loggedIn |= ConnectionLogin.isIn(headers);
        return headers;
    }

    public Channel channel() {
        return channel;
    }

    public boolean wasUsedBefore() {
        return idleSince != 0;
    }

    /** Ends an exchange whose request and answer are both whole. */
    public void release() {
        listener = null;
        boolean hasUser = !loggedIn || (owner != null && owner.holds(this));
        if (!(keepAlive && hasUser && isOpen() && channel.isWritable())) {
            close();
            return;
        }
        idleSince = System.nanoTime();
        idleSinceByWallClock = System.currentTimeMillis();
        channel.config().setAutoRead(true);
        if (!loggedIn) {
            pool.put(this);
        }
    }

    public void close() {
        listener = null;
        keepAlive = false;
        channel.close();
    }

    /** Shows the target just what a close would, but still hears an answer that it gives all the same. */
    public void halfClose() {
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        if (tls != null) {
            tls.closeOutbound();
        }
        ((DuplexChannel) channel).shutdownOutput();
    }

    /** Leaves HTTP after a 101: from now on {@code raw} gets the channel's bytes. */
    public void switchTo(ChannelHandler raw) {
        listener = null;
        keepAlive = false;
        channel.config().setAutoClose(true);
        channel.pipeline().replace(this, null, raw);
        channel.pipeline().remove(decoder);
    }

    boolean isOpen() {
        return channel.isActive();
    }

    /** For an idle connection. */
    boolean isStillOpen() {
        if (idleMillis() > FRESH_MILLIS) {
            Sockets.readNow(channel);
        }
        return isIdle();
    }

    /** A firewall, a change of network or a machine that dies ends a connection without a word. TCP's probes notice. */
    void probeWhileIdle() {
        if (!probing && idleMillis() > FRESH_MILLIS) {
            probing = true;
            setKeepAlive(1, 2);
        }
    }

    private void setKeepAlive(int seconds, int probes) {
        channel.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), seconds);
        channel.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), seconds);
        channel.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), probes);
    }

    boolean isIdle() {
        return listener == null && keepAlive && isOpen();
    }

    /** What the fault that ended this connection proved of its target, if anything. */
    @Nullable
    UnsupportedTarget refusedAs() {
        return refusedAs;
    }

    Origin origin() {
        return origin;
    }

    long idleMillis() {
        return (System.nanoTime() - idleSince) / 1_000_000;
    }

    /** The steady clock stands still while a laptop sleeps, and the target's does not. */
    long idleMillisWithSleep() {
        return Math.max(idleMillis(), System.currentTimeMillis() - idleSinceByWallClock);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            if (listener == null
                    || !(message instanceof HttpObject part)
                    || part.decoderResult().isFailure()) {
                // Bytes that nobody asked for would be taken for the next request's answer.
                cut();
            } else if (message instanceof HttpResponse response) {
                readHead(response, listener);
            } else if (phase != Phase.INTERIM && message instanceof HttpContent content) {
                keepAlive &= !(content instanceof LastHttpContent) || decoder.isBetweenAnswers();
                readBody(content, listener);
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void readHead(HttpResponse response, Listener heard) {
        HttpResponseStatus status = response.status();
        phase = status.code() < 200 ? Phase.INTERIM : Phase.FINAL;
        if (phase == Phase.INTERIM) {
            heard.interim(response);
            return;
        }
        keepAlive = HttpUtil.isKeepAlive(response);
        target.idleLimit().stated(response.headers().get("Keep-Alive"));
        target.answered(status.code());
        Response head = new Response(
                status.code(), status.reasonPhrase(), HttpFraming.endToEnd(response.headers()), new byte[0]);
        if (origin.tls() && UnsupportedTarget.mayShowAs(head.status())) {
            refusal = head;
        } else {
            heard.head(head);
        }
    }

    private void readBody(HttpContent content, Listener heard) {
        Response head = refusal;
        refusal = null;
        if (head != null) {
            ByteBuf data = content.content();
            String text = data.toString(
                    data.readerIndex(), Math.min(data.readableBytes(), REFUSAL_BYTES), StandardCharsets.ISO_8859_1);
            UnsupportedTarget unsupported = UnsupportedTarget.shownBy(head, text, hadCredentials, target);
            if (unsupported != null) {
                close();
                heard.refused(unsupported);
                return;
            }
            heard.head(head);
        }
        heard.body(content);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (listener != null) {
            listener.lull();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (listener != null && channel.isWritable()) {
            listener.drained();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        cut();
    }

    /** Heard before the close, which would otherwise pass for the end of an answer that has no length. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Listener heard = listener;
        refusedAs = phase == Phase.AWAITING_HEAD && !wasUsedBefore() ? UnsupportedTarget.provedBy(cause, target) : null;
        UnsupportedTarget unsupported = refusedAs;
        if (heard != null && unsupported != null) {
            close();
            heard.refused(unsupported);
        } else {
            cut();
        }
    }

    private void cut() {
        Listener heard = listener;
        if (heard == null && keepAlive && wasUsedBefore()) {
            target.idleLimit().closed(idleMillis(), System.nanoTime());
        } else if (heard != null && phase == Phase.AWAITING_HEAD && idleBeforeMillis >= SHORTEST_RACE_MILLIS) {
            target.idleLimit().lostRequest(idleBeforeMillis, System.nanoTime());
        }
        close();
        if (heard != null) {
            heard.cut();
        }
    }
}
