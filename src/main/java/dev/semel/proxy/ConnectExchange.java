package dev.semel.proxy;

import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.proxy.response.Problem;
import dev.semel.proxy.tunnel.Tunnel;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.codec.http.HttpContent;

/** A CONNECT. No client shows why one was refused, so whatever Semel has to say is said inside the tunnel. */
record ConnectExchange(ClientRequest request) implements Exchange {
    @Override
    public void content(HttpContent end) {
        ProxyServer proxy = request.server();
        Request head = request.head();
        Channel client = request.writer().channel();
        new Tunnel(
                        proxy.tunnels(),
                        client,
                        head.destination(),
                        false,
                        origin -> proxy.serveHttp(client, origin, Dispatcher.NOT_REDIRECTED, head.launch()))
                .open(this::establish)
                .onFailure(
                        failure -> request.refuse(Subject.UNMATCHED, Problem.unreachable(failure), ErrorDialect.PLAIN));
    }

    private void establish(ChannelHandler inside) {
        request.writer().interim(200, "Connection established", Headers.NONE);
        request.writer().connection().switchTo(inside);
    }
}
