package dev.semel.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.harness.Unchecked;
import dev.semel.ledger.sqlite.SqliteFile;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What is delivered and what is not, on the embedded ledger. */
class DeliveryIT extends DeliveryScenario {
    private static Semel semel;

    @BeforeAll
    static void start() {
        semel = Semel.with().config(ROUTES).start();
    }

    @AfterAll
    static void stop() {
        assertThat(semel.log()).doesNotContain("s3cret", "bug");
        semel.close();
    }

    @Override
    Semel semel() {
        return semel;
    }

    @Test
    void anApprovalIsDeliveredAfterItsAgentHasGoneAndARepeatGetsTheReplay() {
        Request refund = write("/refunds?note=a%20b").with("X-Tenant", "acme");
        Reply held = send(refund);
        assertThat(held.status()).isEqualTo(428);
        assertThat(held.json().path("delivery").asText()).isEqualTo("pending");
        assertThat(held.json().path("detail").asText()).contains("You need not repeat it");
        assertThat(storedBytes(held.operation())).isGreaterThan(TOKEN.length());
        assertThat(semel.operation(held.operation()).toString()).doesNotContain("s3cret");

        decide(held.operation(), "approve");
        JsonNode done = await(held.operation(), "/state", "completed");

        assertThat(target.writes()).singleElement().satisfies(sent -> {
            assertThat(sent.target()).isEqualTo("/refunds?note=a%20b");
            assertThat(sent.body()).isEqualTo(refund.body());
            assertThat(sent.header("Authorization")).isEqualTo("Bearer " + TOKEN);
            assertThat(sent.header("X-Tenant")).isEqualTo("acme");
        });
        assertThat(done.path("attempts").asInt()).isOne();
        assertThat(done.path("journal").findValuesAsText("event"))
                .containsExactly("approval_required", "approved", "delivery", "attempt", "completed");
        assertThat(storedBytes(held.operation())).isLessThan(TOKEN.length());
        assertThat(send(refund).replayed()).isTrue();
        assertThat(target.effects()).hasSize(1);
    }

    @Test
    void onlyTheLatestRevisionIsDelivered() {
        Request first = write("/refunds");
        String id = send(first).operation();
        send(first.json("{\"total\":41}"));

        decide(id, "approve");
        await(id, "/state", "completed");

        assertThat(target.writes()).extracting(Request::text).containsExactly("{\"total\":41}");
    }

    @Test
    void aThrottledWriteIsTakenOverAndItsAgentIsToldSo() {
        target.script(Fault.refuse(429));

        Reply held = send(write("/orders"));

        assertThat(held.error()).isEqualTo("not_sent");
        assertThat(held.json().path("detail").asText()).contains("429", "You need not repeat it");
        await(held.operation(), "/state", "completed");
        assertThat(target.effects()).hasSize(1);
    }

    @Test
    void aWriteThatHasUsedUpItsSendsIsNotPromised() {
        target.script(Fault.refuse(429));

        assertThat(send(write("/limited")).status()).isEqualTo(429);
    }

    @Test
    void theRequestIsErasedWhenItsTriesOrItsAgeRunOut() {
        target.script(Fault.refuse(429), Fault.refuse(429));
        String tried = send(write("/once")).operation();
        String old = send(write("/brief")).operation();

        assertThat(await(tried, "/delivery/status", "tries_used").path("state").asText())
                .isEqualTo("ready");
        await(old, "/delivery/status", "too_old");

        assertThat(target.writes()).hasSize(2);
        assertThat(List.of(storedBytes(tried), storedBytes(old))).allMatch(size -> size < TOKEN.length());
        assertThat(semel.metric("semel_deliveries_stopped_total", "reason=too_old"))
                .isOne();
    }

    @Test
    void theRequestIsErasedWhenItIsDeniedCancelledSupersededOrRefused() {
        String denied = send(write("/refunds")).operation();
        String cancelled = send(write("/refunds")).operation();
        String superseded = send(write("/refunds").intent("older")).operation();
        String refused =
                send(write("/refunds").with("Semel-Supersedes", "older")).operation();
        target.script(Fault.refuse(422));

        decide(denied, "deny");
        decide(cancelled, "cancel");
        decide(refused, "approve");
        await(refused, "/state", "failed");

        assertThat(Stream.of(denied, cancelled, superseded, refused).map(DeliveryIT::storedBytes))
                .allMatch(size -> size < TOKEN.length());
        assertThat(decide(denied, "approve").path("explanation").asText()).contains("does not send it by itself");
        assertThat(target.writes()).hasSize(1);
    }

    @Test
    void anExpiredTokenIsNotSentAndAFreshOneKeepsTheApproval() {
        Request refund = write("/refunds");
        String id = send(refund.bearer(jwt(2))).operation();
        await(id, "/delivery/status", "credential_expired");

        assertThat(decide(id, "approve").path("explanation").asText()).contains("token has expired");
        assertThat(target.writes()).isEmpty();

        assertThat(send(refund.bearer(jwt(3_600))).status()).isEqualTo(201);
    }

    @Test
    void aFreshTokenReplacesTheSavedOneAndARefusedOneLeavesTheApprovalStanding() {
        Request refund = write("/refunds");
        String id = send(refund.bearer(jwt(1_000))).operation();
        String second = jwt(2_000);
        send(refund.bearer(second));
        target.script(Fault.refuse(401));

        decide(id, "approve");
        JsonNode waiting = await(id, "/delivery/status", "credential_refused");

        assertThat(waiting.path("state").asText()).isEqualTo("ready");
        assertThat(target.writes().get(0).header("Authorization")).isEqualTo("Bearer " + second);
        assertThat(semel.metric("semel_deliveries_stopped_total", "reason=credential_refused", "route=refund"))
                .isOne();
        assertThat(send(refund.bearer(jwt(3_000))).status()).isEqualTo(201);
    }

    @Test
    void aStaleSignatureWaitsForTheAgentButAnotherRefusalFails() {
        target.script(Fault.refuse(429), Fault.refuse(429), Fault.refuse(403), Fault.refuse(403));
        String signature =
                "AWS4-HMAC-SHA256 Credential=AKID/20260101/eu/x/aws4_request, SignedHeaders=host, Signature=ab";

        String signed = send(write("/orders").with("Authorization", signature)).operation();
        String plain = send(write("/orders")).operation();

        await(signed, "/delivery/status", "credential_refused");
        await(plain, "/state", "failed");
    }

    @Test
    void nobodyIsPromisedThatACallOutlastsItsMcpSession() {
        String call = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"refund\"}}";
        assertThat(send(write("/mcp").json(call)).text()).contains("You need not repeat it");

        for (Request inSession : List.of(write("/mcp").with("Mcp-Session-Id", "1"), write("/mcp?session_id=1"))) {
            Reply held = send(inSession.json(call));
            assertThat(held.text()).contains("only while this MCP session").doesNotContain("need not repeat");
            target.script(Fault.refuse(404));

            assertThat(decide(held.operation(), "approve").path("explanation").asText())
                    .contains("only while the agent's MCP session is open");
            await(held.operation(), "/delivery/status", "credential_refused");
        }
        assertThat(target.effects()).isEmpty();
    }

    @Test
    void noDeliveryIsPromisedBeyondTheLifeOfItsRecord() {
        String until = send(write("/forgotten")).json().path("deliver_until").asText();

        assertThat(Instant.parse(until)).isBefore(Instant.now().plus(Duration.ofHours(2)));
    }

    @Test
    void afterNotAppliedItNeedsANewApprovalAndIsThenDelivered() {
        target.script(Fault.dropWithoutEffect());
        String id = send(write("/refunds")).operation();
        decide(id, "approve");
        JsonNode unknown = await(id, "/state", "unknown");

        Reply released = semel.api(
                "/api/operations/" + id + "/resolve",
                "{\"outcome\":\"not_applied\",\"note\":\"Not there\",\"version\":" + unknown.get("version") + "}");
        assertThat(released.json().path("state").asText()).isEqualTo("awaiting_approval");
        decide(id, "approve");

        await(id, "/state", "completed");
        assertThat(target.effects()).hasSize(1);
    }

    @Test
    void aWriteNeedsAKeyOrAnEventAndALargeOneIsLeftToItsAgent() {
        Request keyless = write("/refunds").without("Semel-Intent");
        assertThat(send(keyless).error()).isEqualTo("key_required");
        assertThat(send(keyless.with("Semel-Event", "ticket-731"))
                        .json()
                        .path("delivery")
                        .asText())
                .isEqualTo("pending");

        JsonNode large = send(write("/refunds").json("{\"text\":\"" + "a".repeat(300_000) + "\"}"))
                .json();

        assertThat(large.path("delivery").asText()).isEqualTo("not_saved");
        assertThat(large.path("detail").asText()).contains("repeat it unchanged once it is approved");
    }

    @Test
    void anEventsWriteIsDeliveredUnlessALaterRunHasSentItInOtherWords() {
        Request first = launched("/refunds", "1", "Your refund is on its way, sorry about the delay.");
        String older = send(first).operation();
        String newer = send(launched("/refunds", "2", "Sorry that it took so long, we have sent your refund."))
                .operation();

        decide(newer, "approve");
        await(newer, "/state", "completed");
        decide(older, "approve");

        await(older, "/delivery/status", "similar_write");
        assertThat(target.writes())
                .singleElement()
                .satisfies(sent -> assertThat(sent.text()).contains("so long"));
    }

    @Test
    void ofTwoRunsWordingsThatFallDueTogetherOnlyTheFirstIsDelivered() {
        List<String> ids = savedDuringAPause(
                launched("/orders", "1", "Your order is on its way, sorry about the delay."),
                launched("/orders", "2", "Sorry that it took so long, we have sent your order."));

        assertThat(target.writes())
                .singleElement()
                .satisfies(sent -> assertThat(sent.text()).contains("the delay"));
        await(ids.get(1), "/delivery/status", "similar_write");
    }

    @Test
    void aRunThatRepeatsASavedWriteAndAddsASimilarOneGetsBoth() {
        savedDuringAPause(
                launched("/orders", "1", "Your order is on its way, sorry about the delay."),
                launched("/orders", "2", "Your order is on its way, sorry about the delay."),
                launched("/orders", "2", "Please tell us how you like it once it has come."));

        assertThat(target.effects()).hasSize(2);
    }

    /** Resumes once all are due, and gives their ids when none is pending any more. */
    private List<String> savedDuringAPause(Request... writes) {
        assertThat(semel.api("/api/routes/order/pause", "{}").status()).isEqualTo(200);
        List<String> ids =
                Stream.of(writes).map(write -> send(write).operation()).toList();
        for (String id : ids) {
            Instant due = Instant.parse(
                    semel.operation(id).at("/delivery/next_try_at").asText());
            Patience.eventually().until(() -> Instant.now().isAfter(due));
        }
        semel.api("/api/routes/order/resume", "{}");
        Patience.eventually()
                .until(() -> ids.stream()
                        .noneMatch(id -> semel.operation(id)
                                .at("/delivery/status")
                                .asText()
                                .equals("pending")));
        return ids;
    }

    @Test
    void aSavedTokenIsNotLentToTheLookUpsOfItsAccount() {
        target.on("GET /invoices", read -> Reply.json(200, "{\"items\":[]}")).script(Fault.drop(), Fault.refuse(401));
        String old = send(write("/invoices").bearer("expired")).operation();
        String lost = send(write("/invoices").bearer("current")).operation();
        decide(lost, "approve");
        await(lost, "/state", "unknown");
        decide(old, "approve");
        await(old, "/delivery/status", "credential_refused");

        semel.api("/api/operations/" + lost + "/reconcile", "{}");

        assertThat(target.reads())
                .extracting(read -> read.header("Authorization"))
                .containsOnly("Bearer current");
    }

    private Request launched(String path, String run, String text) {
        String login = "semel-event." + run + ":ticket-732";
        return write(path)
                .without("Semel-Intent")
                .json("{\"text\":\"" + text + "\"}")
                .with(
                        "Proxy-Authorization",
                        "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)));
    }

    private static String jwt(long seconds) {
        String claims =
                "{\"iss\":\"idp\",\"sub\":\"ada\",\"exp\":" + (System.currentTimeMillis() / 1_000 + seconds) + "}";
        return "e30." + Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(StandardCharsets.UTF_8))
                + ".c2ln";
    }

    private static long storedBytes(String id) {
        return Unchecked.get(() -> {
            try (SqliteFile file = SqliteFile.open(semel.home().resolve("ledger.db"))) {
                return file.number(
                        "SELECT length(record) + ifnull(length(content), 0) FROM records WHERE name = ?",
                        id.substring(3));
            }
        });
    }
}
