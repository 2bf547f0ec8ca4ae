package dev.semel.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;

/** Routes that deliver, and a target that counts its effects. */
abstract class DeliveryScenario {
    static final String ROUTES = """
            defaults: {deliver: true}
            routes:
              - {name: refund, match: POST localhost/refunds, approval: required}
              - {name: order, match: POST localhost/orders}
              - {name: once, match: POST localhost/once, deliver: {tries: 1}}
              - {name: limited, match: POST localhost/limited, retry: {limit: 1}}
              - {name: brief, match: POST localhost/brief, approval: required, deliver: {max-age: 1s}}
              - {name: tool, match: POST localhost/mcp, approval: required}
              - {name: forgotten, match: POST localhost/forgotten, approval: required, keep-key: 1h, keep-answer: 1h}
              - name: invoice
                match: POST localhost/invoices
                account: single
                approval: required
                lookup: {url: '"/invoices"', found: '.body.items[]'}
              - name: charge
                match: POST localhost/charges
                provider-key: {header: Idempotency-Key, valid-for: 23h}
            """;

    /** So long that a record shows by its size whether it holds it. */
    static final String TOKEN = "s3cret" + "x".repeat(8_000);

    final MockTarget target = MockTarget.http();

    abstract Semel semel();

    @AfterEach
    void closeTarget() {
        target.close();
    }

    Request write(String path) {
        return Request.post(target.url(path), "{\"total\":  40}")
                .intent(UUID.randomUUID().toString())
                .bearer(TOKEN);
    }

    Reply send(Request request) {
        return semel().agent().send(request);
    }

    JsonNode decide(String id, String decision) {
        JsonNode seen = semel().operation(id);
        String body = "{\"revision\":" + seen.get("revision") + "}";
        Reply reply = semel().api("/api/operations/" + id + "/" + decision, decision.equals("cancel") ? "{}" : body);
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
        return reply.json();
    }

    JsonNode await(String id, String pointer, String value) {
        Patience.eventually()
                .untilAsserted(() ->
                        assertThat(semel().operation(id).at(pointer).asText()).isEqualTo(value));
        return semel().operation(id);
    }
}
