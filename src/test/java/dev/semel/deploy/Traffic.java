package dev.semel.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.harness.TestAuthority;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A known round of everything that the dashboard shows, spread over two sidecars. */
record Traffic(MockTarget target, Semel first, Semel second, Semel console) {
    private static final long TARGET_MILLIS = 110;

    static String routes(MockTarget target) {
        return """
                routes:
                  - {name: orders, match: POST %1$s/orders}
                  - {name: notes, match: POST %1$s/notes}
                  - {name: refunds, match: POST %1$s/refunds, approval: required}
                  - name: quotes
                    match: POST %1$s/quotes
                    stamp: .body.external_id = $reference
                    lookup:
                      url: '@uri "/quotes?external_id=\\($reference)"'
                      found: .body.items[]
                """.formatted(target.authority());
    }

    static String deliveringRoutes(MockTarget target) {
        return """
                routes:
                  - {name: refunds, match: POST %s/refunds, account: single, approval: required, deliver: true}
                """.formatted(target.authority());
    }

    /** Approves 3 saved refunds, of which the last finds its route paused. */
    void deliver() {
        for (int i = 1; i <= 3; i++) {
            int tried = Math.min(i, 2);
            if (i == 3) {
                console.api("/api/routes/refunds/pause", "{}");
            }
            String id = first.agent().send(write("/refunds").bearer("token")).operation();
            decide(id, "approve", revision(id));
            Patience.eventually().until(() -> console.metric("semel_deliveries_total") == tried);
        }
    }

    /** Makes the target slower than Semel or Redis are likely to be, so that their panels cannot be mixed up. */
    static MockTarget slowTarget() {
        MockTarget target = MockTarget.https();
        return target.on("POST /.*", request -> {
            Patience.sleep(TARGET_MILLIS);
            return target.store().answer(request);
        });
    }

    void play() {
        repeatOrders();
        repeatWithoutAKey();
        loseAnswers();
        askForApproval();
        assertThatThrownBy(() ->
                        first.agent().trusting(TestAuthority.TRUSTED.pem()).send(write("/orders")))
                .isInstanceOf(UncheckedIOException.class);
    }

    /** 2 orders, 8 replays, 4 changed repeats and 2 false blocks. */
    private void repeatOrders() {
        for (Semel sidecar : List.of(first, second)) {
            Request order = write("/orders");
            String id = sidecar.agent().send(order).operation();
            for (Semel repeater : List.of(first, second)) {
                assertThat(repeater.agent().send(order).replayed()).isTrue();
                assertThat(repeater.agent().send(order).replayed()).isTrue();
                assertThat(repeater.agent().send(order.json("{}")).error()).isEqualTo("parameters_changed");
            }
            decide(id, "false-block", "{}");
        }
    }

    /** 4 writes, of which 3 are look-alikes. One connection keeps them in order. */
    private void repeatWithoutAKey() {
        Request note = write("/notes").without("Idempotency-Key");
        try (var connection = first.agent().open(note.url())) {
            assertThat(Stream.generate(() -> connection.send(note)).limit(4))
                    .allMatch(reply -> reply.status() == 201 && !reply.replayed());
        }
    }

    /** 5 unknowns: 3 orders that stay so, a quote that is found, and one that is found twice and then resolved. */
    private void loseAnswers() {
        Fault twice = (exchange, commit) -> {
            commit.get();
            Fault.drop().play(exchange, commit);
        };
        target.script(Fault.drop(), Fault.drop(), Fault.errorAfterCommit(500), Fault.drop(), twice);
        for (Semel sidecar : List.of(first, second, first)) {
            assertThat(sidecar.agent().send(write("/orders")).state()).isEqualTo("unknown");
        }
        assertThat(second.agent().send(write("/quotes")).state()).isEqualTo("completed");
        String doubled = first.agent().send(write("/quotes")).operation();
        String verdict = "{\"version\": %s, \"outcome\": \"completed\", \"result_id\": \"q\", \"note\": \"Kept one\"}";
        Patience.eventually()
                .untilAsserted(() -> decide(
                        doubled,
                        "resolve",
                        verdict.formatted(console.operation(doubled).get("version"))));
    }

    /** 4 refunds: one approved, one denied and 2 left waiting. */
    private void askForApproval() {
        List<String> ids = Stream.of(first, second, first, second)
                .map(sidecar -> sidecar.agent().send(write("/refunds")).operation())
                .toList();
        decide(ids.get(0), "approve", revision(ids.get(0)));
        decide(ids.get(1), "deny", revision(ids.get(1)));
    }

    private String revision(String id) {
        JsonNode revision = console.operation(id).get("revision");
        return "{\"revision\": " + revision + "}";
    }

    private void decide(String id, String decision, String json) {
        Reply reply = console.api("/api/operations/" + id + "/" + decision, json);
        assertThat(reply.status()).describedAs(reply.text()).isEqualTo(200);
    }

    private Request write(String path) {
        String unique = UUID.randomUUID().toString();
        return Request.post(target.url(path), "{\"note\": \"" + unique + "\"}").key(unique);
    }
}
