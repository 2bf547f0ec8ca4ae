package dev.semel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import dev.semel.harness.TestAuthority;
import dev.semel.presets.Manual;
import dev.semel.runtime.Resources;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CheckIT {
    private static final String GUIDE = "first-route.md";

    @AutoClose
    private final MockTarget crm = MockTarget.https();

    private final Path routes = Scratch.file("semel.yaml", onTheMock(Manual.snippet(GUIDE, "routes:")));

    @Test
    void theGuideWorksAsItIsWritten() {
        String explained =
                shell(Manual.snippet(GUIDE, "semel check https")).succeeded().out();
        assertThat(explained.replaceAll("semel[0-9a-f]{30}", "semel…").lines())
                .containsSubsequence(Manual.snippet(GUIDE, "Sent as").lines().toList());
        assertThat(crm.requests()).isEmpty();

        Command.Result early = shell(Manual.snippet(GUIDE, "--look-up"));
        assertThat(early.status()).isEqualTo(1);
        assertThat(early.out()).containsPattern("Finding +nothing");

        String drill = Manual.snippet(GUIDE, "semel run");
        assertThat(shell(drill).succeeded().out().lines())
                .containsAll(Manual.snippet(GUIDE, "Semel-Reconciled").lines().toList());
        assertThat(shell(drill).succeeded().out()).contains("ord_1");

        assertThat(shell(Manual.snippet(GUIDE, "--look-up")).succeeded().out())
                .contains("one object, ord_1")
                .doesNotContain("HUSH");
        assertThat(crm.writes()).hasSize(1);
        assertThat(crm.reads()).extracting(read -> read.header("Authorization")).containsOnly("Bearer HUSH");
    }

    @Test
    void itShowsWhatTellsARequestFromOthers() {
        assertThat(Semel.command("check", "--json", "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"pay\"}")
                        .arguments("-H", "If-Match: 3", "-H", "X-Shop: 7", "-H", "traceparent: 1", crm.url("/rpc"))
                        .run()
                        .succeeded()
                        .out())
                .contains("with the headers if-match\n", "without .body.id\n", "Told apart by x-shop\n");
    }

    @Test
    void itWarnsOfARouteThatTooFewCanApprove() {
        Path file = Scratch.file("semel.yaml", """
                defaults: {approval: {approvers: 2}}
                routes: [{name: refund, match: POST shop.test/refunds}, {name: payout, match: POST shop.test/payouts}]
                operators:
                  - {name: ana, token: the-token-of-ana, can: [approve]}
                  - {name: bob, token: the-token-of-bob, can: [approve], routes: [refund]}
                """);

        assertThat(Semel.command("check", "--config", file).run().succeeded().out())
                .contains("\"payout\" needs two approvers")
                .doesNotContain("\"refund\" needs");
    }

    @Test
    void aGuessByNameIsShownAsOne() {
        assertThat(Semel.command("check", "--json", "{}", crm.url("/search"))
                        .run()
                        .succeeded()
                        .out())
                .containsPattern("Decision +passed_by_name: ");
    }

    @Test
    void aWriteWithoutAKeyIsLookedUpByItsOperation() {
        Path unkeyed = Scratch.file(
                "semel.yaml", onTheMock(Manual.snippet(GUIDE, "routes:").replaceFirst(" *key: .*\n", "")));
        Command check = Semel.command("check", "--config", unkeyed, "--upstream-ca", TestAuthority.TRUSTED.pem())
                .arguments("--look-up", "-X", "post", "-d", "total=40", crm.url("/orders"));
        assertThat(check.run().err()).contains("--operation");

        try (Semel semel = Semel.with().flag("--config", unkeyed).start()) {
            String id =
                    semel.agent().send(Request.post(crm.url("/orders"), "{}")).operation();
            assertThat(check.arguments("--operation", id).run().succeeded().out())
                    .contains("one object, ord_1");
        }
    }

    @Test
    void aRefusedSampleExitsWithOneAndAWrongFileWithTwo() {
        Command.Result refused = Semel.command("check", "--config", routes, "--json", "@-", crm.url("/orders"))
                .run("{}");
        Command.Result wrong = Semel.command("check", "--config", Scratch.file("semel.yaml", "\nrutes: []"))
                .run();

        assertThat(List.of(refused.status(), wrong.status())).containsExactly(1, 2);
        assertThat(refused.out()).contains("key_required", ".body.request_id");
        assertThat(wrong.err())
                .contains("semel.yaml:2:", "Did you mean routes?")
                .hasLineCount(1);
    }

    @Test
    void aFileWithTheOtherExtensionIsNotOverlooked() {
        Path folder = Scratch.file("semel.yml", "routes: []").getParent();
        Command.Result result = Semel.command("check").in(folder).run();

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("not semel.yml");
    }

    @Test
    void secretsInAUrlAreNotShown() {
        Path file = Scratch.file("semel.yaml", """
                routes:
                  - match: POST crm.test/orders
                    credentials: .query.auth
                    lookup: {url: '@uri "/orders?token=${CRM_TOKEN}&id=\\($reference)"', found: '.body[]'}
                """);

        String report = Semel.command("check", "--config", file, "--json", "{}", "https://crm.test/orders?auth=HUSH1")
                .env("CRM_TOKEN", "HUSH2")
                .run()
                .succeeded()
                .out();

        assertThat(report)
                .contains("/orders?auth=[redacted]", "/orders?token=[redacted]")
                .doesNotContain("HUSH");
    }

    @Test
    void rawDataNamesNoFileAndKeepsItsPlaceAmongData() {
        String file = "@" + Scratch.file("form", "b=2\n");

        assertThat(explained(Semel.command("check", "--data-raw", "@a=1", "-d", file, "--data-raw=c=3", "-d", "d=4")))
                .contains("POST /orders @a=1&b=2&c=3&d=4");
        assertThat(explained(Semel.command("check", "--data-raw", "@a=1"))).contains("POST /orders @a=1\n");
        assertThat(explained(Semel.command("check").env("SEMEL_DATA", file))).contains("POST /orders b=2\n");
    }

    private static String explained(Command check) {
        return check.arguments("https://crm.test/orders").run().succeeded().out();
    }

    @Test
    void theSchemaIsPrinted() {
        assertThat(Semel.command("check", "--schema").run().succeeded().out())
                .isEqualTo(Resources.text("semel.schema.json").orElseThrow());
    }

    private String onTheMock(String text) {
        return text.replace("crm.example.com", crm.authority());
    }

    private Command.Result shell(String script) {
        String launcher =
                Semel.launcher().stream().map(word -> "'" + word + "'").collect(Collectors.joining(" "));
        return Command.of("sh", "-c", onTheMock(script).replaceFirst("^semel", Matcher.quoteReplacement(launcher)))
                .in(routes.getParent())
                .env("SEMEL_HOME", routes.resolveSibling("home"))
                .env("SEMEL_UPSTREAM_CA", TestAuthority.TRUSTED.pem())
                .env("CRM_TOKEN", "HUSH")
                .run();
    }
}
