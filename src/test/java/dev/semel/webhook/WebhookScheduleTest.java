package dev.semel.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.PendingWebhook;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WebhookScheduleTest {
    @Test
    void pausesGrowToAnHourAndEndAfterThreeDays() {
        List<Long> seconds = new ArrayList<>();
        Optional<PendingWebhook> owed = Optional.of(new PendingWebhook(0, 0, 0));
        while (owed.isPresent() && seconds.size() < 1_000) {
            long now = owed.get().dueAt();
            owed = WebhookSchedule.afterFailure(WebhookSchedule.claimed(owed.get(), now), 0, 0, now);
            owed.ifPresent(next -> seconds.add((next.dueAt() - now) / 1_000));
        }
        assertThat(seconds)
                .startsWith(2L, 8L, 32L, 128L, 512L, 2048L, 3600L, 3600L)
                .endsWith(3600L)
                .hasSize(78);
    }

    @Test
    void theReceiverMayAskForALongerPauseUpToAnHour() {
        PendingWebhook claimed = new PendingWebhook(0, 0, 1);
        assertThat(WebhookSchedule.afterFailure(claimed, 60_000, 1, 0)).contains(new PendingWebhook(0, 60_000, 1));
        assertThat(WebhookSchedule.afterFailure(claimed, 86_400_000, 1, 0))
                .contains(new PendingWebhook(0, 3_600_000, 1));
        assertThat(WebhookSchedule.afterFailure(claimed, 0, 1, 0)).contains(new PendingWebhook(0, 1_500, 1));
    }
}
