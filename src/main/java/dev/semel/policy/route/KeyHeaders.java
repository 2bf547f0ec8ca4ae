package dev.semel.policy.route;

import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.operation.Reason;
import dev.semel.policy.yaml.Suggestions;
import dev.semel.request.EventNames;
import dev.semel.request.InvalidRequest;
import dev.semel.request.PercentEncoding;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the keys in a request's headers. A bad one throws {@link InvalidRequest}. */
public final class KeyHeaders {
    private static final Pattern QUOTED = Pattern.compile("\"((?:[^\"\\\\]++|\\\\[\"\\\\])*+)\"");

    private KeyHeaders() {}

    public static boolean areIn(Headers headers) {
        if (headers.first(Identity.INTENT) != null || headers.first(Identity.IDEMPOTENCY_KEY) != null) {
            return true;
        }
        for (int i = 0; i < headers.size(); i++) {
            if (DistinguishingHeaders.isKey(headers.name(i))
                    && !headers.value(i).isBlank()) {
                return true;
            }
        }
        return false;
    }

    /** The key in a header, bare or quoted. */
    static @Nullable String key(RequestView view, String name) {
        String value = only(view.call().headers(), name);
        if (value == null) {
            return null;
        }
        if (value.startsWith("\"")) {
            Matcher quoted = QUOTED.matcher(value);
            if (!quoted.matches()) {
                throw new InvalidRequest(
                        Reason.KEY_INVALID, name + " starts with a quote, but is not one quoted string.");
            }
            value = quoted.group(1).replaceAll("\\\\(.)", "$1");
        }
        if (name.equals(Identity.IDEMPOTENCY_KEY) && value.getBytes(StandardCharsets.UTF_8).length != value.length()) {
            throw new InvalidRequest(Reason.KEY_INVALID, name + " must be ASCII. Percent-encode other characters.");
        }
        return checked(PercentEncoding.headerText(value), name, view.limits());
    }

    /** The key in a header, as it was written. */
    static @Nullable String asWritten(Headers headers, String name, Limits limits) {
        String value = only(headers, name);
        if (value != null) {
            checked(PercentEncoding.headerText(value).replaceAll("^\"|\"$", ""), name, limits);
        }
        return value;
    }

    private static @Nullable String only(Headers headers, String name) {
        List<String> values = headers.all(name);
        if (values.size() > 1 && Set.copyOf(values).size() > 1) {
            throw new InvalidRequest(Reason.KEY_INVALID, "The request has two different " + name + " headers.");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    static String checked(String key, String what, Limits limits) {
        if (key.isBlank()) {
            throw new InvalidRequest(Reason.KEY_INVALID, what + " is empty.");
        }
        if (key.codePointCount(0, key.length()) > limits.keyCharacters()) {
            throw new InvalidRequest(
                    Reason.KEY_INVALID,
                    what + " is longer than " + limits.keyCharacters() + " characters (--max-key).");
        }
        return key;
    }

    /** The sender of a misspelt header believes that the write has a key. */
    static void refuseMisspelt(Headers headers) {
        for (int i = 0; i < headers.size(); i++) {
            String name = headers.name(i);
            boolean slipForEvent = name.regionMatches(true, 0, "Sem", 0, 3)
                    && !name.equalsIgnoreCase(EventNames.HEADER)
                    && Suggestions.isSlipFor(name, EventNames.HEADER);
            String meant = Suggestions.isSlipFor(name, Identity.INTENT)
                    ? Identity.INTENT
                    : slipForEvent ? EventNames.HEADER : null;
            if (meant != null) {
                throw new InvalidRequest(Reason.KEY_INVALID, "The header " + name + " must be spelt " + meant + ".");
            }
        }
    }
}
