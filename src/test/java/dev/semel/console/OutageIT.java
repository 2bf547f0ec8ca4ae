package dev.semel.console;

import static dev.semel.console.Desk.assertRefused;
import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.lastEntry;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static dev.semel.console.Desk.resolution;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Many unknowns at once, through the API and the terminal. Each test has an account of its own. */
class OutageIT {
    private final Desk desk = SharedDesk.DESK;
    private final String account = newIntent();

    static ObjectNode bulk(String outcome, List<JsonNode> seen) {
        ObjectNode body =
                object().put("decision", "resolve").put("outcome", outcome).put("note", "Per the bank");
        ArrayNode items = body.putArray("items");
        seen.forEach(one -> items.addObject().put("operation_id", id(one)).set("version", one.get("version")));
        return body;
    }

    private Request payment(int number, String tenant) {
        return desk.payment(account + "/" + number, object().put("amount", 5).put("to", "Ada " + number), tenant);
    }

    private List<JsonNode> lose(int count) {
        return desk.lost(count, i -> payment(i, account));
    }

    private Reply post(String operator, Object body) {
        return desk.semel()
                .admin(Request.post(desk.semel().adminUrl() + "/api/decisions", body.toString())
                        .bearer(desk.token(operator)));
    }

    private Command.Result ops(Object... arguments) {
        return Semel.command("ops")
                .arguments(arguments)
                .env("SEMEL_ADMIN_URL", desk.semel().adminUrl())
                .env("SEMEL_HOME", desk.semel().home())
                .env("SEMEL_ACCOUNT", account)
                .run();
    }

    @Test
    void groupsAndCountsAreThoseOfTheOperatorsAccounts() {
        int before = desk.get("pair", "/api/counts").json().get("unknown").asInt();
        List<JsonNode> lost = lose(3);
        desk.lost(payment(3, "acme"));
        desk.target().script(Fault.errorAfterCommit(500));
        desk.send(payment(4, "globex"));

        JsonNode all = desk.get("viewer", "/api/outages?q=" + account).json();

        assertThat(all.get("items")
                        .valueStream()
                        .map(group ->
                                group.get("count") + " " + group.get("cause").asText()))
                .containsExactly("4 connection_lost", "1 inconclusive_answer");
        JsonNode first = all.at("/items/0");
        assertThat(first.get("from")).isEqualTo(lost.get(0).get("since"));
        assertThat(desk.listed(
                        "viewer",
                        "route=pay&cause=connection_lost&from="
                                + first.get("from").asText() + "&to="
                                + first.get("to").asText()))
                .hasSize(4);
        assertThat(desk.get("acme", "/api/outages?q=" + account)
                        .json()
                        .get("count")
                        .asInt())
                .isOne();
        assertThat(desk.get("pair", "/api/counts").json().get("unknown").asInt())
                .isEqualTo(before + 2);
        assertThat(desk.get("pair", "/api/references?q=" + account)
                        .json()
                        .get("csv")
                        .asText())
                .hasLineCount(3);
        assertRefused(desk.get("finance", "/api/outages?route=order"), 403, "forbidden", "finance");
        assertRefused(desk.get("bot", "/api/outages"), 403, "forbidden", "view");
    }

    @Test
    void eachIsDecidedOnItsOwnVersionAndWithinTheOperatorsRights() {
        List<JsonNode> lost = lose(2);
        JsonNode otherRoute = desk.lost(desk.order(1).intent(newIntent()));
        JsonNode answered =
                desk.semel().operation(desk.send(payment(2, account)).operation());
        ObjectNode body = bulk("not_applied", List.of(lost.get(0), lost.get(1), otherRoute, answered));

        JsonNode preview = post("finance", body.deepCopy().put("preview", true)).json();
        assertThat(preview.get("done")).hasSize(2);
        assertThat(preview.get("consequence").asText()).contains("will happen twice");
        assertThat(desk.current(lost.get(0)).get("version"))
                .isEqualTo(lost.get(0).get("version"));
        desk.decide("admin", lost.get(1), "resolve", resolution(lost.get(1), "completed"));
        assertRefused(post("resolver", body), 403, "forbidden", "approve");
        JsonNode result = post("finance", body).json();

        assertThat(result.get("done").findValuesAsText("operation_id")).containsExactly(id(lost.get(0)));
        assertThat(result.get("skipped").findValuesAsText("code"))
                .containsExactly("stale_view", "not_found", "not_applicable");
        assertThat(lastEntry(desk.current(lost.get(0))).toString()).contains("finance", "Per the bank");
        int effects = desk.target().effects().size();
        IntStream.range(0, 3).forEach(i -> desk.send(payment(i, account)));
        assertThat(desk.target().effects()).hasSize(effects + 1);
    }

    @Test
    void aWrongBodyDecidesNothing() {
        JsonNode lost = lose(1).get(0);
        ObjectNode good = bulk("completed", List.of(lost));

        assertRefused(
                post("admin", bulk("completed", Collections.nCopies(101, lost))), 400, "bad_request", "at most 100");
        assertRefused(post("admin", bulk("completed", List.of(lost, lost))), 400, "bad_request", "twice");
        assertRefused(post("admin", good.deepCopy().put("note", " ")), 400, "bad_request", "note is required");
        assertRefused(post("admin", good.deepCopy().put("preview", "yes")), 400, "bad_request", "true or false");
        assertRefused(post("admin", good.deepCopy().put("dry_run", true)), 400, "bad_request", "no member dry_run");
        assertRefused(
                post("admin", good.deepCopy().put("decision", "approve")), 400, "bad_request", "resolve, reconcile");
        assertRefused(
                post("admin", good.toString().replaceFirst(",\"version\":\\d+", "")),
                400,
                "bad_request",
                "its version");
        assertRefused(post("admin", good + " ".repeat(61 << 10)), 413, "too_large", "61440");
        assertThat(desk.state(lost)).isEqualTo("unknown");
    }

    @Test
    void theTerminalAppliesWhatItPreviewedFromAnExportThatWasFilledIn() throws IOException {
        List<JsonNode> lost = lose(6);
        Path file = Scratch.folder().resolve("references.csv");
        Path plan = file.resolveSibling("plan.json");
        assertThat(ops("outages").succeeded().out()).containsPattern("6 +pay +connection_lost");
        ops("export", file).succeeded();
        List<String> lines = Files.readAllLines(file);
        String filled = String.join(
                "\r\n",
                lines.get(0).substring(1),
                lines.get(1).replaceFirst(",,", ",007,"),
                lines.get(1).replaceFirst(",,", ",007,"),
                lines.get(2).replaceFirst(",,", ",pay_b,"),
                lines.get(3).replaceFirst(",,", ",pay_c,"),
                lines.get(3).replaceFirst(",,", ",pay_d,"),
                lines.get(4),
                lines.get(5).replaceFirst(",,", ",pay_same,"),
                lines.get(6).replaceFirst(",,", ",pay_same,"));
        Files.writeString(file, "\uFEFF" + filled, StandardCharsets.UTF_16LE);
        assertThat(ops("export", file).err()).contains("exists already");

        assertThat(ops("settle", "--file", file, "--note", "Per the bank", "--plan", plan)
                        .succeeded()
                        .out())
                .contains(
                        "Would settle: 4", "Skipped: 3", "another result id", "no result id", "Warning: 2 would share");
        assertThat(lost).allMatch(one -> desk.state(one).equals("unknown"));
        desk.decide("admin", lost.get(1), "resolve", resolution(lost.get(1), "not_applied"));
        Command.Result applied = ops("apply", plan);

        assertThat(applied.status()).isOne();
        assertThat(applied.out())
                .contains("Recorded: 3", lost.get(1).get("reference").asText(), "is now ready");
        assertThat(lost)
                .map(desk::state)
                .containsExactly("completed", "ready", "unknown", "unknown", "completed", "completed");
        assertThat(desk.send(payment(0, account)).json().get("result_id").asText())
                .isEqualTo("007");
        assertThat(ops(
                                "resolve",
                                id(lost.get(2)),
                                "--at-version",
                                lost.get(2).get("version"),
                                "--outcome",
                                "completed",
                                "--result-id",
                                "pay_same",
                                "--note",
                                "n")
                        .succeeded()
                        .out())
                .contains("Warning: 2 other operations of this route have the result id pay_same");
    }
}
