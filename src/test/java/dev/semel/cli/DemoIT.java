package dev.semel.cli;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Ports;
import dev.semel.harness.Running;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import io.restassured.specification.RequestSpecification;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;

class DemoIT {
    static final String ENDING = "Orders in the CRM: 2 without Semel, 1 with Semel.";

    @Test
    void itLosesAnAnswerTwiceAndIgnoresTheUsersSettings() {
        Path temporary = Scratch.folder();

        Command.Result result = Semel.command("demo")
                .in(Scratch.file("semel.yaml", "unmatched: [").getParent())
                .env("SEMEL_REDIS", "redis://127.0.0.1:" + Ports.free())
                .env("TMPDIR", temporary)
                .run()
                .succeeded();

        assertThat(result.out())
                .containsSubsequence(
                        "Without Semel",
                        "the connection drops",
                        "holds 2 orders",
                        "With Semel and a key",
                        "Semel-Intent: request-731/create-order",
                        "the connection drops",
                        "Semel-Reconciled: lookup",
                        "Idempotent-Replayed: true",
                        "holds 1 order",
                        ENDING,
                        "Without a key",
                        "stores /payments/1004",
                        "hangs up",
                        "gets 201, id 1004 [Idempotent-Replayed: true]",
                        "gets 201, id 1005\n");
        assertThat(result.err()).isEmpty();
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void theConsoleHoldsAnApprovalWhoseAgentHasGoneAndAnUnknownThatOneWaitsFor() {
        try (Running demo = Semel.command("demo", "--console").start()) {
            Matcher link = demo.awaitOutput("(http://\\S+)/#token=(\\S+)\n");
            Supplier<RequestSpecification> api = () -> given().baseUri(link.group(1))
                    .basePath("/api/operations")
                    .header("Authorization", "Bearer " + link.group(2))
                    .contentType("application/json");
            Map<String, Object> order =
                    api.get().get("?state=awaiting_approval").path("items[0]");
            Map<String, Object> invoice = api.get().get("?state=unknown").path("items[0]");

            api.get()
                    .body("{\"revision\": \"%s\"}".formatted(order.get("revision")))
                    .post("/{id}/approve", order.get("operation_id"))
                    .then()
                    .statusCode(200);

            api.get()
                    .body("{\"version\": %s, \"outcome\": \"completed\", \"result_id\": \"1006\", \"note\": \"Seen\"}"
                            .formatted(invoice.get("version")))
                    .post("/{id}/resolve", invoice.get("operation_id"))
                    .then()
                    .statusCode(200);

            demo.awaitOutput("(?s)Ctrl-C.*stores /orders/\\d+ \\(external_id " + order.get("reference"));
            demo.awaitOutput("repeats POST /invoices for Globex and gets 409 already_completed");
            assertThat(demo.out())
                    .containsOnlyOnce("stores /invoices")
                    .doesNotContain("repeats POST /orders for Initech");
            demo.signal("TERM");
            assertThat(demo.awaitExit().succeeded().err()).isEmpty();
        }
    }
}
