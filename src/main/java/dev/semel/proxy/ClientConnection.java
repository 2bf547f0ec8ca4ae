package dev.semel.proxy;

import dev.semel.upstream.Budget;
import dev.semel.upstream.Timers;
import dev.semel.upstream.Upstream;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A client's connection while it speaks HTTP/1: one exchange at a time, in order. */
final class ClientConnection extends ChannelInboundHandlerAdapter {
    private static final long LONGEST_IDLE_MILLIS = 600_000;
    private static final long LONGEST_STALL_MILLIS = 30_000;
    /** Closing on unread bytes sends a reset, which can destroy the answer before the client reads it. */
    private static final long LINGER_MILLIS = 5_000;

    private final Proxy proxy;
    private final Channel channel;
    private final Dispatcher dispatcher;
    private RequestDecoder decoder;
    private Exchange exchange = Exchange.DISCARD;
    private @Nullable Reply reply;
    private boolean requestEnded;
    private boolean replyEnded;
    private boolean closing;
    private long quietMillis;
    private long headMillis;

    ClientConnection(Proxy proxy, Channel channel, RequestDecoder decoder, Dispatcher dispatcher) {
        this.proxy = proxy;
        this.channel = channel;
        this.decoder = decoder;
        this.dispatcher = dispatcher;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            quietMillis = closing ? quietMillis : 0;
            if (message instanceof RequestHead request) {
                begin(request);
            } else if (message instanceof HttpRequest request) {
                begin(RequestHead.of(request, proxy.site().limits()));
            } else if (message instanceof HttpContent content) {
                read(content);
            }
        } catch (RuntimeException fault) {
            proxy.site().telemetry().bug(fault);
            channel.close();
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void begin(RequestHead request) {
        headMillis = 0;
        requestEnded = false;
        replyEnded = false;
        reply = new Reply(this, channel, request);
        exchange = dispatcher.begin(request, reply);
    }

    private void read(HttpContent content) {
        if (content.decoderResult().isFailure()) {
            breakOff("The body's chunks are malformed.");
            return;
        }
        boolean answeredEarly = replyEnded;
        requestEnded = content instanceof LastHttpContent;
        exchange.content(content);
        if (answeredEarly && requestEnded) {
            moveOn();
        }
    }

    private void breakOff(String cause) {
        exchange.end();
        exchange = Exchange.DISCARD;
        if (reply == null || reply.hasBegun()) {
            channel.close();
        } else {
            dispatcher.refuseUnread(reply, new Malformed(cause).problem());
        }
    }

    /** Hangs up on a caller that leaves a whole answer unread for long, or in memory that there is no room for. */
    void holdUntil(Future<Boolean> written, int bytes) {
        Upstream upstream = proxy.site().upstream();
        Budget.Share share = upstream.budget().share();
        // It counts threefold, because it lies outside the heap and so on top of the heap's ceiling.
        if (!share.occupy(3L * bytes)) {
            channel.pipeline().firstContext().close();
            return;
        }
        Timers.Timer hangUp = upstream.timers().after(LONGEST_STALL_MILLIS, channel::close);
        written.onComplete(ended -> {
            hangUp.cancel();
            share.release();
        });
    }

    boolean hasWholeRequest() {
        return requestEnded;
    }

    void replyEnded(boolean keepAlive) {
        replyEnded = true;
        closing = !keepAlive;
        quietMillis = 0;
        exchange.end();
        exchange = Exchange.DISCARD;
        if (requestEnded) {
            moveOn();
        } else if (closing) {
            renewDecoder(RequestDecoder::discardAll);
            SslHandler tls = channel.pipeline().get(SslHandler.class);
            if (tls != null) {
                tls.closeOutbound();
            } else {
                ((DuplexChannel) channel).shutdownOutput();
            }
        }
    }

    private void moveOn() {
        reply = null;
        if (closing) {
            channel.close();
        } else if (decoder.isBloated()) {
            renewDecoder(fresh -> {});
        } else {
            decoder.readNext(channel);
        }
    }

    /** The old one hands on what it has read ahead, which must not happen in the middle of an exchange's end. */
    private void renewDecoder(Consumer<RequestDecoder> prepare) {
        channel.eventLoop().execute(() -> {
            if (channel.pipeline().context(decoder) != null) {
                RequestDecoder old = decoder;
                decoder = proxy.newDecoder();
                prepare.accept(decoder);
                channel.config().setAutoRead(true);
                channel.pipeline().replace(old, null, decoder);
            }
        });
    }

    /** Leaves HTTP: from now on {@code raw} gets the channel's bytes, beginning with any that were read ahead. */
    void switchTo(ChannelHandler raw) {
        proxy.forget(this);
        exchange = Exchange.DISCARD;
        channel.config().setAutoRead(true);
        channel.pipeline().replace(this, null, raw);
        channel.pipeline().remove(decoder);
    }

    boolean isBusy() {
        return reply != null && !replyEnded;
    }

    void age(long millis) {
        quietMillis += millis;
        if (closing ? quietMillis > LINGER_MILLIS : reply == null && quietMillis > LONGEST_IDLE_MILLIS) {
            channel.close();
        } else if (reply == null) {
            headMillis = decoder.isMidHead() ? headMillis + millis : 0;
            if (headMillis > LONGEST_STALL_MILLIS) {
                channel.close();
            }
        } else if (exchange.isCollecting() && quietMillis > LONGEST_STALL_MILLIS) {
            breakOff("The body stopped arriving for " + LONGEST_STALL_MILLIS / 1000 + " s.");
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (channel.isWritable()) {
            exchange.writable();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        proxy.forget(this);
        exchange.end();
        if (reply != null) {
            reply.abort();
        }
    }
}
