package dev.semel.simulation;

import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.runtime.BodyBuffer;
import dev.semel.runtime.Timers;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import io.vertx.core.Promise;

/** One request over a bad network, under the rules of {@link dev.semel.upstream.Sender}. */
final class FakeAttempt {
    private static final long LATEST_ANSWER = 15_000;

    private final World world;
    private final FakeProcess process;
    private final Request call;
    private final AttemptListener receiver;
    private final long deadlineAt;
    private Timers.Timer deadline;
    private Promise<SendResult> result = Promise.promise();
    private boolean sent;

    private FakeAttempt(World world, FakeProcess process, Request call, long millis, AttemptListener receiver) {
        this.world = world;
        this.process = process;
        this.call = call;
        this.receiver = receiver;
        deadlineAt = process.time().steady() + millis;
        deadline = process.after(millis, this::deadlinePassed);
    }

    static Future<SendResult> start(
            World world, FakeProcess process, Request call, long millis, AttemptListener receiver) {
        FakeAttempt attempt = new FakeAttempt(world, process, call, millis, receiver);
        process.hear(world.weather.delay(Fault.CONNECT_SLOW, world.route.timeout() + 200), attempt::connected);
        return attempt.result.future();
    }

    private void connected() {
        if (process.time().steady() >= deadlineAt) {
            end(SendResult.NotSent.TOO_LATE);
        } else if (!receiver.stillWanted()) {
            end(SendResult.NotSent.CALLER_LEFT);
        } else if (world.weather.strikes(Fault.CONNECT_FAILS)) {
            end(new SendResult.NotSent("connection refused", true));
        } else {
            send();
            process.step();
        }
    }

    private void send() {
        sent = true;
        world.story.tell(() ->
                process + " sends " + call.method() + " for " + call.headers().first("Reference"));
        if (!call.method().equals("GET")) {
            world.referee.sending(call.headers());
        }
        if (world.weather.strikes(Fault.REQUEST_LOST)) {
            cut();
        } else if (world.weather.strikes(Fault.ANSWER_LOST)) {
            // The connection may break while the request is still on its way.
            world.target.receive(call, lost -> {});
            cut();
        } else {
            world.target.receive(call, this::answered);
        }
    }

    private void cut() {
        process.hear(
                world.weather.delay(Fault.ANSWER_LATE, LATEST_ANSWER),
                () -> end(new SendResult.MaybeSent(UnknownCause.CONNECTION_LOST, null)));
    }

    private void answered(Response answer) {
        if (answer.status() == 201 && world.random.nextInt(8) == 0) {
            process.hear(0, () -> receiver.stream(answer));
        }
        process.hear(1 + world.weather.delay(Fault.ANSWER_LATE, LATEST_ANSWER), () -> {
            String order = answer.headers().first("Order");
            world.story.tell(() -> process + " hears " + answer.status() + (order == null ? "" : " with " + order));
            if (answer.status() == 201) {
                process.learnt(call.headers().first("Reference"));
            }
            end(new SendResult.Answered(answer, BodyBuffer.Room.ENOUGH, null));
        });
    }

    private void deadlinePassed() {
        long more = sent ? receiver.moreTime() : 0;
        if (more > 0) {
            world.story.count(Sight.ATTEMPT_PROLONGED);
            deadline = process.after(more, this::deadlinePassed);
            return;
        }
        receiver.deadlinePassed();
        if (sent) {
            Promise<SendResult> onTime = result;
            result = Promise.promise();
            onTime.tryComplete(new SendResult.MaybeSent(UnknownCause.TIMEOUT, result.future()));
        } else {
            end(new SendResult.NotSent("connecting timed out", true));
        }
    }

    private void end(SendResult delivery) {
        deadline.cancel();
        result.tryComplete(delivery);
    }
}
