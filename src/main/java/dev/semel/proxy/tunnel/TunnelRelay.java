package dev.semel.proxy.tunnel;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.util.function.BooleanSupplier;

/** One direction of a tunnel. It reads only as fast as its peer writes, and passes a half close on. */
public final class TunnelRelay extends ChannelInboundHandlerAdapter {
    private final Channel peer;
    private final BooleanSupplier permit;

    public TunnelRelay(Channel peer) {
        this(peer, () -> true);
    }

    TunnelRelay(Channel peer, BooleanSupplier permit) {
        this.peer = peer;
        this.permit = permit;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        Channel channel = context.channel();
        channel.config()
                .setOption(ChannelOption.ALLOW_HALF_CLOSURE, channel.pipeline().get(SslHandler.class) == null);
        channel.config().setAutoRead(true);
        if (!channel.isActive()) {
            channelInactive(context);
        } else if (((DuplexChannel) channel).isInputShutdown()) {
            // The bytes that were read ahead come first.
            channel.eventLoop().execute(() -> passHalfClose(context));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        // After a 101, the decoder still hands over that message's empty end.
        if (!(bytes instanceof ByteBuf)) {
            ReferenceCountUtil.release(bytes);
            return;
        }
        if (!permit.getAsBoolean()) {
            ReferenceCountUtil.release(bytes);
            context.close();
            return;
        }
        peer.writeAndFlush(bytes, peer.voidPromise());
        if (!peer.isWritable()) {
            context.channel().config().setAutoRead(false);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isWritable()) {
            peer.config().setAutoRead(true);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            passHalfClose(context);
        }
        context.fireUserEventTriggered(event);
    }

    private void passHalfClose(ChannelHandlerContext context) {
        peer.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(flushed -> {
            if (((DuplexChannel) context.channel()).isOutputShutdown()) {
                context.close();
            } else {
                ((DuplexChannel) peer).shutdownOutput();
            }
        });
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        peer.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }
}
