package dev.semel.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.semel.http.Text;
import dev.semel.operation.parts.Notice;
import dev.semel.policy.WebhookSettings;
import dev.semel.runtime.Resources;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A notice for people to read. Each chat's layout is a file in {@code semel/chats}, which must put {@code $summary} and
 * {@code $details} only where that chat reads no markup. The headline and the link hold nothing of the agent's.
 */
final class ChatMessage {
    private static final Pattern PLACEHOLDER = Pattern.compile("\"\\$(headline|summary|details|link)\"");

    /** Even in plain text, a client may link an address, or expand a mention or {@code {{DATE()}}}. A space breaks each. */
    private static final Pattern LIVE = Pattern.compile("[@<{]|:(?=\\S)(?!\\d)|[.\\x{3002}](?=\\p{L})");

    private static final String ZERO_WIDTH_SPACE = Character.toString(0x200B);

    /** Codes make a summary longer than it was. Slack takes 3,000 characters in one text. */
    private static final int LONGEST_TEXT = 1_000;

    private ChatMessage() {}

    /** The JSON for the chat, from the {@code data} of Semel's own message. */
    static String of(WebhookSettings.Format chat, Notice notice, JsonNode data) {
        String route = data.get("action").asText();
        String summary = data.get("summary").asText("");
        String decider = notice.operator() == null
                ? ""
                : (notice.type().asks() ? ", first approved by " : ", decided by ") + notice.operator();
        Map<String, String> texts = Map.of(
                "headline", headline(notice, data) + (data.has("delivery") ? ". Its agent may not know" : ""),
                "summary", inert(summary.isBlank() ? route : summary),
                "details",
                        inert("Route " + route + ", to "
                                + data.get("destination").asText() + decider),
                "link", data.get("url").asText());
        String layout = Resources.text("chats/" + chat.name().toLowerCase(Locale.ROOT) + ".json")
                .orElseThrow();
        return PLACEHOLDER
                .matcher(layout)
                .replaceAll(found -> Matcher.quoteReplacement(new TextNode(texts.get(found.group(1))).toString()));
    }

    private static String headline(Notice notice, JsonNode data) {
        return switch (notice.type()) {
            case AWAITING_APPROVAL -> notice.operator() == null ? "Needs approval" : "Needs a second approval";
            case UNKNOWN -> "Outcome unknown: it may have taken effect";
            case APPROVED -> "Approved";
            case DENIED -> "Denied";
            case DELIVERY_STOPPED -> "Not delivered: it needs its agent or a person";
            case EXPIRED -> "The approval ran out unused";
            case EXPIRING -> "Nobody has decided, and the request will soon be forgotten";
            case SETTLED ->
                switch (notice.state()) {
                    case COMPLETED ->
                        data.path("took_effect").asBoolean()
                                ? "Settled: it took effect"
                                : "Settled: the target received it";
                    case FAILED ->
                        data.has("reason")
                                ? "Settled: not sent, because its precondition did not hold"
                                : "Settled: it was refused, and had no effect";
                    case CANCELLED -> "Settled: it is cancelled";
                    default -> "Settled: it had no effect, and can be sent again";
                };
        };
    }

    private static String inert(String text) {
        return LIVE.matcher(Text.shortened(Text.visible(text), LONGEST_TEXT)).replaceAll("$0" + ZERO_WIDTH_SPACE);
    }
}
