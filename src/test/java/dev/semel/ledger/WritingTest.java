package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Patience;
import dev.semel.harness.Unchecked;
import dev.semel.ledger.store.RepeatJournal;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.Outcome;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What every store promises about one slot. */
@ParameterizedClass
@EnumSource
class WritingTest {
    private final String namespace = UUID.randomUUID().toString();
    private final Sample order = Sample.named("order-1");
    private final StoreKind kind;
    private final OpenLedger ledger;
    private final OpenLedger otherSidecar;
    private final long now;

    WritingTest(StoreKind kind) {
        this.kind = kind;
        ledger = kind.open(namespace);
        otherSidecar = kind.open(namespace);
        now = ledger.now();
    }

    @AfterEach
    void close() {
        ledger.close();
        otherSidecar.close();
    }

    @Test
    void occupantsTooLargeForOneReplyAreAllGivenBackAndCountedOnce() {
        byte[] parameters = new byte[400_000];
        List<Sample> orders = IntStream.range(0, 12)
                .mapToObj(i -> Sample.named("large-" + i).parameters(parameters))
                .toList();
        orders.forEach(each -> ledger.add(each.first(now)));

        List<Ledger.Written> twins = otherSidecar.reserveAll(
                orders.stream().map(each -> each.first(now)).toList());

        assertThat(twins).hasSize(12).allSatisfy(twin -> {
            assertThat(twin.stored()).isFalse();
            assertThat(twin.current().requests()).isEqualTo(2);
            assertThat(twin.current().revision().parameters()).hasSameSizeAs(parameters);
        });
    }

    @Test
    void aSecondReservationGetsTheFirstBackAndIsCounted() {
        Operation first = ledger.add(order.first(now));

        Ledger.Written second = otherSidecar.reserve(order.first(now));

        assertThat(second.stored()).isFalse();
        assertThat(second.current()).usingRecursiveComparison().isEqualTo(first.stored(first.etag(), 2));
    }

    @Test
    void oneOfManyReservationsWinsEachSlot() {
        List<Operation> ours = IntStream.range(0, 300)
                .mapToObj(i -> Sample.named("order-" + i % 10).first(now))
                .toList();
        List<Operation> theirs = IntStream.range(0, 300)
                .mapToObj(i -> Sample.named("order-" + i % 10).first(now))
                .toList();

        var racing = Unchecked.inBackground(() -> otherSidecar.reserveAll(theirs));
        List<Ledger.Written> all = new ArrayList<>(ledger.reserveAll(ours));
        all.addAll(racing.join());

        assertThat(all.stream()
                        .filter(Ledger.Written::stored)
                        .map(won -> won.current().id()))
                .hasSize(10)
                .doesNotHaveDuplicates();
        assertThat(ledger.find(ours.get(0).id()).orElseThrow().requests()).isEqualTo(60);
    }

    @Test
    void oneCallersBugLeavesTheRestOfItsBatchUnharmed() {
        Ledger.Written second = ledger.call(it -> {
            it.reserve(order.first(now)).onComplete(ended -> {
                throw new IllegalStateException("a bug that this test provokes");
            });
            return it.reserve(order.first(now));
        });

        assertThat(second.current().requests()).isEqualTo(2);
    }

    @Test
    void aReservationForNoRequestIsNotCounted() {
        Operation completed = complete(order);
        for (int i = 0; i < 2; i++) {
            assertThat(ledger.reserve(order.first(now).stored(0, 0)).current().requests())
                    .isEqualTo(1);
        }
        assertThat(ledger.find(completed.id()).orElseThrow().requests()).isEqualTo(1);
    }

    @Test
    void aStaleSwapLosesAndLearnsWhatWon() {
        Operation attempt = ledger.add(order.first(now));
        Operation completed = ledger.change(attempt, it -> Sample.completed(it, "ord_1", now));

        Ledger.Written late = otherSidecar.swap(attempt, Sample.unknown(attempt, now));

        assertThat(late.stored()).isFalse();
        assertThat(late.current()).usingRecursiveComparison().isEqualTo(completed);
    }

    @Test
    void aRepeatDoesNotDisturbASwapAndItsCountSurvives() {
        Operation attempt = ledger.add(order.first(now));
        otherSidecar.reserve(order.first(now));

        assertThat(ledger.change(attempt, it -> Sample.completed(it, "ord_1", now))
                        .requests())
                .isEqualTo(2);
        assertThat(ledger.find(attempt.id()).orElseThrow().requests()).isEqualTo(2);
    }

    @Test
    void anUpdateIsAppliedAgainToWhatGotThereFirst() {
        Operation attempt = ledger.add(order.first(now));
        otherSidecar.change(attempt, it -> Sample.unknown(it, now));

        Operation updated = ledger.call(
                        it -> it.update(attempt, current -> OperatorTransitions.supersede(current, now)))
                .current();

        assertThat(updated.state()).isEqualTo(State.UNKNOWN);
        assertThat(updated.has(Flag.SUPERSEDED)).isTrue();
    }

    @Test
    void aStormOfRepeatsIsCountedAndSeesAChangeAtOnce() {
        Operation completed = complete(order);
        for (int requests = 2; requests <= 5; requests++) {
            assertThat(ledger.reserve(order.first(now)).current())
                    .usingRecursiveComparison()
                    .isEqualTo(completed.stored(completed.etag(), requests));
        }
        otherSidecar.change(
                completed, it -> OperatorTransitions.supersede(it, now).orElseThrow());

        Operation seen = ledger.reserve(order.first(now)).current();

        assertThat(seen.has(Flag.SUPERSEDED)).isTrue();
        assertThat(seen.requests()).isEqualTo(6);
    }

    @Test
    void anOperationThatLostItsSlotStaysReachableUnderItsOwnId() {
        Sample twin = order.unkeyed();
        Operation closed = ledger.change(
                complete(twin), it -> NoKeyRule.received(it, it, now).orElseThrow());
        Operation found = ledger.reserve(twin.first(now)).current();

        Operation successor = ledger.change(found, it -> twin.after(it, now + 1));

        assertThat(successor.repeatOf()).isEqualTo(closed.id());
        assertThat(ledger.find(successor.id())).get().usingRecursiveComparison().isEqualTo(successor);
        assertThat(successor.requests()).isEqualTo(1);
        assertThat(ledger.find(closed.id())).get().usingRecursiveComparison().isEqualTo(closed);
        ledger.change(closed, it -> OperatorTransitions.supersede(it, now).orElseThrow());
        assertThat(ledger.find(closed.id()).orElseThrow().has(Flag.SUPERSEDED)).isTrue();
        assertThat(ledger.find(successor.id()).orElseThrow().marks()).isEmpty();
    }

    @Test
    void onlyOneTwinTakesOverASlot() {
        Sample twin = order.unkeyed();
        Operation closed = ledger.change(
                complete(twin), it -> NoKeyRule.received(it, it, now).orElseThrow());
        Operation winner = ledger.change(closed, it -> twin.after(it, now + 1));

        Ledger.Written loser = otherSidecar.swap(closed, twin.after(closed, now + 1));

        assertThat(loser.stored()).isFalse();
        assertThat(loser.current().id()).isEqualTo(winner.id());
    }

    @Test
    void anIdWithAnotherGenerationFindsNothing() {
        OperationId id = ledger.add(order.unkeyed().first(now)).id();

        assertThat(ledger.find(new OperationId(id.slot(), "0123456789abcdef"))).isEmpty();
        assertThat(ledger.find(new OperationId(id.slot(), ""))).isEmpty();
    }

    @Test
    void theAnswerAndParametersExpireBeforeTheKey() {
        complete(order.kept(500, RecordSettings.FOREVER));

        Patience.until(
                "the answer expires",
                () -> ((Status.Completed) ledger.reserve(order.first(now))
                                        .current()
                                        .status())
                                .answer()
                        == null);

        Operation kept = ledger.reserve(order.first(now)).current();
        assertThat(kept.resultId()).isEqualTo("ord_1");
        assertThat(kept.revision().parameters()).isNull();
    }

    @Test
    void anExpiredKeyIsFreeAgainAndAnOpenOneNeverExpires() {
        Operation inFlight = ledger.add(Sample.named("in flight").kept(1, 1).first(now));
        Operation unknown =
                ledger.change(ledger.add(Sample.named("unknown").kept(1, 1).first(now)), it -> Sample.unknown(it, now));
        Operation failed = ledger.change(
                ledger.add(order.kept(300, 300).first(now)), it -> Sample.settled(it, new Outcome.Refused("400"), now));

        Patience.until("the record expires", () -> ledger.find(failed.id()).isEmpty());

        assertThat(ledger.swap(failed, order.after(failed, now))).isEqualTo(new Ledger.Written(false, null));
        assertThat(ledger.reserve(order.first(now)).stored()).isTrue();
        assertThat(ledger.find(inFlight.id())).isPresent();
        assertThat(ledger.find(unknown.id())).isPresent();
    }

    @Test
    void aRecordThatIsSentAgainLosesItsExpiry() {
        Operation attempt = ledger.add(order.kept(1, 1).first(now));
        Ledger.Written again;
        Operation ready;
        long lifetime = 250;
        // A slow machine may miss a short lifetime.
        do {
            lifetime *= 2;
            ready = Sample.settled(attempt, new Outcome.TryLater(ledger.now() + lifetime, "429"), now);
            again = ledger.swap(ledger.swap(attempt, ready).current(), order.after(ready, ready.nextAttemptAt()));
            attempt = again.stored() ? attempt : ledger.add(order.first(now));
        } while (!again.stored());

        Patience.sleep(lifetime + 50);

        assertThat(ledger.find(attempt.id()).orElseThrow().state()).isEqualTo(State.IN_FLIGHT);
    }

    @Test
    void largeBinaryContentComesBackWhole() {
        byte[] parameters = new byte[3 << 20];
        new Random(1).nextBytes(parameters);

        Operation completed = complete(order.parameters(parameters));

        assertThat(otherSidecar.find(completed.id()).orElseThrow().revision().parameters())
                .isEqualTo(parameters);
    }

    @Test
    void namespacesShareNothing() {
        Operation ours = ledger.add(order.first(now));

        try (OpenLedger stranger = kind.open(namespace + ":0}é")) {
            assertThat(stranger.find(ours.id())).isEqualTo(Optional.empty());
            assertThat(stranger.listAll(Query.ofIntent("order-1", 10))).isEmpty();
            assertThat(stranger.reserve(order.first(now)).stored()).isTrue();
        }
    }

    @Test
    void theLatestRepeatsAreJournaledAndClosingWritesThem() {
        Operation completed = complete(order);
        note(ledger, completed, Reason.IN_FLIGHT, RepeatJournal.KEPT);
        assertThat(ledger.repeats(completed.id())).hasSize(RepeatJournal.KEPT);
        try (OpenLedger leaving = kind.open(namespace)) {
            note(leaving, completed, Reason.REPLAYED, 2);
        }

        List<JournalEntry> repeats = ledger.repeats(completed.id());

        assertThat(repeats).hasSize(RepeatJournal.KEPT).allMatch(event -> event.kind() == JournalEntry.Kind.REPEAT);
        assertThat(repeats)
                .filteredOn(event -> event.detail().equals("replayed"))
                .hasSize(2);
    }

    @Test
    void aStormOfRepeatsOverManyOperationsIsJournalledWithoutBeingAskedFor() {
        List<Operation> repeated = IntStream.range(0, 2_200)
                .mapToObj(i -> Sample.named("storm-" + i).first(now))
                .toList();
        ledger.reserveAll(repeated);

        ledger.call(it -> {
            repeated.forEach(operation -> it.noteRepeat(operation, Reason.IN_FLIGHT));
            return Future.succeededFuture();
        });

        Patience.eventually()
                .untilAsserted(() -> assertThat(otherSidecar.<List<List<JournalEntry>>>call(it -> Future.all(
                                        repeated.stream()
                                                .map(one -> it.repeats(one.id()))
                                                .toList())
                                .map(all -> all.list())))
                        .allSatisfy(journal -> assertThat(journal).hasSize(1)));
    }

    @Test
    void onlyTheLatestMemoIsKeptAndAnEndedSessionOnlyForItsTime() {
        Operation operation = complete(order);
        Optional<Memo> kept = ledger.call(it -> {
            IntStream.range(0, 1_000)
                    .forEach(i -> it.noteMemo(operation, new Memo(Memo.Kind.HELD, i, Sample.bytes("n" + i))));
            return it.memo(operation.id(), Memo.Kind.HELD);
        });
        assertThat(kept.orElseThrow().content()).isEqualTo(Sample.bytes("n999"));
        assertThat(ledger.<Optional<Memo>>call(it -> it.memo(operation.id(), Memo.Kind.ANSWER)))
                .isEmpty();

        ledger.call(it -> Future.all(it.endSession("a1", Sample.HOUR), it.endSession("b2", -Sample.HOUR)));
        assertThat(ledger.<Boolean>call(it -> it.hasSessionEnded("a1"))).isTrue();
        assertThat(ledger.<Boolean>call(it -> it.hasSessionEnded("b2"))).isFalse();
    }

    @Test
    void aHealthyLedgerHasNoProblemAndNoLossToAccept() {
        assertThat(ledger.condition()).isEqualTo(new Ledger.Condition(null, false, false, List.of()));
        assertThat(ledger.<Boolean>call(it -> it.acceptLoss("ops"))).isFalse();
        assertThat(ledger.warnings()).isEmpty();
    }

    private Operation complete(Sample sample) {
        return ledger.change(ledger.add(sample.first(now)), it -> Sample.completed(it, "ord_1", now));
    }

    private static void note(OpenLedger ledger, Operation operation, Reason reason, int times) {
        ledger.call(it -> {
            IntStream.range(0, times).forEach(i -> it.noteRepeat(operation, reason));
            return Future.succeededFuture();
        });
    }
}
