package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.ledger.Ledger;
import dev.semel.policy.Operator;
import io.vertx.core.Future;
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
    static final String CHALLENGE = "Bearer realm=\"semel\"";
    private static final String BEARER = "Bearer ";

    /** The page needs these to say that the ledger is down. They show no operation and decide nothing. */
    private static final Set<String> DURING_AN_OUTAGE = Set.of("/api/session", "/api/ledger");

    private final Ledger ledger;
    private final List<Operator> operators = new ArrayList<>();

    SignIn(String adminToken, List<Operator> named, Ledger ledger) {
        this.ledger = ledger;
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
        return session(request)
                .flatMap(session -> find(operator -> session.belongsTo(operator, System.currentTimeMillis())));
    }

    /** The session that the call goes by, which it does only without a token. */
    private static Optional<Session> session(HttpServerRequest request) {
        Cookie cookie = request.getCookie(cookieName(request));
        String csrfToken = request.getHeader("Semel-CSRF");
        return cookie == null || csrfToken == null || bearerToken(request) != null
                ? Optional.empty()
                : Optional.of(new Session(cookie.getValue(), csrfToken));
    }

    /** Lets an identified call go on, unless its session was signed out. */
    Future<ApiRequest> admit(ApiRequest request) {
        Optional<Session> session = session(request.http().request());
        if (session.isEmpty()) {
            return Future.succeededFuture(request);
        }
        return ledger.hasSessionEnded(session.get().id())
                .recover(failure -> DURING_AN_OUTAGE.contains(request.http().normalizedPath())
                        ? Future.succeededFuture(false)
                        : Future.failedFuture(failure))
                .map(ended -> {
                    if (ended) {
                        request.http().response().putHeader("WWW-Authenticate", CHALLENGE);
                        throw new ApiError(401, "unauthorized", "That session was signed out.");
                    }
                    return request;
                });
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

    static Future<JsonNode> close(ApiRequest request, Ledger ledger) {
        // Vert.x keeps a request's and its response's cookies in one jar, so clearing it must come second.
        Optional<Session> ending = session(request.http().request());
        setCookie(request, "", 0);
        return ending.map(session -> ledger.endSession(session.id(), Session.LASTS.toMillis()))
                .orElseGet(Future::succeededFuture)
                .map(JsonNodeFactory.instance.objectNode());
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
