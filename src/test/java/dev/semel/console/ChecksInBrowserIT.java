package dev.semel.console;

import static dev.semel.console.Desk.newIntent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import org.junit.jupiter.api.Test;

/** The stop switch and a precondition's reading, in the console. */
class ChecksInBrowserIT extends InBrowser {
    @Test
    void anOperatorPausesARouteAndOthersSeeWhoDidAndWhy() {
        visit("finance", "view=recent");
        browser.click("#pause");
        assertThat(browser.text("#pause-route")).isEqualTo("pay");
        browser.type("#pause-note", "Paid <b>twice</b>" + ENTER);
        browser.awaitText("#pauses", "Sends are paused on pay. finance paused them at");
        Patience.until("the sidecar stops", () -> "paused".equals(pay().error()));

        visit("viewer", "view=recent");
        browser.awaitText("#pauses", "Paid <b>twice</b>");
        assertThat(browser.text("#pause, #pauses button")).isEmpty();

        visit("admin", "view=recent");
        browser.awaitText("#pauses", "finance");
        browser.photograph("paused");
        browser.resize(375, 700);
        browser.photograph("paused-phone");
        browser.click("#pauses button");
        browser.awaitText("#pause-dialog ol", "finance paused pay");
        browser.photograph("resume-phone");
        browser.click("#pause-dialog .primary");
        Patience.until("the sidecar goes on", () -> pay().status() == 201);
        Patience.until("the banner goes", () -> browser.text("#pauses").isEmpty());
    }

    @Test
    void theApproverSeesWhatThePreconditionRead() {
        String order = "{\"status\":\"paid\",\"total\":149.90,\"note\":\"<img src=x id=injected>\"}";
        desk.target().on("GET /stock/41", request -> Reply.json(200, order));

        open(
                "approver",
                desk.held(Request.post(desk.target().url("/shipments"), "{\"order\":41}")
                        .intent(newIntent())));

        assertThat(browser.text(".precondition"))
                .contains(
                        "The precondition held at",
                        "GET /stock/41",
                        "answer.status",
                        "paid",
                        "<img src=x id=injected>");
        assertThat(browser.text(".precondition th")).isEqualTo("answer.status\nanswer.total\nanswer.note");
        browser.photograph("precondition");
    }

    private Reply pay() {
        return desk.send(desk.payment(newIntent(), 5));
    }
}
