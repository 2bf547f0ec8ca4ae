package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What every call of the API goes through: the credential, a bounded body, the ledger's loop, a JSON answer. */
final class Api {
    static final int MAX_BODY = 16 << 10;

    private final Router router;
    private final Context loop;
    private final SignIn signIn;
    private final Telemetry telemetry;
    private final Map<String, List<String>> methodsByPath = new LinkedHashMap<>();

    Api(Router router, Context loop, SignIn signIn, Telemetry telemetry) {
        this.router = router;
        this.loop = loop;
        this.signIn = signIn;
        this.telemetry = telemetry;
    }

    /** Answers one route. It runs on the loop, and refuses by throwing or failing with {@link ApiError}. */
    interface Endpoint {
        Future<JsonNode> answer(ApiRequest request);
    }

    void add(HttpMethod method, String path, Endpoint endpoint) {
        add(method, path, MAX_BODY, endpoint);
    }

    void add(HttpMethod method, String path, int maxBody, Endpoint endpoint) {
        methodsByPath.computeIfAbsent(path, unused -> new ArrayList<>()).add(method.name());
        router.route(method, path).handler(http -> serve(http, maxBody, endpoint));
    }

    /** Other methods and paths ask for a token too, so that a caller without one learns nothing. */
    void refuseTheRest() {
        methodsByPath.forEach((path, methods) -> router.route(path)
                .handler(http -> serve(http, MAX_BODY, request -> {
                    String allowed = String.join(", ", methods);
                    http.response().putHeader("Allow", allowed);
                    throw new ApiError(405, "method_not_allowed", "This path takes " + allowed + ".");
                })));
        router.route("/api/*")
                .handler(http -> serve(http, MAX_BODY, request -> {
                    throw new ApiError(404, "not_found", "The API has no such path. /api/openapi.json lists them.");
                }));
    }

    private void serve(RoutingContext http, int maxBody, Endpoint endpoint) {
        Optional<Grant> grant = signIn.identify(http.request());
        if (grant.isEmpty()) {
            http.request().resume();
            refuseStranger(http);
            return;
        }
        body(http.request(), maxBody)
                .compose(body -> onLoop(endpoint, new ApiRequest(http, grant.get(), body)))
                .onComplete(
                        document -> reply(http.response(), 200, document),
                        failure -> loop.runOnContext(unused -> refuse(http.response(), failure)));
    }

    private void refuseStranger(RoutingContext http) {
        boolean hasToken = http.request().headers().contains("Authorization");
        if (hasToken) {
            loop.runOnContext(
                    unused -> telemetry.warn("The operator API was called with a token that no operator has."));
        }
        String detail = hasToken
                ? "No operator has that bearer token."
                : "This needs an operator's token, as Authorization: Bearer TOKEN.";
        http.response().putHeader("WWW-Authenticate", SignIn.CHALLENGE);
        refuse(http.response(), new ApiError(401, "unauthorized", detail));
    }

    /** Vert.x's BodyHandler would decode JSON as a form when curl's -d labels it as one. */
    private static Future<Buffer> body(HttpServerRequest request, int maxBody) {
        Buffer body = Buffer.buffer();
        if (request.isEnded()) {
            return Future.succeededFuture(body);
        }
        Promise<Buffer> whole = Promise.promise();
        request.handler(chunk -> {
            if (body.length() + chunk.length() > maxBody) {
                whole.tryFail(new ApiError(413, "too_large", "The body is larger than " + maxBody + " bytes."));
            } else {
                body.appendBuffer(chunk);
            }
        });
        request.exceptionHandler(cut -> whole.tryFail(ApiError.badRequest("The body was cut short.")));
        request.endHandler(unused -> whole.tryComplete(body));
        request.resume();
        return whole.future();
    }

    private Future<JsonNode> onLoop(Endpoint endpoint, ApiRequest request) {
        Promise<JsonNode> done = Promise.promise();
        loop.runOnContext(unused -> Future.succeededFuture(request)
                .compose(signIn::admit)
                .compose(endpoint::answer)
                .onComplete(done));
        return done.future();
    }

    private void refuse(HttpServerResponse response, Throwable failure) {
        ApiError error = explain(failure, telemetry);
        reply(response, error.status(), error.document());
    }

    static ApiError explain(Throwable failure, Telemetry telemetry) {
        if (failure instanceof ApiError refusal) {
            return refusal;
        }
        if (failure instanceof LedgerUnavailable unavailable) {
            String doubt = unavailable.mayHaveRun()
                    ? " If this was a decision, it may have been stored: look before you repeat it."
                    : "";
            return new ApiError(503, "ledger_unavailable", unavailable.getMessage() + doubt);
        }
        telemetry.bug(failure);
        return new ApiError(500, "internal_error", "Semel failed to answer. Its log has the cause.");
    }

    static void reply(HttpServerResponse response, int status, JsonNode document) {
        if (!response.closed()) {
            Pages.guard(response)
                    .setStatusCode(status)
                    .putHeader("Content-Type", "application/json")
                    .end(document + "\n");
        }
    }
}
