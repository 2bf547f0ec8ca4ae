package dev.semel.console;

import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.lastEntry;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static dev.semel.console.Desk.resolution;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Patience;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.ledger.ManyOperations;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Clearing an outage, and finding an operation, in the console. */
class OutageInBrowserIT extends InBrowser {
    private static final String GO_AHEAD = "#bulk .primary";

    private final String intent = newIntent();

    private Request order(int number) {
        return desk.order(number).intent(intent + "/" + number);
    }

    @Test
    void sixtyUnknownsTakeUnderTenClicks() {
        desk.heldPayment();
        List<JsonNode> lost = desk.lost(60, this::order);
        JsonNode otherRoute = desk.lost(desk.payment(newIntent(), 5));
        visit("admin", "");
        browser.awaitText("#count", "62");
        int before = browser.clicks();

        browser.click("[data-view=outages]");
        browser.awaitText(".outage", "60 unknowns on order");
        assertFitsAPhone("outages");
        browser.click(".outage .not_applied");
        browser.awaitText(".risk", "will happen twice");
        assertFitsAPhone("outage-preview");
        desk.decide("resolver", lost.get(41), "resolve", resolution(lost.get(41), "completed"));
        browser.click(".risk input");
        browser.type("#bulk textarea", "None is in the CRM");
        browser.click(GO_AHEAD);
        browser.awaitText("#bulk h2", "had no effect: 59. Skipped: 1.");

        assertThat(browser.clicks() - before).isEqualTo(5);
        assertThat(browser.text("#bulk section:first-of-type")).contains("Order 41", "is now completed");
        assertThat(desk.listed("admin", "state=unknown")).containsExactly(id(otherRoute));
        assertThat(lastEntry(desk.current(lost.get(59))).toString()).contains("admin", "None is in the CRM");
        assertFitsAPhone("outage-result");
        browser.click("#bulk .leave");
        browser.awaitText(".all", "1 unknown in 1 group");
        assertThat(browser.evaluate("document.activeElement.id").asText()).isEqualTo("outages-title");
        browser.click(".outage .completed");
        browser.awaitText(".risk", "One that did not is lost");
        browser.click(".risk input");
        browser.type("#bulk textarea", "It is at the bank");
        browser.click(GO_AHEAD);
        browser.awaitText("#bulk h2", "taken effect: 1.");
        assertThat(desk.current(otherRoute).get("result_id").isNull()).isTrue();
    }

    /** Exports, fills in each row's result id, and saves the file as Excel's "Unicode text" with a long note. */
    private void sendBack(UnaryOperator<String> idByReference) throws IOException {
        Path file = browser.downloads().resolve("semel-references.csv");
        browser.click(".export");
        Patience.until("the file is saved", () -> Files.exists(file));
        String rows = Files.readAllLines(file).stream()
                .skip(1)
                .map(line -> line.substring(0, line.indexOf(',')))
                .map(reference ->
                        reference + "\t" + idByReference.apply(reference) + "\t\"" + "note\r\n".repeat(500) + "\"")
                .collect(Collectors.joining("\r\n"));
        Files.writeString(file, "\uFEFFReference\tResult ID\tNote\r\n" + rows, StandardCharsets.UTF_16LE);
        browser.type(".upload input", file.toString());
    }

    @Test
    void oneResultIdForManyIsWarnedOfAndCorrectedFromAFile() throws IOException {
        List<JsonNode> lost = desk.lost(28, this::order);
        visit("resolver", "view=outages");
        browser.awaitText(".outage", "28 unknowns");
        assertThat(browser.text(".outage")).doesNotContain("no effect");
        sendBack(reference -> intent);
        browser.awaitText(".risk", "28 operations would share a result id");
        assertFitsAPhone("outage-shared");
        browser.click(".risk input");
        browser.type("#bulk textarea", "From the CRM");
        browser.click(GO_AHEAD);
        browser.awaitText("#bulk h2", "taken effect: 28. Skipped: 0.");

        open("resolver", desk.lost(order(28)));
        choose("completed");
        browser.type("[name=result_id]", intent);
        browser.awaitText(".confirm .shared", "28 other operations of this route have this result id");
        browser.type("textarea", "Found it");
        browser.photograph("shared-one");
        confirmAndSee("Completed");
        browser.click(".shared a");
        browser.awaitText(".outage", "29 operations with the result id");
        sendBack(reference -> "0-" + reference.substring(5));
        browser.type("#bulk textarea", "Each has its own");
        assertThat(browser.text(".risk")).isEmpty();
        browser.click(GO_AHEAD);
        browser.awaitText("#bulk h2", "taken effect: 29.");

        assertThat(desk.send(order(3)).json().get("result_id").asText())
                .isEqualTo("0-" + lost.get(3).get("reference").asText().substring(5));
    }

    @Test
    void aCheckOfAGroupIsCarriedOutByTheSidecar() {
        desk.target().store().hide(true);
        List<JsonNode> lost = desk.lost(
                3,
                i -> Request.post(desk.target().url("/quotes"), "{}")
                        .intent(newIntent())
                        .bearer("agent"));
        visit("resolver", "view=outages&route=quote");
        browser.click(".outage .reconcile");
        browser.click(GO_AHEAD);
        browser.awaitText("#bulk h2", "A check was asked for: 3.");
        desk.target().store().hide(false);

        browser.click("#bulk .leave");
        browser.awaitText("#outage-groups", "No unknown matches");
        assertThat(lost)
                .map(desk::current)
                .allSatisfy(
                        found -> assertThat(found.toString()).contains("reconcile_requested", "A look-up found it"));
    }

    @Test
    void searchFindsANameAnAmountTheStartOfAnIntentAndTheReference() {
        JsonNode sought = desk.held(desk.payment(
                "ticket-88213/refund", object().put("to", "Grace Hopper").put("amount", 4817263), "acme"));
        desk.heldPayment();
        // More than one call reads, so the page and the terminal have to go on by themselves.
        ManyOperations.addTo(redis, 4200);
        JsonNode first = desk.get("viewer", "/api/operations?q=hopper").json();
        assertThat(first.get("items")).isEmpty();
        assertThat(first.get("stopped_early").asBoolean()).isTrue();
        assertThat(Semel.command(
                                "ops",
                                "list",
                                "--search",
                                "hopper",
                                "--admin-url",
                                desk.semel().adminUrl())
                        .env("SEMEL_ADMIN_TOKEN", desk.token("viewer"))
                        .run()
                        .succeeded()
                        .out())
                .hasLineCount(2)
                .contains(id(sought));
        visit("viewer", "");
        for (String text : List.of(
                "hopper", "4817263", "ticket-882", sought.get("reference").asText())) {
            browser.type("#search", text + ENTER);
            browser.awaitText("#list-about", text);
            browser.awaitText("#rows li:only-child", "Payment of 4817263 to Grace Hopper");
            browser.type("#search", "\ue003".repeat(text.length()));
            browser.awaitText("#list-title", "Needs a person");
            browser.awaitText("#rows", "Payment of 500 to Ada");
        }

        browser.type("#search", "hopper" + ENTER);
        browser.click("#list-filter summary");
        browser.type("#list-filter [name=route]", "order" + ENTER);
        browser.awaitText("#list-empty", "Nothing matches within this filter");
        assertFitsAPhone("search-filter");
    }
}
