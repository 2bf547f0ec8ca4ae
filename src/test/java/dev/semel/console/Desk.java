package dev.semel.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Fault;
import dev.semel.harness.Message;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** A Semel with routes and operators of every kind, in front of a mock target. Agents use {@code sidecar}. */
record Desk(Semel semel, Semel sidecar, MockTarget target) implements AutoCloseable {
    /** Markup, a terminal escape, a right-to-left override, a zero-width space, a tag letter and a line break. */
    static final String HOSTILE = "<img src=x id=injected>\u001b[2J\u202egnp.exe\u200b\udb40\udc41\nApproved";

    private static final String CONFIG = """
            routes:
              - name: pay
                match: POST TARGET/payments
                account: '.headers["x-tenant"]'
                summary: '"Payment of \\(.body.amount) to \\(.body.to)"'
                redact: .body.card
                credentials: .body.api_secret
                approval: {value: .body.amount, above: 100, expires: 15m}
              - name: refund
                match: POST TARGET/refunds
                approval: {value: .body.amount, above: 0, expires: 1s}
              - {name: wire, match: POST TARGET/wires, approval: {approvers: 2}}
              - name: order
                match: POST TARGET/orders
                summary: '"Order \\(.body.number)"'
              - name: ship
                match: POST TARGET/shipments
                approval: required
                precondition: {url: '@uri "/stock/\\(.body.order)"', holds: .body.status == "paid"}
              - name: quote
                match: POST TARGET/quotes
                stamp: .body.external_id = $reference
                lookup:
                  url: '@uri "/quotes?external_id=\\($reference)"'
                  found: .body.items[]
            operators:
              - {name: viewer, token: token-of-the-operator-viewer, can: [view]}
              - {name: approver, token: token-of-the-operator-approver, can: [view, approve]}
              - {name: resolver, token: token-of-the-operator-resolver, can: [view, resolve]}
              - {name: bot, token: token-of-the-operator-bot, can: [approve]}
              - {name: finance, token: token-of-the-operator-finance, can: [view, approve, resolve], routes: [pay]}
              - {name: acme, token: token-of-the-operator-acme, can: [view, approve, resolve], accounts: [acme]}
              - {name: pair, token: token-of-the-operator-pair, can: [view], accounts: [acme, globex]}
            """;

    private static final String PAYOUT = """
              - name: payout
                match: POST TARGET/payouts
                approval: {value: .body.amount, above: 100}
                precondition: {url: '"/balance"', holds: .body.open}
                deliver: true
            """;

    Desk(Semel semel, MockTarget target) {
        this(semel, semel, target);
    }

    static Desk open() {
        MockTarget target = MockTarget.http();
        return new Desk(setup(target, "").start(), target);
    }

    static Semel.Setup setup(MockTarget target, String moreConfig) {
        return Semel.with().config(CONFIG.replace("TARGET", target.authority()) + moreConfig);
    }

    /** Adds a second approver of every route, and the route {@code payout}, which on Redis needs a ledger key. */
    static Semel.Setup setupWithDelivery(MockTarget target) {
        return Semel.with()
                .config(CONFIG.replace("operators:", PAYOUT + "operators:").replace("TARGET", target.authority())
                        + "  - {name: second, token: token-of-the-operator-second, can: [view, approve]}");
    }

    static ObjectNode object() {
        return Message.JSON.createObjectNode();
    }

    static String newIntent() {
        return "intent-" + UUID.randomUUID();
    }

    String token(String operator) {
        return operator.equals("admin") ? semel.adminToken() : "token-of-the-operator-" + operator;
    }

    Request payment(String intent, Object amount) {
        return payment(intent, "{\"to\":\"Ada\",\"amount\":" + amount + "}", "acme");
    }

    Request payment(String intent, Object body, String tenant) {
        return Request.post(target.url("/payments"), body.toString())
                .intent(intent)
                .with("X-Tenant", tenant);
    }

    Request order(Object number) {
        return Request.post(
                target.url("/orders"), object().put("number", number.toString()).toString());
    }

    Reply send(Request request) {
        return sidecar.agent().send(request);
    }

    /** Sends a request that must be held for approval, and gives the operation as an approver sees it. */
    JsonNode held(Request request) {
        Reply reply = send(request);
        assertThat(reply.error()).as("%s", reply).isEqualTo("approval_required");
        return semel.operation(reply.operation());
    }

    JsonNode heldPayment() {
        return held(payment(newIntent(), 500));
    }

    /** Sends a request whose answer is lost after it took effect. */
    JsonNode lost(Request request) {
        target.script(Fault.drop());
        Reply reply = send(request);
        assertThat(reply.error()).as("%s", reply).isEqualTo("outcome_unknown");
        return semel.operation(reply.operation());
    }

    /** Loses so many. Other writes succeed in between, or Semel would give the target a rest. */
    List<JsonNode> lost(int count, IntFunction<Request> requests) {
        List<JsonNode> lost = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (i % 4 == 0) {
                send(order("between").intent(newIntent()));
            }
            lost.add(lost(requests.apply(i)));
        }
        return lost;
    }

    Reply get(String operator, String path) {
        return semel.admin(Request.get(semel.adminUrl() + path).bearer(token(operator)));
    }

    Reply decide(String operator, JsonNode seen, String decision, Object body) {
        return semel.admin(
                Request.post(semel.adminUrl() + "/api/operations/" + id(seen) + "/" + decision, body.toString())
                        .bearer(token(operator)));
    }

    JsonNode current(JsonNode operation) {
        return semel.operation(id(operation));
    }

    String state(JsonNode operation) {
        return current(operation).get("state").asText();
    }

    List<String> listed(String operator, String query) {
        Reply page = get(operator, "/api/operations?" + query);
        assertThat(page.status()).as("%s", page).isEqualTo(200);
        return page.json().findValuesAsText("operation_id");
    }

    static String id(JsonNode operation) {
        return operation.get("operation_id").asText();
    }

    static ObjectNode revisionOf(JsonNode seen) {
        return object().put("revision", seen.get("revision").asText());
    }

    static ObjectNode resolution(JsonNode seen, String outcome) {
        ObjectNode body = object().put("version", seen.get("version").asLong())
                .put("outcome", outcome)
                .put("note", "Checked in the CRM");
        return outcome.equals("completed") ? body.put("result_id", "found-" + id(seen)) : body;
    }

    static JsonNode lastEntry(JsonNode operation) {
        return operation.get("journal").get(operation.get("journal").size() - 1);
    }

    static void assertRefused(Reply reply, int status, String code, String cause) {
        assertThat(reply.status()).as("%s", reply).isEqualTo(status);
        assertThat(reply.json().get("code").asText()).isEqualTo(code);
        assertThat(reply.json().get("detail").asText()).contains(cause);
    }

    @Override
    public void close() {
        Stream.of(semel, sidecar).distinct().forEach(Semel::close);
        target.close();
    }
}
