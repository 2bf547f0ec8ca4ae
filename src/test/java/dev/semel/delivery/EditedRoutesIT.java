package dev.semel.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Fault;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The routes change while a request is saved. */
class EditedRoutesIT extends DeliveryScenario {
    private final Path config = Scratch.folder().resolve("semel.yaml");
    private final Semel.Setup setup = Semel.with().flag("--config", config).flag("--home", Scratch.folder());

    @AutoClose
    private Semel semel;

    @Override
    Semel semel() {
        return semel;
    }

    @Test
    void aChangedRetryUnderANewKeyTakesTheSavedRequestsPlace() throws IOException {
        String route = "{name: order, match: POST localhost/orders, ignore: .body.note, deliver: true%s}";
        Request order = write("/orders").json("{\"number\":1,\"note\":\"first\"}");
        start(route.formatted(""));
        target.script(Fault.answer(Reply.of(429).plus("Retry-After", "3600")));
        String saved = send(order).operation();

        start(route.formatted(", key: .body.number"));
        Reply retry = send(order.json("{\"number\":1,\"note\":\"second\"}"));

        assertThat(retry.operation()).isEqualTo(saved);
        assertThat(semel.operation(saved).at("/delivery/status").asText()).isNotEqualTo("pending");
    }

    @Test
    void aSavedRequestIsSupersededByItsNewKey() throws IOException {
        String route = "{name: order, match: POST localhost/orders, approval: required, deliver: true, key: .body.%s}";
        start(route.formatted("cart"));
        String saved =
                send(write("/orders").json("{\"cart\":\"a\",\"number\":\"1\"}")).operation();
        start(route.formatted("number"));

        send(write("/orders").json("{\"cart\":\"b\",\"number\":\"2\"}").with("Semel-Supersedes", "1"));

        assertThat(semel.operation(saved).path("state").asText()).isEqualTo("cancelled");
    }

    @Test
    void aWriteThatMovesToAnotherRouteNeedsTheApprovalOfThatRoute() throws IOException {
        String route = "{name: %s, match: POST localhost/refunds, approval: required, deliver: true}";
        start(route.formatted("small"));
        String id = send(write("/refunds")).operation();
        start(route.formatted("large"));

        decide(id, "approve");

        assertThat(await(id, "/action", "large").path("state").asText()).isEqualTo("awaiting_approval");
        assertThat(target.writes()).isEmpty();
        decide(id, "approve");
        await(id, "/state", "completed");
        assertThat(target.effects()).hasSize(1);
    }

    private void start(String route) throws IOException {
        if (semel != null) {
            semel.close();
        }
        Files.writeString(config, "routes: [" + route + "]\n");
        semel = setup.start();
    }
}
