package dev.semel.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Lives;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.Notice.Type;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WebhookScheduleTest {
    private static final Set<Type> ALL = Set.of(Type.values());
    private static final Set<Type> ASKS = Set.of(Type.AWAITING_APPROVAL, Type.UNKNOWN);

    private static Notice notice(Type type, long at) {
        return new Notice(type, at, at, type.asks() ? State.valueOf(type.name()) : State.COMPLETED, "", null);
    }

    private static Optional<Notice> next(Set<Type> events, State state, long now, Notice... owed) {
        Operation operation = Lives.oneOfEachState().stream()
                .filter(each -> each.state() == state)
                .findFirst()
                .orElseThrow()
                .withWebhooks(new PendingWebhook(List.of(owed), 0, 0));
        return Optional.ofNullable(WebhookSchedule.wanted(events, operation, now))
                .map(PendingWebhook::first);
    }

    @Test
    void aRequestThatIsOverGoesOnlyToAReceiverThatHearsHowItEnded() {
        Notice asked = notice(Type.AWAITING_APPROVAL, 0);
        Notice again = notice(Type.AWAITING_APPROVAL, 2);

        assertThat(next(ALL, State.READY, 5, asked, notice(Type.APPROVED, 1))).contains(asked);
        assertThat(next(ASKS, State.READY, 5, asked, notice(Type.APPROVED, 1))).isEmpty();
        assertThat(next(ASKS, State.AWAITING_APPROVAL, 5, asked, again)).contains(again);
    }

    @Test
    void anUnknownThatIsSettledWithinItsGraceAsksNobody() {
        Notice unknown = notice(Type.UNKNOWN, 0);
        Notice soon = notice(Type.SETTLED, 14_999);

        assertThat(next(ALL, State.COMPLETED, 20_000, unknown, soon)).contains(soon);
        assertThat(next(ALL, State.COMPLETED, 20_000, unknown, notice(Type.SETTLED, 15_000)))
                .contains(unknown);
    }

    @Test
    void oldNewsIsDroppedUnlessAPersonIsStillNeeded() {
        Notice unknown = notice(Type.UNKNOWN, 1);
        long late = 2 * PendingWebhook.GIVE_UP_AFTER;

        assertThat(next(ALL, State.UNKNOWN, late, notice(Type.APPROVED, 0), unknown))
                .contains(unknown);
    }

    @Test
    void newsDoesNotStartASecondTryBesideOneThatIsUnderWay() {
        PendingWebhook claimed = PendingWebhook.of(notice(Type.APPROVED, 0)).claimed(0);

        assertThat(claimed.plus(notice(Type.SETTLED, 50)).dueAt()).isEqualTo(claimed.dueAt());
    }

    @Test
    void pausesGrowToAnHourAndEndAfterThreeDays() {
        List<Long> seconds = new ArrayList<>();
        Optional<PendingWebhook> owed = Optional.of(PendingWebhook.of(notice(Type.UNKNOWN, 0)));
        while (owed.isPresent() && seconds.size() < 1_000) {
            long now = owed.get().dueAt();
            owed = WebhookSchedule.afterFailure(owed.get().claimed(now), 0, 0, now);
            owed.ifPresent(next -> seconds.add((next.dueAt() - now) / 1_000));
        }
        assertThat(seconds)
                .startsWith(2L, 8L, 32L, 128L, 512L, 2048L, 3600L, 3600L)
                .endsWith(3600L)
                .hasSize(78);
    }

    @Test
    void theReceiverMayAskForALongerPauseUpToAnHour() {
        PendingWebhook claimed = PendingWebhook.of(notice(Type.UNKNOWN, 0)).claimed(0);
        assertThat(WebhookSchedule.afterFailure(claimed, 60_000, 1, 0)).contains(claimed.putOffTo(60_000));
        assertThat(WebhookSchedule.afterFailure(claimed, 86_400_000, 1, 0)).contains(claimed.putOffTo(3_600_000));
        assertThat(WebhookSchedule.afterFailure(claimed, 0, 1, 0)).contains(claimed.putOffTo(1_500));
    }
}
