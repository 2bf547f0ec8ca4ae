package dev.semel.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An event sets a random key aside, so one key can be saved on two operations. */
class RandomKeysIT extends DeliveryScenario {
    @AutoClose
    private final Semel semel = Semel.with().config(ROUTES).start();

    @Override
    Semel semel() {
        return semel;
    }

    @Test
    void onlyTheLatestRequestUnderOneKeyIsDelivered() {
        semel.api("/api/pause", "{}");
        Request twoEvents = order("/orders", 1);
        Request intoAnEvent = order("/orders", 2);
        Request outOfAnEvent = order("/orders", 3);
        Request changed = order("/orders", 4);
        List<String> earlier = saved(twoEvents, intoAnEvent.without("Semel-Event"), outOfAnEvent, changed);
        List<String> later = saved(
                twoEvents.with("Semel-Event", "another"),
                intoAnEvent,
                outOfAnEvent.without("Semel-Event"),
                changed.json("{\"total\":5}"));

        semel.api("/api/resume", "{}");

        later.forEach(id -> await(id, "/state", "completed"));
        earlier.forEach(id -> await(id, "/delivery/status", "similar_write"));
        assertThat(target.writes())
                .map(write -> write.json().get("total").asInt())
                .containsExactlyInAnyOrder(1, 2, 3, 5);
    }

    @Test
    void aRandomKeyNamesWhatIsSuperseded() {
        Request inEvent = order("/refunds", 1);
        Request outside = order("/refunds", 2).without("Semel-Event");
        List<String> older = saved(inEvent, outside, order("/refunds", 3));

        List<String> newer = saved(superseding(inEvent, 4), superseding(outside, 5));
        Reply itself = send(inEvent.with("Semel-Supersedes", inEvent.header("Idempotency-Key")));

        assertThat(older).map(this::state).containsExactly("cancelled", "cancelled", "awaiting_approval");
        assertThat(newer).map(this::state).containsOnly("awaiting_approval");
        assertThat(itself.error()).isEqualTo("key_invalid");
    }

    private Request order(String path, int total) {
        return Request.post(target.url(path), "{\"total\":" + total + "}")
                .key(UUID.randomUUID().toString())
                .with("Semel-Event", "ticket");
    }

    private Request superseding(Request older, int total) {
        return order("/refunds", total).with("Semel-Supersedes", older.header("Idempotency-Key"));
    }

    private List<String> saved(Request... requests) {
        return Stream.of(requests)
                .map(this::send)
                .map(reply -> semel.operation(reply.operation()))
                .peek(operation ->
                        assertThat(operation.at("/delivery/status").asText()).isEqualTo("pending"))
                .map(operation -> operation.get("operation_id").asText())
                .toList();
    }

    private String state(String id) {
        return semel.operation(id).get("state").asText();
    }
}
