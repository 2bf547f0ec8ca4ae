package dev.semel.operation;

import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.T;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.ledger.store.ConditionalWrite;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.SavedRequest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An agent that is told not to repeat relies on its write being sent, or on somebody hearing that it was not. */
class DeliveryTransitionsTest {
    private static final long MINUTE = 60_000;
    private static final Request CALL =
            new Request("POST", true, new Destination("crm.example.com", 443), "/orders", Headers.NONE, new byte[0]);

    private final Lives.Ask ask = new Lives.Ask();

    @Test
    void aRequestThatNoRouteTakesIsErasedAfterTenMinutesAndOnlyThenArePeopleTold() {
        Operation left = leave(Lives.ended(saved(HOUR), Lives.UNSENT), Obstacle.NO_ROUTE, T + MINUTE);
        left = leave(left, Obstacle.NO_KEY, T + 10 * MINUTE);
        assertThat(left.saved().isKept()).isTrue();
        assertThat(left.webhooks()).isNull();

        Operation ended = leave(left, Obstacle.NO_ROUTE, T + 11 * MINUTE);

        assertThat(ended.saved().obstacle()).isEqualTo(Obstacle.UNCLAIMED);
        assertThat(notices(ended)).containsExactly(Notice.Type.DELIVERY_STOPPED);
        assertThat(DeliveryTransitions.claim(ended, T + 20 * MINUTE)).isEmpty();
    }

    @Test
    void anApproverIsNeverToldThatARequestWhichIsStillSavedNeedsItsAgent() {
        ask.amount = 5_000;
        Operation left = leave(Lives.approved(saved(9 * HOUR)), Obstacle.NO_ROUTE, T + HOUR - MINUTE);

        assertThat(ApprovalTransitions.expire(left, T + HOUR)).get().matches(DeliveryTransitions::isPending);
    }

    @Test
    void peopleAreToldWhenAWriteBecomesReadyAfterItsRequestWasErased() {
        Operation unknown = tooOld(Lives.ended(saved(1), Lives.LOST));
        Operation absent = ReconcileTransitions.conclude(
                        unknown, unknown, T + HOUR, new LookUpResult.None(0, ""), T + HOUR)
                .orElseThrow();
        ask.amount = 5_000;
        Operation waiting = tooOld(saved(1));

        assertThat(notices(waiting)).doesNotContain(Notice.Type.DELIVERY_STOPPED);
        assertThat(List.of(absent, Lives.released(unknown), Lives.approved(waiting)))
                .allSatisfy(ready -> assertThat(notices(ready)).containsOnlyOnce(Notice.Type.DELIVERY_STOPPED));
        assertThat(notices(Lives.approved(saved(HOUR)))).doesNotContain(Notice.Type.DELIVERY_STOPPED);
    }

    @Test
    void aRequestThatCannotBeSavedIsNoNewsWhileItsAgentIsThere() {
        Admission first = Admission.first(ask.proposal(), Arrival.at(T), T, Lives.RANDOM);
        SavedRequest large = offered(HOUR).erased(Obstacle.NOT_SAVED);

        Admission unsaved = DeliveryTransitions.save(first, ask.proposal(), large, T);

        assertThat(unsaved.before().webhooks()).isNull();
    }

    @Test
    void theRecordOutlastsItsSavedRequest() {
        long longerThanKeepKey = 100 * 24 * HOUR;
        Operation ready = Lives.ended(saved(longerThanKeepKey), Lives.UNSENT);

        assertThat(List.of(ready, tooOld(ready))).allMatch(each -> each.expiresAt() > T + longerThanKeepKey);
    }

    @Test
    void aFailedDeliveryStaysWholeWhileItNeedsAPerson() {
        Reading unmet = new Reading(T, false, "GET /", 200, new byte[0]);
        Operation unsent = Lives.ended(saved(HOUR), Lives.UNSENT);
        Operation ready = new OperationBuilder(unsent, T)
                .adopt(unsent.subject(), unsent.revision(), unsent.terms().withKeepRecord(14 * 24 * HOUR))
                .done();

        Operation unheard = CheckTransitions.failed(ready, unmet, true, T).operation();
        Operation heard = CheckTransitions.failed(unheard, unmet, false, T).operation();

        assertThat(Compaction.dueAt(unheard)).isEqualTo(RecordSettings.FOREVER);
        assertThat(Compaction.dueAt(heard)).isEqualTo(T + 14 * 24 * HOUR);
    }

    @Test
    void savingErasingAndVoidingMustSurviveAFailover() {
        Operation attempt = saved(HOUR);
        ask.amount = 5_000;
        Operation waiting = saved(HOUR);
        Operation approved = Lives.approved(ask.first());
        Reading unmet = new Reading(T, false, "GET /", 200, new byte[0]);

        assertThat(guards(null, waiting)).isTrue();
        assertThat(guards(waiting, tooOld(waiting))).isTrue();
        assertThat(guards(
                        approved,
                        CheckTransitions.failed(approved, unmet, false, T).operation()))
                .isTrue();
        assertThat(guards(null, ask.first())).isFalse();
        assertThat(guards(attempt, Lives.ended(attempt, Lives.APPLIED))).isFalse();
    }

    private Operation saved(long maxAge) {
        Admission first = Admission.first(ask.proposal(), Arrival.at(T), T, Lives.RANDOM);
        return DeliveryTransitions.save(first, ask.proposal(), offered(maxAge), T)
                .operation();
    }

    private static SavedRequest offered(long maxAge) {
        return new SavedRequest(CALL, new SavedRequest.Bounds(T, T + maxAge, false, 30, 0), 0, 0, null);
    }

    private static Operation leave(Operation ready, Obstacle why, long now) {
        return DeliveryTransitions.leave(ready, why, now).orElseThrow();
    }

    private static Operation tooOld(Operation operation) {
        return DeliveryTransitions.stop(operation, Obstacle.TOO_OLD, T).orElseThrow();
    }

    private static List<Notice.Type> notices(Operation operation) {
        return operation.webhooks().notices().stream().map(Notice::type).toList();
    }

    private static boolean guards(Operation basis, Operation next) {
        return new ConditionalWrite(null, basis, next, null, null, List.of(), List.of(), false).guardsAgainstSending();
    }
}
