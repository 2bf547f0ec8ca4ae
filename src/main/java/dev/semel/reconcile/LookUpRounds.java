package dev.semel.reconcile;

import dev.semel.attempt.Attempt;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.Write;
import dev.semel.request.Credentials;
import dev.semel.runtime.BodyBuffer;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.SendResult;
import dev.semel.upstream.Sender;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Sends a look-up's request and then, if its answer only names candidates, one for each of those. */
public record LookUpRounds(Sender sender, AttemptListener listener, Worker worker, LookUp lookUp) {
    /** Runs the look-up's expressions. */
    public interface Worker {
        <T> Future<T> call(Callable<T> work);
    }

    /** Gives the answer to read, or the first result that stood in its way. */
    public Future<SendResult> ask(
            Request question, Operation operation, @Nullable Write original, @Nullable Credentials borrowed) {
        return send(question).compose(sent -> {
            if (!lookUp.fetchesCandidates() || !(sent instanceof SendResult.Answered list) || !isSuccess(list)) {
                return Future.succeededFuture(sent);
            }
            return worker.call(() -> lookUp.candidates(operation, original, borrowed, list.answer()))
                    .compose(requests ->
                            Future.join(requests.stream().map(this::send).toList()))
                    .compose(all -> joined(all.list()));
        });
    }

    private Future<SendResult> send(Request request) {
        return sender.send(request, lookUp.timeout() / (lookUp.fetchesCandidates() ? 2 : 1), listener)
                .onSuccess(SendResult::discardRemaining);
    }

    private Future<SendResult> joined(List<SendResult> results) {
        List<Response> answers = new ArrayList<>();
        for (SendResult result : results) {
            if (result instanceof SendResult.Answered answered && isSuccess(answered)) {
                answers.add(answered.answer());
            } else if (Attempt.statusOf(result) != 404) {
                return Future.succeededFuture(result);
            }
        }
        return worker.call(() -> new SendResult.Answered(lookUp.joined(answers), BodyBuffer.Room.ENOUGH, null));
    }

    private static boolean isSuccess(SendResult.Answered answered) {
        return answered.whole() && answered.answer().status() / 100 == 2;
    }
}
