package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Patience;
import dev.semel.http.Response;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** An answer is written once, holds nobody up, and stays no longer than it is needed. */
@ParameterizedClass
@EnumSource
class StoredAnswersTest {
    private final Sample order = Sample.named("order-1");

    @AutoClose
    private final OpenLedger ledger;

    private final long now;

    StoredAnswersTest(StoreKind kind) {
        ledger = kind.open(UUID.randomUUID().toString());
        now = ledger.now();
    }

    @Test
    void aSmallChangeGoesAheadOfLargeAnswersWhichAllArrive() {
        byte[] body = new byte[1 << 20];
        new Random(1).nextBytes(body);
        List<Operation> attempts = IntStream.range(0, 6)
                .mapToObj(i -> ledger.add(Sample.named("large-" + i).first(now)))
                .toList();
        List<OperationId> stored = new ArrayList<>();

        ledger.call(it -> Future.all(Stream.concat(
                        attempts.stream().map(each -> it.swap(each, Sample.answered(each, body, now))),
                        Stream.of(order).map(small -> it.reserve(small.first(now))))
                .map(write -> write.andThen(
                        ended -> stored.add(ended.result().current().id())))
                .toList()));

        assertThat(stored.subList(0, 3)).contains(order.first(now).id());
        assertThat(attempts)
                .allSatisfy(each -> assertThat(answerOf(each).body()).isEqualTo(body));
    }

    @Test
    void aChangeBesideTheAnswerLeavesItAsItWasStored() {
        Operation completed = complete(order);
        byte[] body = completed.answer().body().clone();
        // Were the answer written again, this would reach the store.
        completed.answer().body()[0]++;

        ledger.change(completed, it -> OperatorTransitions.supersede(it, now).orElseThrow());

        assertThat(answerOf(completed).body()).isEqualTo(body);
        assertThat(ledger.find(completed.id()).orElseThrow().revision().parameters())
                .isNotEmpty();
    }

    @Test
    void aDeliveredAnswerStaysOnlyForItsRepeatWindow() {
        Operation lasting = deliver(complete(Sample.named("lasting").unkeyed().repeatWindow(Sample.HOUR / 2)));
        Operation brief = deliver(complete(Sample.named("brief").unkeyed().repeatWindow(500)));

        Patience.until("the answer expires", () -> answerOf(brief) == null);
        assertThat(answerOf(lasting).body()).isEqualTo(lasting.answer().body());
    }

    private Response answerOf(Operation operation) {
        return ledger.find(operation.id()).orElseThrow().answer();
    }

    private Operation deliver(Operation completed) {
        return ledger.change(completed, it -> NoKeyRule.received(it, it, now).orElseThrow());
    }

    private Operation complete(Sample sample) {
        return ledger.change(ledger.add(sample.first(now)), it -> Sample.completed(it, "ord_1", now));
    }
}
