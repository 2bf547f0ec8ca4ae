package dev.semel.request.secrets;

import dev.semel.http.Headers;
import dev.semel.request.Credentials;
import dev.semel.request.Json;
import dev.semel.request.NamedCaller;
import java.util.ArrayList;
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
        String[] login = Credentials.basicLogin(value).split(":", 2);
        if (login.length == 2) {
            boolean userIsKey =
                    !login[0].isEmpty() && NamedCaller.userOfLogin(value).isEmpty();
            add(login[userIsKey ? 0 : 1], secrets);
        }
    }

    private static void add(String secret, List<String> secrets) {
        if (secret.length() >= SHORTEST && secrets.size() < MOST && !secrets.contains(secret)) {
            secrets.add(secret);
        }
    }
}
