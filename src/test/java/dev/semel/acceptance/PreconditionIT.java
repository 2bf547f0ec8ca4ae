package dev.semel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.Message;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.harness.Stall;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A write goes out only while the target is in the state that its route asks for. */
class PreconditionIT extends Scenario {
    private static final Predicate<Request> READS = MockTarget.matching("GET .*");

    private volatile String status = "paid";

    @Override
    Semel semel() {
        return CheckedFleet.FIRST;
    }

    /** As at a real shop, a refund makes its own precondition false. */
    @BeforeEach
    void openTheShop() {
        target.on(
                "GET /orders/41",
                request -> Reply.json(200, """
                {"status": "%s", "buyer": "Ada Lovelace", "iban": "DE02120300000000202051",
                 "api_key": "made-up", "echo": "%s"}""".formatted(
                                target.effects().isEmpty() ? status : "refunded", request.header("Authorization"))));
    }

    @Test
    void itIsReadWithTheWritesCredentialsBeforeTheSendAndNotBeforeAReplay() {
        assertCreated(send(refund(40)));
        Reply replay = send(refund(40));

        assertReplay(replay, "ord_1");
        assertThat(target.requests()).extracting(Request::method).containsExactly("GET", "POST");
        assertThat(target.reads().get(0).header("Authorization")).isEqualTo("Bearer the-agents-credential");
        assertThat(semel().operation(replay.operation()).get("attempts").asInt())
                .isEqualTo(2);
    }

    @Test
    void aWriteThatFailsItIsNotSentAndBothersNobodyUntilItHolds() {
        status = "disputed";
        Reply refused = send(refund(500));

        assertError(refused, 412, "precondition_failed");
        assertThat(refused.state()).isEqualTo("failed");
        assertThat(refused.header("x-should-retry")).isEqualTo("false");
        assertThat(journal(refused.operation())).containsExactly("precondition_failed");
        assertThat(semel().operation(refused.operation()).get("explanation").asText())
                .contains("was not sent", "precondition did not hold");
        assertThat(semel().operation(refused.operation()).get("answer_note").isNull())
                .isTrue();
        status = "paid";
        assertError(send(refund(500)), 428, "approval_required");
        assertThat(target.writes()).isEmpty();
    }

    @Test
    void theApproverSeesWhatWasReadWithoutItsSecrets() {
        String id = send(refund(500)).operation();
        send(refund(500));

        JsonNode reading = semel().operation(id).get("precondition");
        assertThat(reading.get("holds").asBoolean()).isTrue();
        assertThat(reading.get("request").asText()).isEqualTo("GET /orders/41");
        assertThat(reading.toString())
                .contains("answer.buyer", "Ada Lovelace")
                .doesNotContain("DE0212", "made-up", "the-agents-credential");
        assertThat(target.reads()).hasSize(1);
        assertThat(Semel.command("ops", "show", id, "--admin-url", semel().adminUrl())
                        .env("SEMEL_ADMIN_TOKEN", semel().adminToken())
                        .run()
                        .succeeded()
                        .out())
                .contains("The precondition held at", "GET /orders/41 answered 200", "Ada Lovelace");
        String key = "semel:{default:" + id.charAt(3) + "}:" + id.substring(3);
        assertThat((String) CheckedFleet.REDIS.call("GET", key))
                .contains("refund")
                .doesNotContain("Lovelace");
    }

    @Test
    void anApprovalIsVoidOnceItHasFailedEvenIfTheStateComesBack() {
        approve(send(refund(500)));
        status = "disputed";
        Reply refused = send(refund(500));
        assertError(refused, 412, "precondition_failed");
        assertThat(refused.json().get("detail").asText()).contains("needs a new approval");

        status = "paid";
        Reply again = send(refund(500));
        assertError(again, 428, "approval_required");
        assertThat(target.writes()).isEmpty();
        approve(again);
        assertCreated(send(refund(500)));
        assertSentOnce();
    }

    @Test
    void aCallerThatWaitedForItsApprovalHasItReadAgain() {
        Reply held = send(refund(500));
        var waiting = agent().sendInBackground(refund(500).with("Prefer", "wait=60"));
        status = "disputed";
        approve(held);

        assertError(waiting.join(), 412, "precondition_failed");
        assertThat(target.writes()).isEmpty();
    }

    @Test
    void whatCannotBeReadSendsNothingAndKeepsTheApproval() {
        approve(send(refund(500)));
        List<Fault> faults = List.of(
                Fault.refuse(500),
                Fault.refuse(401),
                Fault.answer(Reply.of(302).plus("Location", "/login")),
                Fault.halfBody(),
                Fault.answer(Reply.json(200, "[]")));
        for (Fault fault : faults) {
            target.script(READS, fault);
            Reply reply = send(refund(500));
            assertError(reply, 503, "not_sent");
            assertThat(reply.json().get("detail").asText()).contains("its precondition could not be read");
        }
        assertThat(target.writes()).isEmpty();
        assertCreated(send(refund(500)));
    }

    @Test
    void aWriteThatIsNotYetApprovedSaysSoWhileItCannotBeRead() {
        target.script(READS, Fault.refuse(503), Fault.refuse(503));

        Reply large = send(refund(500));
        Reply small = send(refund(40).key("small"));

        assertError(large, 503, "not_sent");
        assertThat(List.of(
                        large.json().get("detail"),
                        semel().operation(large.operation()).get("explanation")))
                .allSatisfy(text -> assertThat(text.asText()).contains("once it is read, the write needs approval"));
        assertThat(small.text()).contains("could not be read").doesNotContain("needs approval");
    }

    @Test
    void aDeliveryReadsItTooAndEndsIfItFails() {
        Reply held = send(write("/saved", 500));
        status = "disputed";
        approve(held);
        awaitState(held.operation(), "failed");
        assertThat(semel().operation(held.operation()).at("/delivery/saved").asBoolean())
                .isFalse();
        assertThat(target.writes()).isEmpty();

        status = "paid";
        assertError(send(write("/saved", 500)), 428, "approval_required");
        target.script(READS, Fault.refuse(503));
        approve(held);
        awaitState(held.operation(), "completed");
        assertThat(journal(held.operation())).endsWith("approved", "not_sent", "delivery", "attempt", "completed");
        assertSentOnce();
    }

    @Test
    void aDeliveryWhoseCredentialCannotReadItWaitsForTheAgent() {
        Reply held = send(write("/saved", 500));
        target.script(READS, Fault.refuse(401));
        approve(held);

        Patience.until(
                "delivery stops",
                () -> semel().operation(held.operation())
                        .at("/delivery/status")
                        .asText()
                        .equals("credential_refused"));
        assertThat(target.writes()).isEmpty();
        assertCreated(send(write("/saved", 500)));
    }

    @Test
    void anAgentWhoseCredentialCannotReadItIsPromisedNoDelivery() {
        target.script(READS, Fault.refuse(401));
        Reply refused = send(write("/saved", 500));

        assertError(refused, 503, "not_sent");
        assertThat(refused.json().get("delivery").asText()).isEqualTo("credential_refused");
        assertThat(refused.json().get("detail").asText()).contains("401", "Repeat it unchanged");
        assertThat(send(write("/saved", 500)).json().get("delivery").asText()).isEqualTo("pending");
    }

    @Test
    void eachAutomaticRetryReadsItAgain() {
        target.script(READS, Fault.refuse(503));
        target.script((exchange, commit) -> {
            status = "disputed";
            exchange.reply(Reply.of(429));
        });

        assertError(send(write("/retried", 40)), 412, "precondition_failed");
        assertThat(target.requests()).extracting(Request::method).containsExactly("GET", "GET", "POST", "GET");
    }

    @Test
    void theResendOfAnUnknownIsNotHeldByWhatItsFirstAttemptChanged() {
        target.script(Fault.drop());

        assertThat(send(write("/charges", 40)).header("Semel-Reconciled")).isEqualTo("provider-key");
        assertThat(target.requests()).extracting(Request::method).containsExactly("GET", "POST", "POST");
    }

    @Test
    void aCopyThatReadsTheEffectOfAnotherGetsItsReplay() {
        Stall slowRead = Fault.stallBeforeCommit();
        target.script(READS, slowRead);
        var slow = CheckedFleet.SECOND.agent().sendInBackground(refund(40));
        slowRead.awaitArrival();
        Reply quick = send(refund(40));
        assertCreated(quick);
        slowRead.release();

        assertReplay(slow.join(), "ord_1");
        assertThat(journal(quick.operation())).doesNotContain("precondition_failed");
        assertSentOnce();
    }

    @Test
    void aCrowdOfCopiesAllGetTheOneResult() {
        List<CompletableFuture<Reply>> crowd = Stream.of(semel(), CheckedFleet.SECOND)
                .flatMap(each -> Stream.generate(each::agent).limit(10))
                .map(each -> each.sendInBackground(refund(40).with("Prefer", "wait=60")))
                .toList();

        crowd.forEach(reply -> assertResult(reply.join(), "ord_1"));
        assertSentOnce();
    }

    @Test
    void duringTheReadNothingIsInFlightSoACrashLeavesNoUnknownAndACancellationHolds() {
        Stall slowRead = Fault.stallBeforeCommit();
        target.script(READS, slowRead);
        String intent = "refund-" + target.port();
        var reply = agent().sendInBackground(refund(40).intent(intent));
        slowRead.awaitArrival();

        JsonNode listed = semel().api("/api/operations?intent=" + intent).json().at("/items/0");
        assertThat(listed.get("state").asText()).isEqualTo("ready");
        semel().api("/api/operations/" + listed.get("operation_id").asText() + "/cancel", "{}");
        slowRead.release();
        assertError(reply.join(), 409, "cancelled");
        assertThat(target.writes()).isEmpty();
    }

    @Test
    void aRequestThatIsRevisedDuringItsReadGivesWay() {
        Stall slowRead = Fault.stallBeforeCommit();
        target.script(READS, slowRead);
        var older = agent().sendInBackground(refund(40));
        slowRead.awaitArrival();
        assertError(send(refund(500)), 428, "approval_required");
        slowRead.release();

        assertError(older.join(), 422, "parameters_changed");
        assertThat(target.writes()).isEmpty();
    }

    @Test
    void withoutAKeyASecondRefundIsNewWorkThatFailsIt() {
        Request unkeyed = refund(40).without("Idempotency-Key");
        assertCreated(send(unkeyed));

        assertError(send(unkeyed), 412, "precondition_failed");
        assertSentOnce();
    }

    @Test
    void anMcpClientGetsAToolError() {
        status = "disputed";
        Reply reply = send(Request.post(target.url("/mcp"), """
                {"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "refund", "arguments": {}}}"""));

        assertThat(reply.json().at("/result/isError").asBoolean()).isTrue();
        assertThat(reply.json().at("/result/content/0/text").asText()).contains("precondition_failed");
        assertThat(target.writes()).isEmpty();
    }

    @Test
    void anObservedRouteReadsNothing() {
        status = "disputed";

        assertThat(send(write("/watched", 40)).status()).isEqualTo(201);
        Patience.until(
                "it is recorded",
                () -> !semel().api("/api/observations?route=watched")
                        .json()
                        .get("items")
                        .isEmpty());
        assertThat(target.reads()).isEmpty();
    }

    private Request refund(int total) {
        return write("/refunds", total);
    }

    private Request write(String path, int total) {
        return Request.post(target.url(path), "{\"order\":41,\"total\":" + total + "}")
                .key("refund-41")
                .bearer("the-agents-credential");
    }

    private void approve(Reply held) {
        JsonNode revision = semel().operation(held.operation()).get("revision");
        String body = Message.JSON.createObjectNode().set("revision", revision).toString();
        assertThat(semel().api("/api/operations/" + held.operation() + "/approve", body)
                        .status())
                .isEqualTo(200);
    }
}
