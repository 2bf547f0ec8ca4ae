package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.LookUpResult;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.protocol.ResponseBodies;
import dev.semel.request.Credentials;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.request.PercentEncoding;
import dev.semel.request.secrets.Secrets;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a route's look-up and reads its answer. Without the write's request, the record's parameters stand in.
 *
 * @param possibleRoutes those that the write may meet, in their order; only its own if its request was at hand
 */
public record RouteLookUp(Route route, LookUpSettings settings, List<Route> possibleRoutes, Limits limits)
        implements LookUp {
    private static final int MOST_CANDIDATES = 10;
    private static final String NEEDS_REPEAT =
            "The look-up needs a part of the request that the record does not keep, so it waits for a repeat.";

    public static Optional<LookUp> of(Route route, List<Route> possibleRoutes, Limits limits) {
        return Optional.ofNullable(route.lookUp)
                .map(settings -> new RouteLookUp(route, settings, possibleRoutes, limits));
    }

    @Override
    public long timeout() {
        return ReadSettings.TIMEOUT;
    }

    @Override
    public boolean needsCredentials(Operation operation) {
        return !operation.revision().credential().isEmpty()
                && settings.request().ownCredentials().isEmpty();
    }

    @Override
    public Request call(Operation operation, @Nullable Write original, @Nullable Credentials borrowed)
            throws UnusableRequest {
        try {
            if (original == null
                    && routeOf(operation).filter(met -> !isLookUpOf(met)).isPresent()) {
                throw new UnusableRequest(
                        "The request now belongs to another route, so the look-up waits for a repeat.");
            }
            Request call = settings.request()
                    .call(
                            request(operation, original),
                            operation.id(),
                            operation.subject(),
                            credentials(original, borrowed));
            String sent = call.target() + new String(call.body(), StandardCharsets.UTF_8);
            if (original == null && PercentEncoding.decode(sent).contains(Secrets.MASK)) {
                throw new UnusableRequest(NEEDS_REPEAT);
            }
            return call;
        } catch (InvalidRequest e) {
            throw new UnusableRequest(e.detail());
        }
    }

    private Optional<Route> routeOf(Operation operation) {
        return new RecordedRequest(operation, limits).routeAmong(possibleRoutes);
    }

    private boolean isLookUpOf(Route other) {
        return other.lookUp != null && other.lookUp.place().equals(settings.place());
    }

    private static Credentials credentials(@Nullable Write original, @Nullable Credentials borrowed) {
        Credentials own = original == null ? Credentials.NONE : original.credentials();
        return borrowed == null || borrowed.isEmpty() ? own : borrowed;
    }

    @Override
    public boolean fetchesCandidates() {
        return settings.each() != null;
    }

    @Override
    public List<Request> candidates(
            Operation operation, @Nullable Write original, @Nullable Credentials borrowed, Response list)
            throws UnusableRequest {
        Expression each = Objects.requireNonNull(settings.each());
        Request first = call(operation, original, borrowed);
        Headers headers = first.headers().without(name -> name.regionMatches(true, 0, "Content-", 0, 8));
        try {
            var bindings = new Expression.Bindings(() -> request(operation, original), operation.id());
            return each.values(document(list), bindings).stream()
                    .distinct()
                    .limit(MOST_CANDIDATES)
                    .map(url -> ReadSettings.target(each, url, operation.subject(), credentials(original, borrowed)))
                    .map(target -> new Request("GET", first.tls(), first.destination(), target, headers, new byte[0]))
                    .toList();
        } catch (InvalidRequest e) {
            throw new UnusableRequest(e.detail());
        }
    }

    @Override
    public Response joined(List<Response> candidates) throws UnusableRequest {
        ArrayNode bodies = JsonNodeFactory.instance.arrayNode();
        try {
            candidates.forEach(candidate -> bodies.add(document(candidate).get("body")));
        } catch (InvalidRequest e) {
            throw new UnusableRequest(e.detail());
        }
        byte[] body = Json.bytes(bodies);
        return ResponseBodies.json(new Response(200, "OK", Headers.NONE, body), body);
    }

    private JsonNode document(Response answer) {
        return ResponseBodies.document(answer, ResponseBodies.plainBody(answer, limits), limits);
    }

    private ObjectNode request(Operation operation, @Nullable Write original) {
        if (original instanceof RoutedWrite write) {
            return write.freshView().get().document();
        }
        RecordedRequest recorded = new RecordedRequest(operation, limits);
        if (!recorded.isEnoughFor(settings)) {
            throw InvalidRequest.bad(NEEDS_REPEAT);
        }
        return recorded.documentFor(route);
    }

    @Override
    public LookUpResult read(Operation operation, @Nullable Write original, Response answer) {
        byte[] body = ResponseBodies.plainBody(answer, limits);
        if (body == null) {
            return new LookUpResult.Inconclusive("HTTP " + answer.status() + " in an unreadable encoding");
        }
        String code = "";
        try {
            ObjectNode request = request(operation, original);
            JsonNode document = ResponseBodies.document(answer, body, limits);
            code = LookUpReasons.code(document.path("body"), request);
            boolean succeeded = answer.status() / 100 == 2;
            if (!succeeded && answer.status() != 404) {
                return new LookUpResult.Inconclusive(LookUpReasons.ofStatus(answer.status()) + code);
            }
            Expression.Bindings bindings = new Expression.Bindings(() -> request, operation.id());
            List<JsonNode> found = succeeded ? objects(settings.found().values(document, bindings)) : List.of();
            if (!found.isEmpty()) {
                return found.size() == 1 ? asAnswer(found.get(0), bindings) : new LookUpResult.Several(found.size());
            }
            List<JsonNode> absent =
                    settings.absent() == null ? List.of() : settings.absent().values(document, bindings);
            String misled = whyMisled(operation, original, request);
            String why = (succeeded ? LookUpReasons.ofBody(document.path("body")) : LookUpReasons.ofStatus(404))
                    + code
                    + misled;
            if (!absent.isEmpty() && absent.stream().allMatch(Expression::isTrue) && misled.isEmpty()) {
                return new LookUpResult.None(settings.absentAfter(), why);
            }
            return succeeded ? new LookUpResult.None(RecordSettings.FOREVER, why) : new LookUpResult.Inconclusive(why);
        } catch (InvalidRequest e) {
            return new LookUpResult.Inconclusive(e.detail() + code);
        }
    }

    /** What may have hidden the write from the look-up, as the end of a reason; else empty. */
    private String whyMisled(Operation operation, @Nullable Write original, JsonNode request) {
        if (!operation.terms().stampsLike(route.recordSettings)) {
            return operation.terms().stamped()
                    ? "; the route's stamp has changed since the write was sent"
                    : "; the write was sent before its route had a stamp";
        }
        if (original == null && routeOf(operation).isEmpty()) {
            return "; the record does not show that the request still belongs to this route";
        }
        boolean masked = original == null
                && request.toString().contains(Secrets.MASK)
                && settings.reads("body|query|captures|path");
        return masked ? "; the record hides a value that the look-up may need" : "";
    }

    /** A list counts by its elements, so that an empty one is never taken for a find. */
    private static List<JsonNode> objects(List<JsonNode> values) {
        return values.stream()
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(value -> Expression.isTrue(value)
                        && !(value.isContainerNode()
                                ? value.isEmpty()
                                : value.asText().isEmpty()))
                .toList();
    }

    private LookUpResult asAnswer(JsonNode found, Expression.Bindings bindings) {
        JsonNode content = settings.answer() == null ? found : settings.answer().value(found, bindings);
        byte[] body = content.isNull() ? new byte[0] : Json.bytes(content);
        String phrase = Map.of(201, "Created", 202, "Accepted").getOrDefault(settings.status(), "OK");
        Response bare = new Response(settings.status(), phrase, Headers.NONE, body);
        Response answer = content.isNull() ? bare : ResponseBodies.json(bare, body);
        String id = route.outcomes.resultId(ResponseBodies.document(answer, body, limits), body, null, bindings);
        return new LookUpResult.One(
                body.length > limits.storedAnswer() ? null : answer,
                id == null ? ResponseBodies.asId(found.path("id")) : id);
    }
}
