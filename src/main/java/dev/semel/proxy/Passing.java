package dev.semel.proxy;

import dev.semel.operation.Answer;
import dev.semel.operation.Call;
import dev.semel.operation.Headers;
import dev.semel.operation.Reason;
import dev.semel.policy.Dialect;
import dev.semel.policy.Policy;
import dev.semel.upstream.Link;
import dev.semel.upstream.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request that passes: both bodies stream, each as fast as its reader takes it, and the ledger is not touched. */
final class Passing implements Exchange, Link.Listener {
    private static final Set<String> REPEATABLE_METHODS = Set.of("GET", "HEAD", "OPTIONS");

    private final Asked asked;
    private final Reply reply;
    private final String route;
    private final Call call;
    private final long length;
    private final boolean repeatable;
    private final List<HttpContent> early = new ArrayList<>(0);
    private @Nullable Link link;
    private boolean requestEnded;
    private boolean ended;

    private Passing(Asked asked, String route, Headers headers, long length) {
        this.asked = asked;
        this.route = route;
        this.length = length;
        reply = asked.reply();
        call = asked.head().withHeaders(headers.without(Headers::isSemels));
        repeatable = !reply.requestHasBody() && REPEATABLE_METHODS.contains(call.method());
    }

    static Exchange streamed(Asked asked, String route, RequestHead request) {
        Headers headers = asked.head().headers();
        String upgrade = request.upgrade();
        if (upgrade != null && !hidesWrites(upgrade)) {
            headers = headers.plus("Connection", "Upgrade").plus("Upgrade", upgrade);
        }
        boolean chunked = request.length() == Wire.CHUNKED;
        return new Passing(asked, route, headers, chunked ? Wire.CHUNKED : Wire.AS_GIVEN).start();
    }

    /** For a request whose body had to be read before it was known to pass. */
    static Exchange whole(Asked asked, String route) {
        byte[] body = asked.head().body();
        long length = asked.reply().requestHasBody() ? body.length : Wire.AS_GIVEN;
        Passing passing = new Passing(asked, route, asked.head().headers(), length).start();
        HttpContent content = new DefaultLastHttpContent(Unpooled.wrappedBuffer(body));
        passing.content(content);
        content.release();
        return passing;
    }

    /** After these upgrades a client would send later requests where Semel cannot see them. Java's asks for h2c. */
    private static boolean hidesWrites(String upgrade) {
        String protocols = upgrade.toLowerCase(Locale.ROOT);
        return protocols.contains("h2") || protocols.contains("http") || protocols.contains("tls");
    }

    private Passing start() {
        Site site = asked.site();
        Policy.Loan loan = site.policy().loan(asked.head());
        if (loan != null) {
            site.services().reconciler().lend(call.destination(), loan.account(), loan.credentials());
        }
        Future<Link> linking = site.upstream().link(call, repeatable);
        if (!linking.isComplete() && reply.requestHasBody()) {
            reply.channel().config().setAutoRead(false);
        }
        linking.onComplete(this::linked);
        return this;
    }

    private void linked(AsyncResult<Link> linking) {
        Link connected = linking.result();
        if (ended) {
            if (connected != null) {
                connected.release();
            }
        } else if (connected == null) {
            fail(Problem.unreachable(linking.cause()));
        } else {
            link = connected;
            Channel target = connected.channel();
            target.write(connected.begin(call, length, 0, this), target.voidPromise());
            afterThisTurn(target::flush);
            reply.channel().config().setAutoRead(true);
            early.forEach(this::content);
            dropEarly();
        }
    }

    @Override
    public void content(HttpContent content) {
        if (link == null) {
            if (!ended) {
                early.add(content.retain());
            }
            return;
        }
        Channel target = link.channel();
        ByteBuf data = content.content();
        if (data.isReadable()) {
            target.writeAndFlush(length == Wire.CHUNKED ? Wire.chunk(target.alloc(), data.retain()) : data.retain());
        }
        if (content instanceof LastHttpContent last) {
            requestEnded = true;
            if (length == Wire.CHUNKED) {
                target.writeAndFlush(Wire.lastChunk(target.alloc(), Wire.endToEnd(last.trailingHeaders())));
            }
        } else if (!target.isWritable()) {
            reply.channel().config().setAutoRead(false);
        }
    }

    @Override
    public void drained() {
        reply.channel().config().setAutoRead(true);
    }

    @Override
    public void interim(HttpResponse response) {
        int status = response.status().code();
        Headers headers = Wire.endToEnd(response.headers());
        Link upgraded = link;
        if (status != 101) {
            reply.interim(status, response.status().reasonPhrase(), headers);
        } else if (upgraded == null || call.headers().first("Upgrade") == null) {
            fail(Problem.plain(Reason.UPSTREAM_FAILED, "The target switched protocols without being asked to."));
        } else {
            String protocol = response.headers().get(HttpHeaderNames.UPGRADE, "");
            asked.log(route, Reason.PASSED, status, null, "");
            reply.interim(
                    status,
                    response.status().reasonPhrase(),
                    headers.plus("Connection", "Upgrade").plus("Upgrade", protocol));
            reply.connection().switchTo(new Relay(upgraded.channel()));
            upgraded.switchTo(new Relay(reply.channel()));
        }
    }

    @Override
    public void head(Answer head) {
        asked.log(route, Reason.PASSED, head.status(), null, "");
        reply.begin(head);
    }

    @Override
    public void body(HttpContent content) {
        reply.add(content.content().retain());
        if (content instanceof LastHttpContent last) {
            if (link != null && requestEnded) {
                link.release();
                link = null;
            }
            end();
            Headers trailers = Wire.endToEnd(last.trailingHeaders());
            afterThisTurn(() -> reply.finish(trailers));
        }
    }

    /** Writes that leave in one burst find their reader still awake, and waking it costs more than a write does. */
    private void afterThisTurn(Runnable write) {
        reply.channel().eventLoop().execute(write);
    }

    @Override
    public void lull() {
        if (reply.hasBegun() && !reply.flush().isComplete() && link != null) {
            link.channel().config().setAutoRead(reply.channel().isWritable());
        }
    }

    @Override
    public void writable() {
        if (link != null) {
            link.channel().config().setAutoRead(true);
        }
    }

    @Override
    public void cut() {
        if (reply.hasBegun()) {
            end();
            reply.abort();
        } else if (repeatable && link != null && link.wasUsedBefore()) {
            // The client chose no idle connection, so it must not suffer one's death.
            link = null;
            asked.site().upstream().newLink(call).onComplete(this::linked);
        } else {
            fail(Problem.plain(Reason.UPSTREAM_FAILED, "The request was sent, and the target gave no answer."));
        }
    }

    private void fail(Problem problem) {
        end();
        asked.refuse(route, problem, Dialect.PLAIN);
    }

    @Override
    public void end() {
        ended = true;
        dropEarly();
        if (link != null) {
            link.close();
            link = null;
        }
    }

    private void dropEarly() {
        early.forEach(HttpContent::release);
        early.clear();
    }
}
