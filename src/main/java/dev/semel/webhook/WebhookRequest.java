package dev.semel.webhook;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.policy.WebhookSettings;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Locale;

/** The webhook that tells of one notice. Of the request's content it carries only the route's summary. */
final class WebhookRequest {
    private WebhookRequest() {}

    static Request of(WebhookSettings target, Operation operation, PendingWebhook notice, long epochSeconds) {
        String payload = payload(operation, notice);
        String id = "msg_" + operation.id().slot() + operation.id().generation() + "_" + notice.raisedAt();
        URI url = URI.create(target.url().toASCIIString());
        Headers headers = new WebhookSigner(target.secret())
                .headers(id, epochSeconds, payload)
                .plus("Content-Type", "application/json")
                .plus("User-Agent", "Semel");
        boolean tls = url.getScheme().equalsIgnoreCase("https");
        String host = url.getHost().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]|\\.$", "");
        Destination destination =
                new Destination(host, url.getPort() >= 0 ? url.getPort() : Destination.usualPort(tls));
        String path = (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        return new Request("POST", tls, destination, path, headers, payload.getBytes(StandardCharsets.UTF_8));
    }

    private static String payload(Operation operation, PendingWebhook notice) {
        ObjectNode payload = JsonNodeFactory.instance
                .objectNode()
                .put("type", "operation." + operation.state().code())
                .put("timestamp", Instant.ofEpochMilli(notice.raisedAt()).toString());
        payload.putObject("data")
                .put("operation_id", operation.id().toString())
                .put("state", operation.state().code())
                .put("action", operation.subject().route())
                .put("destination", operation.subject().destination().authority())
                .put("summary", operation.revision().summary())
                .put("revision", operation.revision().digest())
                .put("version", operation.version());
        return payload.toString();
    }
}
