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
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the API shows of the target's answers, and of requests that were held back. */
class AftermathIT {
    private final Desk desk = SharedDesk.DESK;

    private Request payment(int amount, String card) {
        return desk.payment(newIntent(), object().put("amount", amount).put("card", card), "acme");
    }

    private JsonNode answeredWith(int status, String body, Request request) {
        desk.target().script(Fault.answer(Reply.json(status, body)));
        return desk.semel().operation(desk.send(request).operation());
    }

    @Test
    void aRefusalIsShownWithoutWhatItQuotesOfItsRequest() {
        Request request = payment(5, "hush 4242 4242").bearer("hushed").with("Cookie", "id=hush-cookie");
        JsonNode failed =
                answeredWith(422, "{\"error\":\"hush 4242 4242 is declined for hushed (hush-cookie)\"}", request);

        assertThat(failed.at("/answer/status").asInt()).isEqualTo(422);
        assertThat(failed.at("/answer/text").asText()).contains("[redacted] is declined for [redacted] ([redacted])");
        JsonNode viewed = desk.get("approver", "/api/operations/" + id(failed)).json();
        assertThat(viewed.toString()).contains("needs the right to resolve").doesNotContain("declined");

        assertThat(desk.lost(request).get("answer").isNull())
                .as("after another send")
                .isTrue();
    }

    @Test
    void aStoredAnswerIsShownWithoutTheRedactedValueThatItRepeats() {
        JsonNode completed =
                answeredWith(201, "{\"id\":\"pay_7\",\"memo\":\"Paid with hush-4242.\"}", payment(5, "hush-4242"));

        assertThat(completed.at("/answer/text").asText()).contains("pay_7", "Paid with [redacted].");
    }

    @Test
    void whatALookUpFoundIsShownUnlessItMayRepeatAMaskedValue() {
        for (String member : List.of("colour", "password")) {
            desk.target().script(Fault.drop());
            Request quote = Request.post(
                    desk.target().url("/quotes"),
                    object().put(member, "magenta").toString());
            JsonNode found =
                    desk.semel().operation(desk.send(quote.intent(newIntent())).operation());

            assertThat(found.get("evidence").asText()).isEqualTo("lookup");
            assertThat(found.get("answer").isObject()).isEqualTo(member.equals("colour"));
        }
    }

    @Test
    void aCredentialThatAnAnswerOrALookUpRepeatsIsNotShown() {
        JsonNode completed = answeredWith(
                201,
                "{\"id\":\"pay_6\",\"by\":\"open-sesame\"}",
                payment(5, "1").bearer("open-sesame"));
        desk.target().script(Fault.drop());
        Request quote = Request.post(desk.target().url("/quotes"), "{\"by\":\"open-sesame\"}");
        JsonNode found = desk.semel()
                .operation(desk.send(quote.intent(newIntent()).bearer("open-sesame"))
                        .operation());

        assertThat(List.of(completed, found))
                .allSatisfy(each -> assertThat(each.at("/answer/text").asText())
                        .contains("[redacted]")
                        .doesNotContain("sesame"));
    }

    @Test
    void anAnswerThatProvesNothingIsShownToo() {
        JsonNode unknown = answeredWith(500, "{\"error\":\"deadlock\"}", payment(5, "1"));

        assertThat(unknown.get("state").asText()).isEqualTo("unknown");
        assertThat(unknown.at("/answer/text").asText()).contains("deadlock");
    }

    @Test
    void theAnswerToAnApprovedWriteOutlastsItsDeliveryEvenWithoutAKey() {
        Request payment = Request.post(
                        desk.target().url("/payments"),
                        object().put("amount", 500).put("to", newIntent()).toString())
                .with("X-Tenant", "acme");
        JsonNode seen = desk.held(payment);
        desk.decide("approver", seen, "approve", revisionOf(seen));
        answeredWith(201, "{\"id\":\"pay_8\"}", payment);
        String plain = desk.send(desk.order(newIntent())).operation();

        Patience.until(
                "the plain answer goes",
                () -> desk.semel().operation(plain).get("answer_note").asText().contains("has no key"));
        assertThat(desk.current(seen).at("/answer/text").asText()).contains("pay_8");
    }

    @Test
    void onlyTheLatestOtherParametersAreKeptAndAReplayLeavesNone() {
        String intent = newIntent();
        Request first = desk.payment(intent, 5);
        desk.send(first);
        String id = desk.send(first).operation();
        assertThat(desk.semel().operation(id).get("held_back").isNull()).isTrue();

        desk.send(desk.payment(intent, 6));
        desk.send(desk.payment(intent, "{\"to\":\"Ada\",\"amount\":7,\"card\":\"hush\"}", "acme"));

        JsonNode held = desk.get("viewer", "/api/operations/" + id).json().get("held_back");
        assertThat(held.get("fields").toString())
                .contains("\"value\":\"7\",\"was\":\"5\"", "body.card")
                .doesNotContain("hush");

        desk.send(desk.payment(intent, object().put("amount", 8).put("to", "x".repeat(100_000)), "acme"));
        assertThat(desk.semel().operation(id).at("/held_back/changes").asText()).contains("too large to keep");
    }

    @Test
    void aRewordedRequestIsShownBesideTheWriteThatItResembles() {
        String url = desk.target().url("/orders?for=" + newIntent());
        JsonNode lost =
                desk.lost(Request.post(url, "{\"text\":\"Please call the customer back about her order today.\"}"));

        Reply reworded =
                desk.send(Request.post(url, "{\"text\":\"Kindly phone the customer today about her order.\"}"));

        assertThat(reworded.error()).isEqualTo("possible_retry");
        assertThat(desk.current(lost).get("held_back").toString()).contains("Kindly phone");
        assertThat(Desk.lastEntry(desk.current(lost)).get("detail").asText()).isEqualTo("possible_retry");
    }
}
