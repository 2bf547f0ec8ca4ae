package dev.semel.request;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Text;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * A request's secrets, which only ever live in memory.
 *
 * @param values those in the path, query or body, by their place in the request document
 */
public record Credentials(Headers headers, Map<JsonPointer, JsonNode> values) {
    public static final Credentials NONE = new Credentials(Headers.NONE, Map.of());

    private static final JsonPointer HEADERS = JsonPointer.compile("/headers");
    private static final List<String> SECRET_WORDS = List.of("""
            auth token secret password apikey api-key api_key access-key subscription-key application-key
            functions-key""".split("\\s"));
    private static final List<String> TENANT_WORDS = List.of(
            "account", "tenant", "organization", "organisation", "org-id", "workspace", "-project", "stripe-context");

    /** These change from one attempt to the next, or name no caller. */
    private static final List<String> OTHER_WORDS =
            List.of("idempoten", "csrf", "xsrf", "amzn-client-token", "authority", "semel-");

    /** Nearly every request has these, so they are not searched for the words each time. */
    private static final Set<String> USUAL =
            Text.wordSet("host accept accept-encoding content-type content-length user-agent idempotency-key");

    /** The well-known credential headers, those that the route names, and cookies if there is nothing else. */
    public static Credentials of(Headers all, Map<JsonPointer, JsonNode> named) {
        Headers headers = all.without(name -> !isCredential(name.toLowerCase(Locale.ROOT), named));
        if (headers.size() == 0 && named.isEmpty()) {
            return all.first("Cookie") == null
                    ? NONE
                    : new Credentials(all.without(name -> !name.equalsIgnoreCase("Cookie")), Map.of());
        }
        Map<JsonPointer, JsonNode> values = new HashMap<>(named);
        values.keySet().removeIf(place -> place.matchesProperty("headers"));
        return new Credentials(headers, values);
    }

    private static boolean isCredential(String name, Map<JsonPointer, JsonNode> named) {
        return isCredential(name) || (!named.isEmpty() && named.containsKey(HEADERS.appendProperty(name)));
    }

    /** Whether a header is a credential on any route. */
    public static boolean isCredential(String name) {
        return !USUAL.contains(name)
                && (hasAny(name, SECRET_WORDS) || hasAny(name, TENANT_WORDS))
                && !hasAny(name, OTHER_WORDS);
    }

    /** Whether a header's value is a secret. A tenant's name is a credential, but a route may show it. */
    public static boolean isSecretHeader(String lowerCaseName) {
        return lowerCaseName.equals("cookie")
                || (hasAny(lowerCaseName, SECRET_WORDS) && !hasAny(lowerCaseName, OTHER_WORDS));
    }

    /** When the bearer token says that it expires, in milliseconds; {@link Long#MAX_VALUE} unless it is a JWT that does. */
    public static long expiryOfToken(Headers headers) {
        JsonNode expiry =
                HeaderTree.claims(headers, Limits.DEFAULTS.jsonDepth()).path("exp");
        return expiry.isNumber() ? (long) Math.max(0, 1_000 * expiry.asDouble()) : Long.MAX_VALUE;
    }

    /** The user and password in an {@code Authorization} header; empty if it has none. */
    public static String basicLogin(String value) {
        try {
            return value.regionMatches(true, 0, "Basic ", 0, 6)
                    ? new String(Base64.getDecoder().decode(value.substring(6)), StandardCharsets.UTF_8)
                    : "";
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }

    private static boolean hasAny(String name, List<String> words) {
        for (String word : words) {
            if (name.contains(word)) {
                return true;
            }
        }
        return false;
    }

    public boolean isEmpty() {
        return headers.size() == 0 && values.isEmpty();
    }

    /** What the record keeps of them, whatever their order; empty if there are none. */
    public String hash() {
        if (isEmpty()) {
            return "";
        }
        List<String> parts = new ArrayList<>();
        for (int i = 0; i < headers.size(); i++) {
            parts.add(headers.name(i).toLowerCase(Locale.ROOT) + ":" + headers.value(i));
        }
        values.forEach((place, value) -> parts.add(place + ":" + Json.text(value)));
        parts.sort(null);
        Hash hash = new Hash().add('c');
        parts.forEach(hash::add);
        return hash.finish();
    }

    /** The values stay out, so that they cannot reach a log. */
    @Override
    public String toString() {
        return (headers.size() + values.size()) + " credentials";
    }
}
