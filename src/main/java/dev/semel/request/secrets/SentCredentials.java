package dev.semel.request.secrets;

import dev.semel.http.Headers;
import dev.semel.request.Credentials;
import dev.semel.request.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The secret parts of a request's credentials, to search an answer for. The names of users and tenants are left out,
 * because many answers repeat them, and an answer that holds a secret may not be stored.
 */
public final class SentCredentials {
    private static final int SHORTEST = 8;
    private static final int MOST = 64;
    private static final Pattern BETWEEN_PARTS = Pattern.compile("[\\s=:;,\"]");

    private SentCredentials() {}

    public static List<String> of(Headers sent, Credentials credentials) {
        List<String> secrets = new ArrayList<>();
        for (int i = 0; i < sent.size(); i++) {
            String name = sent.name(i).toLowerCase(Locale.ROOT);
            if (name.equals("cookie")) {
                addCookies(sent.value(i), secrets);
            } else if (Credentials.isCredential(name)
                    ? Masking.OF_ANSWERS.isSecret("", sent.name(i), "")
                    : credentials.headers().first(name) != null) {
                addToken(sent.value(i), secrets);
            }
        }
        credentials.values().values().forEach(value -> add(Json.text(value), secrets));
        return secrets;
    }

    private static void addCookies(String header, List<String> secrets) {
        for (String cookie : header.split(";", -1)) {
            String[] pair = cookie.strip().split("=", 2);
            if (pair.length == 2 && Masking.OF_ANSWERS.isSecret("", pair[0], pair[1])) {
                add(pair[1], secrets);
            }
        }
    }

    /** Of a value with parts, such as {@code Token token="abc"} or {@code id:secret}, the last is the secret. */
    private static void addToken(String value, List<String> secrets) {
        add(value.substring(value.indexOf(' ') + 1), secrets);
        BETWEEN_PARTS.splitAsStream(value).reduce((earlier, later) -> later).ifPresent(last -> add(last, secrets));
        String[] login = basicLogin(value).split(":", 2);
        if (login.length == 2) {
            // Many APIs take their key as the user, with no password or a token one.
            add(login[1].length() > 1 ? login[1] : login[0], secrets);
        }
    }

    /** The user and password in an {@code Authorization} header; empty if it has none. */
    static String basicLogin(String value) {
        try {
            return value.regionMatches(true, 0, "Basic ", 0, 6)
                    ? new String(Base64.getDecoder().decode(value.substring(6)), StandardCharsets.UTF_8)
                    : "";
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }

    private static void add(String secret, List<String> secrets) {
        if (secret.length() >= SHORTEST && secrets.size() < MOST && !secrets.contains(secret)) {
            secrets.add(secret);
        }
    }
}
