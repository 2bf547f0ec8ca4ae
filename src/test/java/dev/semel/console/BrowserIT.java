package dev.semel.console;

import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.lastEntry;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BrowserIT extends InBrowser {
    @Test
    void observingIsAnnouncedAndItsDuplicatesAreListed() {
        try (Semel semel = Semel.with().flag("--mode", "observe").start();
                MockTarget target = MockTarget.http()) {
            Request order = Request.post(target.url("/orders"), "{}").intent("ticket-731");
            semel.agent().send(order);
            semel.agent().send(order);

            browser.open(semel.adminUrl() + "/#token=" + semel.adminToken());
            browser.awaitText("#condition", "Observing only. No write is protected.");
            browser.click("#condition a");
            browser.awaitText("#observed-rows .badge", "Duplicate");
            browser.awaitText("#observed-rows", "earlier result ord_1");
            browser.photograph("observed");
            browser.open("about:blank");
        }
    }

    @Test
    void aTracedWriteLinksToItsTrace() {
        String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
        try (MockTarget target = MockTarget.http();
                Semel semel = Semel.with()
                        .env("OTEL_EXPORTER_OTLP_ENDPOINT", target.url(""))
                        .flag("--trace-url", "https://traces.example.com/trace/{trace_id}")
                        .start()) {
            Request order = Request.post(target.url("/orders"), "{}");
            String id = semel.agent()
                    .send(order.with("traceparent", "00-" + trace + "-00f067aa0ba902b7-01"))
                    .operation();

            browser.open(semel.adminUrl() + "/#token=" + semel.adminToken() + "&op=" + id);
            browser.awaitText("#detail a[href='https://traces.example.com/trace/" + trace + "']", trace);
            browser.open("about:blank");
        }
    }

    @Test
    void signsInSeesTheOldestFirstAndSignsOut() {
        desk.heldPayment();
        open("viewer", desk.heldPayment());
        assertThat(browser.evaluate("location.href").asText()).doesNotContain("token");
        assertThat(browser.text(".option.approve")).contains("you lack the right");
        browser.click("#sign-out");
        browser.awaitText("#sign-in", "Operator token");
        browser.open(url);
        browser.type("#token", "nobody" + ENTER);
        browser.awaitText("#sign-in-error", "No operator has that token");
        browser.photograph("sign-in");
        browser.evaluate("document.querySelector('#token').value = ''");
        browser.type("#token", desk.token("admin") + ENTER);

        List<String> waiting = desk.listed("admin", "view=waiting&order=oldest");
        browser.awaitText("#detail", waiting.get(0));
        assertThat(browser.evaluate("[...document.querySelectorAll('#rows li')].map(row => row.id.slice(4))"))
                .map(JsonNode::asText)
                .isEqualTo(waiting);
        assertThat(browser.evaluate("JSON.stringify(localStorage) + document.cookie")
                        .asText())
                .doesNotContain(desk.token("admin"), "semel_session");

        browser.open(url);
        browser.awaitText("#operator", "admin");
        browser.awaitText("#count", String.valueOf(waiting.size()));
        desk.held(desk.payment(newIntent(), 4242));
        browser.awaitText("#rows li:last-child", "Payment of 4242 to Ada");
    }

    @Test
    void behindTlsTheCookieIsSecureAndNothingLeavesThePrefix() {
        open("admin", desk.heldPayment());

        assertThat(browser.cookies())
                .filteredOn(cookie -> cookie.get("name")
                        .asText()
                        .endsWith("_" + URI.create(url).getPort()))
                .singleElement()
                .extracting(cookie -> Stream.of("secure", "httpOnly", "sameSite", "path")
                        .map(name -> cookie.get(name).asText())
                        .toList())
                .isEqualTo(List.of("true", "true", "Strict", "/semel/api"));
        assertThat(browser.evaluate("[...document.links].map(link => link.href)"
                        + ".concat(performance.getEntriesByType('resource').map(file => file.name))"))
                .isNotEmpty()
                .allSatisfy(address -> assertThat(address.asText()).startsWith(url));
        assertThat(browser.evaluate("fetch('api/session').then(withoutCsrfToken => withoutCsrfToken.status)")
                        .asInt())
                .isEqualTo(401);
    }

    @Test
    void aCopyOfASessionIsWorthlessAfterSignOutAndARestart() {
        visit("viewer", "view=recent");
        Request copied = Request.get(url.replace("https", "http").replace("/semel/", "/api/operations"))
                .with(
                        "Cookie",
                        browser.cookies()
                                .valueStream()
                                .map(cookie -> cookie.get("name").asText() + "="
                                        + cookie.get("value").asText())
                                .collect(Collectors.joining("; ")))
                .with(
                        "Semel-CSRF",
                        browser.evaluate("Object.values(localStorage)[0]").asText());
        assertThat(desk.semel().admin(copied).status()).isEqualTo(200);

        browser.click("#sign-out");
        browser.awaitText("#sign-in", "Operator token");
        assertThat(browser.text("#sign-in-error")).isEmpty();
        desk.semel().restart();

        Desk.assertRefused(desk.semel().admin(copied), 401, "unauthorized", "signed out");
    }

    @Test
    void anOperationLeadsToAllThatItsEventHasDone() {
        desk.send(desk.order("first").with("Semel-Event", "ticket 7&8"));
        open("viewer", desk.lost(desk.order("second").with("Semel-Event", "ticket 7&8")));

        browser.click("#detail dd a[href*='event=']");

        browser.awaitText("#list-about", "ticket 7&8");
        browser.awaitText("#rows li:first-child", "Order first");
        browser.awaitText("#rows li:nth-child(2):last-child", "Order second");
    }

    @Test
    void approvesOnlyTheRevisionThatIsOnTheScreen() {
        String intent = newIntent();
        JsonNode seen = desk.held(desk.payment(intent, 500));
        open("finance", seen);
        choose("approve");
        browser.type("textarea", "Matches the invoice");
        String whereIsTheButton = "JSON.stringify(document.querySelector('" + CONFIRM + "').getBoundingClientRect())";
        JsonNode place = browser.evaluate(whereIsTheButton);

        Request raised = desk.payment(intent, "12345678901234567890");
        desk.held(raised);
        browser.awaitText(".changed-notice", "changed the parameters");

        assertThat(browser.text(".parameters")).contains("500").doesNotContain("1234567890123");
        assertThat(browser.evaluate(whereIsTheButton)).isEqualTo(place);
        assertThat(browser.evaluate("document.querySelector(arguments[0]).disabled", CONFIRM)
                        .asBoolean())
                .isTrue();
        browser.photograph("changed");
        browser.click(".changed-notice button");
        assertThat(browser.text("del")).contains("500");
        assertThat(browser.text("ins")).isEqualTo("12345678901234567890");
        assertThat(browser.text(CONFIRM)).isEmpty();
        choose("approve");
        browser.photograph("approval");
        confirmAndSee("Ready");

        assertThat(lastEntry(desk.current(seen)).toString()).contains("finance", "Matches the invoice");
        assertThat(desk.send(raised).status()).isEqualTo(201);
        browser.awaitText("#detail .badge", "Completed");
    }

    @Test
    void deniesOnAPhoneAndHostileTextStaysText() {
        Request payment = desk.payment(
                newIntent(),
                object().put("amount", 500).put("to", Desk.HOSTILE).put(Desk.HOSTILE, "x".repeat(300)),
                "acme");
        JsonNode seen = desk.held(payment);
        browser.resize(360, 780);
        browser.preferDark(true);
        open("approver", seen);
        browser.photograph("phone-hostile");
        choose("deny");
        browser.type("textarea", "<b id=injected>no</b>");
        confirmAndSee("Denied");

        assertThat(browser.text("#detail h2"))
                .contains("<img src=x id=injected>U+001B[2JU+202Egnp.exeU+200BU+E0041U+000AApproved");
        assertThat(browser.text("blockquote")).isEqualTo("<b id=injected>no</b>");
        assertThat(browser.evaluate("document.body.textContent").asText()).doesNotContain("\u202e", "\u200b", "\u001b");
        assertThat(browser.evaluate("document.querySelectorAll('#injected').length")
                        .asInt())
                .isZero();
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(360);
        assertThat(desk.send(payment).error()).isEqualTo("approval_denied");
        browser.click(".back");
        browser.awaitText("#list", "Needs a person");
        browser.photograph("phone-list");
    }

    @Test
    void resolvesAnUnknownWhileRepeatsArriveAndFindsItAgain() {
        Request order = desk.order(731).intent(newIntent());
        JsonNode seen = desk.lost(order);
        JsonNode attempt = seen.get("journal").get(0);
        String localTime = DateTimeFormatter.ofPattern("HH:mm")
                .format(Instant.parse(attempt.get("at").asText()).atZone(ZoneId.of("Asia/Kolkata")));
        open("admin", seen);
        assertThat(browser.text(".explanation"))
                .startsWith("Order 731 was sent to")
                .endsWith("at " + localTime + ".\n\nNo confirmation came back. It has not been sent again.");
        assertThat(browser.text("#detail"))
                .contains("has no stamp")
                .doesNotContain(seen.get("reference").asText());
        choose("completed");
        browser.type("[name=result_id]", "crm-731");
        browser.type("textarea", "Found it");

        desk.send(order);
        browser.awaitText(".timeline", "A repeat was held back");
        assertThat(browser.evaluate("document.activeElement.value").asText()).isEqualTo("Found it");
        browser.photograph("unknown");
        confirmAndSee("Completed");
        assertThat(desk.send(order).json().get("result_id").asText()).isEqualTo("crm-731");

        browser.type("#search", "crm-731" + ENTER);
        browser.awaitText("#list-title", "Search");
        browser.awaitText("#rows", "Order 731");
        browser.click("[data-view=suppressed]");
        browser.awaitText("#list-title", "held back");
        browser.click("#row-" + id(seen) + " a");
        choose("false-block");
        browser.click(CONFIRM);
        browser.awaitText(".timeline", "Marked as a false block by admin");

        assertThat(browser.text("legend")).isEqualToIgnoringCase("Correct this record");
        choose("not_applied");
        browser.type("textarea", "That was another order");
        confirmAndSee("Ready");
    }

    @Test
    void showsTheReferenceOfAStampedUnknownAndFollowsItsLookUp() {
        desk.target().store().hide(true);
        JsonNode seen =
                desk.lost(Request.post(desk.target().url("/quotes"), "{}").intent(newIntent()));
        open("resolver", seen);
        List<? extends JsonNode> effects = desk.target().effects();
        assertThat(browser.text(".reference code"))
                .isEqualTo(effects.get(effects.size() - 1).get("external_id").asText());
        choose("reconcile");
        browser.click(CONFIRM);
        browser.awaitText(".outcome", "A check was asked for");

        desk.target().store().hide(false);

        browser.awaitText(".explanation", "A look-up found it");
    }

    @Test
    void acceptsALossFromTheBanner() {
        open("admin", desk.heldPayment());
        redis.call("FLUSHALL");
        browser.awaitText("#condition", "No write can be sent");
        browser.photograph("loss");
        browser.click("#condition input");
        browser.click("#condition button");
        Patience.until("the banner goes", () -> !browser.text("#condition").contains("No write"));
        // The sidecar learns of it within a second.
        Request order = desk.order(1).intent(newIntent());
        Patience.until("writes resume", () -> desk.send(order).status() == 201);
    }
}
