package dev.semel.proxy;

import dev.semel.gate.Caller;
import dev.semel.gate.Handover;
import dev.semel.gate.RequestContext;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.operation.Reason;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Write;
import dev.semel.proxy.response.Problem;
import dev.semel.request.Baggage;
import dev.semel.request.SignedHeaders;
import dev.semel.runtime.BodyBuffer;
import dev.semel.runtime.Timers;
import dev.semel.upstream.ConnectionLogin;
import dev.semel.upstream.HttpFraming;
import dev.semel.upstream.StreamTypes;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Collects a request that is needed whole, as a write or because its body decides its route, and gives it to the gate. */
final class BufferedExchange implements Exchange, RequestContext.Client {
    private static final long ROUND_MILLIS = 1_000;

    /** A body of open length that pauses for this many rounds is taken to be waiting for the target's answer. */
    private static final int PATIENT_ROUNDS = 5;

    private final ClientRequest client;
    private final ProxyContext proxy;
    private final RequestPolicy policy;
    private final RouteDecision.NeedsBody screened;
    private final RequestHead head;
    private final BodyBuffer body;
    private final RequestContext context = new RequestContext(this);
    private final Promise<Void> ended = Promise.promise();
    private final long arrivedAt;
    private Phase phase = Step.COLLECTING;
    private int silentRounds;

    private sealed interface Phase {}

    private enum Step implements Phase {
        COLLECTING,
        ROUTING,
        REFUSED
    }

    private record Protecting(HttpCaller caller) implements Phase {}

    private record Passing(Exchange exchange) implements Phase {}

    private BufferedExchange(ClientRequest client, RouteDecision.NeedsBody screened, RequestHead head) {
        this.client = client;
        this.screened = screened;
        this.head = head;
        proxy = client.context();
        policy = new RequestPolicy(client);
        arrivedAt = proxy.services().ledger().now();
        body = proxy.upstream().requestBuffer();
        context.onClose(body::release);
    }

    static Exchange begin(ClientRequest client, RouteDecision.NeedsBody screened, RequestHead head) {
        BufferedExchange exchange = new BufferedExchange(client, screened, head);
        BodyBuffer.Room room = exchange.body.expect(Math.max(0, head.length()));
        if (room == BodyBuffer.Room.PAST_LIMIT && screened.passesTooLarge()) {
            if (client.isPaused(exchange.unprotected())) {
                exchange.end();
                client.refuse(screened.route(), Problem.paused(), screened.dialect());
                return exchange;
            }
            return PassThroughExchange.streamed(client, exchange.unprotected(), head, exchange.tooLarge());
        }
        if (exchange.hasRoom(room)) {
            if (head.expectsContinue()) {
                client.writer().interim(100, "Continue", Headers.NONE);
            }
            if (screened.optional() && head.length() == HttpFraming.CHUNKED) {
                exchange.watchForDialogue(1);
            }
        }
        return exchange;
    }

    /** The body of a two-way stream does not end before the target has answered some of it. */
    private void watchForDialogue(int round) {
        Timers.Timer timer = proxy.timers().after(ROUND_MILLIS, () -> {
            boolean stream = StreamTypes.isDeclaredBy(head.headers());
            silentRounds++;
            if (!isCollecting()) {
                return;
            }
            if (stream ? silentRounds > 1 || round >= PATIENT_ROUNDS : silentRounds > PATIENT_ROUNDS) {
                passUnfinished("The body is a stream that stays open.");
            } else {
                watchForDialogue(round + 1);
            }
        });
        context.onClose(timer::cancel);
    }

    @Override
    public void content(HttpContent content) {
        silentRounds = 0;
        if (isCollecting()) {
            BodyBuffer.Room room = body.add(content.content());
            if (room == BodyBuffer.Room.PAST_LIMIT && screened.passesTooLarge()) {
                passUnfinished(tooLarge());
            } else {
                if (hasRoom(room) && content instanceof LastHttpContent) {
                    enterGate();
                }
                return;
            }
        }
        if (phase instanceof Passing passing) {
            passing.exchange().content(content);
        }
    }

    private boolean hasRoom(BodyBuffer.Room room) {
        if (room != BodyBuffer.Room.ENOUGH) {
            end();
            Problem problem = room == BodyBuffer.Room.PAST_LIMIT
                    ? Problem.refusal(Reason.TOO_LARGE, tooLarge())
                    : Problem.noRoom();
            client.refuse(screened.route(), problem, screened.dialect());
        }
        return room == BodyBuffer.Room.ENOUGH;
    }

    private void enterGate() {
        phase = Step.ROUTING;
        boolean asksForChallenge = !client.writer().requestHasBody() && ConnectionLogin.opens(head.headers());
        Future.succeededFuture(asksForChallenge)
                .compose(asks -> asks ? NtlmChallenge.relay(client, screened.route()) : Future.succeededFuture(false))
                .compose(relayed ->
                        relayed ? Future.succeededFuture() : proxy.gate().handle(context))
                .andThen(done -> context.close())
                .onFailure(this::failed);
    }

    private void failed(Throwable failure) {
        if (failure instanceof CancellationException) {
            client.log(screened.route(), Reason.ABANDONED, 0, null, "the caller left");
        } else if (failure instanceof Handover.TurnedAway turnedAway) {
            client.refuse(screened.route(), Problem.held(turnedAway.result()), screened.dialect());
        } else if (failure instanceof OutOfMemoryError && phase == Step.ROUTING) {
            client.refuse(screened.route(), Problem.noRoom(), screened.dialect());
        } else {
            proxy.telemetry().bug(failure);
            client.writer().abort();
        }
    }

    @Override
    public Future<RouteDecision> routeAndIdentify() {
        return policy.route(request().withBody(body.bytes()));
    }

    @Override
    public Future<Boolean> isRenamed(Write write) {
        return policy.isRenamed(write);
    }

    @Override
    public Caller callerOf(Write write) {
        boolean hasKey = write.proposal().keyed() && !write.proposal().subject().isNamedByEvent();
        HttpCaller caller = new HttpCaller(client, write, arrivedAt, screened.optional() && !hasKey);
        phase = new Protecting(caller);
        ended.future().onSuccess(done -> caller.exchangeEnded());
        return caller;
    }

    @Override
    public void leaveMemoryBudget() {
        body.release();
    }

    @Override
    public Future<Void> passOrRefuse(RouteDecision decision) {
        if (decision instanceof RouteDecision.Pass pass) {
            Request received = request().withBody(body.bytes());
            return proxy.offloader()
                    .call(() -> Baggage.withoutEventInBody(received))
                    .compose(whole -> passWhole(pass, whole));
        }
        if (decision instanceof RouteDecision.Observe observe) {
            ObservedCopy copy = new ObservedCopy(client, policy.tried(), observe.route());
            return pass(copy.logged(), true, "", copy);
        }
        RouteDecision.Refuse refuse = (RouteDecision.Refuse) decision;
        if (refuse.reason() == Reason.TOO_LARGE && screened.passesTooLarge()) {
            return pass(unprotected(), true, refuse.detail());
        }
        return client.refuse(refuse).andThen(refused -> phase = Step.REFUSED);
    }

    private Future<Void> passWhole(RouteDecision.Pass pass, Request whole) {
        HeldCancellations cancellations = client.server().heldCancellations();
        body.replace(whole.body());
        return cancellations.takes(client, whole, pass) ? Future.succeededFuture() : pass(pass, true, "");
    }

    private void passUnfinished(String why) {
        ended.future().onSuccess(done -> context.close());
        pass(unprotected(), false, why);
    }

    private Future<Void> pass(RouteDecision.Pass pass, boolean whole, String remark) {
        return pass(pass, whole, remark, null);
    }

    private Future<Void> pass(RouteDecision.Pass pass, boolean whole, String remark, @Nullable ObservedCopy observed) {
        phase = new Passing(Exchange.DISCARD);
        if (observed == null && client.isPaused(pass)) {
            return client.refuse(pass.route(), Problem.paused(), screened.dialect());
        }
        Exchange passing = PassThroughExchange.resumed(
                new ClientRequest(proxy, request(), client.writer()), pass, body, whole, remark, observed);
        phase = new Passing(passing);
        return ended.future().onSuccess(done -> passing.end());
    }

    /** Semel has met the expectation itself. */
    private Request request() {
        Request request = client.head();
        return !head.expectsContinue() || SignedHeaders.covers(request, "Expect")
                ? request
                : request.withHeaders(request.headers().without("Expect"));
    }

    private RouteDecision.Pass unprotected() {
        return new RouteDecision.Pass(screened.route(), Reason.UNPROTECTED, null, null);
    }

    private String tooLarge() {
        return "The body is larger than " + proxy.limits().body() + " bytes (--max-body).";
    }

    @Override
    public boolean isCollecting() {
        return phase == Step.COLLECTING;
    }

    @Override
    public boolean awaitsResult() {
        return phase == Step.ROUTING
                || (phase instanceof Protecting protecting
                        && !protecting.caller().hasResult());
    }

    @Override
    public void writable() {
        if (phase instanceof Passing passing) {
            passing.exchange().writable();
        }
    }

    /** A request that is in the gate keeps its body after its caller has left, because it may have been sent. */
    @Override
    public void end() {
        if (isCollecting()) {
            phase = Step.REFUSED;
            context.close();
        }
        ended.tryComplete();
    }
}
