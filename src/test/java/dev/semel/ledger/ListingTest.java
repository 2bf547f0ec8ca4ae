package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.semel.harness.Patience;
import dev.semel.operation.ApprovalTransitions;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.Outcome;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Every store's lists, queues and census, against a plain map of the same operations. */
@ParameterizedClass
@EnumSource
class ListingTest {
    private static final long SEED = Long.getLong("semel.seed", 1);
    private static final List<String> ROUTES = List.of("orders", "refunds", "notes");
    private static final List<String> ACCOUNTS = List.of("acme", "globex");

    private final Random random = new Random(SEED);
    private final Map<OperationId, Operation> model = new HashMap<>();
    private final OpenLedger ledger;
    private long time;

    ListingTest(StoreKind kind) {
        ledger = kind.open(UUID.randomUUID().toString());
        time = ledger.now();
    }

    @AfterEach
    void close() {
        ledger.close();
    }

    @Test
    void randomHistoriesAreListedQueuedAndCountedAsTheModelSays() {
        for (int i = 0; i < 150; i++) {
            live("order-" + i);
        }
        assertThat(model.values().stream().map(Operation::state).distinct()).containsExactlyInAnyOrder(State.values());

        for (int i = 0; i < 60; i++) {
            Query query = i % 3 == 0 ? randomQuery().narrowed(randomTimes()) : randomQuery();
            Comparator<Operation> bySince = by(Operation::since);
            assertThat(ledger.listAll(query))
                    .as("seed %d, %s", SEED, query)
                    .isEqualTo(ids(it -> matches(it, query), query.oldestFirst() ? bySince : bySince.reversed()));
        }
        checkQueue(Ledger.Queue.LEASES, State.IN_FLIGHT, it -> it.sends().leaseEnd());
        checkQueue(Ledger.Queue.CHECKS, State.UNKNOWN, it -> ((Status.Unknown) it.status()).checkAt());
        checkQueue(
                Ledger.Queue.UNKNOWN_NOTICES, State.UNKNOWN, it -> it.webhooks().dueAt());
        checkQueue(
                Ledger.Queue.NOTICES,
                it -> it.webhooks() != null && it.doubt() == null,
                it -> it.webhooks().dueAt());
        checkQueue(
                Ledger.Queue.APPROVALS,
                it -> it.state() == State.AWAITING_APPROVAL || it.isApprovedUnsent(),
                ApprovalTransitions::dueAt);
        assertThat(ledger.listAll(all(Query.View.APPROVED, 7)))
                .isNotEmpty()
                .isEqualTo(ids(Operation::isApprovedUnsent, by(Operation::since).reversed()));
        assertThat(ledger.call(Ledger::census))
                .isEqualTo(Stream.of(State.AWAITING_APPROVAL, State.READY, State.IN_FLIGHT, State.UNKNOWN)
                        .collect(Collectors.toMap(state -> state, this::tally)));
    }

    @Test
    void manyOperationsOfOneMillisecondArePagedWithoutGapOrRepeat() {
        List<Operation> held = IntStream.range(0, 700)
                .mapToObj(i -> Sample.named("order-" + i).needingApproval().first(time))
                .toList();
        ledger.reserveAll(held);

        assertThat(ledger.listAll(all(Query.View.ALL, 300)))
                .containsExactlyInAnyOrderElementsOf(
                        held.stream().map(Operation::id).toList());
    }

    @Test
    void aLongListIsCountedNarrowedAndSearchedInBoundedSteps() {
        List<Operation> held = IntStream.range(0, 4500)
                .mapToObj(i -> Sample.named("order-" + i)
                        .route(ROUTES.get(i % 3))
                        .unkeyed()
                        .needingApproval()
                        .first(time + i))
                .toList();
        ledger.reserveAll(held);
        Query waiting = Query.inStates(Set.of(State.AWAITING_APPROVAL), false, null, 2);
        Operation oldest = held.get(0);
        Query sought = waiting.narrowed(Query.Narrowing.NONE.and(it -> it.id().equals(oldest.id())));

        assertThat(ledger.<Integer>call(it -> it.count(waiting))).isEqualTo(4500);
        assertThat(ledger.<Integer>call(it -> it.count(waiting.within(Set.of("notes"), null))))
                .isEqualTo(1500);
        Ledger.Page first = ledger.call(it -> it.list(sought));
        assertThat(first.items()).isEmpty();
        assertThat(first.reached()).isBetween(time + 1, time + 4499);
        assertThat(ledger.listAll(sought)).containsExactly(oldest.id());
        Query.Narrowing byReference =
                new Query.Narrowing(0, Long.MAX_VALUE, oldest.id().reference(), it -> true);
        assertThat(ledger.listAll(waiting.narrowed(byReference))).containsExactly(oldest.id());
    }

    @Test
    void aPageOfLargeRecordsEndsEarlyAndTheRestFollow() {
        List<OperationId> added = IntStream.range(0, 16)
                .mapToObj(i -> Sample.named("order-" + i).parameters(new byte[i % 4 == 0 ? 1 : 1 << 20]))
                .map(large -> ledger.add(large.first(tick())).id())
                .toList();
        Query oldestFirst = Query.inView(Query.View.ALL, true, null, 50);

        assertThat(ledger.call(it -> it.list(oldestFirst)).items()).hasSizeBetween(1, 12);
        assertThat(ledger.listAll(oldestFirst)).isEqualTo(added);
    }

    @Test
    void suppressedRepeatsComeOnceEachByTheirLatest() {
        Operation first = ledger.add(Sample.named("first").first(time));
        Operation second = ledger.add(Sample.named("second").first(time));
        Operation merelyHeld = ledger.add(Sample.named("held").needingApproval().first(time));
        note(first, Reason.IN_FLIGHT);
        note(second, Reason.IN_FLIGHT);
        note(merelyHeld, Reason.APPROVAL_REQUIRED);
        assertThat(ledger.listAll(all(Query.View.SUPPRESSED, 1))).containsExactly(second.id(), first.id());

        note(first, Reason.REPLAYED);

        assertThat(ledger.listAll(all(Query.View.SUPPRESSED, 1))).containsExactly(first.id(), second.id());
    }

    @Test
    void anExpiredOperationIsNeitherListedNorCounted() {
        Operation ready = ledger.change(
                ledger.add(Sample.named("brief").kept(200, 200).first(time)),
                it -> Sample.settled(it, new Outcome.Unsent("refused"), time));

        Patience.until("it expires", () -> ledger.now() > ready.expiresAt() + 1);

        assertThat(ledger.listAll(all(Query.View.ALL, 10))).isEmpty();
        assertThat(ledger.call(Ledger::census).get(State.READY)).isEqualTo(new Ledger.Tally(0, 0));
    }

    @Test
    void aMalformedCursorIsRefused() {
        for (String cursor : List.of("", "not base64!", "AAAA", "_".repeat(38))) {
            Query query = Query.inView(Query.View.ALL, false, cursor, 10);
            assertThatIllegalArgumentException().as(cursor).isThrownBy(() -> ledger.call(it -> it.list(query)));
        }
    }

    /** Takes one slot through a few random transitions. */
    private void live(String name) {
        Sample sample = Sample.named(name).route(any(ROUTES)).account(random.nextBoolean() ? any(ACCOUNTS) : null);
        if (random.nextInt(3) == 0) {
            sample.unkeyed();
        }
        if (random.nextInt(4) == 0) {
            sample.needingApproval();
        }
        Operation current = ledger.add(sample.first(tick()));
        model.put(current.id(), current);
        for (int steps = random.nextInt(5); steps > 0; steps--) {
            current = ledger.change(current, it -> step(sample, it));
            model.put(current.id(), current);
        }
    }

    private Operation step(Sample sample, Operation it) {
        long now = tick();
        OperatorTransitions.By by = new OperatorTransitions.By("ops", "", now, null);
        String digest = it.revision().digest();
        return switch (it.state()) {
            case IN_FLIGHT ->
                any(List.of(
                        Sample.completed(it, "ord_" + random.nextInt(5), now),
                        Sample.completed(it, "ord_" + random.nextInt(5), now),
                        Sample.unknown(it, now),
                        Sample.settled(it, new Outcome.Refused("400"), now),
                        Sample.settled(it, new Outcome.Unsent("refused"), now)));
            case AWAITING_APPROVAL ->
                any(List.of(
                                OperatorTransitions.approve(it, digest, by),
                                OperatorTransitions.deny(it, digest, by),
                                OperatorTransitions.cancel(it, by)))
                        .orElseThrow();
            case UNKNOWN ->
                any(List.of(
                                OperatorTransitions.resolveNotApplied(it, it.version(), by),
                                OperatorTransitions.requestReconcile(it, by)))
                        .orElseThrow();
            case COMPLETED ->
                NoKeyRule.holds(it, now) ? NoKeyRule.received(it, it, now).orElse(it) : sample.after(it, now);
            default -> sample.after(it, now);
        };
    }

    private Query randomQuery() {
        return new Query(
                random.nextInt(8) == 0 ? Query.View.POSSIBLE_DUPLICATES : Query.View.ALL,
                some(List.of(State.values())),
                some(ROUTES),
                random.nextInt(4) == 0 ? any(ACCOUNTS) : null,
                random.nextInt(6) == 0 ? "order-" + random.nextInt(150) : null,
                random.nextInt(6) == 0 ? "ord_" + random.nextInt(5) : null,
                random.nextBoolean(),
                null,
                any(List.of(3, 16, 17, 200)),
                null,
                Query.Narrowing.NONE);
    }

    private Query.Narrowing randomTimes() {
        List<Long> times =
                model.values().stream().map(Operation::since).sorted().toList();
        int first = random.nextInt(times.size());
        return new Query.Narrowing(times.get(first), any(times.subList(first, times.size())), null, it -> true);
    }

    private static boolean matches(Operation it, Query query) {
        return it.since() >= query.narrowing().from()
                && it.since() <= query.narrowing().to()
                && (query.view() == Query.View.ALL || it.repeatOf() != null)
                && (query.states().isEmpty() || query.states().contains(it.state()))
                && (query.routes().isEmpty()
                        || query.routes().contains(it.subject().route()))
                && (query.account() == null
                        || query.account().equals(it.subject().account()))
                && (query.intent() == null || query.intent().equals(it.subject().intent()))
                && (query.resultId() == null || query.resultId().equals(it.resultId()));
    }

    private void checkQueue(Ledger.Queue queue, State state, ToLongFunction<Operation> dueAt) {
        checkQueue(queue, it -> it.state() == state, dueAt);
    }

    private void checkQueue(Ledger.Queue queue, Predicate<Operation> queued, ToLongFunction<Operation> dueAt) {
        List<OperationId> waiting = ids(queued, by(dueAt));
        long upTo = dueAt.applyAsLong(model.get(waiting.get(waiting.size() / 2)));
        List<OperationId> due = new ArrayList<>();
        Ledger.Page page = new Ledger.Page(List.of(), null);
        do {
            String cursor = page.next();
            page = ledger.call(it -> it.due(queue, upTo, cursor, 2));
            page.items().forEach(item -> due.add(item.id()));
        } while (page.next() != null);
        assertThat(due)
                .as("%s", queue)
                .isEqualTo(ids(it -> queued.test(it) && dueAt.applyAsLong(it) <= upTo, by(dueAt)));
    }

    private Ledger.Tally tally(State state) {
        List<OperationId> ids = ids(it -> it.state() == state, by(Operation::since));
        return new Ledger.Tally(ids.size(), model.get(ids.get(0)).since());
    }

    private List<OperationId> ids(Predicate<Operation> wanted, Comparator<Operation> order) {
        return model.values().stream()
                .filter(wanted)
                .sorted(order)
                .map(Operation::id)
                .toList();
    }

    private static Comparator<Operation> by(ToLongFunction<Operation> time) {
        return Comparator.comparingLong(time).thenComparing(it -> it.id().slot());
    }

    private static Query all(Query.View view, int limit) {
        return Query.inView(view, false, null, limit);
    }

    private void note(Operation operation, Reason reason) {
        long before = ledger.now();
        Patience.until("the clock moves", () -> ledger.now() > before);
        ledger.call(it -> {
            it.noteRepeat(operation, reason);
            return Future.succeededFuture();
        });
    }

    private long tick() {
        return ++time;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private <T> Set<T> some(List<T> choices) {
        return Stream.generate(() -> any(choices)).limit(random.nextInt(3)).collect(Collectors.toSet());
    }
}
