package dev.semel.proxy;

import dev.semel.operation.Call;
import dev.semel.operation.Headers;
import dev.semel.operation.Reason;
import dev.semel.policy.Ruling;
import dev.semel.policy.Write;
import dev.semel.upstream.BodyBuffer;
import dev.semel.upstream.Pace;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/** A request that is needed whole: a write, or one whose body decides its route. */
final class Collecting implements Exchange {
    /** Reading a larger or a compressed body would hold up every other connection. */
    private static final int LARGEST_ON_THE_LOOP = 128 << 10;

    private final Asked asked;
    private final Site site;
    private final Ruling.NeedsBody screened;
    private final Proxy proxy;
    private final Pace pace;
    private final BodyBuffer body;
    private final long arrivedAt;
    private Exchange passing = Exchange.DISCARD;
    private @Nullable WaitingCaller caller;
    private boolean collecting = true;
    private boolean inUse;
    private boolean mayBeSent;

    private Collecting(Asked asked, Ruling.NeedsBody screened, Proxy proxy) {
        this.asked = asked;
        this.proxy = proxy;
        this.screened = screened;
        site = asked.site();
        pace = site.upstream().pace();
        body = site.upstream().requestBuffer();
        arrivedAt = site.services().ledger().now();
    }

    static Exchange begin(Asked asked, Ruling.NeedsBody screened, RequestHead request, Proxy proxy) {
        Collecting exchange = new Collecting(asked, screened, proxy);
        if (exchange.hasRoom(exchange.body.expect(Math.max(0, request.length()))) && request.expectsContinue()) {
            asked.reply().interim(100, "Continue", Headers.NONE);
        }
        return exchange;
    }

    @Override
    public void content(HttpContent content) {
        if (collecting && hasRoom(body.add(content.content())) && content instanceof LastHttpContent) {
            collecting = false;
            inUse = true;
            Call head = asked.head();
            Call whole = head.withHeaders(head.headers().without("Expect")).withBody(body.bytes());
            long receivedNanos = System.nanoTime();
            pace.begin();
            pace.step(() -> Future.succeededFuture(whole)
                    .compose(call -> rule(call, receivedNanos))
                    .onComplete(this::finished));
        }
    }

    private boolean hasRoom(BodyBuffer.Room room) {
        if (room == BodyBuffer.Room.ENOUGH) {
            return true;
        }
        end();
        Problem problem = room == BodyBuffer.Room.PAST_LIMIT
                ? Problem.refusal(
                        Reason.TOO_LARGE,
                        "The body is larger than " + site.limits().body() + " bytes (--max-body).")
                : Problem.noRoom();
        asked.refuse(screened.route(), problem, screened.dialect());
        return false;
    }

    private Future<Boolean> rule(Call whole, long receivedNanos) {
        Write known = proxy.repeatedWrites().find(whole);
        if (known != null) {
            return protect(known, receivedNanos, () -> {});
        }
        if (whole.body().length <= LARGEST_ON_THE_LOOP && whole.headers().first("Content-Encoding") == null) {
            return follow(site.policy().rule(whole), whole, receivedNanos);
        }
        // One at a time, so that only one body is ever held in its parsed or decompressed form.
        return site.loop()
                .executeBlocking(() -> site.policy().rule(whole), true)
                .compose(ruling -> follow(ruling, whole, receivedNanos));
    }

    private Future<Boolean> follow(Ruling ruling, Call whole, long receivedNanos) {
        if (ruling instanceof Ruling.Protect protect) {
            Write write = protect.write();
            return protect(write, receivedNanos, () -> proxy.repeatedWrites().offer(write));
        }
        if (ruling instanceof Ruling.Pass pass) {
            mayBeSent = true;
            passing = Passing.whole(new Asked(site, whole, asked.reply()), pass.route());
        } else {
            asked.refuse((Ruling.Refuse) ruling);
        }
        return Future.succeededFuture(true);
    }

    private Future<Boolean> protect(Write write, long receivedNanos, Runnable onReplay) {
        mayBeSent = true;
        caller = new WaitingCaller(asked, write, arrivedAt, onReplay);
        Future<Boolean> answered = site.gate().handle(write, caller, receivedNanos);
        pace.expectQuickReplies();
        return answered;
    }

    private void finished(AsyncResult<Boolean> result) {
        inUse = false;
        pace.end();
        if (result.cause() instanceof OutOfMemoryError && !mayBeSent) {
            asked.refuse(screened.route(), Problem.noRoom(), screened.dialect());
        } else if (result.failed()) {
            site.telemetry().bug(result.cause());
            asked.reply().abort();
        }
        if (passing == Exchange.DISCARD || !asked.reply().channel().isActive()) {
            release();
        }
    }

    @Override
    public boolean isCollecting() {
        return collecting;
    }

    @Override
    public void writable() {
        passing.writable();
    }

    @Override
    public void end() {
        if (caller != null) {
            caller.exchangeEnded();
        }
        release();
    }

    /** A write that was sent keeps its body after its caller has left. */
    private void release() {
        collecting = false;
        passing.end();
        if (!inUse) {
            body.release();
        }
    }
}
