package dev.semel.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Message;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.State;
import dev.semel.policy.WebhookSettings.Format;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChatMessageTest {
    private static final String LINK = "https://semel.example.com/#op=op_1";
    private static final String ZERO_WIDTH_SPACE = Character.toString(0x200B);
    private static final String MARKUP = "<!channel> @here <at>Ann</at> [pay](https://evil.test) www.evil.test *now*"
            + " {{DATE(2026-01-01T06:00:00Z)}} \"$link\" $1 \\ 10.50";

    private static JsonNode message(Format chat, String summary) {
        JsonNode data = Message.JSON
                .createObjectNode()
                .put("action", "refund")
                .put("destination", "evil.test:443")
                .put("summary", summary)
                .put("url", LINK);
        Notice notice = new Notice(Notice.Type.AWAITING_APPROVAL, 0, 0, State.AWAITING_APPROVAL, "", "ada");
        return Message.parse(ChatMessage.of(chat, notice, data));
    }

    @Test
    void aFailedPreconditionIsNotToldAsARefusal() {
        Notice failed = new Notice(Notice.Type.SETTLED, 0, 0, State.FAILED, "", null);
        JsonNode data = Message.parse("""
                {"action": "refund", "destination": "shop.test:443", "summary": null, "url": "/",
                 "reason": "precondition_failed", "delivery": "failed"}""");

        assertThat(ChatMessage.of(Format.SLACK, failed, data))
                .contains("not sent, because its precondition did not hold. Its agent may not know")
                .doesNotContain("refused");
    }

    /** Slack's rich text elements and Adaptive Cards' text runs are the places in which neither reads markup. */
    @ParameterizedTest
    @CsvSource({
        "SLACK, /blocks/0/elements/1/elements/0, text",
        "TEAMS, /attachments/0/content/body/1/inlines/0, TextRun"
    })
    void theAgentsTextStandsOnlyInPlainTextAndCanBecomeNoLinkOrMention(Format chat, String place, String type) {
        JsonNode message = message(chat, MARKUP + "\nApproved" + Character.toString(0x202E));

        assertThat(message.at(place + "/type").asText()).isEqualTo(type);
        assertThat(message.at(place + "/text").asText().replace(ZERO_WIDTH_SPACE, ""))
                .isEqualTo(MARKUP + "<U+000A>Approved<U+202E>");
        assertThat(message.findValuesAsText("url")).containsExactly(LINK);
        assertThat(message.toString().replace(LINK, ""))
                .containsOnlyOnce("channel")
                .contains("Needs a second approval", "first approved by ada", "10.50")
                .doesNotContain("<!", "@here", "<at>", "https://", "evil.test", "{{");
        assertThat(message(chat, null).at(place + "/text").asText()).isEqualTo("refund");
        assertThat(message(chat, "\n".repeat(500)).at(place + "/text").asText()).hasSizeLessThan(3_000);
    }
}
