package dev.semel.proxy;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.HostRule;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.proxy.response.Problem;
import dev.semel.upstream.CloseOnError;
import dev.semel.upstream.UnsupportedTarget;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.HttpContent;

/** A CONNECT. No client shows why one was refused, so whatever Semel has to say is said inside the tunnel. */
record ConnectExchange(ProxyServer proxy, ClientRequest request) implements Exchange {
    @Override
    public void content(HttpContent end) {
        ProxyContext context = request.context();
        Destination destination = request.head().destination();
        boolean ours = StatusQueries.serves(destination)
                || context.upstream().ownPorts().include(destination);
        HostRule rule = ours ? HostRule.GUARD : context.policy().host(destination);
        UnsupportedTarget unsupported =
                rule == HostRule.INSPECT ? proxy.tunnels().reasonFor(destination) : null;
        if (rule != HostRule.TUNNEL && unsupported == null) {
            establish(new TunnelSniffer(proxy, request, rule, false));
            return;
        }
        context.upstream().dialer().open(destination, false).onComplete(opened -> {
            if (opened.failed()) {
                request.refuse(Subject.UNMATCHED, Problem.unreachable(opened.cause()), ErrorDialect.PLAIN);
            } else if (!request.writer().channel().isActive()) {
                opened.result().close();
            } else {
                Reason reason = unsupported == null ? Reason.TUNNELLED : Reason.UNPROTECTED;
                request.log(Subject.UNMATCHED, reason, 200, null, unsupported == null ? "" : unsupported.why());
                TunnelPermit permit = new TunnelPermit(
                        request,
                        now -> now == HostRule.TUNNEL
                                || (unsupported != null && proxy.tunnels().mayGoUnprotected(destination)));
                establish(new TunnelRelay(opened.result(), permit));
                CloseOnError.addAhead(
                        opened.result(), new TunnelRelay(request.writer().channel()));
            }
        });
    }

    private void establish(ChannelHandler inside) {
        request.writer().interim(200, "Connection established", Headers.NONE);
        request.writer().connection().switchTo(inside);
    }
}
