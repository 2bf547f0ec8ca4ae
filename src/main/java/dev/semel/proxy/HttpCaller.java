package dev.semel.proxy;

import dev.semel.gate.Caller;
import dev.semel.gate.CallerResult;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.policy.route.Write;
import dev.semel.proxy.response.Problem;
import dev.semel.proxy.response.ResponseHeaders;
import dev.semel.runtime.MemoryBudget;
import dev.semel.runtime.Timers;
import dev.semel.upstream.BodySink;
import dev.semel.upstream.RemainingBody;
import dev.semel.upstream.UnsupportedTarget;
import io.netty.util.AttributeKey;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts the gate's result on the wire. */
final class HttpCaller implements Caller {
    private static final AttributeKey<OperationId> TURNED_AWAY_FROM = AttributeKey.valueOf("turned away from");

    private final ClientRequest client;
    private final ResponseWriter writer;
    private final Write write;
    private final String route;
    private final long arrivedAt;
    private final long beganNanos = System.nanoTime();
    private final boolean mayGoUnprotected;
    private final CallerStream stream;
    private @Nullable RemainingBody remaining;
    /** Runs while a stream stays open that its caller dropped right after a message. */
    private Timers.@Nullable Timer doubt;

    private boolean streamsEvents;
    private boolean hasResult;
    private boolean answered;

    HttpCaller(ClientRequest client, Write write, long arrivedAt, boolean mayGoUnprotected) {
        this.mayGoUnprotected = mayGoUnprotected;
        this.client = client;
        this.write = write;
        this.arrivedAt = arrivedAt;
        writer = client.writer();
        stream = new CallerStream(writer);
        route = write.proposal().subject().route();
    }

    @Override
    public long arrivedAt() {
        return arrivedAt;
    }

    /** One that has half-closed may leave without a further sign, so it is not waited for past the timeout. */
    @Override
    public boolean isPresent() {
        return writer.channel().isActive() && (!writer.callerHasEnded() || millisToTimeout() > 0);
    }

    @Override
    public boolean confirmPresent() {
        writer.probeAgain();
        return isPresent();
    }

    @Override
    public @Nullable OperationId turnedAwayFrom() {
        return writer.channel().attr(TURNED_AWAY_FROM).get();
    }

    private long millisToTimeout() {
        return write.proposal().timeout() - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganNanos);
    }

    @Override
    public void onHangUp(Runnable then) {
        Promise<Void> hangUp = Promise.promise();
        hangUp.future().onSuccess(certain -> {
            if (!answered) {
                then.run();
            }
        });
        stream.onMiss(hangUp::tryComplete);
        writer.onCallerEnd(() -> {
            if (!stream.mayHaveHadEnough()) {
                hangUp.tryComplete();
            } else if (!answered) {
                doubt = client.context().timers().after(millisToTimeout(), hangUp::tryComplete);
            }
        });
    }

    boolean hasResult() {
        return hasResult;
    }

    @Override
    public BodySink stream(Response head, Operation operation) {
        writer.begin(ResponseHeaders.original(head.withHeaders(head.headers().without("Content-Length")), operation));
        writer.flush();
        streamsEvents = isEventStream(head);
        return stream;
    }

    @Override
    public Future<Boolean> answer(CallerResult result) {
        return prepare(result)
                .andThen(prepared -> hasResult = true)
                .compose(writer.connection()::afterLooking)
                .andThen(given -> {
                    answered = true;
                    if (doubt != null) {
                        doubt.cancel();
                    }
                });
    }

    /** Makes the answer, which may take a while, and gives what writes it. */
    private Future<Supplier<Future<Boolean>>> prepare(CallerResult result) {
        if (result instanceof CallerResult.Original original) {
            return Future.succeededFuture(() -> give(original));
        }
        if (result instanceof CallerResult.Silence silence) {
            return Future.succeededFuture(() -> give(silence));
        }
        if (result instanceof CallerResult.Replay replay) {
            return prepareReplay(replay);
        }
        Problem problem = result instanceof CallerResult.Lost lost
                ? Problem.lost(lost)
                : Problem.held((CallerResult.Held) result);
        return client.worded(problem, write.dialect()).map(worded -> () -> give(result, problem, worded));
    }

    /** A stored answer that has to wait for a thread counts against the memory budget, as one that waits for its reader does. */
    private Future<Supplier<Future<Boolean>>> prepareReplay(CallerResult.Replay replay) {
        MemoryBudget.Share share = client.context().upstream().budget().share();
        return client.context()
                .offloader()
                .call(
                        () -> fitted(replay.answer()),
                        () -> share.occupy(replay.answer().body().length))
                .andThen(ended -> share.release())
                .compose(
                        fitted -> fitted.isPresent()
                                ? Future.succeededFuture(() -> give(replay, fitted.get()))
                                : prepare(new CallerResult.Held(Reason.ALREADY_COMPLETED, replay.operation(), "", 0)),
                        failure -> failure instanceof CancellationException
                                ? prepare(new CallerResult.Silence(
                                        Reason.OVERLOADED,
                                        replay.operation(),
                                        "there was no memory to spare for its replay"))
                                : Future.failedFuture(failure));
    }

    /** A stored answer for this caller, unless it could not read it. */
    private Optional<Response> fitted(Response stored) {
        Headers asked = client.head().headers();
        return Optional.of(ResponseHeaders.decodedFor(stored, asked))
                .filter(decoded -> ResponseHeaders.isReadableBy(decoded, asked))
                .map(write.dialect()::replay);
    }

    private Future<Boolean> give(CallerResult.Original original) {
        String detail = writer.channel().isActive() ? "" : "the caller left";
        Future<Boolean> sent = forward(original);
        client.log(route, Reason.FORWARDED, original.answer().status(), original.operation(), detail);
        return sent;
    }

    private Future<Boolean> give(CallerResult.Silence silence) {
        client.log(route, silence.reason(), 0, silence.operation(), silence.cause());
        return hangUp();
    }

    private Future<Boolean> give(CallerResult.Replay replay, Response fitted) {
        Response answer = ResponseHeaders.replay(fitted, replay);
        Response placed = client.placed(answer);
        // A caller that has left fails the write. One that only half-closes would otherwise be replayed to for ever.
        Future<Boolean> sent = writer.hasBegun() ? send(placed) : writer.whole(placed);
        client.log(route, replay.reason(), answer.status(), replay.operation(), "");
        return sent;
    }

    private Future<Boolean> give(CallerResult result, Problem problem, Response worded) {
        UnsupportedTarget obstacle =
                result instanceof CallerResult.Held held ? UnsupportedTarget.named(held.cause()) : null;
        if (obstacle != null && mayGoUnprotected) {
            client.met(obstacle);
        }
        Operation operation = result.operation();
        if (operation != null && problem.reason() == Reason.IN_FLIGHT && problem.retrySeconds() > 0) {
            writer.channel().attr(TURNED_AWAY_FROM).set(operation.id());
        }
        return send(client.told(route, problem, worded));
    }

    private Future<Boolean> forward(CallerResult.Original original) {
        Response answer = original.answer();
        remaining = original.remaining();
        if (remaining == null) {
            return whole(ResponseHeaders.original(answer, original.operation()));
        }
        if (!writer.hasBegun()) {
            writer.begin(ResponseHeaders.original(answer, original.operation()));
        }
        return remaining.pipeTo(stream).map(piped -> piped && !stream.missedSome());
    }

    /** A target that has fallen silent in mid-answer would otherwise be waited for although nobody listens. */
    void exchangeEnded() {
        if (remaining != null) {
            remaining.discard();
        }
    }

    private Future<Boolean> send(Response answer) {
        if (!writer.hasBegun()) {
            return whole(answer);
        }
        // A stream broke off. Only a protocol that puts its errors in a 200 can still be told, as a last event.
        if (!streamsEvents || write.dialect() == ErrorDialect.PLAIN || answer.status() != 200) {
            return hangUp();
        }
        stream.write(new byte[] {'\n', '\n'});
        stream.write(isEventStream(answer) ? answer.body() : McpSessionStreams.event(answer.body()));
        return stream.finish(Headers.NONE);
    }

    private static boolean isEventStream(Response answer) {
        return String.valueOf(answer.headers().first("Content-Type")).startsWith("text/event-stream");
    }

    private Future<Boolean> hangUp() {
        writer.abort();
        return Future.succeededFuture(false);
    }

    private Future<Boolean> whole(Response answer) {
        boolean listening = !writer.callerHasEnded();
        return writer.whole(answer).map(written -> written && listening);
    }
}
