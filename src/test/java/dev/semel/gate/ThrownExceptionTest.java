package dev.semel.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.attempt.Attempt;
import dev.semel.background.Rounds;
import dev.semel.http.Limits;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Lives;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.parts.State;
import dev.semel.policy.route.Write;
import dev.semel.reconcile.Reconciler;
import dev.semel.reconcile.Sweeper;
import dev.semel.runtime.Offloader;
import dev.semel.telemetry.Telemetry;
import dev.semel.telemetry.TraceSpan;
import dev.semel.telemetry.Traces;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** An exception that is thrown, and not given as a failed future, leaves nothing waiting and nothing unrecorded. */
class ThrownExceptionTest {
    private final Error fault = new OutOfMemoryError("on purpose");
    private final Queue<Runnable> timers = new ArrayDeque<>();
    private final List<Operation> written = new ArrayList<>();
    private final List<Object> bugs = new ArrayList<>();
    private final Operation inFlight = Lives.oneOfEachState().stream()
            .filter(operation -> operation.state() == State.IN_FLIGHT)
            .findFirst()
            .orElseThrow();
    private final GateServices services = GateServices.over(
            fake(Ledger.class, this::ledger),
            null,
            new Reconciler.Routes(operation -> Optional.empty(), null),
            Limits.DEFAULTS,
            (millis, work) -> {
                timers.add(work);
                return () -> timers.remove(work);
            },
            new Offloader(Runnable::run),
            fake(
                    Telemetry.class,
                    (telemetry, method, arguments) -> method.getName().equals("traces")
                            ? Traces.OFF
                            : method.getName().equals("bug") && bugs.add(arguments[0])),
            new SplittableRandom(1));
    private String throwsOnceIn = "";

    @Test
    void aWaitEndsSoThatItsRequestGivesUpItsPlace() {
        Future<Operation> wait = OperationPoller.awaitChange(services, inFlight, Long.MAX_VALUE, () -> {
            throw fault;
        });

        timers.remove().run();

        assertThat(wait.cause()).isSameAs(fault);
    }

    @Test
    void anOutcomeIsStillRecorded() {
        throwsOnceIn = "write";
        Attempt attempt = services.attempts()
                .begin(fake(Write.class, (write, method, arguments) -> null), inFlight, TraceSpan.NONE);

        Future<Attempt.Recorded> recorded =
                attempt.record(new Attempt.Judged(SendResult.NotSent.TOO_LATE, new Outcome.Unsent("too late"), 0));

        assertThat(recorded.succeeded()).isTrue();
        assertThat(written).extracting(Operation::state).containsExactly(State.UNKNOWN);
    }

    @Test
    void theSweepGoesOn() {
        throwsOnceIn = "due";
        new Sweeper(
                        services.ledger(),
                        services.reconciler(),
                        new Rounds(services.timers(), services.telemetry(), () -> false))
                .start();

        timers.remove().run();

        assertThat(bugs).containsExactly(fault);
        assertThat(timers).hasSize(1);
    }

    private Object ledger(Object ledger, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals(throwsOnceIn)) {
            throwsOnceIn = "";
            throw fault;
        }
        return switch (method.getName()) {
            case "now", "earliest" -> inFlight.since();
            case "find" -> Future.succeededFuture(Optional.of(inFlight));
            case "write" -> {
                Operation next = (Operation) arguments[1];
                written.add(next);
                yield Future.succeededFuture(new Ledger.Written(true, next));
            }
            default -> InvocationHandler.invokeDefault(ledger, method, arguments);
        };
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
