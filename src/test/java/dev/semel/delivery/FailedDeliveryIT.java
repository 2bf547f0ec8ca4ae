package dev.semel.delivery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The agent is told not to come back, so somebody else must hear that its write was not done. */
class FailedDeliveryIT extends DeliveryScenario {
    private static final String CONFIG = """
            notify: {url: "%s", secret: hush}
            defaults: {deliver: true}
            routes:
              - {name: order, match: POST localhost/orders}
              - name: refund
                match: POST localhost/refunds
                precondition: {url: '"/order"', holds: '.body.refunded == false'}
            """;

    @AutoClose
    private final MockTarget receiver = MockTarget.http();

    @AutoClose
    private final Semel semel =
            Semel.with().config(CONFIG.formatted(receiver.url("/hook"))).start();

    @Override
    Semel semel() {
        return semel;
    }

    @Test
    void aDeliveryThatIsRedirectedNeedsAPerson() {
        target.script(Fault.refuse(429), Fault.answer(Reply.of(302).plus("Location", "/login")));

        String id = send(write("/orders")).operation();

        await(id, "/state", "unknown");
        assertThat(semel.api("/api/operations?view=waiting").text()).contains(id);
        assertThat(target.writes()).hasSize(2);
    }

    @Test
    void aProgramWithTheUsualEventsHearsOfARefusalAndOfAFalsePrecondition() {
        target.on("GET /order", request -> Reply.json(200, "{\"refunded\":true}"));
        target.script(request -> request.text().contains("wrong"), Fault.refuse(422));
        semel.api("/api/pause", "{}");
        String done = send(write("/orders")).operation();
        String refused = send(write("/orders").json("{\"total\":\"wrong\"}")).operation();
        String unmet = send(write("/refunds")).operation();

        semel.api("/api/resume", "{}");

        await(done, "/state", "completed");
        Patience.until("two webhooks", () -> receiver.writes().size() >= 2);
        assertThat(receiver.writes())
                .map(Request::json)
                .extracting(
                        hook -> hook.at("/data/operation_id").asText(),
                        hook -> hook.get("type").asText(),
                        hook -> hook.at("/data/state").asText(),
                        hook -> hook.at("/data/delivery").asText(),
                        hook -> hook.at("/data/reason").asText())
                .containsExactlyInAnyOrder(
                        tuple(refused, "operation.settled", "failed", "failed", ""),
                        tuple(unmet, "operation.settled", "failed", "failed", "precondition_failed"));
        assertThat(target.writes()).map(Request::path).containsExactly("/orders", "/orders");
    }

    @Test
    void itNeedsAPersonUntilItsAgentHasHeardOrItIsCancelled() {
        target.on("GET /order", request -> Reply.json(200, "{\"refunded\":true}"));
        target.script(Fault.refuse(422), Fault.refuse(422), Fault.refuse(422), Fault.refuse(422));
        assertThat(send(write("/orders")).status()).isEqualTo(422);
        semel.api("/api/pause", "{}");
        Request order = write("/orders");
        Request refund = write("/refunds");
        List<String> saved = Stream.of(write("/orders"), order, refund)
                .map(request -> send(request).operation())
                .toList();

        semel.api("/api/resume", "{}");

        saved.forEach(id -> await(id, "/delivery/status", "failed"));
        assertThat(waiting()).containsExactlyInAnyOrderElementsOf(saved);
        assertThat(semel.api("/api/counts").json().get("delivery_stopped").asInt())
                .isEqualTo(3);
        Patience.until(
                "the count that the alert reads",
                () -> semel.metric("semel_deliveries_stopped_total", "reason=failed") == 3);
        assertThat(semel.operation(saved.get(0)).get("explanation").asText()).contains("its agent may not know");

        decide(saved.get(0), "cancel");
        assertThat(send(order).status()).isEqualTo(422);
        assertThat(send(refund).status()).isEqualTo(412);

        assertThat(waiting()).isEmpty();
    }

    private List<String> waiting() {
        return semel.api("/api/operations?view=waiting").json().findValuesAsText("operation_id");
    }
}
