package dev.semel.proxy.tunnel;

import dev.semel.http.Destination;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.HostRule;
import dev.semel.upstream.CloseOnError;
import dev.semel.upstream.Origin;
import dev.semel.upstream.UnsupportedTarget;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.vertx.core.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A client's stream to one destination.
 *
 * @param redirected whether a firewall sent the client here, so that it has made no CONNECT
 * @param serveHttp takes the client over, once the stream is known to carry HTTP/1
 */
public record Tunnel(
        TunnelContext context,
        Channel client,
        Destination destination,
        boolean redirected,
        Consumer<Origin> serveHttp) {
    /** Gives {@code establish} the handler of the client's bytes. Fails if a destination that is relayed is unreachable. */
    public Future<Void> open(Consumer<ChannelHandler> establish) {
        HostRule rule = context.ours().test(destination)
                ? HostRule.GUARD
                : context.policies().get().host(destination);
        UnsupportedTarget unsupported =
                rule == HostRule.INSPECT ? context.learnt().reasonFor(destination) : null;
        if (rule != HostRule.TUNNEL && unsupported == null) {
            establish.accept(new TunnelSniffer(this, rule, false));
            return Future.succeededFuture();
        }
        return context.upstream()
                .dialer()
                .open(destination, false)
                .onSuccess(target -> relay(target, unsupported, establish))
                .mapEmpty();
    }

    private void relay(Channel target, @Nullable UnsupportedTarget unsupported, Consumer<ChannelHandler> establish) {
        if (!client.isActive()) {
            target.close();
            return;
        }
        log(
                unsupported == null ? Reason.TUNNELLED : Reason.UNPROTECTED,
                200,
                unsupported == null ? "" : unsupported.why());
        TunnelPermit permit = new TunnelPermit(
                this,
                now -> now == HostRule.TUNNEL
                        || (unsupported != null && context.learnt().mayGoUnprotected(destination)));
        establish.accept(new TunnelRelay(target, permit));
        CloseOnError.addAhead(target, new TunnelRelay(client));
    }

    void log(Reason reason, int status, String detail) {
        String method = redirected ? "-" : "CONNECT";
        context.telemetry().decided(Subject.UNMATCHED, method, destination, reason, status, null, detail);
    }
}
