package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.expression.Selector;
import dev.semel.policy.match.Catalogue;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.match.VendorFields;
import dev.semel.request.Credentials;
import dev.semel.request.EventNames;
import dev.semel.request.InvalidRequest;
import dev.semel.request.JsonPointers;
import dev.semel.request.ParsedRequest;
import dev.semel.request.PercentEncoding;
import dev.semel.request.secrets.RecordedParameters;
import dev.semel.request.secrets.Secrets;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request as one route sees it. Each view is built on first use, so a route without expressions builds none. */
public final class RequestView {
    private static final JsonPointer CAPTURES = JsonPointer.compile("/captures");

    private final Route route;
    private final @Nullable RoutePattern match;
    private final ParsedRequest request;
    private final Limits limits;
    private final ContentHashes contents;
    private @Nullable ObjectNode document;
    private @Nullable ObjectNode masked;
    private @Nullable Map<JsonPointer, JsonNode> secrets;
    private @Nullable Set<JsonPointer> ignored;
    private @Nullable VendorFields parts;
    private @Nullable DistinguishingHeaders headers;
    private @Nullable String event;
    private boolean eventIsRead;

    public RequestView(Route route, @Nullable RoutePattern match, ParsedRequest request, Limits limits) {
        this(route, match, request, limits, new ContentHashes(request));
    }

    private RequestView(
            Route route, @Nullable RoutePattern match, ParsedRequest request, Limits limits, ContentHashes contents) {
        this.route = route;
        this.match = match;
        this.request = request;
        this.limits = limits;
        this.contents = contents;
    }

    /** The name of the request's event, or null. Throws {@link InvalidRequest} for a bad one. */
    @Nullable
    String event() {
        if (!eventIsRead) {
            event = EventNames.of(request, limits);
            eventIsRead = true;
        }
        return event;
    }

    public Route route() {
        return route;
    }

    public ParsedRequest request() {
        return request;
    }

    public Request call() {
        return request.call();
    }

    Limits limits() {
        return limits;
    }

    ContentHashes contents() {
        return contents;
    }

    /** This view again when it is next needed. It keeps no tree alive meanwhile. */
    Supplier<RequestView> later() {
        return reader(route, match, request.later(), limits);
    }

    RequestView of(ParsedRequest other) {
        return other.equals(request) ? this : new RequestView(route, match, other, limits);
    }

    /** As it is seen if no route matches. The two views share their hashes of the body. */
    RequestView under(Route fallback) {
        return new RequestView(fallback, null, request, limits, contents);
    }

    private static Supplier<RequestView> reader(
            Route route, @Nullable RoutePattern match, Supplier<ParsedRequest> request, Limits limits) {
        return () -> new RequestView(route, match, request.get(), limits);
    }

    public static Supplier<RequestView> reader(
            Route route, @Nullable RoutePattern match, Request call, String path, Limits limits) {
        return reader(route, match, () -> ParsedRequest.read(call, path, limits), limits);
    }

    Expression.Bindings bindings(@Nullable OperationId id) {
        return new Expression.Bindings(this::document, id);
    }

    public boolean meetsConditions() {
        return route.conditions.stream().allMatch(condition -> condition.holds(document(), bindings(null)));
    }

    public ObjectNode document() {
        if (document == null) {
            document = request.document();
            document.set("captures", captures(match, request.path()));
        }
        return document;
    }

    static ObjectNode captures(@Nullable RoutePattern match, String path) {
        ObjectNode captures = JsonNodeFactory.instance.objectNode();
        if (match != null) {
            match.captures(path)
                    .forEach(capture -> captures.put(
                            capture.name(), PercentEncoding.decode(path.substring(capture.start(), capture.end()))));
        }
        return captures;
    }

    /** The values that the route's {@code credentials} names. */
    Map<JsonPointer, JsonNode> secrets() {
        if (secrets == null) {
            secrets = select(route.credentials);
        }
        return secrets;
    }

    /** What the catalogue knows of the request's parts. */
    VendorFields parts() {
        if (parts == null) {
            parts = Catalogue.parts(request);
        }
        return parts;
    }

    DistinguishingHeaders headers() {
        if (headers == null) {
            headers = new DistinguishingHeaders(call(), parts().arguments());
        }
        return headers;
    }

    /** A new map of the values that the catalogue names as credentials. */
    Map<JsonPointer, JsonNode> knownSecrets() {
        Map<JsonPointer, JsonNode> values = new HashMap<>();
        parts().credentials().forEach(place -> values.put(place, request.at(place)));
        values.values().removeIf(JsonNode::isMissingNode);
        return values;
    }

    /** A new set of those places that hold something. */
    Set<JsonPointer> present(Collection<JsonPointer> places) {
        Set<JsonPointer> present = new HashSet<>(places);
        present.removeIf(place -> request.at(place).isMissingNode());
        return present;
    }

    /** The places that the route's {@code ignore} names. */
    Set<JsonPointer> ignored() {
        if (ignored == null) {
            ignored = select(route.ignore).keySet();
        }
        return ignored;
    }

    private Map<JsonPointer, JsonNode> select(Selector selector) {
        return selector.isEmpty() ? Map.of() : selector.select(document());
    }

    public Credentials credentials() {
        return credentialsAmong(call().headers());
    }

    Credentials credentialsAmong(Headers some) {
        Map<JsonPointer, JsonNode> named = knownSecrets();
        named.putAll(secrets());
        return Credentials.of(some, named);
    }

    /** The path, with a mask for each capture that is at one of these places. */
    String pathWithout(Collection<JsonPointer> places) {
        return pathWithout(places, new BitSet(0));
    }

    private String pathWithout(Collection<JsonPointer> places, BitSet hidden) {
        String path = request.path();
        if (match != null && !places.isEmpty()) {
            match.captures(path).stream()
                    .filter(capture -> isAmong(CAPTURES, capture.name(), places))
                    .forEach(capture -> hidden.set(capture.start(), capture.end()));
        }
        return Secrets.maskRanges(path, hidden);
    }

    /** What stands for the method and path, less the captures at these places. This is a stored format. */
    String action(Collection<JsonPointer> without) {
        if (route.scope == null) {
            return call().method() + " " + pathWithout(without);
        }
        Map<String, String> captures = new TreeMap<>();
        if (match != null) {
            match.captures(request.path()).stream()
                    .filter(capture -> !isAmong(CAPTURES, capture.name(), without))
                    .forEach(capture ->
                            captures.put(capture.name(), request.path().substring(capture.start(), capture.end())));
        }
        StringBuilder action = new StringBuilder(" ").append(route.scope);
        captures.forEach(
                (name, value) -> action.append('\n').append(name).append('=').append(value));
        return action.toString();
    }

    /** Whether the places hold this member of a part of the document, or that whole part. */
    static boolean isAmong(JsonPointer part, String member, Collection<JsonPointer> places) {
        return !places.isEmpty() && (places.contains(part) || places.contains(part.appendProperty(member)));
    }

    private Set<JsonPointer> hiddenPlaces() {
        Set<JsonPointer> places = new HashSet<>(secrets().keySet());
        places.addAll(knownSecrets().keySet());
        places.addAll(select(route.redact).keySet());
        return places;
    }

    String shownPath() {
        BitSet known = new BitSet(0);
        parts().pathCredentials().forEach(capture -> known.set(capture.start(), capture.end()));
        return Secrets.maskPath(call().destination().host(), pathWithout(hiddenPlaces(), known));
    }

    /** The document as a record may show it. */
    ObjectNode masked() {
        if (masked == null) {
            ObjectNode copy = JsonNodeFactory.instance.objectNode();
            document().properties().stream()
                    .filter(member -> !member.getKey().equals("body"))
                    .forEach(member -> copy.set(
                            member.getKey(),
                            Secrets.mask(member.getKey(), member.getValue()).deepCopy()));
            boolean trusted = !route.credentials.mayReachBody() && !route.redact.mayReachBody();
            copy.set("body", RecordedParameters.maskedBody(request, trusted).deepCopy());
            ObjectNode headers = copy.withObjectProperty("headers");
            document().get("headers").properties().stream()
                    .map(Map.Entry::getKey)
                    .filter(Credentials::isSecretHeader)
                    .forEach(name -> headers.put(name, Secrets.MASK));
            hiddenPlaces().forEach(place -> JsonPointers.set(copy, place, copy.textNode(Secrets.MASK)));
            masked = copy.put("path", shownPath());
        }
        return masked;
    }

    /** What an expression gives for the record. It sees the masked document, so it cannot copy a secret out. */
    @Nullable
    String shown(Expression expression, @Nullable OperationId id) {
        try {
            return expression.text(masked(), new Expression.Bindings(this::masked, id));
        } catch (InvalidRequest e) {
            // If it fails on the real values too, the fault is the request's.
            expression.values(document(), bindings(id));
            return Secrets.MASK;
        }
    }

    byte[] parameters(String shownPath, int limit) {
        return route.credentials.isEmpty() && route.redact.isEmpty() && limit == RecordedParameters.USUAL_LIMIT
                ? RecordedParameters.of(request.maskedAt(knownSecrets().keySet(), Secrets.MASK), shownPath)
                : RecordedParameters.of(request, shownPath, masked().get("query"), masked().get("body"), limit);
    }
}
