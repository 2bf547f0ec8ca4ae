package dev.semel.console;

import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static dev.semel.console.Desk.revisionOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What comes between an approval and the send: a second approver, a delivery, a precondition and a pause. */
class SendingInBrowserIT extends InBrowser {
    private final String intent = newIntent();

    @BeforeEach
    void openTheAccount() {
        desk.target().on("GET /balance", request -> Reply.json(200, "{\"open\":true}"));
    }

    private Request write(String path, int amount) {
        String body = object().put("amount", amount).put("for", intent).toString();
        return Request.post(desk.target().url(path), body).intent(intent + "/" + amount);
    }

    private long effects() {
        return desk.target().effects().stream()
                .filter(effect -> effect.path("for").asText().equals(intent))
                .count();
    }

    private void approveAndSee(String badge) {
        choose("approve");
        confirmAndSee(badge);
    }

    private static String row(JsonNode operation) {
        return "#row-" + id(operation);
    }

    private static boolean isPaused(Semel semel) {
        return semel.metrics().lines().anyMatch(line -> line.matches("semel_paused.*\"payout\".*} 1.*"));
    }

    private String approvedInTheTerminal() {
        return Semel.command(
                        "ops",
                        "list",
                        "--view",
                        "approved",
                        "--admin-url",
                        desk.semel().adminUrl())
                .env("SEMEL_ADMIN_TOKEN", desk.token("viewer"))
                .run()
                .succeeded()
                .out();
    }

    @Test
    void anApprovedWriteIsDeliveredAfterItsAgentHasGone() {
        Request payout = write("/payouts", 500);
        open("approver", desk.held(payout));
        assertThat(browser.text(".option.approve")).contains("even if the agent has gone");

        approveAndSee("Completed");

        assertThat(browser.text(".timeline")).contains("Approved by approver", "Semel took up the saved request");
        assertThat(browser.text(".decision"))
                .as("corrections that an approver may not make")
                .isEmpty();
        browser.photograph("delivered");
        assertThat(desk.send(payout).status()).isEqualTo(201);
        assertThat(effects()).isEqualTo(1);
    }

    @Test
    void aDeliveryThatHasStoppedNeedsAPersonAndStandsOutAmongTheApproved() {
        JsonNode payout = desk.held(write("/payouts", 500));
        open("approver", payout);
        desk.target().script(Fault.answer(Reply.json(401, "{}")));

        approveAndSee("Delivery stopped");

        assertThat(browser.text(".explanation")).contains("no longer accepts the request's credential");
        assertThat(browser.text(".news")).contains("has not gone through");
        browser.awaitText("#list-title", "Needs a person");
        browser.awaitText(row(payout), "Delivery stopped");
        browser.awaitText("#count", "1");
        browser.photograph("delivery-needs-a-person");
        browser.click("[data-view=approved]");
        browser.awaitText("#list-title", "Approved, not sent");
        browser.awaitText(row(payout), "Delivery stopped");
        assertFitsAPhone("delivery-stopped");
        assertThat(approvedInTheTerminal()).containsPattern(id(payout) + " +ready .delivery stopped");
        assertThat(effects()).isZero();
    }

    @Test
    void aPreconditionThatNoLongerHoldsVoidsTheApproval() {
        open("admin", desk.held(write("/payouts", 500)));
        desk.target().on("GET /balance", request -> Reply.json(200, "{\"open\":false}"));

        approveAndSee("Failed");

        assertThat(browser.text(".news")).contains("has not gone through");
        assertThat(browser.text(".precondition")).contains("did not hold", "false");
        assertThat(browser.text(".timeline")).contains("the approval is void");
        assertThat(browser.text(".answer")).isEmpty();
        assertThat(effects()).isZero();
    }

    @Test
    void twoNamedOperatorsApproveAndTheWriteThenWaitsForItsAgent() {
        Request request = write("/wires", 500);
        JsonNode wire = desk.held(request);
        open("admin", wire);
        assertThat(browser.text(".decision")).contains("cannot approve this as admin");
        assertThat(browser.text(".option.approve")).isEmpty();

        open("approver", wire);
        approveAndSee("1 of 2 approvals");
        assertThat(browser.text(".decision")).contains("You gave the first approval");
        assertThat(browser.text(".option.approve")).isEmpty();
        assertThat(desk.send(request).error()).isEqualTo("approval_required");

        open("second", wire);
        browser.awaitText(row(wire), "1 of 2 approvals");
        assertFitsAPhone("second-approver");
        approveAndSee("Ready");
        browser.click("[data-view=approved]");
        browser.awaitText(row(wire), "Waits for the agent");
        assertThat(effects()).isZero();

        assertThat(desk.send(request).status()).isEqualTo(201);
        Patience.until("it leaves the list", () -> browser.text(row(wire)).isEmpty());
        assertThat(effects()).isEqualTo(1);
    }

    @Test
    void whoeverResumesSeesWhatWillGoOutAndCanCancelIt() {
        JsonNode wanted = desk.held(write("/payouts", 500));
        JsonNode unwanted = desk.held(write("/payouts", 600));
        open("admin", wanted);
        browser.click("#pause");
        browser.type("#pause-route", "payout");
        browser.click("#pause-dialog .primary");
        browser.awaitText("#detail .paused", "Nothing is sent until somebody resumes it");
        Patience.until("both have stopped", () -> isPaused(desk.sidecar()) && isPaused(desk.semel()));
        approveAndSee("Ready");
        desk.decide("approver", unwanted, "approve", revisionOf(unwanted));

        assertThat(desk.semel().api("/api/pause", "{}").status()).isEqualTo(200);
        browser.awaitText("#pauses", "all routes");
        browser.click("#pauses .pause:not(:has(b bdi)) button");
        browser.awaitText("#pause-dialog", "Sends stay paused on payout");
        assertThat(browser.text("#pause-dialog")).doesNotContain("by itself");
        browser.click("#pause-dialog .primary");
        Patience.until("one pause is left", () -> !browser.text("#pauses").contains("all routes"));

        browser.click("#pauses button");
        browser.awaitText("#pause-dialog .caution", "Semel sends 2 by itself");
        assertFitsAPhone("resume");
        browser.click("#pause-dialog a");
        browser.awaitText(row(wanted), "Paused");
        browser.click(row(unwanted) + " a");
        browser.awaitText(".facts", id(unwanted));
        choose("cancel");
        confirmAndSee("Cancelled");
        assertThat(effects()).isZero();
        browser.click("#pauses button");
        browser.click("#pause-dialog .primary");

        Patience.until("it is delivered", () -> desk.state(wanted).equals("completed"));
        assertThat(effects()).isEqualTo(1);
    }

    @Test
    void aPreviewSaysThatSemelWillSendTheUnknownsAgainByItself() {
        desk.lost(write("/payouts", 5));
        visit("admin", "view=outages&route=payout");

        browser.click(".outage .not_applied");

        browser.awaitText(".risk", "Semel sends 1 of them again by itself");
    }
}
