package dev.semel.upstream;

import dev.semel.operation.Answer;
import dev.semel.operation.Call;
import dev.semel.operation.Destination;
import dev.semel.operation.Headers;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/** One HTTP/1.1 connection to a target, which carries one exchange at a time. */
public final class Link extends ChannelInboundHandlerAdapter {
    private final Channel channel;
    private final Address address;
    private final Pool pool;
    private final String targetPrefix;
    private final @Nullable String proxyAuthorization;
    private final AnswerDecoder decoder;
    private @Nullable Listener listener;
    private boolean interim;
    private boolean keepAlive = true;
    private long idleSince;

    Link(Channel channel, Address address, Pool pool, int headLimit, String prefix, @Nullable String authorization) {
        this.channel = channel;
        this.address = address;
        this.pool = pool;
        targetPrefix = prefix;
        proxyAuthorization = authorization;
        decoder = new AnswerDecoder(headLimit);
        CloseOnError.addAhead(channel, decoder, this);
        channel.config().setAutoRead(true);
    }

    record Address(Destination destination, boolean tls) {}

    /** Hears one exchange, until it releases or closes the link. */
    public interface Listener {
        /** A 1xx answer. */
        default void interim(HttpResponse response) {}

        void head(Answer head);

        /** The link releases {@code content} afterwards. */
        void body(HttpContent content);

        /** All that the socket had is read. */
        default void lull() {}

        /** The target can take more of the request. */
        void drained();

        /** The connection ended, or stopped making sense, before the answer did. */
        void cut();
    }

    /** Begins an exchange, and gives its head for writing. {@code length} is as for {@link Wire#head}. */
    public ByteBuf begin(Call call, long length, int room, Listener heard) {
        listener = heard;
        decoder.expectAnswerTo(call.method());
        Headers headers = call.headers();
        if (headers.first("Host") == null) {
            headers = headers.plus("Host", call.destination().hostHeader(call.tls()));
        }
        if (proxyAuthorization != null) {
            headers = headers.plus("Proxy-Authorization", proxyAuthorization);
        }
        StringBuilder line = new StringBuilder(Wire.USUAL_HEAD)
                .append(call.method())
                .append(' ')
                .append(targetPrefix)
                .append(call.target())
                .append(" HTTP/1.1");
        return Wire.head(channel.alloc(), line, headers, length, room);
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
        if (keepAlive && isOpen()) {
            idleSince = System.nanoTime();
            channel.config().setAutoRead(true);
            pool.put(this);
        } else {
            close();
        }
    }

    public void close() {
        listener = null;
        channel.close();
    }

    /** Leaves HTTP after a 101: from now on {@code raw} gets the channel's bytes. */
    public void switchTo(ChannelHandler raw) {
        listener = null;
        channel.pipeline().replace(this, null, raw);
        channel.pipeline().remove(decoder);
    }

    boolean isOpen() {
        return channel.isActive();
    }

    Address address() {
        return address;
    }

    long idleMillis() {
        return (System.nanoTime() - idleSince) / 1_000_000;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            if (listener != null && message instanceof Answer head) {
                interim = false;
                keepAlive = true;
                listener.head(head);
            } else if (listener == null
                    || !(message instanceof HttpObject part)
                    || part.decoderResult().isFailure()) {
                // Bytes that nobody asked for would be taken for the next request's answer.
                cut();
            } else if (message instanceof HttpResponse response) {
                readHead(response, listener);
            } else if (!interim && message instanceof HttpContent content) {
                keepAlive &= !(content instanceof LastHttpContent) || decoder.isBetweenAnswers();
                listener.body(content);
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void readHead(HttpResponse response, Listener heard) {
        interim = response.status().code() < 200;
        if (interim) {
            heard.interim(response);
        } else {
            keepAlive = HttpUtil.isKeepAlive(response);
            HttpResponseStatus status = response.status();
            heard.head(
                    new Answer(status.code(), status.reasonPhrase(), Wire.endToEnd(response.headers()), new byte[0]));
        }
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
        cut();
    }

    private void cut() {
        Listener heard = listener;
        close();
        if (heard != null) {
            heard.cut();
        }
    }
}
