package dev.semel.upstream;

import dev.semel.http.Request;
import io.vertx.core.Future;

/** Makes one attempt, and never repeats it. */
public interface Sender {
    /** No byte leaves later than {@code millis} from now. The future never fails. */
    Future<SendResult> send(Request request, long millis, AttemptListener listener);
}
