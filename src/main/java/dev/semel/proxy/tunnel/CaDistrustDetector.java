package dev.semel.proxy.tunnel;

import dev.semel.operation.Reason;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.util.concurrent.TimeUnit;

/** Notices a client that rejects Semel's certificate, which would otherwise leave no trace on this side. */
final class CaDistrustDetector extends ChannelInboundHandlerAdapter {
    /** Node checks a certificate after the handshake, and then drops the connection without a word. */
    private static final long PROMPT_DROP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Tunnel tunnel;
    private long shookHandsAt;

    CaDistrustDetector(Tunnel tunnel) {
        this.tunnel = tunnel;
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake) {
            shookHandsAt = System.nanoTime();
            if (!handshake.isSuccess()) {
                report(context);
            }
        } else if (event instanceof SslCloseCompletionEvent close && close.isSuccess()) {
            context.pipeline().remove(this);
        }
        context.fireUserEventTriggered(event);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        context.pipeline().remove(this);
        context.fireChannelRead(message);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (System.nanoTime() - shookHandsAt < PROMPT_DROP_NANOS) {
            report(context);
        }
        context.fireChannelInactive();
    }

    private void report(ChannelHandlerContext context) {
        context.pipeline().remove(this);
        tunnel.log(
                Reason.CA_DISTRUSTED,
                0,
                "the client broke off the TLS handshake; make it trust ca.pem from the trust folder (semel env prints"
                        + " the variables), or give this host a route with action: pass");
    }
}
