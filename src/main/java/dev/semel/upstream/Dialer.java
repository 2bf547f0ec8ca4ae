package dev.semel.upstream;

import dev.semel.http.Destination;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import io.netty.resolver.NoopAddressResolverGroup;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.impl.ContextInternal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens connections to targets, directly or through the upstream proxy. A new channel does not read until told to. */
public final class Dialer {
    private static final int CONNECT_MILLIS = 10_000;
    private static final long REFUSAL_WAIT_MILLIS = 250;

    private final EventLoop loop;
    private final Bootstrap bootstrap;
    private final TargetTrust trust;
    private final Resolver resolver;
    private final Upstream upstream;
    private final ConnectionPool pool;
    private final Predicate<Destination> direct;
    private final @Nullable Destination proxy;
    private final @Nullable String proxyAuthorization;

    Dialer(ContextInternal context, Upstream.Settings settings, Upstream upstream, ConnectionPool pool) {
        this.upstream = upstream;
        this.pool = pool;
        loop = context.nettyEventLoop();
        direct = settings.direct();
        resolver = new Resolver(loop);
        trust = new TargetTrust(settings.extraRoots(), new NoClientCertificate(this::askedForCertificate));
        bootstrap = new Bootstrap()
                .group(loop)
                .channelFactory(context.owner().transport().channelFactory(false))
                .resolver(NoopAddressResolverGroup.INSTANCE)
                .option(ChannelOption.AUTO_READ, false)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS);
        URI url = settings.proxy();
        proxy = url == null
                ? null
                : new Destination(url.getHost().replaceAll("[\\[\\]]", ""), url.getPort() < 0 ? 80 : url.getPort());
        proxyAuthorization = url == null || url.getUserInfo() == null
                ? null
                : "Basic "
                        + Base64.getEncoder().encodeToString(url.getUserInfo().getBytes(StandardCharsets.UTF_8));
    }

    /** A stream of bytes to the destination, inside verified TLS if asked. Fails only with {@link ConnectFailure}. */
    public Future<Channel> open(Destination destination, boolean tls) {
        Future<Channel> plain = reach(destination);
        return explained(tls ? plain.compose(channel -> secure(channel, destination)) : plain);
    }

    private Future<Channel> reach(Destination destination) {
        Destination relay = relayTo(destination);
        return relay == null ? connect(destination, null) : connect(relay, destination);
    }

    /** Corporate proxies tend to refuse tunnels to port 80, so plain HTTP goes to them in absolute form. */
    Future<UpstreamConnection> connection(Origin origin, int headLimit) {
        Destination destination = origin.destination();
        if (origin.tls()) {
            return explained(reach(destination).compose(channel -> secureConnection(channel, origin, headLimit)));
        }
        Destination relay = relayTo(destination);
        String prefix = relay == null ? "" : "http://" + destination.authority();
        String authorization = relay == null ? null : proxyAuthorization;
        return explained(connect(relay == null ? destination : relay, null))
                .map(channel -> new UpstreamConnection(channel, origin, pool, headLimit, prefix, authorization));
    }

    private Future<UpstreamConnection> secureConnection(Channel plain, Origin origin, int headLimit) {
        TargetProfile target = pool.profile(origin);
        long requestsBefore = target.certificateRequests();
        long began = System.nanoTime();
        return secure(plain, origin.destination(), "http/1.1").transform(handshake -> {
            boolean inDoubt = target.asksForCertificate() && !target.hasAnswered();
            if (handshake.failed()) {
                UnsupportedTarget unsupported = UnsupportedTarget.provedBy(handshake.cause(), target);
                boolean requestedNow = target.certificateRequests() > requestsBefore;
                if (unsupported == null
                        && inDoubt
                        && requestedNow
                        && !(handshake.cause() instanceof SslHandshakeTimeoutException)) {
                    unsupported = UnsupportedTarget.CLIENT_CERTIFICATE;
                }
                return Future.failedFuture(
                        unsupported == null ? handshake.cause() : ConnectFailure.because(unsupported));
            }
            UpstreamConnection connection = new UpstreamConnection(plain, origin, pool, headLimit, "", null);
            if (target.hasAnswered() || !(inDoubt || agreedProtocol(plain).isEmpty())) {
                return Future.succeededFuture(connection);
            }
            return unlessRefused(
                    connection,
                    System.nanoTime() - began,
                    () -> inDoubt
                            ? Future.succeededFuture(ConnectFailure.because(UnsupportedTarget.CLIENT_CERTIFICATE))
                            : whyClosed(connection));
        });
    }

    /**
     * Some targets refuse a client only after the handshake, and give no reason: in TLS 1.3 one without a certificate,
     * and servers of HTTP/2 one that did not offer it. While nothing has been written, that costs no unknown.
     */
    private Future<UpstreamConnection> unlessRefused(
            UpstreamConnection connection, long handshakeNanos, Supplier<Future<ConnectFailure>> why) {
        Promise<Boolean> open = Promise.promise();
        connection.channel().closeFuture().addListener(closed -> open.tryComplete(false));
        upstream.timers()
                .after(REFUSAL_WAIT_MILLIS + Math.min(1_000, handshakeNanos / 1_000_000), () -> open.tryComplete(true));
        return open.future()
                .compose(kept ->
                        kept ? Future.succeededFuture(connection) : why.get().compose(Future::failedFuture));
    }

    /** A target that closed after agreeing on no protocol is offered HTTP/2 alone, in a handshake and nothing more. */
    private Future<ConnectFailure> whyClosed(UpstreamConnection closed) {
        UnsupportedTarget known = closed.refusedAs();
        if (known != null) {
            return Future.succeededFuture(ConnectFailure.because(known));
        }
        Destination destination = closed.origin().destination();
        return reach(destination)
                .compose(plain -> secure(plain, destination, "h2"))
                .transform(handshake -> {
                    boolean http2 = handshake.succeeded()
                            && agreedProtocol(handshake.result()).equals("h2");
                    if (handshake.succeeded()) {
                        handshake.result().close();
                    }
                    return Future.succeededFuture(
                            http2 ? ConnectFailure.because(UnsupportedTarget.HTTP_2) : ConnectFailure.closedAtOnce());
                });
    }

    private static String agreedProtocol(Channel secured) {
        return Objects.toString(
                secured.pipeline().get(SslHandler.class).engine().getApplicationProtocol(), "");
    }

    private @Nullable Destination relayTo(Destination destination) {
        return proxy == null || direct.test(destination) ? null : proxy;
    }

    private static <T> Future<T> explained(Future<T> opening) {
        return opening.recover(failure -> Future.failedFuture(ConnectFailure.from(failure)));
    }

    private Future<Channel> connect(Destination hop, @Nullable Destination beyond) {
        return resolver.resolve(hop.host())
                .compose(addresses ->
                        addresses.stream().anyMatch(each -> upstream.ownPorts().include(each, hop.port()))
                                ? Future.failedFuture(ConnectFailure.ownPort())
                                : connectToFirst(addresses, hop.port(), beyond));
    }

    private Future<Channel> connectToFirst(List<InetAddress> addresses, int port, @Nullable Destination beyond) {
        InetSocketAddress address = new InetSocketAddress(addresses.get(0), port);
        Future<Channel> connected = beyond == null ? connectTo(address) : tunnelThrough(address, beyond);
        return addresses.size() == 1
                ? connected
                : connected.recover(failure -> connectToFirst(addresses.subList(1, addresses.size()), port, beyond));
    }

    private Future<Channel> connectTo(InetSocketAddress address, ChannelHandler... handlers) {
        Sockets sockets = upstream.sockets();
        if (!sockets.hasRoomForTarget()) {
            pool.closeUnused();
        }
        if (sockets.hasRoomForTarget()) {
            ChannelFuture connecting = bootstrap
                    .clone()
                    .handler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            sockets.add(channel);
                            CloseOnError.addAhead(channel, handlers);
                        }
                    })
                    .connect(address);
            // Netty has no channel to register if the system gave no socket.
            if (!(connecting.cause() instanceof ChannelException)) {
                return whenDone(connecting, connecting.channel());
            }
        }
        sockets.warnOfDescriptors();
        return Future.failedFuture(ConnectFailure.noDescriptor());
    }

    private Future<Channel> tunnelThrough(InetSocketAddress relay, Destination destination) {
        HttpHeaders fields = new DefaultHttpHeaders();
        if (proxyAuthorization != null) {
            fields.add("Proxy-Authorization", proxyAuthorization);
        }
        HttpProxyHandler handshake = new HttpProxyHandler(relay, fields);
        return connectTo(InetSocketAddress.createUnresolved(destination.host(), destination.port()), handshake)
                .compose(channel -> whenDone(handshake.connectFuture(), channel));
    }

    private Future<Channel> secure(Channel channel, Destination destination, String... protocols) {
        return upstream.handshakes()
                .withTarget(channel, () -> trust.engine(destination, protocols))
                .onFailure(failure -> channel.close())
                .compose(tls -> whenDone(tls.handshakeFuture(), channel));
    }

    /** A handshake's steps run on a worker, and some on the loop, which must know before the handshake ends. */
    private void askedForCertificate(Destination asking) {
        if (loop.inEventLoop()) {
            pool.profile(new Origin(asking, true)).askedForCertificate();
        } else {
            loop.execute(() -> askedForCertificate(asking));
        }
    }

    /** A failure waits a turn, so that nobody acts on it while Netty is still taking the channel apart. */
    private Future<Channel> whenDone(io.netty.util.concurrent.Future<?> step, Channel channel) {
        Promise<Channel> done = Promise.promise();
        step.addListener(ended -> {
            if (ended.isSuccess()) {
                done.complete(channel);
            } else {
                loop.execute(() -> done.fail(ended.cause()));
                channel.close();
            }
        });
        return done.future();
    }
}
