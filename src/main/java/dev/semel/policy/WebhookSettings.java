package dev.semel.policy;

import dev.semel.operation.parts.Notice;
import dev.semel.policy.yaml.ConfigurationError;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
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
    private static final String SECRET_PREFIX = "whsec_";

    /** Semel's own JSON, or a chat's message from {@code semel/chats}. */
    public enum Format {
        JSON,
        SLACK,
        TEAMS
    }

    /** A blank URL turns notifications off. */
    static Optional<WebhookSettings> read(Setting setting) {
        Section section = setting.section(List.of("url", "format", "secret", "events", "console"));
        Setting url = section.required("url", "https://review.example.com/semel.");
        Format format = section.optional("format")
                .map(name -> name.choice(Format.values()))
                .orElse(Format.JSON);
        boolean chat = format != Format.JSON;
        Optional<Setting> secret = chat
                ? section.optional("secret")
                : Optional.of(
                        section.required("secret", "\"${REVIEW_SECRET}\". For a chat, set format to slack or teams."));
        Optional<Setting> console = chat
                ? Optional.of(section.required("console", "https://semel.example.com, for the link in each message."))
                : section.optional("console");
        // A program may take every message for a request to decide, so it gets the others only if it asks.
        Set<Notice.Type> events = section.optional("events")
                .map(list -> list.setOf(WebhookSettings::event))
                .orElse(
                        chat
                                ? Set.of(Notice.Type.values())
                                : Set.of(
                                        Notice.Type.AWAITING_APPROVAL,
                                        Notice.Type.UNKNOWN,
                                        Notice.Type.DELIVERY_STOPPED));
        // Reading it notes its variable, which `semel run` then keeps from the agent even if webhooks are off.
        secret.ifPresent(Setting::textOrBlank);
        if (url.textOrBlank().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new WebhookSettings(
                address(url),
                format,
                secret.map(WebhookSettings::signingSecret).orElse(null),
                events,
                console.map(WebhookSettings::consoleAddress).orElse(null)));
    }

    private static Notice.Type event(Setting name) {
        List<String> codes =
                Stream.of(Notice.Type.values()).map(Notice.Type::code).toList();
        return Notice.Type.valueOf(name.choice(codes).toUpperCase(Locale.ROOT));
    }

    private static String signingSecret(Setting secret) {
        String key = secret.text();
        if (key.startsWith(SECRET_PREFIX)
                && !key.substring(SECRET_PREFIX.length())
                        .matches("([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}([A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=?|==)?")) {
            throw secret.error("starts with " + SECRET_PREFIX + ", so the rest must be base64. Copy it again.");
        }
        return key;
    }

    /** The pages name their files relative to it, so it must end with a slash. */
    private static URI consoleAddress(Setting console) {
        URI address = address(console);
        if (address.getRawQuery() != null || address.getRawFragment() != null) {
            throw console.error("must have no ? or #, because Semel adds the operation to it.");
        }
        return address.getRawPath().endsWith("/") ? address : URI.create(address + "/");
    }

    private static URI address(Setting url) {
        ConfigurationError wrong =
                url.error("must be an http:// or https:// URL with a host, and without a user name.");
        try {
            URI address = new URI(url.text());
            if (address.getHost() == null
                    || address.getUserInfo() != null
                    || address.getPort() > 65_535
                    || !String.valueOf(address.getScheme()).matches("https?")) {
                throw wrong;
            }
            return address;
        } catch (URISyntaxException e) {
            throw wrong;
        }
    }

    /** Only the address shows, because a webhook's path or query is often its credential. */
    @Override
    public String toString() {
        return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }
}
