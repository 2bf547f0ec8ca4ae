package dev.semel.console;

import dev.semel.policy.Operator;
import dev.semel.webhook.WebhookSigner;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A browser's sign-in, in two halves that every call needs. Scripts cannot read the cookie; other sites, and other
 * ports of this host (which are sent the cookie), cannot read the CSRF token. Both are signed with the operator's token,
 * so a session holds on every replica and across restarts, and ends when the token changes. Only a sign-out is stored.
 */
record Session(String cookie, String csrfToken) {
    static final Duration LASTS = Duration.ofHours(12);
    private static final Pattern COOKIE = Pattern.compile("v1\\.(\\d{1,15})\\.([0-9a-f-]{36})\\.[0-9a-f]{64}");

    static Session open(Operator operator, long now) {
        return signed(operator, now + LASTS.toMillis(), UUID.randomUUID().toString());
    }

    /** Names a genuine session, and does not open it. */
    String id() {
        return COOKIE.matcher(cookie).results().findFirst().orElseThrow().group(2);
    }

    boolean belongsTo(Operator operator, long now) {
        Matcher parts = COOKIE.matcher(cookie);
        if (!parts.matches()) {
            return false;
        }
        long expiresAt = Long.parseLong(parts.group(1));
        Session genuine = signed(operator, expiresAt, parts.group(2));
        return now < expiresAt && same(cookie + " " + csrfToken, genuine.cookie + " " + genuine.csrfToken);
    }

    /** The time that this takes depends on the length of {@code given} alone. */
    static boolean same(String given, String secret) {
        return MessageDigest.isEqual(given.getBytes(StandardCharsets.UTF_8), secret.getBytes(StandardCharsets.UTF_8));
    }

    private static Session signed(Operator operator, long expiresAt, String nonce) {
        String claim = "v1." + expiresAt + "." + nonce;
        return new Session(claim + "." + sign(operator, "cookie", claim), sign(operator, "csrf", claim));
    }

    private static String sign(Operator operator, String purpose, String claim) {
        byte[] key = operator.token().getBytes(StandardCharsets.UTF_8);
        return HexFormat.of().formatHex(WebhookSigner.hmac(key, purpose + " " + claim + " " + operator.name()));
    }

    @Override
    public String toString() {
        return "a session";
    }
}
