package dev.semel.proxy;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.LaunchEvent;
import dev.semel.http.Request;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.proxy.response.MalformedRequest;
import dev.semel.proxy.response.Problem;
import dev.semel.request.SignedHeaders;
import dev.semel.upstream.Origin;
import org.jspecify.annotations.Nullable;

/** Reads a request's head, and chooses what becomes of it. */
final class Dispatcher {
    static final int NOT_REDIRECTED = 0;

    private static final byte[] NO_BODY = new byte[0];

    private final ProxyContext context;
    private final @Nullable Origin tunnel;

    /** The port that the client dialled, if a firewall redirected it to Semel. */
    private final int redirectedFrom;

    /** The event of this Semel, or of the CONNECT that opened the tunnel. No request can overrule it. */
    private final @Nullable LaunchEvent launch;

    Dispatcher(ProxyContext context, @Nullable Origin tunnel, int redirectedFrom, @Nullable LaunchEvent launch) {
        this.launch = launch;
        this.context = context;
        this.tunnel = tunnel;
        this.redirectedFrom = redirectedFrom;
    }

    Exchange begin(RequestHead requestHead, ResponseWriter writer) {
        Problem refusal = requestHead.refusal();
        if (refusal != null) {
            refuseUnread(writer, refusal);
            return Exchange.DISCARD;
        }
        try {
            if (requestHead.method().equals("CONNECT")) {
                return connect(requestHead, writer);
            }
            return dispatch(
                    requestHead,
                    new ClientRequest(context, writer.connection().withLogin(resolve(requestHead)), writer));
        } catch (MalformedRequest malformed) {
            refuseUnread(writer, malformed.problem());
            return Exchange.DISCARD;
        }
    }

    private Exchange dispatch(RequestHead requestHead, ClientRequest request) {
        Request head = request.head();
        if (StatusQueries.serves(head.destination())) {
            new StatusQueries(context).answer(request);
        } else if (context.upstream().ownPorts().include(head.destination())) {
            request.refuse(Subject.UNMATCHED, Problem.ownPort(), ErrorDialect.PLAIN);
        } else {
            RouteDecision decision = context.policy().screen(head);
            if (decision instanceof RouteDecision.Pass pass) {
                if (request.isPaused(pass)) {
                    request.refuse(pass.route(), Problem.paused(), ErrorDialect.PLAIN);
                    return Exchange.DISCARD;
                }
                return PassThroughExchange.streamed(request, pass, requestHead, "");
            } else if (decision instanceof RouteDecision.Observe observe) {
                return PassThroughExchange.observed(
                        request, new ObservedCopy(request, context.policy(), observe.route()), requestHead);
            } else if (decision instanceof RouteDecision.NeedsBody needs) {
                return BufferedExchange.begin(request, needs, requestHead);
            }
            request.refuse((RouteDecision.Refuse) decision);
        }
        return Exchange.DISCARD;
    }

    private Exchange connect(RequestHead requestHead, ResponseWriter writer) throws MalformedRequest {
        if (redirectedFrom != NOT_REDIRECTED) {
            throw new MalformedRequest(
                    "A CONNECT cannot come on a redirected connection. Send it to Semel's proxy port.");
        }
        if (tunnel != null || writer.requestHasBody()) {
            throw new MalformedRequest("A CONNECT can have no body, and cannot come through another tunnel.");
        }
        Request head = new Request(
                "CONNECT",
                false,
                RequestTarget.destination(requestHead.url(), 0),
                "",
                Headers.NONE,
                NO_BODY,
                launchOf(requestHead));
        return new ConnectExchange(new ClientRequest(context, head, writer));
    }

    private @Nullable LaunchEvent launchOf(RequestHead requestHead) {
        return launch != null ? launch : requestHead.launch();
    }

    /** The request without its body, and with its destination worked out. */
    private Request resolve(RequestHead requestHead) throws MalformedRequest {
        RequestTarget target = redirectedFrom == NOT_REDIRECTED
                ? RequestTarget.parse(requestHead.url(), tunnel)
                : RequestTarget.redirected(
                        requestHead.url(), requestHead.headers().first("Host"), redirectedFrom, tunnel);
        Origin origin = target.origin();
        Request head = new Request(
                requestHead.method(),
                origin.tls(),
                origin.destination(),
                target.path(),
                requestHead.headers(),
                NO_BODY,
                launchOf(requestHead));
        String authority = target.authority();
        String host = head.headers().first("Host");
        // The URL's authority replaces Host (RFC 9112, 3.2.2), unless that would break a signature.
        boolean keepsHost = host != null && (host.equals(authority) || SignedHeaders.covers(head, "Host"));
        return authority == null || keepsHost
                ? head
                : head.withHeaders(head.headers().with("Host", authority));
    }

    void refuseUnread(ResponseWriter writer, Problem problem) {
        Destination destination = tunnel == null ? null : tunnel.destination();
        context.telemetry()
                .decided(
                        Subject.UNMATCHED, "-", destination, problem.reason(), problem.status(), null, problem.cause());
        writer.whole(problem.answer(Headers.NONE));
    }
}
