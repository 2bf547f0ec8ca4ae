package dev.semel.proxy;

import dev.semel.http.Destination;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Subject;
import dev.semel.proxy.response.MalformedRequest;
import dev.semel.proxy.response.Problem;
import dev.semel.proxy.tunnel.ClientHello;
import dev.semel.proxy.tunnel.Tunnel;
import dev.semel.runtime.Timers;
import dev.semel.upstream.Origin;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.util.ReferenceCountUtil;
import org.jspecify.annotations.Nullable;

/**
 * The start of a connection that a firewall has redirected to Semel. TLS becomes a tunnel to the name in its hello, and
 * each plain request goes to its Host. The address that the client dialled is never used: routes go by name, so a client
 * could otherwise give one host's name and reach another.
 */
final class RedirectedConnection extends ChannelInboundHandlerAdapter {
    private static final long LONGEST_WAIT_MILLIS = 30_000;

    // TLS alerts (RFC 8446, 6), which are all that a client can be told before a handshake.
    private static final byte INTERNAL_ERROR = 80;
    private static final byte UNRECOGNIZED_NAME = 112;

    private final ProxyServer proxy;
    private final int dialledPort;
    private final ByteBuf seen = Unpooled.buffer(0);

    /** Null once the connection's fate is decided. */
    private Timers.@Nullable Timer deadline;

    RedirectedConnection(ProxyServer proxy, int dialledPort) {
        this.proxy = proxy;
        this.dialledPort = dialledPort;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        deadline = proxy.context()
                .timers()
                .after(
                        LONGEST_WAIT_MILLIS,
                        () -> refuse(context, "named no host within " + LONGEST_WAIT_MILLIS / 1000 + " s"));
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        seen.writeBytes((ByteBuf) message);
        ReferenceCountUtil.release(message);
        if (deadline == null || !seen.isReadable()) {
            return;
        }
        if (ClientHello.begins(seen)) {
            ClientHello hello = ClientHello.read(seen);
            if (hello != null) {
                follow(context, hello.serverName());
            }
        } else if (isText(seen.getByte(0))) {
            // Text that is not HTTP gets its 400 there.
            serveHttp(context, null);
            context.pipeline().remove(this);
            context.fireChannelRead(seen).fireChannelReadComplete();
        } else {
            refuse(context, "carries neither HTTP nor TLS");
        }
    }

    private static boolean isText(byte first) {
        return first > ' ' || first == '\r' || first == '\n';
    }

    private void follow(ChannelHandlerContext context, @Nullable String serverName) {
        if (serverName == null) {
            refuse(
                    context,
                    "has no TLS server name (SNI), as when a client calls an IP address; or its hello has two, is"
                            + " malformed, or is longer than " + (ClientHello.LONGEST >> 10) + " KiB");
            return;
        }
        try {
            open(context, RequestTarget.destination(serverName + ":" + dialledPort, 0));
        } catch (MalformedRequest malformed) {
            refuse(context, "has a TLS server name (SNI) that is not a host name");
        }
    }

    private void open(ChannelHandlerContext context, Destination destination) {
        stopWaiting();
        context.channel().config().setAutoRead(false);
        new Tunnel(proxy.tunnels(), context.channel(), destination, true, origin -> serveHttp(context, origin))
                .open(inside -> {
                    context.channel().config().setAutoRead(true);
                    context.pipeline().replace(this, null, inside);
                    context.fireChannelRead(seen).fireChannelReadComplete();
                })
                .onFailure(failure -> {
                    Problem problem = Problem.unreachable(failure);
                    end(context, destination, problem.reason(), problem.cause(), INTERNAL_ERROR);
                });
    }

    private void serveHttp(ChannelHandlerContext context, @Nullable Origin tunnel) {
        proxy.serveHttp(context.channel(), tunnel, dialledPort, proxy.context().launch());
    }

    private void refuse(ChannelHandlerContext context, String fault) {
        String cause = "A redirected connection to port " + dialledPort + " " + fault + ".";
        end(context, null, Reason.BAD_REQUEST, cause, UNRECOGNIZED_NAME);
    }

    private void end(
            ChannelHandlerContext context, @Nullable Destination destination, Reason reason, String cause, byte alert) {
        stopWaiting();
        proxy.context().telemetry().decided(Subject.UNMATCHED, "-", destination, reason, 0, null, cause);
        if (ClientHello.begins(seen)) {
            byte[] fatalAlert = {0x15, 3, 3, 0, 2, 2, alert};
            context.writeAndFlush(Unpooled.wrappedBuffer(fatalAlert));
        }
        context.close();
    }

    private void stopWaiting() {
        if (deadline != null) {
            deadline.cancel();
            deadline = null;
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && deadline != null) {
            context.close();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        stopWaiting();
    }
}
