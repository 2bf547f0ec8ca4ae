package dev.semel.proxy;

import dev.semel.gate.Caller;
import dev.semel.gate.Verdict;
import dev.semel.operation.Answer;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.policy.Dialect;
import dev.semel.policy.Write;
import dev.semel.upstream.Outlet;
import dev.semel.upstream.Rest;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Puts the gate's verdict on the wire. */
final class WaitingCaller implements Caller {
    private final Asked asked;
    private final Reply reply;
    private final Write write;
    private final String route;
    private final long arrivedAt;
    private final Runnable onReplay;
    private @Nullable Rest rest;

    WaitingCaller(Asked asked, Write write, long arrivedAt, Runnable onReplay) {
        this.onReplay = onReplay;
        this.asked = asked;
        this.write = write;
        this.arrivedAt = arrivedAt;
        reply = asked.reply();
        route = write.proposal().subject().route();
    }

    @Override
    public long arrivedAt() {
        return arrivedAt;
    }

    @Override
    public boolean isPresent() {
        return reply.channel().isActive();
    }

    @Override
    public Outlet stream(Answer head, Operation operation) {
        reply.begin(Labels.original(head.withHeaders(head.headers().without("Content-Length")), operation));
        reply.flush();
        return reply;
    }

    @Override
    public Future<Boolean> answer(Verdict verdict) {
        if (verdict instanceof Verdict.Original original) {
            String detail = isPresent() ? "" : "the caller left";
            Future<Boolean> sent = forward(original);
            asked.log(route, Reason.FORWARDED, original.answer().status(), original.operation(), detail);
            return sent;
        }
        if (verdict instanceof Verdict.Replay replay) {
            Answer decoded = Labels.decodedFor(replay.answer(), asked.head().headers());
            Answer answer = Labels.replay(write.dialect().replay(decoded), replay);
            Future<Boolean> sent = send(answer);
            asked.log(route, replay.reason(), answer.status(), replay.operation(), "");
            onReplay.run();
            return sent;
        }
        if (verdict instanceof Verdict.Silence silence) {
            asked.log(route, silence.reason(), 0, silence.operation(), silence.cause());
            return hangUp();
        }
        Problem problem =
                verdict instanceof Verdict.Lost lost ? Problem.lost(lost) : Problem.held((Verdict.Held) verdict);
        return send(asked.phrase(route, problem, write.dialect()));
    }

    private Future<Boolean> forward(Verdict.Original original) {
        Answer answer = original.answer();
        rest = original.rest();
        if (rest == null) {
            return whole(Labels.original(answer, original.operation()));
        }
        if (!reply.hasBegun()) {
            reply.begin(Labels.original(answer, original.operation()));
        }
        return rest.pipeTo(reply);
    }

    /** A target that has fallen silent in mid-answer would otherwise be waited for although nobody listens. */
    void exchangeEnded() {
        if (rest != null) {
            rest.discard();
        }
    }

    private Future<Boolean> send(Answer answer) {
        if (!reply.hasBegun()) {
            return whole(answer);
        }
        // A stream broke off. Only a protocol that puts its errors in a 200 can still be told, as a last event.
        if (write.dialect() == Dialect.PLAIN || answer.status() != 200) {
            return hangUp();
        }
        String body = new String(answer.body(), StandardCharsets.UTF_8);
        boolean events = String.valueOf(answer.headers().first("Content-Type")).startsWith("text/event-stream");
        String last = events ? body : "event: message\ndata: " + body.replaceAll("\r\n?|\n", "\ndata: ") + "\n\n";
        reply.write(("\n\n" + last).getBytes(StandardCharsets.UTF_8));
        return reply.finish();
    }

    private Future<Boolean> hangUp() {
        reply.abort();
        return Future.succeededFuture(false);
    }

    private Future<Boolean> whole(Answer answer) {
        Promise<Boolean> sent = Promise.promise();
        asked.site().upstream().pace().step(() -> reply.whole(answer).onComplete(sent));
        return sent.future();
    }
}
