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
import dev.semel.harness.Fault;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class RightsIT {
    private final Desk desk = SharedDesk.DESK;
    private final Semel semel = desk.semel();

    @Test
    void onlyAWholeTokenInTheHeaderCounts() {
        String token = desk.token("viewer");
        Request list = Request.get(semel.adminUrl() + "/api/operations");
        for (Request stranger : List.of(
                list,
                list.bearer(""),
                list.bearer(token + "x"),
                list.bearer(token.substring(0, token.length() - 1)),
                list.with("Authorization", token),
                Request.get(list.url() + "?token=" + token),
                Request.get(semel.adminUrl() + "/api/nothing"))) {
            assertRefused(semel.admin(stranger), 401, "unauthorized", "token");
        }
        assertThat(semel.admin(list.with("Authorization", "bearer " + token)).status())
                .isEqualTo(200);
        assertThat(semel.log()).doesNotContain(token);
    }

    @Test
    void anApprovalIsNotAcceptedThroughTheProxy() {
        JsonNode seen = desk.heldPayment();
        for (String origin : List.of(semel.adminUrl(), "http://semel.internal")) {
            Request approval = Request.post(
                    origin + "/api/operations/" + id(seen) + "/approve",
                    revisionOf(seen).toString());
            assertThat(desk.send(approval.bearer(desk.token("admin"))).status()).isGreaterThanOrEqualTo(400);
        }
        assertThat(desk.state(seen)).isEqualTo("awaiting_approval");
    }

    @Test
    void eachDecisionNeedsItsRights() {
        JsonNode held = desk.heldPayment();
        JsonNode lost = desk.lost(desk.order(1).intent(newIntent()));
        for (String operator : List.of("viewer", "resolver")) {
            assertRefused(desk.decide(operator, held, "approve", revisionOf(held)), 403, "forbidden", "approve");
            assertRefused(desk.decide(operator, held, "deny", revisionOf(held)), 403, "forbidden", "approve");
        }
        for (String operator : List.of("viewer", "approver")) {
            assertRefused(
                    desk.decide(operator, lost, "resolve", resolution(lost, "completed")), 403, "forbidden", "resolve");
            assertRefused(desk.decide(operator, lost, "reconcile", ""), 403, "forbidden", "resolve");
        }
        for (String operator : List.of("viewer", "approver", "resolver")) {
            assertRefused(
                    desk.decide(operator, lost, "resolve", resolution(lost, "not_applied")),
                    403,
                    "forbidden",
                    operator);
            assertRefused(desk.decide(operator, lost, "false-block", ""), 403, "forbidden", operator);
        }
        assertRefused(desk.decide("viewer", held, "cancel", ""), 403, "forbidden", "viewer");
        assertThat(desk.current(held).get("version")).isEqualTo(held.get("version"));
        assertThat(desk.current(lost).get("version")).isEqualTo(lost.get("version"));
        assertThat(desk.get("resolver", "/api/operations/" + id(lost))
                        .json()
                        .get("choices")
                        .findValuesAsText("allowed"))
                .containsExactly("true", "false");
    }

    @Test
    void anOperatorWhoMayNotViewGetsOnlyAReceipt() {
        JsonNode held = desk.heldPayment();
        assertRefused(desk.get("bot", "/api/operations"), 403, "forbidden", "view");
        assertRefused(desk.get("bot", "/api/operations/" + id(held)), 403, "forbidden", "view");
        assertThat(desk.decide("bot", held, "approve", revisionOf(held)).json().fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("operation_id", "state", "revision", "version");
    }

    @Test
    void routesAndAccountsLimitWhatIsListedFoundAndDecided() {
        String intent = newIntent();
        String acme = id(desk.held(desk.payment(intent, "{\"amount\":500}", "acme")));
        String globex = id(desk.held(desk.payment(intent, "{\"amount\":500}", "globex")));
        JsonNode initech = desk.held(desk.payment(intent, "{\"amount\":500}", "initech"));
        JsonNode order = desk.lost(desk.order(2).intent(intent));

        for (String query : List.of("intent=" + intent, "q=" + intent)) {
            assertThat(desk.listed("viewer", query)).containsExactlyInAnyOrder(acme, globex, id(initech), id(order));
            assertThat(desk.listed("finance", query)).containsExactlyInAnyOrder(acme, globex, id(initech));
            assertThat(desk.listed("pair", query)).containsExactlyInAnyOrder(acme, globex);
            assertThat(desk.listed("acme", query)).containsExactly(acme);
        }
        assertThat(desk.listed("pair", "limit=1")).singleElement().isIn(acme, globex);
        assertThat(desk.listed("finance", "q=" + id(order))).isEmpty();
        assertRefused(desk.get("finance", "/api/operations?route=order"), 403, "forbidden", "finance");
        assertRefused(desk.get("pair", "/api/operations?account=initech"), 403, "forbidden", "pair");
        assertRefused(desk.get("acme", "/api/operations/" + id(order)), 404, "not_found", "no such");
        assertRefused(desk.decide("acme", initech, "approve", revisionOf(initech)), 404, "not_found", "no such");
        assertRefused(
                desk.decide("finance", order, "resolve", resolution(order, "completed")), 404, "not_found", "no such");
    }

    @Test
    void credentialsRedactedValuesAndSecretsInAnswersNeverShow() {
        String intent = newIntent();
        ObjectNode body = object().put("to", "Ada")
                .put("amount", 500)
                .put("card", "hush-card")
                .put("api_secret", "hush-body");
        desk.held(desk.payment(intent, body, "acme").bearer("hush-bearer"));
        Request payment = desk.payment(intent, body.put("card", "hush-other-card"), "acme")
                .bearer("hush-bearer")
                .with("Cookie", "id=hush-cookie");
        JsonNode seen = desk.held(payment);
        Reply approved = desk.decide("admin", seen, "approve", revisionOf(seen));
        desk.target()
                .script(Fault.afterCommit(
                        reply -> Reply.json(201, "{\"id\":\"pay_1\",\"client_secret\":\"hush-answer\"}")));
        assertThat(desk.send(payment).text()).contains("hush-answer");

        String shown = seen
                + approved.text()
                + desk.current(seen)
                + desk.get("admin", "/api/operations").text()
                + semel.log()
                + semel.metrics();

        assertThat(shown).contains("body.card", "pay_1", "client_secret").doesNotContain("hush");
    }

    @Test
    void aSessionNeedsBothItsHalvesAndKeepsItsOperatorsRights() {
        String session = semel.adminUrl() + "/api/session";
        Reply signedIn = semel.admin(
                Request.post(session, "").bearer(desk.token("viewer")).with("Origin", "https://localhost"));
        String cookie = signedIn.header("Set-Cookie").split(";")[0];
        String csrf = signedIn.json().get("csrf_token").asText();
        String otherCsrf = semel.admin(Request.post(session, "").bearer(desk.token("viewer")))
                .json()
                .get("csrf_token")
                .asText();
        Request who = Request.get(session);

        assertThat(signedIn.header("Set-Cookie").toLowerCase(Locale.ROOT))
                .contains("httponly", "samesite=strict", "secure")
                .doesNotContain(desk.token("viewer"));
        assertThat(semel.admin(who.with("Cookie", cookie).with("Semel-CSRF", csrf))
                        .json()
                        .get("can")
                        .toString())
                .isEqualTo("[\"view\"]");
        assertThat(semel.admin(who.with("Cookie", cookie)).status()).isEqualTo(401);
        assertThat(semel.admin(who.with("Semel-CSRF", csrf)).status()).isEqualTo(401);
        assertThat(semel.admin(who.with("Cookie", cookie).with("Semel-CSRF", otherCsrf))
                        .status())
                .isEqualTo(401);
        assertRefused(
                semel.admin(Request.post(session, "").with("Cookie", cookie).with("Semel-CSRF", csrf)),
                403,
                "forbidden",
                "token itself");
    }

    @Test
    void pagesAndAnswersCarryThePolicy() {
        for (Reply reply : List.of(semel.admin(Request.get(semel.adminUrl() + "/")), semel.api("/api/operations"))) {
            assertThat(reply.status()).isEqualTo(200);
            assertThat(reply.header("Content-Security-Policy"))
                    .contains("default-src 'none'", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(reply.header("Cache-Control")).isEqualTo("no-store");
            assertThat(reply.header("Access-Control-Allow-Origin")).isNull();
        }
    }
}
