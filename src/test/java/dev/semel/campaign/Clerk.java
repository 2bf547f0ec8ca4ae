package dev.semel.campaign;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Message;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Semel;
import dev.semel.harness.Unchecked;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * An operator who approves large orders, and looks at the shop to resolve the unknowns that Semel can neither look up nor resend.
 * Semel must settle the rest. When the console reports a loss, the clerk does as the manual says.
 */
final class Clerk implements AutoCloseable {
    private final Semel console;
    private final Fleet fleet;
    private final Shop shop;
    private final Agents agents;
    private final AtomicInteger losses = new AtomicInteger();
    private final Map<String, Long> firstSeen = new HashMap<>();
    private final AtomicInteger resolved = new AtomicInteger();
    private final CompletableFuture<Void> working;
    private volatile boolean dismissed;

    Clerk(Fleet fleet, Shop shop, Agents agents) {
        this.fleet = fleet;
        this.agents = agents;
        console = fleet.console();
        this.shop = shop;
        working = Unchecked.inBackground(() -> {
            while (!dismissed) {
                if (console.api("/api/ledger").json().path("emptied").asBoolean()) {
                    agents.whileStopped(this::dealWithLoss);
                }
                goThrough("state=unknown&route=plain&route=large-plain", this::resolve);
                goThrough("state=unknown&route=large-idempotent", this::resolveIfApprovalExpired);
                goThrough("state=awaiting_approval", this::approve);
                Patience.sleep(500);
            }
            return null;
        });
    }

    int resolved() {
        return resolved.get();
    }

    int losses() {
        return losses.get();
    }

    /** Prints the intent's operations with their journals, which go with the fleet. */
    void show(int intent) {
        goThrough(
                "intent=intent-" + intent,
                item -> System.out.println(
                        console.operation(item.required("operation_id").asText())));
    }

    /** No write that the ledger may have forgotten is repeated once the loss is accepted. */
    private void dealWithLoss() {
        Patience.sleep(Shop.OLDEST_REQUEST_MILLIS);
        shop.intentsSince(fleet.snapshotAt()).forEach(agents::settleByHand);
        if (console.api("/api/ledger/accept-loss", "{}").status() == 200) {
            losses.incrementAndGet();
        }
    }

    private void goThrough(String query, Consumer<JsonNode> decide) {
        String cursor = "";
        do {
            Reply reply = console.api("/api/operations?" + query + cursor);
            if (reply.status() == 503) {
                return;
            }
            JsonNode page = reply.json();
            page.required("items").forEach(decide);
            String next = page.path("next").textValue();
            cursor = next == null ? "" : "&cursor=" + URLEncoder.encode(next, StandardCharsets.UTF_8);
        } while (!cursor.isEmpty());
    }

    private static int intentOf(JsonNode operation) {
        return Integer.parseInt(operation.required("intent_id").asText().substring("intent-".length()));
    }

    private void approve(JsonNode operation) {
        shop.expectApproved(intentOf(operation));
        console.api(
                "/api/operations/" + operation.required("operation_id").asText() + "/approve",
                "{\"revision\":" + operation.required("revision") + ",\"version\":" + operation.required("version")
                        + "}");
    }

    /** Semel may not resend it then, and steps of the clock can take it there. */
    private void resolveIfApprovalExpired(JsonNode operation) {
        if (operation.at("/approval/status").asText().equals("expired")) {
            resolve(operation);
        }
    }

    private void resolve(JsonNode operation) {
        String id = operation.required("operation_id").asText();
        long now = System.currentTimeMillis();
        long age = now - firstSeen.computeIfAbsent(id + operation.required("version"), first -> now);
        List<String> ids = shop.idsOf(intentOf(operation));
        if (ids.isEmpty() && age <= Shop.OLDEST_REQUEST_MILLIS) {
            return;
        }
        ObjectNode decision = Message.JSON.createObjectNode().put("note", "Looked at the shop.");
        decision.set("version", operation.get("version"));
        decision.put("outcome", ids.isEmpty() ? "not_applied" : "completed");
        if (!ids.isEmpty()) {
            decision.put("result_id", ids.get(0));
        }
        if (console.api("/api/operations/" + id + "/resolve", decision.toString())
                        .status()
                == 200) {
            resolved.incrementAndGet();
        }
    }

    @Override
    public void close() {
        dismissed = true;
        working.join();
    }
}
