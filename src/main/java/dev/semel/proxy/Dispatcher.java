package dev.semel.proxy;

import dev.semel.operation.Call;
import dev.semel.operation.Destination;
import dev.semel.operation.Headers;
import dev.semel.operation.Limits;
import dev.semel.operation.Subject;
import dev.semel.policy.Dialect;
import dev.semel.policy.Ruling;
import dev.semel.upstream.Wire;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import org.jspecify.annotations.Nullable;

/** Reads a request's head, and chooses what becomes of it. */
final class Dispatcher {
    private static final byte[] NO_BODY = new byte[0];
    private static final int LONGEST_KEPT_URL = 256;

    private final Proxy proxy;
    private final Site site;
    private final @Nullable Origin tunnel;
    private String lastUrl = "";
    private @Nullable Target lastTarget;

    Dispatcher(Proxy proxy, @Nullable Origin tunnel) {
        this.proxy = proxy;
        this.tunnel = tunnel;
        site = proxy.site();
    }

    Exchange begin(HttpRequest request, Reply reply) {
        if (request.decoderResult().cause() instanceof RequestDecoder.NoRoom) {
            refuseUnread(reply, Problem.noRoom());
            return Exchange.DISCARD;
        }
        try {
            checkFraming(request);
            if (request.method().equals(HttpMethod.CONNECT)) {
                return connect(request, reply);
            }
            return dispatch(request, new Asked(site, call(request), reply));
        } catch (Malformed malformed) {
            refuseUnread(reply, malformed.problem());
            return Exchange.DISCARD;
        }
    }

    private Exchange dispatch(HttpRequest request, Asked asked) {
        Call head = asked.head();
        if (StatusQueries.serves(head.destination())) {
            new StatusQueries(site).answer(asked);
        } else if (site.upstream().ownPorts().include(head.destination())) {
            asked.refuse(Subject.UNMATCHED, Problem.ownPort(), Dialect.PLAIN);
        } else {
            Ruling ruling = site.policy().screen(head);
            if (ruling instanceof Ruling.Pass pass) {
                return Passing.streamed(asked, pass.route(), request);
            } else if (ruling instanceof Ruling.NeedsBody needs) {
                return Collecting.begin(asked, needs, request, proxy);
            }
            asked.refuse((Ruling.Refuse) ruling);
        }
        return Exchange.DISCARD;
    }

    private Exchange connect(HttpRequest request, Reply reply) throws Malformed {
        if (tunnel != null || reply.requestHasBody()) {
            throw new Malformed("A CONNECT can have no body, and cannot come through another tunnel.");
        }
        Call head = new Call("CONNECT", false, Target.destination(request.uri(), 0), "", Headers.NONE, NO_BODY);
        return new Connect(proxy, new Asked(site, head, reply));
    }

    private Call call(HttpRequest request) throws Malformed {
        Target target = target(request.uri());
        Headers headers = Wire.endToEnd(request.headers());
        String authority = target.authority();
        if (authority != null && !authority.equals(headers.first("Host"))) {
            headers = headers.with("Host", authority);
        }
        Origin origin = target.origin();
        return new Call(request.method().name(), origin.tls(), origin.destination(), target.path(), headers, NO_BODY);
    }

    /** A connection tends to ask for the same URL again. */
    private Target target(String url) throws Malformed {
        if (lastTarget != null && url.equals(lastUrl)) {
            return lastTarget;
        }
        Target target = Target.parse(url, tunnel);
        if (url.length() <= LONGEST_KEPT_URL) {
            lastUrl = url;
            lastTarget = target;
        }
        return target;
    }

    /** Two parsers that disagree about where a request ends would let a write past unseen. */
    private void checkFraming(HttpRequest request) throws Malformed {
        Throwable fault = request.decoderResult().cause();
        Limits limits = site.limits();
        if (fault instanceof TooLongHttpLineException || request.uri().length() > limits.url()) {
            throw new Malformed(414, "The URL is longer than " + limits.url() + " bytes (--max-url).");
        }
        if (fault instanceof TooLongHttpHeaderException) {
            throw new Malformed(431, "The headers are longer than " + limits.headers() + " bytes (--max-headers).");
        }
        HttpVersion version = request.protocolVersion();
        if (fault != null || !(version.equals(HttpVersion.HTTP_1_1) || version.equals(HttpVersion.HTTP_1_0))) {
            throw new Malformed("The request is not well-formed HTTP/1: check its first line, its header names, and"
                    + " that it gives its body's length in only one way.");
        }
        if (request.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)
                && !(version.equals(HttpVersion.HTTP_1_1)
                        && String.join(",", request.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING))
                                .equalsIgnoreCase("chunked"))) {
            throw new Malformed("The only Transfer-Encoding that can be used is chunked, with HTTP/1.1.");
        }
        if (request.headers().getAll(HttpHeaderNames.HOST).size() > 1) {
            throw new Malformed("The request has more than one Host header.");
        }
    }

    void refuseUnread(Reply reply, Problem problem) {
        Destination destination = tunnel == null ? null : tunnel.destination();
        site.telemetry()
                .decided(
                        Subject.UNMATCHED, "-", destination, problem.reason(), problem.status(), null, problem.cause());
        reply.whole(problem.answer(Headers.NONE));
    }
}
