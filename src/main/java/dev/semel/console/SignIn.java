package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.policy.Operator;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells which operator is calling, by a bearer token or by a browser's {@link Session}. */
final class SignIn {
    private static final String BEARER = "Bearer ";

    private final List<Operator> operators = new ArrayList<>();

    SignIn(String adminToken, List<Operator> named) {
        // The named come first: a token that is also the built-in one's gives the lesser rights.
        operators.addAll(named);
        operators.add(
                new Operator(Operator.BUILT_IN, adminToken, EnumSet.allOf(Operator.Right.class), Set.of(), Set.of()));
        operators.removeIf(operator -> operator.token().isBlank());
    }

    Optional<Grant> identify(HttpServerRequest request) {
        String token = bearerToken(request);
        if (token != null) {
            return find(operator -> Session.same(token, operator.token().strip()));
        }
        Cookie cookie = request.getCookie(cookieName(request));
        String csrfToken = request.getHeader("Semel-CSRF");
        if (cookie == null || csrfToken == null) {
            return Optional.empty();
        }
        Session session = new Session(cookie.getValue(), csrfToken);
        return find(operator -> session.belongsTo(operator, System.currentTimeMillis()));
    }

    /** Trades a token for a session. A session cannot open another, or it would never end. */
    static JsonNode open(ApiRequest request) {
        if (bearerToken(request.http().request()) == null) {
            throw ApiError.forbidden("Signing in needs the token itself.");
        }
        Session session = Session.open(request.grant().operator(), System.currentTimeMillis());
        setCookie(request, session.cookie(), Session.LASTS.toSeconds());
        return request.grant().describe().put("csrf_token", session.csrfToken());
    }

    static JsonNode close(ApiRequest request) {
        setCookie(request, "", 0);
        return JsonNodeFactory.instance.objectNode();
    }

    private Optional<Grant> find(Predicate<Operator> matches) {
        // Every operator is tried, so that the time taken does not tell which one matched.
        return operators.stream().filter(matches).toList().stream().findFirst().map(Grant::new);
    }

    private static @Nullable String bearerToken(HttpServerRequest request) {
        String header = request.getHeader("Authorization");
        return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? header.substring(BEARER.length()).strip()
                : null;
    }

    /** Without a Path the cookie belongs to the API's folder, under whatever prefix an ingress puts it. */
    private static void setCookie(ApiRequest request, String value, long seconds) {
        HttpServerRequest http = request.http().request();
        String origin = http.getHeader("Origin");
        boolean overTls = (origin != null && origin.startsWith("https:"))
                || "https".equalsIgnoreCase(http.getHeader("X-Forwarded-Proto"));
        Cookie cookie = Cookie.cookie(cookieName(http), value)
                .setMaxAge(seconds)
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.STRICT)
                .setSecure(overTls);
        http.response().addCookie(cookie);
    }

    /** Browsers share cookies between ports, so two forwarded consoles would otherwise sign each other out. */
    private static String cookieName(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        return authority == null || authority.port() < 0 ? "semel_session" : "semel_session_" + authority.port();
    }
}
