package dev.semel.proxy;

import dev.semel.gate.CallerResult;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Reason;
import dev.semel.policy.Policy;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.proxy.response.Problem;
import dev.semel.proxy.tunnel.TunnelRelay;
import dev.semel.request.Encodings;
import dev.semel.request.SignedHeaders;
import dev.semel.runtime.BodyBuffer;
import dev.semel.upstream.ConnectFailure;
import dev.semel.upstream.HttpFraming;
import dev.semel.upstream.UnsupportedTarget;
import dev.semel.upstream.UpstreamConnection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request that passes: both bodies stream, each as fast as its reader takes it, and the ledger is not touched. */
final class PassThroughExchange implements Exchange, UpstreamConnection.Listener {
    private static final Set<String> REPEATABLE_METHODS = Set.of("GET", "HEAD", "OPTIONS");

    private final ClientRequest request;
    private final ResponseWriter writer;
    private final RouteDecision.Pass pass;
    private final @Nullable ObservedCopy observed;
    private final Request outgoing;
    private final RequestUpload upload;
    private final String remark;
    private final boolean repeatable;
    private @Nullable UpstreamConnection connection;
    private @Nullable ResponseCopy copy;
    private McpSessionStreams.@Nullable Stream session;
    private boolean toldToContinue;
    private boolean ended;

    private PassThroughExchange(
            ClientRequest request,
            RouteDecision.Pass pass,
            Headers headers,
            long length,
            String remark,
            @Nullable ObservedCopy observed) {
        this.observed = observed;
        this.request = request;
        this.pass = pass;
        this.remark = remark;
        writer = request.writer();
        upload = new RequestUpload(writer.channel(), length);
        Request head = request.head().withHeaders(headers);
        headers = SignedHeaders.withoutSemels(head);
        boolean wantsReadable = pass.observer() != null && !SignedHeaders.covers(head, "Accept-Encoding");
        outgoing = head.withHeaders(wantsReadable ? Encodings.acceptingOnlyReadable(headers) : headers);
        repeatable = !writer.requestHasBody() && REPEATABLE_METHODS.contains(outgoing.method());
    }

    /** {@code remark} is for the log. */
    static Exchange streamed(ClientRequest request, RouteDecision.Pass pass, RequestHead requestHead, String remark) {
        return streamed(request, pass, requestHead, remark, null);
    }

    static Exchange observed(ClientRequest request, ObservedCopy copy, RequestHead requestHead) {
        return streamed(request, copy.logged(), requestHead, "", copy);
    }

    private static Exchange streamed(
            ClientRequest request,
            RouteDecision.Pass pass,
            RequestHead requestHead,
            String remark,
            @Nullable ObservedCopy observed) {
        Headers headers = request.head().headers();
        String upgrade = requestHead.upgrade();
        if (upgrade != null && !hidesWrites(upgrade)) {
            headers = headers.plus("Connection", "Upgrade").plus("Upgrade", upgrade);
        }
        boolean chunked = requestHead.length() == HttpFraming.CHUNKED;
        return new PassThroughExchange(
                        request, pass, headers, chunked ? HttpFraming.CHUNKED : HttpFraming.AS_GIVEN, remark, observed)
                .start();
    }

    /**
     * For a request of which some or all had been read before it was known to pass. It takes {@code read} over.
     *
     * @param whole false if more chunks follow
     */
    static Exchange resumed(
            ClientRequest request,
            RouteDecision.Pass pass,
            BodyBuffer read,
            boolean whole,
            String remark,
            @Nullable ObservedCopy observed) {
        long length = !whole
                ? HttpFraming.CHUNKED
                : request.writer().requestHasBody() ? read.bytes().length : HttpFraming.AS_GIVEN;
        PassThroughExchange passing =
                new PassThroughExchange(request, pass, request.head().headers(), length, remark, observed);
        passing.toldToContinue = true;
        if (observed != null) {
            observed.addToRequest(Unpooled.wrappedBuffer(read.bytes()), false);
        }
        passing.upload.beginWith(read);
        if (whole) {
            passing.content(LastHttpContent.EMPTY_LAST_CONTENT);
        }
        return passing.start();
    }

    /** After these upgrades a client would send later requests where Semel cannot see them. Java's asks for h2c. */
    private static boolean hidesWrites(String upgrade) {
        String protocols = upgrade.toLowerCase(Locale.ROOT);
        return protocols.contains("h2") || protocols.contains("http") || protocols.contains("tls");
    }

    private PassThroughExchange start() {
        ProxyContext context = request.context();
        request.offload(() -> Optional.ofNullable(context.policy().loan(request.head())))
                .onSuccess(found -> found.ifPresent(loan -> context.services()
                        .reconciler()
                        .lend(outgoing.destination(), loan.account(), loan.credentials())))
                .transform(lent -> beforePassing(context))
                .onComplete(ready -> {
                    if (!ended) {
                        context.upstream().connection(outgoing, repeatable).onComplete(this::onConnected);
                    }
                });
        return this;
    }

    /** What is only observed neither waits for the ledger nor changes a protected operation. */
    private Future<Void> beforePassing(ProxyContext context) {
        Request head = request.head();
        if (observed == null && context.policy().observed().reach(head.destination())) {
            context.observer().passing(head);
        }
        return observed != null || context.policy().onlyObserves(head)
                ? Future.succeededFuture()
                : context.gate().beforePassing(head);
    }

    private RouteDecision.Pass logged() {
        return observed == null ? pass : observed.logged();
    }

    private void noteSearch(Response answer) {
        ProxyContext context = request.context();
        Policy policy = context.policy();
        if (answer.status() == 200
                && observed == null
                && outgoing.method().equals("GET")
                && policy.observed().reach(outgoing.destination())) {
            context.observer().searched(outgoing, () -> context.offloader().call(() -> policy.sketch(outgoing)));
        }
    }

    private void onConnected(AsyncResult<UpstreamConnection> connecting) {
        UpstreamConnection connected = connecting.result();
        if (ended) {
            if (connected != null) {
                connected.release();
            }
        } else if (connected == null) {
            UnsupportedTarget unsupported = UnsupportedTarget.named(
                    ConnectFailure.from(connecting.cause()).why());
            if (unsupported != null) {
                refused(unsupported);
            } else {
                fail(Problem.unreachable(connecting.cause()));
            }
        } else {
            connection = connected;
            connected
                    .channel()
                    .writeAndFlush(connected.begin(
                            outgoing, upload.length(), observed == null ? this : observed.before(this)));
            upload.sendTo(connected.channel());
        }
    }

    @Override
    public void content(HttpContent content) {
        if (!ended) {
            if (observed != null) {
                observed.addToRequest(content.content(), content instanceof LastHttpContent);
            }
            upload.add(content);
        }
    }

    @Override
    public void drained() {
        upload.flow();
    }

    @Override
    public void interim(HttpResponse response) {
        int status = response.status().code();
        Headers headers = HttpFraming.endToEnd(response.headers());
        UpstreamConnection upgraded = connection;
        if (status == 100 && toldToContinue) {
            return;
        }
        if (status != 101) {
            writer.interim(status, response.status().reasonPhrase(), headers);
        } else if (upgraded == null || outgoing.headers().first("Upgrade") == null) {
            fail(Problem.plain(Reason.UPSTREAM_FAILED, "The target switched protocols without being asked to."));
        } else {
            String protocol = response.headers().get(HttpHeaderNames.UPGRADE, "");
            request.log(pass.route(), pass.reason(), status, null, remark);
            writer.interim(
                    status,
                    response.status().reasonPhrase(),
                    headers.plus("Connection", "Upgrade").plus("Upgrade", protocol));
            writer.connection().switchTo(new TunnelRelay(upgraded.channel()));
            upgraded.switchTo(new TunnelRelay(writer.channel()));
        }
    }

    @Override
    public void head(Response head) {
        request.log(logged().route(), logged().reason(), head.status(), null, remark);
        noteSearch(head);
        if (pass.observer() != null) {
            copy = new ResponseCopy(request.context(), pass.observer(), head);
        }
        session = request.server().sessionStreams().watch(outgoing, head, writer);
        writer.begin(head);
    }

    @Override
    public void body(HttpContent content) {
        if (copy != null) {
            copy.add(content.content());
        }
        if (session != null) {
            session.passing(content.content());
        }
        ByteBuf data = content.content().retain();
        if (!(content instanceof LastHttpContent last)) {
            writer.add(data);
            return;
        }
        // The client's next request may rest on what is learnt from this answer, so the end waits for that.
        Future<?> copied = copy == null ? Future.succeededFuture() : copy.end(true);
        if (connection != null && upload.isSent()) {
            connection.release();
            connection = null;
        }
        end();
        Headers trailers = HttpFraming.endToEnd(last.trailingHeaders());
        copied.onComplete(done -> {
            writer.add(data);
            writer.finish(trailers);
        });
    }

    @Override
    public void lull() {
        if (writer.hasBegun() && !writer.flush().isComplete() && connection != null) {
            connection.channel().config().setAutoRead(writer.channel().isWritable());
        }
    }

    @Override
    public void writable() {
        if (connection != null) {
            connection.channel().config().setAutoRead(true);
        }
    }

    @Override
    public void cut() {
        if (writer.hasBegun()) {
            end();
            writer.abort();
        } else if (repeatable && connection != null && connection.wasUsedBefore()) {
            // The client chose no idle connection, so it must not suffer one's death.
            connection = null;
            request.context().upstream().newConnection(outgoing).onComplete(this::onConnected);
        } else {
            fail(Problem.plain(Reason.UPSTREAM_FAILED, "The request was sent, and the target gave no answer."));
        }
    }

    @Override
    public void refused(UnsupportedTarget unsupported) {
        request.met(unsupported);
        fail(Problem.held(new CallerResult.Held(Reason.NOT_SENT, null, unsupported.why(), 0)));
    }

    private void fail(Problem problem) {
        ended = true;
        end();
        request.refuse(pass.route(), problem, ErrorDialect.PLAIN);
    }

    @Override
    public void end() {
        if (!ended && !writer.hasBegun() && !writer.channel().isActive()) {
            request.log(
                    pass.route(), connection == null ? Reason.ABANDONED : pass.reason(), 0, null, "the caller left");
        }
        ended = true;
        if (observed != null && observed.end(connection, upload.isSent())) {
            connection = null;
        }
        upload.discard();
        if (session != null) {
            session.end();
        }
        if (copy != null) {
            copy.end(false);
        }
        if (connection != null) {
            connection.close();
            connection = null;
        }
    }
}
