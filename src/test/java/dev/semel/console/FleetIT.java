package dev.semel.console;

import static dev.semel.console.Desk.assertRefused;
import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static dev.semel.console.Desk.resolution;
import static dev.semel.console.Desk.revisionOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.Message;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.harness.Unchecked;
import dev.semel.webhook.WebhookSigner;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A sidecar and two consoles on one Redis, all of which send webhooks. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FleetIT {
    private static final String SECRET = "whsec_c2VtZWwtdGVzdC1zZWNyZXQtb2YtMzItYnl0ZXMtLi4=";

    private static RedisServer redis;
    private static MockTarget receiver;
    private static Desk sidecar;
    private static Desk first;
    private static Desk second;
    private static JsonNode lostWithLookUp;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        receiver = MockTarget.https();
        MockTarget target = MockTarget.http();
        Function<String, Desk> inRole = role -> new Desk(
                Desk.setup(
                                target,
                                "notify: {url: '" + receiver.url("/hook?key=hush") + "', secret: '" + SECRET + "'}\n")
                        .redis(redis)
                        .flag("--role", role)
                        .start(),
                target);
        first = inRole.apply("all");
        // Its grace runs while the other tests do.
        lostWithLookUp = lostQuote();
        sidecar = inRole.apply("sidecar");
        second = inRole.apply("console");
    }

    private static JsonNode lostQuote() {
        first.target().store().hide(true);
        return first.lost(Request.post(first.target().url("/quotes"), "{}").intent(newIntent()));
    }

    @AfterAll
    static void stop() {
        List.of(sidecar, first, second).forEach(Desk::close);
        receiver.close();
        redis.close();
    }

    private static List<Request> hooksFor(JsonNode operation) {
        return receiver.writes().stream()
                .filter(hook -> hook.text().contains(id(operation)))
                .toList();
    }

    private static List<Request> awaitHooks(JsonNode operation, int count) {
        Patience.until(count + " webhooks", () -> hooksFor(operation).size() >= count);
        return hooksFor(operation);
    }

    @Test
    void aSidecarServesNeitherApiNorPages() {
        for (String path : List.of("/", "/assets/main.js", "/api/operations", "/api/session", "/api/openapi.json")) {
            assertThat(sidecar.get("finance", path).status()).as(path).isEqualTo(404);
        }
        assertThat(sidecar.get("finance", "/q/health/live").status()).isEqualTo(200);
    }

    @Test
    void anAgentThatWaitsAtASidecarIsReleasedByADecisionElsewhere() {
        for (String decision : List.of("approve", "deny")) {
            String intent = newIntent();
            int effects = first.target().effects().size();
            CompletableFuture<Reply> waiting = sidecar.semel()
                    .agent()
                    .sendInBackground(sidecar.payment(intent, 500).with("Prefer", "wait=80"));
            Patience.until(
                    "the request is held",
                    () -> !second.listed("finance", "intent=" + intent).isEmpty());
            JsonNode seen = second.semel()
                    .operation(second.listed("finance", "intent=" + intent).get(0));
            assertThat(waiting).isNotDone();

            second.decide("finance", seen, decision, revisionOf(seen));

            assertThat(waiting.join().status()).isEqualTo(decision.equals("approve") ? 201 : 403);
            assertThat(first.target().effects()).hasSize(effects + (decision.equals("approve") ? 1 : 0));
        }
    }

    @Test
    void twoOperatorsAtOnceGetOneDecisionAndOneConflict() {
        for (int round = 0; round < 8; round++) {
            JsonNode held = first.heldPayment();
            JsonNode sawHeld = revisionOf(held).set("version", held.get("version"));
            String other = round % 2 == 0 ? "approve" : "deny";
            race(
                    held,
                    () -> first.decide("finance", held, "approve", sawHeld),
                    () -> second.decide("approver", held, other, sawHeld));

            JsonNode lost = first.lost(first.order(round).intent(newIntent()));
            race(
                    lost,
                    () -> first.decide("admin", lost, "resolve", resolution(lost, "not_applied")),
                    () -> second.decide("resolver", lost, "resolve", resolution(lost, "completed")));
        }
    }

    private static void race(JsonNode operation, Supplier<Reply> one, Supplier<Reply> other) {
        CompletableFuture<Reply> started = Unchecked.inBackground(one::get);
        assertThat(List.of(other.get().status(), started.join().status())).containsExactlyInAnyOrder(200, 409);
        assertThat(first.current(operation).get("journal").valueStream().filter(entry -> entry.hasNonNull("operator")))
                .hasSize(1);
    }

    @Test
    void aSessionHoldsOnAnotherReplicaUntilItIsSignedOut() {
        Request session =
                Request.post(first.semel().adminUrl() + "/api/session", "").bearer(first.token("finance"));
        Reply signedIn = first.semel().admin(session);
        Request who = Request.get(session.url())
                .with("Cookie", signedIn.header("Set-Cookie").split(";")[0])
                .with("Semel-CSRF", signedIn.json().get("csrf_token").asText());
        assertThat(second.semel().admin(who).json().get("operator").asText()).isEqualTo("finance");

        Request signOut = new Request("DELETE", who.url(), who.headers(), new byte[0]);
        assertThat(first.semel().admin(signOut).status()).isEqualTo(200);

        assertRefused(first.semel().admin(who), 401, "unauthorized", "signed out");
        assertRefused(second.semel().admin(who), 401, "unauthorized", "signed out");
    }

    @Test
    void eachRevisionAndEachUnknownIsAnnouncedOnceSignedAndWithoutContent() {
        String intent = newIntent();
        ObjectNode body = object().put("to", "Ada").put("amount", 500).put("memo", "private");
        JsonNode held = first.held(first.payment(intent, body, "acme"));
        JsonNode lost = first.lost(first.order(6).intent(newIntent()));
        Request hook = awaitHooks(held, 1).get(0);
        first.send(first.payment(intent, body, "acme"));
        JsonNode revised = first.held(first.payment(intent, body.put("amount", 600), "acme"));

        List<Request> hooks = awaitHooks(held, 2);

        assertThat(hooks)
                .extracting(each -> each.json().at("/data/revision"))
                .containsExactly(held.get("revision"), revised.get("revision"));
        assertThat(hooks).extracting(each -> each.header("webhook-id")).doesNotHaveDuplicates();
        assertThat(awaitHooks(lost, 1))
                .extracting(each -> each.json().get("type").asText())
                .containsExactly("operation.unknown");
        assertThat(hook.target()).isEqualTo("/hook?key=hush");
        assertThat(hook.json().get("type").asText()).isEqualTo("operation.awaiting_approval");
        assertThat(hook.text()).contains("Payment of 500 to Ada").doesNotContain("private", intent, "acme");
        long sentAt = sentAt(hook);
        assertThat(sentAt)
                .isBetween(
                        Instant.parse(held.get("since").asText()).getEpochSecond(),
                        Instant.now().getEpochSecond());
        assertThat(hook.header("webhook-signature"))
                .isEqualTo(new WebhookSigner(SECRET)
                        .headers(hook.header("webhook-id"), sentAt, hook.text())
                        .first("webhook-signature"));
    }

    @Test
    void aWebhookThatFailsIsSentAgainUnderItsId() {
        List<Request> hooks = awaitHooks(heldWithFirstHook(Fault.refuse(500)), 2);

        assertThat(hooks.get(1).header("webhook-id")).isEqualTo(hooks.get(0).header("webhook-id"));
        assertThat(hooks.get(1).header("webhook-timestamp"))
                .isNotEqualTo(hooks.get(0).header("webhook-timestamp"));
        assertThat(sidecar.semel().log() + first.semel().log() + second.semel().log())
                .contains("answered 500")
                .doesNotContain("hush", SECRET);
    }

    @Test
    void aReceiverCanAskForAPauseOrForNoMoreTries() {
        JsonNode gone = heldWithFirstHook(Fault.refuse(410));
        awaitHooks(gone, 1);
        JsonNode busy = heldWithFirstHook(Fault.answer(Reply.json(429, "{}").plus("Retry-After", 5)));

        List<Request> hooks = awaitHooks(busy, 2);

        assertThat(sentAt(hooks.get(1)) - sentAt(hooks.get(0))).isGreaterThanOrEqualTo(4);
        assertThat(hooksFor(gone)).hasSize(1);
    }

    private static JsonNode heldWithFirstHook(Fault fault) {
        String recipient = newIntent();
        receiver.script(hook -> hook.text().contains(recipient), fault);
        return first.held(
                first.payment(newIntent(), object().put("to", recipient).put("amount", 500), "acme"));
    }

    private static long sentAt(Request hook) {
        return Long.parseLong(hook.header("webhook-timestamp"));
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void anUnknownThatMayYetBeReconciledIsAnnouncedAfterAGrace() {
        List<Request> hooks = awaitHooks(lostWithLookUp, 1);
        assertThat(hooks).hasSize(1);
        assertThat(sentAt(hooks.get(0)))
                .isGreaterThanOrEqualTo(
                        Instant.parse(lostWithLookUp.get("since").asText()).getEpochSecond() + 14);
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void onlyAnUnrestrictedOperatorAcceptsALoss() {
        redis.call("FLUSHALL");
        Request order = first.order(7).intent(newIntent());
        Patience.until(
                "the loss is seen",
                () -> first.get("viewer", "/api/ledger").json().get("emptied").asBoolean());
        assertThat(first.send(order).error()).isEqualTo("ledger_unavailable");
        for (String operator : List.of("approver", "finance", "acme")) {
            Request accept = Request.post(first.semel().adminUrl() + "/api/ledger/accept-loss", "")
                    .bearer(first.token(operator));
            assertRefused(first.semel().admin(accept), 403, "forbidden", "every right");
        }

        Command.Result listed = ops("list", "--json");
        assertThat(listed.err()).hasLineCount(1).contains("has lost its records", "semel ops accept-loss");
        assertThat(Message.parse(listed.out()).get("items")).isEmpty();

        ops("accept-loss");

        assertThat(ops("list").err()).isEmpty();
        assertThat(first.send(order).status()).isEqualTo(201);
        first.semel().running().awaitOutput("admin accepted the loss");
    }

    private static Command.Result ops(Object... arguments) {
        return Semel.command("ops")
                .arguments(arguments)
                .arguments("--admin-url", first.semel().adminUrl())
                .arguments("--home", first.semel().home())
                .run()
                .succeeded();
    }

    @Test
    @Order(Order.DEFAULT + 3)
    void withoutItsLedgerTheApiSaysSo() {
        redis.kill();
        assertRefused(second.get("viewer", "/api/operations"), 503, "ledger_unavailable", "Redis");
        assertThat(second.get("viewer", "/api/ledger").json().get("problem").asText())
                .contains("Redis");
    }
}
