package dev.semel.webhook;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.policy.WebhookSettings;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Locale;

/** The webhook that tells of an operation's first notice. Of the request's content it carries only the route's summary. */
final class WebhookRequest {
    private WebhookRequest() {}

    static Request of(WebhookSettings target, Operation operation, PendingWebhook owed, long epochSeconds) {
        Notice notice = owed.first();
        ObjectNode event = event(target, operation, owed);
        String payload = target.format() == WebhookSettings.Format.JSON
                ? event.toString()
                : ChatMessage.of(target.format(), notice, event.get("data"));
        String secret = target.secret();
        Headers signature = secret == null
                ? Headers.NONE
                : new WebhookSigner(secret).headers(id(operation, notice), epochSeconds, payload);
        Headers headers = signature.plus("Content-Type", "application/json").plus("User-Agent", "Semel");
        URI url = URI.create(target.url().toASCIIString());
        boolean tls = url.getScheme().equalsIgnoreCase("https");
        String host = url.getHost().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]|\\.$", "");
        Destination destination =
                new Destination(host, url.getPort() >= 0 ? url.getPort() : Destination.usualPort(tls));
        String path = (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        return new Request("POST", tls, destination, path, headers, payload.getBytes(StandardCharsets.UTF_8));
    }

    /** One version asks for a person at most once, but may have more to report. */
    private static String id(Operation operation, Notice notice) {
        return "msg_" + operation.id().slot() + operation.id().generation() + "_" + notice.version()
                + (notice.type().asks() ? "" : "_" + notice.type().code());
    }

    private static ObjectNode event(WebhookSettings target, Operation operation, PendingWebhook owed) {
        Notice notice = owed.first();
        // The record has only its latest summary, which must not pass for that of an earlier revision.
        boolean sameRevision = notice.revision().equals(operation.revision().digest());
        ObjectNode event = JsonNodeFactory.instance
                .objectNode()
                .put("type", "operation." + notice.type().code())
                .put("timestamp", Instant.ofEpochMilli(notice.at()).toString());
        ObjectNode data = event.putObject("data")
                .put("operation_id", operation.id().toString())
                .put("state", notice.state().code())
                .put("action", operation.subject().route())
                .put("destination", operation.subject().authority())
                .put("summary", sameRevision ? operation.revision().summary() : null)
                .put("revision", notice.revision())
                .put("version", WebhookSchedule.stillAsks(operation, owed) ? operation.version() : notice.version());
        if (notice.operator() != null) {
            data.put("operator", notice.operator());
        }
        if (notice.state() == State.COMPLETED && operation.state() == State.COMPLETED) {
            data.put("result_id", operation.resultId()).put("took_effect", operation.tookEffect());
        }
        if (notice.type() == Notice.Type.DELIVERY_STOPPED) {
            operation.journal().stream()
                    .filter(entry -> entry.kind() == JournalEntry.Kind.DELIVERY_STOPPED && entry.at() == notice.at())
                    .forEach(entry -> data.put("reason", entry.detail()));
        }
        if (notice.state() == State.FAILED
                && operation.journal().stream()
                        .anyMatch(entry ->
                                entry.kind() == JournalEntry.Kind.PRECONDITION_FAILED && entry.at() == notice.at())) {
            data.put("reason", Reason.PRECONDITION_FAILED.code());
        }
        if (notice.state() == State.FAILED && operation.hasFailedDelivery()) {
            data.put("delivery", Obstacle.FAILED.code());
        }
        if (notice.type() == Notice.Type.EXPIRING && operation.expiresAt() != RecordSettings.FOREVER) {
            data.put("expires_at", Instant.ofEpochMilli(operation.expiresAt()).toString());
        }
        if (target.console() != null) {
            data.put("url", target.console() + "#op=" + operation.id());
        }
        return event;
    }
}
