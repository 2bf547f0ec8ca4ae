package dev.semel.acceptance;

import static dev.semel.acceptance.CheckedFleet.LINK;
import static dev.semel.acceptance.CheckedFleet.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import dev.semel.harness.Stall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An operator stops sends on every Semel, and lets them go on. */
class PauseIT extends Scenario {
    private static final String ORDERS = "/api/routes/orders%2Fall%20kinds";

    @Override
    Semel semel() {
        return CheckedFleet.FIRST;
    }

    @AfterEach
    void resumeEverything() {
        LINK.heal();
        for (JsonNode pause : semel().api("/api/pauses").json().get("paused")) {
            String route = pause.get("route").asText().replace("/", "%2F").replace(" ", "%20");
            semel().api(pause.get("route").isNull() ? "/api/resume" : "/api/routes/" + route + "/resume", "");
        }
        Patience.until("the other Semel follows", () -> !SECOND.metrics().matches("(?s).*semel_paused\\{[^}]*} 1.*"));
    }

    @Test
    void anotherSidecarStopsWithinTwoSecondsWhileReplaysReadsAndOtherRoutesGoOn() {
        assertCreated(SECOND.agent().send(keyed("/orders")));
        assertThat(ops("pause", "orders/all kinds", "--note", "Runaway agent")
                        .succeeded()
                        .out())
                .contains("The route orders/all kinds is paused, by admin", "Runaway agent");
        Patience.sleep(2_000);

        Request second = unkeyed("/orders").key("second");
        Reply stopped = SECOND.agent().send(second);
        assertError(stopped, 503, "paused");
        assertError(SECOND.agent().send(unkeyed("/orders")), 503, "paused");
        assertThat(journal(stopped.operation())).containsExactly("not_sent");
        assertReplay(SECOND.agent().send(keyed("/orders")), "ord_1");
        assertThat(SECOND.agent().send(Request.get(target.url("/orders"))).status())
                .isEqualTo(200);
        assertSentOnce();
        assertCreated(SECOND.agent().send(Request.post(unnamed(target.url("/notes")), ORDER)));
        assertThat(SECOND.metric("semel_paused", "route=orders/all kinds")).isEqualTo(1);
        assertThat(SECOND.log())
                .contains("Operator admin paused the route orders/all kinds")
                .doesNotContain("Runaway");

        ops("resume", "orders/all kinds").succeeded();
        assertCreated(send(second));
        assertThat(ops("pauses").succeeded().out())
                .containsSubsequence("None of your routes is paused", "paused", "Runaway agent", "resumed");
    }

    @Test
    void thePauseOfAllRoutesCoversUnmatchedAndUnprotectedWritesButNoPassRoute() {
        assertThat(semel().api("/api/pause", "").status()).isEqualTo(200);
        String unmatched = unnamed(target.url("/notes"));
        String large = "{\"text\":\"" + "x".repeat(70_000) + "\"}";

        assertError(send(keyed("/orders")), 503, "paused");
        assertError(send(Request.post(unmatched, ORDER)), 503, "paused");
        assertError(send(Request.of("DELETE", unmatched)), 503, "paused");
        assertError(send(Request.of("PUT", target.url("/orders/1")).json(ORDER)), 503, "paused");
        assertError(send(Request.post(unmatched, large)), 503, "paused");
        assertNothingSent();
        assertThat(send(unkeyed("/reports")).status()).isEqualTo(201);
        assertThat(semel().api(ORDERS + "/resume", "").json().get("detail").asText())
                .contains("pause of all routes");
    }

    @Test
    void anUnknownIsNotResentUntilItsRouteIsResumed() {
        target.on("GET /orders/null", request -> Reply.json(200, "{\"status\":\"paid\"}"));
        target.script((exchange, commit) -> {
            commit.get();
            semel().api("/api/routes/charge/pause", "");
            exchange.hangUp();
        });
        Reply lost = send(keyed("/charges"));
        assertError(lost, 502, "outcome_unknown");
        assertError(send(keyed("/charges")), 409, "outcome_unknown");
        assertSentOnce();

        semel().api("/api/routes/charge/resume", "");
        awaitState(lost.operation(), "completed");
        assertThat(target.writes()).hasSize(2);
    }

    @Test
    void aSavedRequestIsDeliveredOnlyOnceItsRouteIsResumed() {
        target.on("GET /orders/null", request -> Reply.json(200, "{\"status\":\"paid\"}"));
        semel().api("/api/routes/saved/pause", "");
        Patience.until("the other Semel follows", () -> SECOND.metric("semel_paused", "route=saved") == 1);
        Reply held = send(keyed("/saved"));
        assertError(held, 503, "paused");
        assertThat(held.json().get("detail").asText()).contains("will be sent once they are resumed");
        assertThat(ops("show", held.operation()).succeeded().err()).contains("The route saved is paused");
        Patience.sleep(2_500);
        assertNothingSent();

        semel().api("/api/routes/saved/resume", "");
        awaitState(held.operation(), "completed");
        assertSentOnce();
    }

    @Test
    void aPauseThatComesDuringThePreconditionsReadStopsTheWrite() {
        target.on("GET /orders/null", request -> Reply.json(200, "{\"status\":\"paid\"}"));
        Stall slowRead = Fault.stallBeforeCommit();
        target.script(request -> true, slowRead);
        var reply = agent().sendInBackground(keyed("/refunds"));
        slowRead.awaitArrival();
        semel().api("/api/routes/refund/pause", "");
        slowRead.release();

        assertError(reply.join(), 503, "paused");
        assertThat(target.writes()).isEmpty();
    }

    @Test
    void aSidecarThatWasCutOffDoesNotSendByWhatItKnewBefore() {
        LINK.stall();
        var reply = SECOND.agent().sendInBackground(keyed("/orders"));
        semel().api(ORDERS + "/pause", "");
        Patience.sleep(2_000);
        LINK.heal();

        assertError(reply.join(), 503, "paused");
        assertNothingSent();
    }

    @Test
    void aPauseThatTheLedgerDidNotTakeSaysThatWritesWillGoOn() {
        try (RedisServer redis = RedisServer.start();
                Semel console = Semel.with()
                        .flag("--redis", redis.url())
                        .flag("--role", "console")
                        .start()) {
            redis.kill();
            Reply refused = console.api("/api/pause", "");

            assertThat(refused.status()).isEqualTo(503);
            assertThat(refused.text()).contains("writes go on as soon as the ledger is back");
        }
    }

    @Test
    void aSidecarThatHasJustStartedKnowsOfThePause() {
        semel().api(ORDERS + "/pause", "");

        try (Semel late = CheckedFleet.setup().redis(CheckedFleet.REDIS).start()) {
            assertError(late.agent().send(keyed("/orders")), 503, "paused");
        }
        assertNothingSent();
    }

    @Test
    void aRenameWaitsUntilItsRouteIsResumed() throws IOException {
        String routes = "routes: [{name: %s, match: POST localhost/orders}]\n";
        Path file = Scratch.file("semel.yaml", routes.formatted("old"));
        try (Semel own = Semel.with().flag("--config", file).start()) {
            own.api("/api/routes/old/pause", "");

            Files.writeString(file, routes.formatted("new"));
            own.running().awaitOutput("The old routes stay in force: .* after the pause");
            assertError(own.agent().send(keyed("/orders")), 503, "paused");

            own.api("/api/routes/old/resume", "");
            own.running().awaitOutput("Semel has reloaded");
            assertCreated(own.agent().send(keyed("/orders")));
        }
        assertSentOnce();
    }

    @Test
    void itTakesTheRightToApproveEveryWriteThatItCovers() {
        assertThat(as("viewer", "/api/routes/refund/pause").status()).isEqualTo(403);
        assertThat(as("acme", "/api/routes/refund/pause").status()).isEqualTo(403);
        assertThat(as("finance", "/api/routes/charge/pause").status()).isEqualTo(403);
        assertThat(as("finance", "/api/pause").status()).isEqualTo(403);
        assertThat(semel().api("/api/pauses").json().get("paused")).isEmpty();

        semel().api("/api/routes/charge/pause", "");
        JsonNode pauses = as("finance", "/api/routes/refund/pause").json();
        assertThat(pauses.get("paused").findValuesAsText("operator")).containsExactly("finance");
        assertThat(as("acme", "/api/routes/refund/resume").status()).isEqualTo(403);
        Request list = Request.get(semel().adminUrl() + "/api/pauses").bearer("token-of-the-operator-acme");
        assertThat(semel().admin(list).text()).contains("refund").doesNotContain("Globex");
    }

    @Test
    void whatWouldStopNothingIsRefused() {
        Reply misspelt = semel().api("/api/routes/refunds/pause", "");

        assertThat(misspelt.status()).isEqualTo(404);
        assertThat(misspelt.json().get("detail").asText()).contains("No route named refunds", "refund, saved, retried");
        assertThat(semel().api("/api/routes/reports/pause", "").status()).isEqualTo(404);
        assertThat(semel().api("/api/routes/watched/pause", "").status()).isEqualTo(404);
        assertThat(semel().api("/api/routes/refund/resume", "").status()).isEqualTo(409);
        assertThat(semel().api("/api/pause", "{\"route\":\"refund\"}").status()).isEqualTo(400);
        assertThat(ops("pause").err()).contains("either a route's name or --all");
        assertThat(semel().api("/api/pauses").json().get("paused")).isEmpty();
    }

    private Reply as(String operator, String path) {
        return semel().admin(Request.post(semel().adminUrl() + path, "{\"note\":\"Because of Globex\"}")
                .bearer("token-of-the-operator-" + operator));
    }

    private Command.Result ops(Object... arguments) {
        return Semel.command("ops")
                .arguments(arguments)
                .env("SEMEL_ADMIN_URL", semel().adminUrl())
                .env("SEMEL_ADMIN_TOKEN", semel().adminToken())
                .run();
    }
}
