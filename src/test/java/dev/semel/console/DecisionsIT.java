package dev.semel.console;

import static dev.semel.console.Desk.assertRefused;
import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.lastEntry;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static dev.semel.console.Desk.resolution;
import static dev.semel.console.Desk.revisionOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionsIT {
    private final Desk desk = SharedDesk.DESK;
    private final int effectsBefore = desk.target().effects().size();

    private int effects() {
        return desk.target().effects().size() - effectsBefore;
    }

    @Test
    void anApprovalIsJournaledAndServesOneSend() {
        Request payment = desk.payment(newIntent(), 500);
        JsonNode seen = desk.held(payment);
        double counted = desk.semel().metric("semel_operator_decisions_total", "route=pay", "decision=approve");

        JsonNode approved = desk.decide(
                        "finance", seen, "approve", revisionOf(seen).put("note", "Matches the invoice"))
                .json();

        assertThat(approved.at("/approval/status").asText()).isEqualTo("approved");
        assertThat(lastEntry(approved).get("operator").asText()).isEqualTo("finance");
        assertThat(lastEntry(approved).get("note").asText()).isEqualTo("Matches the invoice");
        assertThat(Instant.parse(approved.at("/approval/expires_at").asText()))
                .isEqualTo(Instant.parse(lastEntry(approved).get("at").asText()).plusSeconds(900));
        assertThat(desk.semel().metric("semel_operator_decisions_total", "route=pay", "decision=approve"))
                .isEqualTo(counted + 1);
        assertThat(effects()).isZero();
        assertThat(desk.send(payment).status()).isEqualTo(201);
        assertThat(desk.send(payment).replayed()).isTrue();
        assertThat(effects()).isOne();
        Patience.eventually()
                .untilAsserted(() -> assertThat(
                                desk.current(seen).get("journal").findValuesAsText("event"))
                        .containsSubsequence("approval_required", "approved", "attempt", "completed", "repeat"));
    }

    @Test
    void theRevisionBeforeCannotBeApprovedAndTheChangeIsShownToTheLastDigit() {
        String intent = newIntent();
        JsonNode first = desk.held(desk.payment(intent, "12345678901234567890.01"));
        JsonNode second = desk.held(desk.payment(intent, "12345678901234567890.02"));

        assertRefused(desk.decide("admin", first, "approve", revisionOf(first)), 409, "stale_view", "current revision");

        assertThat(desk.state(first)).isEqualTo("awaiting_approval");
        assertThat(second.get("fields").valueStream().filter(field -> field.hasNonNull("change")))
                .containsExactly(object().put("name", "body.amount")
                        .put("value", "12345678901234567890.02")
                        .put("was", "12345678901234567890.01")
                        .put("change", "changed")
                        .put("comparable", true)
                        .set("earlier", object().arrayNode().add("12345678901234567890.01")));
    }

    @Test
    void anApprovalThatRanOutSendsNothing() {
        Request refund =
                Request.post(desk.target().url("/refunds"), "{\"amount\":5}").intent(newIntent());
        JsonNode seen = desk.held(refund);
        desk.decide("admin", seen, "approve", revisionOf(seen));
        Patience.until("expiry", () -> desk.state(seen).equals("awaiting_approval"));

        assertThat(desk.current(seen).get("explanation").asText()).contains("ran out");
        assertThat(desk.held(refund).at("/approval/status").asText()).isEqualTo("pending");
        assertThat(effects()).isZero();
    }

    @Test
    void aDenialStandsUntilSomebodyWhoHasSeenItApproves() {
        Request payment = desk.payment(newIntent(), 500);
        JsonNode seen = desk.held(payment);
        JsonNode denied =
                desk.decide("approver", seen, "deny", revisionOf(seen)).json();
        assertThat(desk.send(payment).error()).isEqualTo("approval_denied");

        assertRefused(
                desk.decide("finance", seen, "approve", revisionOf(seen).set("version", seen.get("version"))),
                409,
                "stale_view",
                "now denied");
        assertThat(desk.decide("finance", seen, "approve", revisionOf(seen).set("version", denied.get("version")))
                        .status())
                .isEqualTo(200);
        assertThat(desk.send(payment).status()).isEqualTo(201);
    }

    @Test
    void cancellingWithdrawsAnApprovalAndNeedsNoBody() {
        Request payment = desk.payment(newIntent(), 500);
        JsonNode seen = desk.held(payment);
        desk.decide("admin", seen, "approve", revisionOf(seen));

        assertThat(desk.decide("admin", seen, "cancel", "").json().get("state").asText())
                .isEqualTo("cancelled");

        assertThat(desk.send(payment).error()).isEqualTo("cancelled");
        assertRefused(desk.decide("admin", seen, "approve", revisionOf(seen)), 409, "not_applicable", "cancelled");
        assertThat(effects()).isZero();
    }

    @Test
    void anUnknownIsExplainedAndARepeatDoesNotMakeTheViewStale() {
        Request order = desk.order(731).intent(newIntent());
        JsonNode seen = desk.lost(order);
        assertThat(seen.get("explanation").asText())
                .matches(
                        "Order 731 was sent to localhost:\\d+ .*at \\d\\d:\\d\\d UTC\\. No confirmation came back\\. It has not been sent again\\.");
        assertThat(seen.get("stamped").asBoolean()).isFalse();
        assertThat(seen.get("choices").findValuesAsText("outcome")).containsExactly("completed", "not_applied");
        assertRefused(desk.decide("admin", seen, "cancel", ""), 409, "not_applicable", "unknown");
        assertRefused(desk.decide("admin", seen, "reconcile", ""), 409, "not_applicable", "no look-up");
        desk.send(order);

        assertThat(desk.decide("resolver", seen, "resolve", resolution(seen, "completed"))
                        .status())
                .isEqualTo(200);

        Reply repeat = desk.send(order);
        assertThat(repeat.error()).isEqualTo("already_completed");
        assertThat(repeat.json().get("result_id").asText()).isEqualTo("found-" + id(seen));
        assertThat(effects()).isOne();
    }

    @Test
    void aVerdictOnAnEarlierAttemptDoesNotReleaseALaterOne() {
        Request order = desk.order(732).intent(newIntent());
        JsonNode first = desk.lost(order);
        assertThat(desk.decide("admin", first, "resolve", resolution(first, "not_applied"))
                        .json()
                        .get("state")
                        .asText())
                .isEqualTo("ready");
        desk.lost(order);

        assertRefused(
                desk.decide("admin", first, "resolve", resolution(first, "not_applied")),
                409,
                "stale_view",
                "now unknown");
        assertThat(desk.send(order).error()).isEqualTo("outcome_unknown");
    }

    @Test
    void aCompletedOperationIsCorrectedWithANoteAndTheRightsThatResolvingNeeds() {
        JsonNode seen = desk.semel()
                .operation(desk.send(desk.order(733).intent(newIntent())).operation());
        assertThat(seen.get("choices").findValuesAsText("label"))
                .containsExactly("It has another result id", "It had no effect");
        assertRefused(
                desk.decide("approver", seen, "resolve", resolution(seen, "completed")), 403, "forbidden", "resolve");
        assertRefused(
                desk.decide("resolver", seen, "resolve", resolution(seen, "not_applied")), 403, "forbidden", "approve");
        assertRefused(
                desk.decide(
                        "resolver",
                        seen,
                        "resolve",
                        resolution(seen, "completed").put("note", "")),
                400,
                "bad_request",
                "note is required");
        assertRefused(
                desk.decide(
                        "resolver",
                        seen,
                        "resolve",
                        resolution(seen, "completed").set("result_id", seen.get("result_id"))),
                409,
                "not_applicable",
                "that result id already");

        JsonNode corrected = desk.decide("resolver", seen, "resolve", resolution(seen, "completed"))
                .json();

        assertThat(corrected.get("result_id").asText()).isEqualTo("found-" + id(seen));
        assertThat(lastEntry(corrected).toString()).contains("corrected", "resolver", "Checked in the CRM");
        assertThat(desk.listed("admin", "q=found-" + id(seen))).containsExactly(id(seen));
        assertRefused(
                desk.decide("admin", seen, "resolve", resolution(seen, "not_applied")), 409, "stale_view", "changed");
    }

    @Test
    void anOperationWithoutAKeySaysWhatBecomesOfAnIdenticalRequest() {
        String delivered = desk.send(desk.order(newIntent())).operation();
        JsonNode lost = desk.lost(desk.order(newIntent()));

        assertThat(lost.get("explanation").asText()).endsWith("an identical request is held back only for a time.");
        assertThat(desk.decide("admin", lost, "resolve", resolution(lost, "completed"))
                        .json()
                        .get("explanation")
                        .asText())
                .contains("The agent may lack the answer");
        Patience.eventually()
                .untilAsserted(() -> assertThat(desk.semel()
                                .operation(delivered)
                                .get("explanation")
                                .asText())
                        .endsWith("an identical request is now sent as new work."));
    }

    @Test
    void reconcilingFindsWhatTheTargetNowShows() {
        desk.target().store().hide(true);
        JsonNode seen =
                desk.lost(Request.post(desk.target().url("/quotes"), "{}").intent(newIntent()));
        assertThat(desk.decide("resolver", seen, "reconcile", "")
                        .json()
                        .get("state")
                        .asText())
                .isEqualTo("unknown");
        desk.target().store().hide(false);

        Patience.until("the look-up", () -> desk.state(seen).equals("completed"));

        assertThat(desk.current(seen).get("journal").findValuesAsText("event"))
                .containsSubsequence("reconcile_requested", "lookup");
        assertThat(desk.target().effects().get(effectsBefore).get("external_id"))
                .isEqualTo(seen.get("reference"));
        assertThat(seen.get("stamped").asBoolean()).isTrue();
    }

    @Test
    void aFalseBlockLetsTheNextTwinThroughAsNoDuplicate() {
        Request order = desk.order(newIntent());
        JsonNode seen = desk.lost(order);
        assertRefused(desk.decide("admin", seen, "false-block", ""), 409, "not_applicable", "No repeat");
        assertThat(desk.send(order).error()).isEqualTo("outcome_unknown");
        Patience.until(
                "the repeat is listed",
                () -> desk.listed("admin", "view=suppressed").contains(id(seen)));

        assertThat(desk.decide("admin", seen, "false-block", "").status()).isEqualTo(200);

        Reply twin = desk.send(order);
        assertThat(twin.status()).isEqualTo(201);
        assertThat(desk.listed("admin", "view=possible_duplicates")).doesNotContain(twin.operation());
        assertThat(desk.semel().operation(twin.operation()).get("explanation").asText())
                .doesNotContain("duplicate");
        assertThat(desk.semel().metric("semel_false_blocks_total", "route=order"))
                .isPositive();
        assertRefused(desk.decide("admin", seen, "false-block", ""), 409, "not_applicable", "already");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            approve | {}                                                               | revision is required
            approve | {"revision":["a"]}                                               | must be a string
            approve | {"revision":"a","revision":"b"}                                  | twice
            approve | {"revison":"a"}                                                  | no member revison
            deny    | revision=a                                                       | not valid JSON
            cancel  | {} {}                                                            | not valid JSON
            cancel  | []                                                               | JSON object
            cancel  | {"version":-1}                                                   | whole number
            resolve | {"version":1,"note":"n"}                                         | outcome is required
            resolve | {"version":1,"note":"n","outcome":"done"}                        | completed, not_applied
            resolve | {"version":1,"note":"n","outcome":"completed"}                   | result_id is required
            resolve | {"version":1,"note":" ","outcome":"not_applied"}                 | note is required
            resolve | {"note":"n","outcome":"not_applied"}                             | version is required
            resolve | {"version":1,"note":"n","outcome":"not_applied","result_id":"r"} | took effect
            """)
    void aWrongBodyIsNamedAndChangesNothing(String decision, String body, String cause) {
        JsonNode seen = desk.heldPayment();
        assertRefused(desk.decide("admin", seen, decision, body), 400, "bad_request", cause);
        assertThat(desk.current(seen).get("version")).isEqualTo(seen.get("version"));
    }

    @Test
    void bodiesAndNotesHaveLimits() {
        JsonNode seen = desk.heldPayment();
        assertRefused(desk.decide("admin", seen, "cancel", " ".repeat(Api.MAX_BODY + 1)), 413, "too_large", "16384");
        assertRefused(
                desk.decide("admin", seen, "cancel", object().put("note", "é".repeat(1001))),
                400,
                "bad_request",
                "1000");
        assertThat(desk.decide("admin", seen, "cancel", object().put("note", "é".repeat(1000)))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void jsonThatCurlLabelsAsAFormIsStillJson() {
        JsonNode seen = desk.heldPayment();
        Request cancel = Request.of("POST", desk.semel().adminUrl() + "/api/operations/" + id(seen) + "/cancel")
                .body("application/x-www-form-urlencoded", "\ufeff{\"note\":\"100% sure & done\"}\r\n")
                .bearer(desk.token("admin"));
        assertThat(lastEntry(desk.semel().admin(cancel).json()).get("note").asText())
                .isEqualTo("100% sure & done");
    }
}
