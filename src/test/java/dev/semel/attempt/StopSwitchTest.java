package dev.semel.attempt;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Pauses;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;

/** When a write that needs news of the pauses waits, and when it gives up. */
class StopSwitchTest {
    private final Deque<Promise<Pauses>> reads = new ArrayDeque<>();
    private long now = 1_000_000;

    private final Ledger ledger = (Ledger) Proxy.newProxyInstance(
            Ledger.class.getClassLoader(),
            new Class<?>[] {Ledger.class},
            (proxy, method, arguments) -> switch (method.getName()) {
                case "now" -> now;
                case "timeLeft" -> (long) arguments[1] - now;
                case "isRecent" -> InvocationHandler.invokeDefault(proxy, method, arguments);
                default -> {
                    reads.add(Promise.promise());
                    yield reads.getLast().future();
                }
            });
    private final StopSwitch stopSwitch = new StopSwitch(ledger, (millis, work) -> () -> {});

    @Test
    void writesOutlastSeveralStallsOnOneReadAtATime() {
        Future<?> both = Future.all(stopSwitch.catchUp(), stopSwitch.catchUp());
        for (long millis : new long[] {2_500, 2_500, 2_500, 1_900}) {
            assertThat(reads).hasSize(1);
            answerAfter(millis);
        }

        assertThat(both.succeeded()).isTrue();
        assertThat(stopSwitch.catchUp().succeeded()).isTrue();
        assertThat(reads).isEmpty();
    }

    @Test
    void aBackgroundReadThatFailsRefusesNoWrite() {
        stopSwitch.follow(pauses -> {});
        Future<?> caughtUp = stopSwitch.catchUp();

        failRead();
        answerAfter(1);

        assertThat(caughtUp.succeeded()).isTrue();
    }

    @Test
    void aLedgerThatIsDownOrAlwaysLateEndsTheWait() {
        Future<?> down = stopSwitch.catchUp();
        failRead();
        failRead();
        assertThat(down.failed()).isTrue();

        Future<?> late = stopSwitch.catchUp();
        for (int i = 0; i < 5; i++) {
            answerAfter(2_000);
        }
        assertThat(late.failed()).isTrue();
        assertThat(reads).isEmpty();
    }

    private void answerAfter(long millis) {
        now += millis;
        reads.remove().complete(Pauses.NONE);
    }

    private void failRead() {
        reads.remove().fail(new LedgerUnavailable("It did not answer.", false));
    }
}
