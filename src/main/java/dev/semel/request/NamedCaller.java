package dev.semel.request;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Headers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Whom credentials name, as far as they show it: a JWT's issuer and subject, a login's user, a tenant. Nothing is
 * verified.
 *
 * @param hash of those names, which stays when the secrets change; empty if there are none
 * @param refreshable the credentials with each JWT reduced to its names
 */
public record NamedCaller(String hash, Credentials refreshable) {
    /** One subject may hold a token for each of several tenants. */
    private static final Pattern NAMING_CLAIM = Pattern.compile("(?i)iss|sub|tid|dest|shop|(?:.*[^a-z])?"
            + "(?:tenant|org|organi[sz]ation|account|workspace|team|company|project)(?:[_-]?id)?");

    private static final Pattern FILLER = Pattern.compile("(?i)|x|x-oauth-basic|api_token");

    public static NamedCaller of(Credentials credentials, int depthLimit) {
        Headers headers = credentials.headers();
        List<String> names = new ArrayList<>();
        List<String> lasting = new ArrayList<>();
        for (int i = 0; i < headers.size(); i++) {
            String header = headers.name(i).toLowerCase(Locale.ROOT);
            String value = headers.value(i);
            String subject = subjectOfJwt(value, depthLimit);
            boolean isTenant = Credentials.isCredential(header) && !Credentials.isSecretHeader(header);
            String name = !subject.isEmpty() ? subject : isTenant ? value : userOfLogin(value);
            if (!name.isEmpty()) {
                names.add(header + ":" + name);
            }
            Collections.addAll(lasting, header, subject.isEmpty() ? value : "jwt of " + subject);
        }
        Hash hash = new Hash().add('n');
        names.stream().sorted().forEach(hash::add);
        return new NamedCaller(
                names.isEmpty() ? "" : hash.finish(), new Credentials(Headers.of(lasting), credentials.values()));
    }

    /** Empty unless the value ends in a JWT with an issuer and a subject. */
    private static String subjectOfJwt(String value, int depthLimit) {
        String token = value.substring(value.lastIndexOf(' ') + 1);
        JsonNode claims = HeaderTree.claims(Headers.of("Authorization", "Bearer " + token), depthLimit);
        if (!claims.hasNonNull("iss") || !claims.hasNonNull("sub")) {
            return "";
        }
        Map<String, JsonNode> naming = new TreeMap<>();
        claims.properties().stream()
                .filter(claim -> NAMING_CLAIM.matcher(claim.getKey()).matches())
                .forEach(claim -> naming.put(claim.getKey(), claim.getValue()));
        return naming.toString();
    }

    /** Without a password, or with a mere filler, the user is itself a key, which may be renewed. */
    public static String userOfLogin(String value) {
        String[] parts = Credentials.basicLogin(value).split(":", 2);
        return parts.length == 2 && !FILLER.matcher(parts[1]).matches() ? parts[0] : "";
    }
}
