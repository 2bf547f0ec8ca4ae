package dev.semel.upstream;

import dev.semel.http.Destination;
import dev.semel.http.Request;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.runtime.LruMap;
import io.smallrye.faulttolerance.api.TypedGuard;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import jakarta.enterprise.util.TypeLiteral;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eclipse.microprofile.faulttolerance.exceptions.FaultToleranceException;

/**
 * A breaker and a bulkhead for each destination. Every write to a failing target may become an unknown that somebody
 * must settle, so refusing for a moment is the cheaper fault.
 */
public final class GuardedSender implements Sender {
    private static final int BULKHEAD = 1_000;
    private static final int BREAKER_WINDOW = 20;
    private static final double BREAKER_RATIO = 0.9;
    private static final long BREAKER_MILLIS = 2_000;
    private static final int MOST_DESTINATIONS = 1_024;
    private static final SendResult REJECTED =
            new SendResult.NotSent("too many recent writes to that target failed or are still waiting", false);

    private final Sender sender;
    private final Consumer<Throwable> onBug;
    private final Map<Destination, TypedGuard<CompletionStage<Boolean>>> guards = LruMap.map(MOST_DESTINATIONS);

    public GuardedSender(Sender sender, Consumer<Throwable> onBug) {
        this.sender = sender;
        this.onBug = onBug;
    }

    /** The guard has no timeout and no retry, so it either starts the attempt once or refuses it. */
    @Override
    public Future<SendResult> send(Request request, long millis, AttemptListener listener) {
        long queuedAt = System.nanoTime();
        Promise<SendResult> result = Promise.promise();
        guards.computeIfAbsent(request.destination(), unseen -> newGuard())
                .get(() -> {
                    long left = millis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - queuedAt) - 1;
                    CompletableFuture<Boolean> health = new CompletableFuture<>();
                    attempt(request, left, listener).onSuccess(sent -> {
                        if (isFailure(sent)) {
                            health.completeExceptionally(new Unhealthy());
                        } else {
                            health.complete(true);
                        }
                        result.complete(sent);
                    });
                    return health;
                })
                .whenComplete((healthy, failure) -> {
                    if (failure instanceof FaultToleranceException) {
                        result.complete(REJECTED);
                    }
                });
        return result.future();
    }

    /** Neither throws nor fails, so the slot is always freed. A sender that throws may have written already. */
    private Future<SendResult> attempt(Request request, long millis, AttemptListener listener) {
        return Future.succeededFuture()
                .compose(start -> sender.send(request, millis, listener))
                .otherwise(bug -> {
                    onBug.accept(bug);
                    return new SendResult.MaybeSent(UnknownCause.CONNECTION_LOST, null);
                });
    }

    private static boolean isFailure(SendResult result) {
        return result instanceof SendResult.MaybeSent
                || (result instanceof SendResult.NotSent unsent && unsent.unreachable())
                || (result instanceof SendResult.Answered answered
                        && answered.answer().status() >= 500);
    }

    private static TypedGuard<CompletionStage<Boolean>> newGuard() {
        return TypedGuard.create(new TypeLiteral<CompletionStage<Boolean>>() {})
                .withDescription("target")
                // Without an executor, SmallRye would queue a task on the event loop before and after each attempt.
                .withThreadOffload(true)
                .withThreadOffloadExecutor(Runnable::run)
                .withBulkhead()
                .limit(BULKHEAD)
                .queueSize(1)
                .done()
                .withCircuitBreaker()
                .failOn(Unhealthy.class)
                .requestVolumeThreshold(BREAKER_WINDOW)
                .failureRatio(BREAKER_RATIO)
                .delay(BREAKER_MILLIS, ChronoUnit.MILLIS)
                .done()
                .build();
    }

    private static final class Unhealthy extends RuntimeException {
        private static final long serialVersionUID = 1;

        Unhealthy() {
            super(null, null, false, false);
        }
    }
}
