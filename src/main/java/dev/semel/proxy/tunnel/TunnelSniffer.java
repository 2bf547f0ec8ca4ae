package dev.semel.proxy.tunnel;

import dev.semel.operation.Reason;
import dev.semel.policy.HostRule;
import dev.semel.upstream.CloseOnError;
import dev.semel.upstream.ConnectFailure;
import dev.semel.upstream.Origin;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Waits for a tunnel's first bytes, then reads it as HTTP/1, decrypts it, lets it through unprotected, or ends it. */
final class TunnelSniffer extends ChannelInboundHandlerAdapter {
    /** A client that is silent for this long may be waiting for the server's greeting, as with SSH or SMTP. */
    private static final long SILENCE_MILLIS = 300;

    private final Tunnel tunnel;
    private final Channel client;
    private final Origin origin;
    private final HostRule rule;
    private final ByteBuf seen = Unpooled.buffer(0);
    private @Nullable Channel listening;
    private boolean decided;

    TunnelSniffer(Tunnel tunnel, HostRule rule, boolean decrypted) {
        this.tunnel = tunnel;
        this.rule = rule;
        client = tunnel.client();
        origin = new Origin(tunnel.destination(), decrypted);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        if (!origin.tls()) {
            awaitSilence(context);
        }
    }

    private void awaitSilence(ChannelHandlerContext context) {
        if (rule == HostRule.INSPECT) {
            tunnel.context().upstream().timers().after(SILENCE_MILLIS, () -> listenForGreeting(context));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf bytes) {
            seen.writeBytes(bytes);
        }
        ReferenceCountUtil.release(message);
        TunnelProtocol protocol = decided ? TunnelProtocol.UNDECIDED : TunnelProtocol.of(seen);
        if (protocol == TunnelProtocol.UNDECIDED) {
            return;
        }
        stopListening();
        // A redirected client's own proxy would be a way round, so its CONNECT is read, and refused there.
        if (protocol == TunnelProtocol.HTTP_1 || (protocol == TunnelProtocol.CONNECT && tunnel.redirected())) {
            tunnel.serveHttp().accept(origin);
            handOver(context);
        } else if (protocol == TunnelProtocol.TLS && !origin.tls()) {
            client.config().setAutoRead(false);
            tunnel.context()
                    .upstream()
                    .handshakes()
                    .withClient(this::engine)
                    .onSuccess(tls -> decrypt(context, tls))
                    .onFailure(bug -> {
                        tunnel.context().telemetry().bug(bug);
                        client.close();
                    });
        } else if (rule == HostRule.GUARD) {
            refuse(Reason.DESTINATION_DENIED, "the tunnel does not carry HTTP/1, and a route protects this host");
        } else {
            client.config().setAutoRead(false);
            dial().onSuccess(target -> letThrough(context, target))
                    .onFailure(failure -> refuse(
                            Reason.UPSTREAM_FAILED, ConnectFailure.from(failure).why()));
        }
    }

    private void decrypt(ChannelHandlerContext context, SslHandler tls) {
        if (client.isActive()) {
            CloseOnError.addAhead(client, tls, new CaDistrustDetector(tunnel), new TunnelSniffer(tunnel, rule, true));
            client.config().setAutoRead(true);
            handOver(context);
        }
    }

    private SSLEngine engine() {
        SSLEngine engine = tunnel.context()
                .authority()
                .serverContext(origin.destination().host())
                .createSSLEngine();
        engine.setUseClientMode(false);
        engine.setHandshakeApplicationProtocolSelector(
                (self, offered) -> offered.contains("http/1.1") ? "http/1.1" : "");
        return engine;
    }

    private Future<Channel> dial() {
        return tunnel.context().upstream().dialer().open(origin.destination(), origin.tls());
    }

    private void refuse(Reason reason, String why) {
        tunnel.log(reason, 0, why);
        client.close();
    }

    private void letThrough(ChannelHandlerContext context, Channel target) {
        tunnel.log(Reason.UNPROTECTED, 200, "the tunnel does not carry HTTP/1");
        if (!client.isActive()) {
            target.close();
            return;
        }
        CloseOnError.addAhead(client, new TunnelRelay(target, new TunnelPermit(tunnel, now -> now != HostRule.GUARD)));
        CloseOnError.addAhead(target, new TunnelRelay(client));
        handOver(context);
    }

    private void handOver(ChannelHandlerContext context) {
        client.pipeline().remove(this);
        context.fireChannelRead(seen).fireChannelReadComplete();
    }

    /** Silence alone decides nothing, or a slow client's writes would go unprotected. */
    private void listenForGreeting(ChannelHandlerContext context) {
        if (decided) {
            return;
        }
        dial().onSuccess(target -> {
            if (decided) {
                target.close();
                return;
            }
            listening = target;
            CloseOnError.addAhead(target, new ChannelInboundHandlerAdapter() {
                @Override
                public void channelRead(ChannelHandlerContext greeted, Object greeting) {
                    if (decided || isHttpAnswer((ByteBuf) greeting)) {
                        ReferenceCountUtil.release(greeting);
                        target.close();
                    } else {
                        decided = true;
                        letThrough(context, target);
                        target.pipeline().remove(this);
                        greeted.fireChannelRead(greeting);
                    }
                }
            });
            target.config().setAutoRead(true);
        });
    }

    /** An HTTP server may break a long silence with a 408. */
    private static boolean isHttpAnswer(ByteBuf greeting) {
        return greeting.toString(StandardCharsets.ISO_8859_1).startsWith("HTTP/");
    }

    private void stopListening() {
        decided = true;
        if (listening != null) {
            listening.close();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent && !decided) {
            context.close();
        } else if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            // A client that waits for its turn to shake hands is not silent.
            awaitSilence(context);
        }
        context.fireUserEventTriggered(event);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        stopListening();
    }
}
