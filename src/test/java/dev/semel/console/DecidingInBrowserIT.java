package dev.semel.console;

import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.lastEntry;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static dev.semel.console.Desk.revisionOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the page shows a person who is deciding, while agents and colleagues go on. */
class DecidingInBrowserIT extends InBrowser {
    private final String intent = newIntent();

    private JsonNode ask(int amount, String iban, String note) {
        JsonNode body = object().put("to", "Ada")
                .put("amount", amount)
                .put("iban", iban)
                .put("note", note)
                .put("card", "4242");
        return desk.held(desk.payment(intent, body, "acme"));
    }

    /** The first reading to end may have begun earlier. */
    private void awaitAnotherReading(JsonNode operation) {
        browser.evaluate("performance.clearResourceTimings()");
        String readings = "performance.getEntriesByName(arguments[0]).length";
        Patience.until(
                "the page reads it",
                () -> browser.evaluate(readings, url + "api/operations/" + id(operation))
                                .asInt()
                        > 1);
    }

    private String note() {
        return browser.evaluate("document.querySelector('textarea').value").asText();
    }

    @Test
    void changesAreShownAgainstWhatWasOnScreen() {
        ask(400, "DE01", "first");
        open("finance", ask(500, "DE01", "rent"));
        // So many that the ledger no longer has the one on the screen.
        IntStream.range(0, 9).forEach(i -> ask(9000, "LT99", "rent " + i));
        JsonNode last = ask(9000, "LT99", "rent, May");

        awaitAnotherReading(last);
        browser.click(".changed-notice button");

        assertThat(browser.text(".caution")).contains("3 fields differ from what you had on screen", "may differ too");
        assertThat(browser.text("del .line").lines()).containsExactly("500", "\"DE01\"", "\"rent\"");
        assertThat(browser.text(".parameters")).containsPattern("body.card\\s*cannot be compared");
        browser.photograph("against-the-screen");
        assertThat(last.get("changes").asText()).contains("3 fields differ", "Not every revision is kept");
    }

    @Test
    void whoeverComesLateSeesEveryChangeAndAnEarlierDenial() {
        JsonNode first = ask(3000, "DE01", "rent");
        desk.decide("approver", first, "deny", revisionOf(first));
        JsonNode lowered = ask(2500, "LT99", "rent");
        ask(2500, "LT99", "May");
        open("finance", ask(3000, "DE01", "rent"));

        assertThat(lowered.get("explanation").asText()).doesNotContain("denied");
        assertThat(browser.text(".explanation")).contains("Exactly this was denied by approver");
        assertThat(browser.text(".option.approve")).contains("overturns the denial by approver");
        assertThat(browser.text(".caution"))
                .contains("3 fields differ from an earlier revision")
                .doesNotContain("Not every");
        browser.photograph("denied-before");
    }

    @Test
    void aColleaguesDecisionShowsTheNewState() {
        JsonNode seen = desk.heldPayment();
        browser.resize(390, 844);
        open("finance", seen);
        choose("deny");
        // The colleague is quicker than the next refresh.
        browser.evaluate(
                """
                fetch(`api/operations/${arguments[0]}/approve`, {method: 'POST', headers: {Authorization: arguments[1]}, body: arguments[2]})
                  .then(() => document.querySelector('.decision').requestSubmit())""",
                id(seen),
                "Bearer " + desk.token("approver"),
                revisionOf(seen).toString());

        browser.awaitText(".news", "Approved by approver while you had this open.");
        assertThat(browser.text("#detail .badge")).isEqualTo("Ready\nWaits for the agent");
        assertThat(browser.text("#detail")).doesNotContain("Nothing has been sent");
        assertThat(browser.text(".changed-notice")).isEmpty();
        assertThat(isInView(".news")).isTrue();
        browser.photograph("phone-colleague");
    }

    @Test
    void aRefusalAndAHeldBackRequestAreShownAndLieEncryptedInRedis() {
        desk.target()
                .script(Fault.answer(Reply.json(422, "{\"error\":\"<b>No such customer</b>\",\"token\":\"hush\"}")));
        String id = desk.send(desk.payment(intent, 5)).operation();
        visit("finance", "view=recent&op=" + id);
        browser.awaitText(".answer", "<b>No such customer</b>");
        assertThat(browser.text(".answer")).contains("HTTP 422").doesNotContain("hush");
        browser.photograph("refused");

        desk.send(desk.payment(intent, 5));
        desk.send(desk.payment(intent, "{\"to\":\"Grace\",\"amount\":5}", "acme"));
        browser.awaitText(".held-back ins", "Grace");
        browser.awaitText(".answer", "HTTP 201");
        browser.resize(390, 1400);
        browser.photograph("phone-held-back");
        for (String memo : List.of(":answer", ":held")) {
            String key = "semel:{default:" + id.charAt(3) + "}:" + id.substring(3) + memo;
            assertThat(Long.parseLong(redis.call("TTL", key).toString())).isBetween(1L, 86_400L);
            assertThat(redis.call("GET", key).toString()).doesNotContain("customer", "Grace");
        }
    }

    @Test
    void nextGoesOnInTheListAndThenToWhatWasSkipped() {
        JsonNode older = desk.heldPayment();
        List<JsonNode> unknowns = IntStream.range(0, 2)
                .mapToObj(i -> desk.lost(desk.order(i).intent(newIntent())))
                .toList();
        open("admin", unknowns.get(0));
        browser.awaitText("#rows", "Order 1");

        for (JsonNode next : List.of(unknowns.get(1), older)) {
            choose("not_applied");
            browser.type("textarea", "Not in the CRM");
            confirmAndSee("Ready");
            browser.click(".outcome a");
            browser.awaitText(".facts", id(next));
        }
    }

    @Test
    void onAPhoneTheButtonIsInViewAndEachChoiceKeepsItsOwnNote() {
        JsonNode seen = ask(500, "DE01", "rent");
        browser.resize(390, 664);
        open("finance", seen);
        choose("approve");
        assertThat(isInView(CONFIRM)).isTrue();
        assertThat(isInView("#subject")).isTrue();
        assertThat(browser.text("#subject")).isEqualTo("Payment of 500 to Ada");
        browser.type("textarea", "Matches the invoice");
        browser.photograph("phone-approve");

        choose("deny");
        assertThat(note()).isEmpty();
        browser.click(".back");
        browser.click("#row-" + id(seen) + " a");
        choose("approve");
        assertThat(note()).isEqualTo("Matches the invoice");
        choose("deny");
        confirmAndSee("Denied");
        assertThat(lastEntry(desk.current(seen)).get("note").isNull()).isTrue();
    }

    @Test
    void onAPhoneEveryTargetIsLargeEnoughForAFinger() {
        JsonNode seen = desk.lost(desk.order(7).with("Semel-Event", "e"));
        browser.resize(390, 844);
        open("admin", seen);
        choose("completed");
        assertThat(smallTargets()).isEmpty();
        browser.click(".back");
        browser.awaitText("#rows", "Order 7");
        assertThat(smallTargets()).isEmpty();
        browser.photograph("phone-targets");
        browser.click("[data-view=observed]");
        browser.awaitText("#observed", "Only duplicates");
        assertThat(smallTargets()).isEmpty();
    }

    private boolean isInView(String selector) {
        String box = "document.querySelector(arguments[0]).getBoundingClientRect()";
        return browser.evaluate(box + ".top >= 0 && " + box + ".bottom <= innerHeight", selector)
                .asBoolean();
    }
}
