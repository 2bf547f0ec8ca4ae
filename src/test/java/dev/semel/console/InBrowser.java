package dev.semel.console;

import static dev.semel.console.Desk.id;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.MockTarget;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Semel;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/**
 * Tests of the console as a fleet runs it: Chromium, a TLS proxy, a {@code --role console}, and a {@code --role sidecar}
 * on the same Redis. All subclasses share them until the run ends. Each test begins with nothing that needs a person.
 */
@Tag("tooling")
abstract class InBrowser {
    static final String ENTER = "\ue007";
    static final String CONFIRM = ".confirm button";

    private static final String LEDGER_KEY = HexFormat.of().formatHex(SecureRandom.getSeed(32));
    private static final RedisServer REDIS = RedisServer.start();
    private static final Desk DESK = fleet();
    private static final Ingress INGRESS = new Ingress(DESK.semel()::adminPort);
    private static final Browser BROWSER = new Browser();

    final RedisServer redis = REDIS;
    final Desk desk = DESK;
    final Browser browser = BROWSER;

    /** The console's address behind the proxy, with its final slash. */
    final String url = INGRESS.url();

    private static Desk fleet() {
        MockTarget target = MockTarget.http();
        Function<String, Semel> inRole = role -> Desk.setupWithDelivery(target)
                .redis(REDIS)
                .flag("--role", role)
                .env("SEMEL_LEDGER_KEY", LEDGER_KEY)
                .start();
        return new Desk(inRole.apply("console"), inRole.apply("sidecar"), target);
    }

    @BeforeEach
    void clearTheDesk() {
        browser.resize(1280, 900);
        browser.preferDark(false);
        String waiting = "/api/operations?view=waiting&limit=200";
        for (JsonNode left : desk.get("admin", waiting).json().get("items")) {
            if (left.get("state").asText().equals("unknown")) {
                desk.decide("admin", left, "resolve", Desk.resolution(left, "completed"));
            } else {
                desk.decide("admin", left, "cancel", "");
            }
        }
    }

    @AfterEach
    void noScriptFailed() {
        assertThat(browser.errors()).isEmpty();
        // A page that stayed open would go on polling.
        browser.open("about:blank");
    }

    /** Signs in, at a place such as {@code view=recent}. */
    void visit(String operator, String place) {
        browser.open(url + "#token=" + desk.token(operator) + "&" + place);
        browser.awaitText("#operator", operator);
    }

    void open(String operator, JsonNode operation) {
        visit(operator, "op=" + id(operation));
        browser.awaitText("#detail", id(operation));
    }

    /** A radio button or a checkbox is as large as its label. */
    JsonNode smallTargets() {
        return browser.evaluate("""
                [...document.querySelectorAll('a, button, input, select, summary, textarea')]
                  .filter(target => target.checkVisibility())
                  .filter(target => {
                    const {width, height} = (target.closest('label') ?? target).getBoundingClientRect();
                    return width < 44 || height < 44;
                  })
                  .map(target => target.outerHTML)""");
    }

    void assertFitsAPhone(String picture) {
        browser.resize(390, 844);
        browser.photograph("phone-" + picture);
        assertThat(smallTargets()).isEmpty();
        assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                .isLessThanOrEqualTo(390);
        browser.resize(1280, 900);
        browser.photograph(picture);
    }

    void choose(String choice) {
        browser.click(".option." + choice);
    }

    void confirmAndSee(String state) {
        browser.click(CONFIRM);
        browser.awaitText("#detail .badge", state);
    }
}
