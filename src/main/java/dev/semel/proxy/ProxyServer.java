package dev.semel.proxy;

import dev.semel.http.LaunchEvent;
import dev.semel.proxy.tunnel.LearntTunnels;
import dev.semel.proxy.tunnel.TunnelContext;
import dev.semel.runtime.MemoryBudget;
import dev.semel.upstream.CloseOnError;
import dev.semel.upstream.Origin;
import dev.semel.upstream.Sockets;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.impl.ContextInternal;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The listeners. They use Netty beneath Vert.x, whose server can neither decrypt a tunnel nor keep a message's form. */
public final class ProxyServer {
    private static final long ROUND_MILLIS = 5_000;

    private final ProxyContext context;
    private final Set<ClientConnection> speakingHttp = new HashSet<>();
    private final int mostConnections;

    /** Apart from the bodies' budget, so that reads still pass while writes fill that. */
    private final MemoryBudget heads;

    private final TunnelContext tunnels;

    private final McpSessionStreams sessionStreams = new McpSessionStreams();
    private final HeldCancellations heldCancellations = new HeldCancellations();

    private final List<Channel> listeners = new ArrayList<>();
    private int connections;

    public ProxyServer(ProxyContext context) {
        this.context = context;
        mostConnections = context.limits().connections();
        tunnels = new TunnelContext(
                context::policy,
                destination -> StatusQueries.serves(destination)
                        || context.upstream().ownPorts().include(destination),
                new LearntTunnels(context::policy, System::nanoTime),
                context.upstream(),
                context.authority(),
                context.telemetry());
        heads = new MemoryBudget(
                Math.max(context.limits().buffered() / 8, 64L * context.limits().headers()));
    }

    /** Gives the port that it listens on. */
    public Future<Integer> listen(InetSocketAddress address) {
        return bind(address, channel -> serveHttp(channel, null, Dispatcher.NOT_REDIRECTED, context.launch()))
                .onSuccess(port -> makeRounds());
    }

    /** Also listens for the connections to {@code dialledPort} that a firewall redirects to this address. */
    public Future<Integer> listenForRedirected(InetSocketAddress address, int dialledPort) {
        return bind(address, channel -> CloseOnError.addAhead(channel, new RedirectedConnection(this, dialledPort)));
    }

    private Future<Integer> bind(InetSocketAddress address, Consumer<Channel> serve) {
        ContextInternal loop = (ContextInternal) context.loop();
        ChannelFuture binding = new ServerBootstrap()
                .group(loop.nettyEventLoop())
                .channelFactory(loop.owner().transport().serverChannelFactory(false))
                .option(ChannelOption.SO_REUSEADDR, true)
                .handler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void exceptionCaught(ChannelHandlerContext listening, Throwable cannotAccept) {
                        context.upstream().sockets().warnOfDescriptors();
                        // The next handler pauses the listener.
                        listening.fireExceptionCaught(cannotAccept);
                    }
                })
                .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, serve);
                    }
                })
                .bind(address);
        listeners.add(binding.channel());
        Promise<Integer> bound = Promise.promise();
        binding.addListener(ended -> {
            if (ended.isSuccess()) {
                bound.complete(((InetSocketAddress) binding.channel().localAddress()).getPort());
            } else {
                bound.fail(ended.cause());
            }
        });
        return bound.future().onSuccess(context.upstream().ownPorts()::add);
    }

    private void accept(Channel channel, Consumer<Channel> serve) {
        Sockets sockets = context.upstream().sockets();
        if (connections >= mostConnections) {
            context.telemetry().warn("Connections are being refused, because " + mostConnections + " are open.");
            channel.close();
        } else if (!sockets.hasRoomForClient()) {
            sockets.warnOfDescriptors();
            channel.close();
        } else {
            connections++;
            channel.closeFuture().addListener(closed -> connections--);
            sockets.add(channel);
            serve.accept(channel);
        }
    }

    /** Reads HTTP/1 from a new connection, or from inside its tunnel. */
    void serveHttp(Channel channel, @Nullable Origin tunnel, int redirectedFrom, @Nullable LaunchEvent launch) {
        Dispatcher dispatcher = new Dispatcher(context, tunnel, redirectedFrom, launch);
        RequestDecoder decoder = newDecoder();
        ClientConnection connection = new ClientConnection(this, channel, decoder, dispatcher);
        speakingHttp.add(connection);
        CloseOnError.addAhead(channel, decoder, connection);
    }

    RequestDecoder newDecoder() {
        return new RequestDecoder(context.limits(), heads);
    }

    void forget(ClientConnection connection) {
        speakingHttp.remove(connection);
    }

    McpSessionStreams sessionStreams() {
        return sessionStreams;
    }

    HeldCancellations heldCancellations() {
        return heldCancellations;
    }

    ProxyContext context() {
        return context;
    }

    TunnelContext tunnels() {
        return tunnels;
    }

    /** One timer for all connections costs less than one for each request. */
    private void makeRounds() {
        context.timers().after(ROUND_MILLIS, () -> {
            List.copyOf(speakingHttp).forEach(connection -> connection.age(ROUND_MILLIS));
            makeRounds();
        });
    }

    public void stopListening() {
        listeners.forEach(Channel::close);
    }

    /** Whether no request is being answered. Tunnels do not count, because they may never end. */
    public boolean isIdle() {
        return speakingHttp.stream().noneMatch(ClientConnection::isBusy);
    }
}
