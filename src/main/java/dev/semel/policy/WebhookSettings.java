package dev.semel.policy;

import dev.semel.operation.parts.Notice;
import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where to send webhooks, and which.
 *
 * @param secret null for a chat, whose URL is its secret
 * @param console where people reach the console, for links; a chat always has it
 */
public record WebhookSettings(
        URI url,
        Format format,
        @Nullable String secret,
        Set<Notice.Type> events,
        @Nullable URI console) {
    /** Semel's own JSON, or a chat's message from {@code semel/chats}. */
    public enum Format {
        JSON,
        SLACK,
        TEAMS
    }

    /** Only the address shows, because a webhook's path or query is often its credential. */
    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }
}
