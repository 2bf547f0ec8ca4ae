package dev.semel.proxy;

import dev.semel.gate.Observer;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.Policy;
import dev.semel.policy.RouteDecision;
import dev.semel.runtime.BodyBuffer;
import dev.semel.runtime.Timers;
import dev.semel.upstream.SendResult;
import dev.semel.upstream.StreamTypes;
import dev.semel.upstream.UnsupportedTarget;
import dev.semel.upstream.UpstreamConnection;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies a passing request and its answer for the {@link Observer}. It changes and delays neither. */
final class ObservedCopy implements UpstreamConnection.Listener {
    /** As long as a protected write is listened for after its caller has left. */
    private static final long LINGER_MILLIS = 120_000;

    private static final SendResult LOST = new SendResult.MaybeSent(UnknownCause.CONNECTION_LOST, null);

    private final ClientRequest client;
    private final ProxyContext context;
    private final Policy policy;
    private final BodyBuffer request;
    private final BodyBuffer answer;
    private final Promise<Void> hangUp = Promise.promise();
    private final Promise<SendResult> result = Promise.promise();
    private final Observer.Sighting sighting;
    private RouteDecision.Pass logged;
    private BodyBuffer.Room answerRoom = BodyBuffer.Room.ENOUGH;
    /** Null before the request leaves, and once its caller has left. */
    private UpstreamConnection.@Nullable Listener exchange;

    private @Nullable Response head;
    private boolean copying = true;
    private boolean watched;
    private boolean cut;
    private boolean lingering;

    /** {@code policy} is the one that the request began with. */
    ObservedCopy(ClientRequest client, Policy policy, String route) {
        this.client = client;
        this.policy = policy;
        context = client.context();
        request = context.upstream().requestBuffer();
        answer = context.upstream().answerBuffer(context.limits().storedAnswer());
        logged = new RouteDecision.Pass(route, Reason.OBSERVED, null, null);
        sighting = new Observer.Sighting(context.observer().now(), hangUp.future(), result.future());
        client.writer().onCallerEnd(() -> {
            // A client may drop a stream once it has the event that it wanted.
            if (!result.future().isComplete() && !isStream()) {
                hangUp.tryComplete();
            }
        });
        result.future().onComplete(ended -> releaseUnlessWatched());
    }

    /** The route and the reason for the log, which the body may have changed. */
    RouteDecision.Pass logged() {
        return logged;
    }

    void addToRequest(ByteBuf data, boolean last) {
        if (!copying) {
            return;
        }
        BodyBuffer.Room room = request.add(data);
        room = room == BodyBuffer.Room.ENOUGH && last ? request.expect(0) : room;
        copying = room == BodyBuffer.Room.ENOUGH && !last;
        if (room == BodyBuffer.Room.PAST_BUDGET) {
            request.release();
            context.observer().dropForMemory(logged.route());
        } else if (room == BodyBuffer.Room.PAST_LIMIT) {
            request.release();
            watch(() -> policy.observeTooLarge(client.head()));
        } else if (last) {
            Request whole = client.head().withBody(request.bytes());
            watch(() -> policy.rule(whole));
        }
    }

    private void watch(Callable<RouteDecision> routing) {
        watched = true;
        Future<RouteDecision> routed = context.offloader().call(routing).andThen(decided -> {
            if (decided.result() instanceof RouteDecision.Observe observe) {
                logged = new RouteDecision.Pass(observe.route(), Reason.OBSERVED, null, null);
            } else if (decided.result() instanceof RouteDecision.Pass pass) {
                logged = new RouteDecision.Pass(pass.route(), pass.reason(), null, null);
                show(pass.observer());
            }
        });
        Future.join(context.observer().watch(logged.route(), routed, sighting), routed)
                .onComplete(ended -> {
                    watched = false;
                    request.release();
                    result.future().onComplete(answered -> releaseUnlessWatched());
                });
    }

    /** The policy learns from some reads, such as which MCP tools only read. */
    private void show(@Nullable Consumer<Response> learner) {
        result.future().onSuccess(sent -> {
            if (learner != null && sent instanceof SendResult.Answered answered && answered.whole()) {
                context.offloader()
                        .call(Executors.callable(() -> learner.accept(answered.answer())))
                        .onFailure(context.telemetry()::bug);
            }
        });
    }

    private void releaseUnlessWatched() {
        if (copying && head != null) {
            // The target has answered before the request was whole.
            context.telemetry().observationDropped(logged.route());
        }
        copying = false;
        if (!watched) {
            request.release();
            answer.release();
        }
    }

    /** Listens to the target's connection ahead of {@code passing}. */
    UpstreamConnection.Listener before(UpstreamConnection.Listener passing) {
        exchange = passing;
        cut = false;
        return this;
    }

    /**
     * The exchange is over. Gives whether this takes its connection over: a target often finishes a write whose caller
     * has given up, and only its answer can prove that the retry was a duplicate.
     */
    boolean end(@Nullable UpstreamConnection connection, boolean requestSent) {
        if (lingering || result.future().isComplete()) {
            return false;
        }
        if (!cut && isStream()) {
            finish();
            return false;
        }
        boolean worthwhile = watched && logged.reason() == Reason.OBSERVED && requestSent && !cut && head == null;
        if (connection == null || !worthwhile || !context.observer().lingering().tryAcquire()) {
            result.tryComplete(exchange == null ? new SendResult.NotSent("the target was not reached", false) : LOST);
            return false;
        }
        lingering = true;
        exchange = null;
        hangUp.tryComplete();
        Timers.Timer deadline = context.timers().after(LINGER_MILLIS, () -> result.tryComplete(LOST));
        result.future().onComplete(ended -> {
            deadline.cancel();
            connection.close();
            context.observer().lingering().release();
        });
        connection.halfClose();
        return true;
    }

    private boolean isStream() {
        return head != null && StreamTypes.isDeclaredBy(head.headers());
    }

    private void finish() {
        if (head != null) {
            result.tryComplete(new SendResult.Answered(head.withBody(answer.bytes()), answerRoom, null));
        }
    }

    private void pass(Consumer<UpstreamConnection.Listener> event) {
        if (exchange != null) {
            event.accept(exchange);
        }
    }

    @Override
    public void head(Response received) {
        head = received;
        pass(next -> next.head(received));
    }

    @Override
    public void body(HttpContent content) {
        if (answerRoom == BodyBuffer.Room.ENOUGH) {
            answerRoom = answer.add(content.content());
        }
        if (answerRoom != BodyBuffer.Room.ENOUGH) {
            answer.release();
        }
        if (content instanceof LastHttpContent) {
            finish();
        }
        pass(next -> next.body(content));
    }

    @Override
    public void cut() {
        cut = true;
        if (lingering) {
            result.tryComplete(LOST);
        }
        pass(UpstreamConnection.Listener::cut);
    }

    @Override
    public void refused(UnsupportedTarget unsupported) {
        result.tryComplete(new SendResult.NotSent(unsupported.why(), false));
        pass(next -> next.refused(unsupported));
    }

    @Override
    public void interim(HttpResponse response) {
        pass(next -> next.interim(response));
    }

    @Override
    public void lull() {
        pass(UpstreamConnection.Listener::lull);
    }

    @Override
    public void drained() {
        pass(UpstreamConnection.Listener::drained);
    }
}
