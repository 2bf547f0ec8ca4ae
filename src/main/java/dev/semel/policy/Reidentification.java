package dev.semel.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Headers;
import dev.semel.http.LaunchEvent;
import dev.semel.http.Request;
import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.protocol.RpcEnvelope;
import dev.semel.policy.route.Fingerprints;
import dev.semel.policy.route.Format1Identity;
import dev.semel.policy.route.Identity;
import dev.semel.policy.route.IdentityRules;
import dev.semel.policy.route.RecordedRequest;
import dev.semel.policy.route.RequestView;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import dev.semel.request.PercentEncoding;
import dev.semel.request.secrets.Secrets;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names a stored operation again under today's routes, from what its record keeps of the request. */
public final class Reidentification {
    private static final List<String> ENCODINGS =
            List.of("application/json", "application/x-www-form-urlencoded", "text/plain");

    private static final Map<Identity.Basis, String> KEY_HEADERS = Map.of(
            Identity.Basis.INTENT, Identity.INTENT,
            Identity.Basis.IDEMPOTENCY_KEY, Identity.IDEMPOTENCY_KEY,
            Identity.Basis.OTHER_KEY, "X-Idempotency-Key");

    private final Policy policy;

    /** A name, and whether the request that gave it is proved to be the one that was sent. */
    private record Name(Route route, Alias alias, boolean proved) {}

    Reidentification(Policy policy) {
        this.policy = policy;
    }

    /** For each route's name, a hash of the settings that decide which requests have the same key and parameters. */
    public List<Map.Entry<String, String>> settings() {
        return policy.configuration
                .routesAndFallback()
                .filter(route -> route.action == Action.PROTECT)
                .map(route -> Map.entry(route.name, IdentityRules.ofKeys(route.rules)))
                .toList();
    }

    /** Whether the operation's request now meets a route that would not know it by its key. */
    public boolean isEditedSince(Operation operation) {
        RequestHashes hashes = operation.revision().hashes();
        if (!hashes.areKnown()) {
            return alias(operation)
                    .filter(alias -> !alias.slot().equals(operation.id().slot()))
                    .isPresent();
        }
        List<Route> routes = candidates(operation);
        return routes.stream().anyMatch(route -> route.action == Action.PROTECT)
                && routes.stream()
                        .noneMatch(route ->
                                IdentityRules.ofKeys(route.rules).equals(IdentityRules.ofKeys(hashes.rules())));
    }

    /** Whether its route may have been edited, and its record is not enough to name it again. */
    public boolean isLeftBehind(Operation operation) {
        if (operation.revision().hashes().areKnown()) {
            return isEditedSince(operation) && alias(operation).isEmpty();
        }
        // Format 1 does not say what its route's settings were.
        boolean hadNoRoute = operation.subject().route().equals(Subject.UNMATCHED);
        return candidates(operation).stream()
                        .anyMatch(route -> route.action == Action.PROTECT && !(hadNoRoute && route.isPlain()))
                && alias(operation)
                        .filter(alias -> alias.keyed() || !operation.id().keyed())
                        .isEmpty();
    }

    public boolean hasLookUp(Operation operation) {
        return policy.lookUp(operation).isPresent();
    }

    /** The name of the route that the operation's request would meet first. */
    public String route(Operation operation) {
        return candidates(operation).get(0).name;
    }

    private List<Route> candidates(Operation operation) {
        return policy.configuration.candidates(operation, route -> true);
    }

    /** What the operation's request is called today; nothing if that is unchanged, or if the record cannot tell. */
    public Optional<Alias> alias(Operation operation) {
        Revision revision = operation.revision();
        byte[] parameters = revision.parameters();
        String rules = revision.hashes().rules();
        if (parameters == null || candidates(operation).stream().allMatch(route -> route.rules.equals(rules))) {
            return Optional.empty();
        }
        String kept = new String(parameters, StandardCharsets.UTF_8);
        Name guess = null;
        for (String encoding : ENCODINGS) {
            Name name = name(operation, kept, encoding);
            if (name != null && name.proved()) {
                return name.route().rules.equals(rules) ? Optional.empty() : Optional.of(name.alias());
            }
            guess = guess == null ? name : guess;
        }
        if (guess == null || !guess.alias().keyed() || guess.route().rules.equals(rules)) {
            return Optional.empty();
        }
        // A key is enough, unless it is made from something masked. A wrong fingerprint only refuses the retry.
        Name other = name(operation, kept.replace(Secrets.MASK, "other"), ENCODINGS.get(0));
        return other != null && other.alias().slot().equals(guess.alias().slot())
                ? Optional.of(guess.alias())
                : Optional.empty();
    }

    private @Nullable Name name(Operation operation, String parameters, String encoding) {
        try {
            JsonNode kept = Json.parse(parameters.getBytes(StandardCharsets.UTF_8), policy.limits.jsonDepth() + 1);
            if (!kept.isObject() || kept.has("truncated")) {
                return null;
            }
            ParsedRequest request = rebuilt(operation, kept, encoding);
            for (Route route : candidates(operation)) {
                RequestView view = new RequestView(route, route.matchFor(operation), request, policy.limits);
                if (needHeaders(route.conditions)) {
                    return null;
                }
                if (view.meetsConditions()) {
                    return route.action != Action.PROTECT || policy.observed().include(route) || needHeaders(route.key)
                            ? null
                            : name(operation, view);
                }
            }
            return null;
        } catch (InvalidRequest unfit) {
            return null;
        }
    }

    /** Whether a route that the operation may meet decides by something that no record keeps. */
    public boolean needsHeaders(Operation operation) {
        return candidates(operation).stream()
                .anyMatch(route -> needHeaders(route.conditions)
                        || needHeaders(route.key)
                        || (route.account != null && route.account.mentions(RecordedRequest.HEADERS)));
    }

    /** The operation's request with its secrets masked and no header but its key, if the record has it whole. */
    public Optional<Request> request(Operation operation) {
        byte[] parameters = operation.revision().parameters();
        JsonNode kept = parameters == null ? null : Json.parse(parameters, policy.limits.jsonDepth() + 1);
        if (kept == null || !kept.isObject() || kept.has("truncated")) {
            return Optional.empty();
        }
        String exact = operation.revision().hashes().exact();
        Request guess = null;
        for (String encoding : ENCODINGS) {
            try {
                ParsedRequest request = rebuilt(operation, kept, encoding);
                RequestView view = new RequestView(policy.configuration.fallback(), null, request, policy.limits);
                Fingerprints hashes = new Fingerprints(view, RpcEnvelope.NONE);
                if (exact.isEmpty()
                        ? hashes.fingerprint().equals(operation.revision().fingerprint())
                        : Fingerprints.haveSameContent(hashes.exact(), exact)) {
                    return Optional.of(request.call());
                }
                guess = guess == null ? request.call() : guess;
            } catch (InvalidRequest unfit) {
                // The body cannot be written in this encoding, so it came in another.
            }
        }
        return Optional.ofNullable(guess);
    }

    private static boolean needHeaders(List<Expression> expressions) {
        return expressions.stream().anyMatch(expression -> expression.mentions(RecordedRequest.HEADERS));
    }

    private @Nullable Name name(Operation operation, RequestView view) {
        Route route = view.route();
        boolean recordedAccount = route.account != null && route.account.mentions(RecordedRequest.HEADERS);
        String account = recordedAccount ? recordedAccount(operation) : Identity.account(view);
        if (recordedAccount && (account == null || account.startsWith(Identity.HIDDEN))) {
            return null;
        }
        RpcEnvelope envelope = envelope(view.call());
        Identity identity = new Identity(view, envelope.tool(), policy.namespace, account);
        Fingerprints fingerprints = new Fingerprints(view, envelope);
        String fingerprint = fingerprints.fingerprint();
        Revision revision = operation.revision();
        RequestHashes hashes = revision.hashes();
        if (hashes.areKnown()) {
            boolean proved = Fingerprints.haveSameContent(fingerprints.exact(), hashes.exact());
            Subject.InEvent event = operation.subject().event();
            if (event != null && identity.isByEvent()) {
                // Here the content is the key, so a guess at it would name some other write.
                return proved
                        ? new Name(route, new Alias(identity.slot(fingerprint, event), true, fingerprint), true)
                        : null;
            }
            String slot = identity.slot(fingerprint, hashes.context(), revision.credential());
            return new Name(route, new Alias(slot, identity.isKeyed(), fingerprint), proved);
        }
        // Format 1 kept no context, so without a key it answers to the slot that requests also look in for that format.
        String slot = identity.isKeyed() ? identity.slot(fingerprint, "", "") : identity.bareSlot(fingerprint, true);
        String unrouted = new Format1Identity(view, envelope).unroutedFingerprint();
        return new Name(
                route, new Alias(slot, identity.isKeyed(), fingerprint), unrouted.equals(revision.fingerprint()));
    }

    /** A request that is refused for a header that the record lacks still shows its protocol. */
    private RpcEnvelope envelope(Request call) {
        RouteDecision decision = policy.rule(call);
        if (decision instanceof RouteDecision.Protect protect) {
            return RpcEnvelope.of(protect.write().dialect());
        }
        return decision instanceof RouteDecision.Refuse refusal ? RpcEnvelope.of(refusal.dialect()) : RpcEnvelope.NONE;
    }

    private static @Nullable String recordedAccount(Operation operation) {
        String account = operation.subject().account();
        return Subject.SINGLE.equals(account) ? null : account;
    }

    private ParsedRequest rebuilt(Operation operation, JsonNode kept, String encoding) {
        Subject subject = operation.subject();
        String path = kept.path("path").asText();
        boolean isText = kept.path("body").isTextual() && encoding.startsWith("text/");
        Request bare = new Request(
                operation.revision().method(),
                subject.tls(),
                subject.destination(),
                path,
                keyHeader(operation).plus("Content-Type", encoding),
                (isText ? kept.path("body").asText() : "").getBytes(StandardCharsets.UTF_8));
        ParsedRequest empty = ParsedRequest.read(bare, path, policy.limits);
        ObjectNode document = empty.document();
        document.set("query", kept.get("query"));
        document.set("body", kept.get("body"));
        String event = subject.eventName();
        LaunchEvent launch = event == null ? null : new LaunchEvent(event, "");
        return ParsedRequest.read(empty.rewritten(document).withLaunch(launch), path, policy.limits);
    }

    /** The header that the operation's key came in, if its slot shows that it came in one. */
    private Headers keyHeader(Operation operation) {
        Subject subject = operation.subject();
        String intent = subject.intent();
        if (intent == null) {
            return Headers.NONE;
        }
        String written = PercentEncoding.asBytes(intent);
        for (Map.Entry<Identity.Basis, String> kind : KEY_HEADERS.entrySet()) {
            boolean other = kind.getKey() == Identity.Basis.OTHER_KEY;
            String action = other
                    ? operation.revision().method() + " " + operation.revision().path()
                    : "";
            Identity.Key key = new Identity.Key(kind.getKey(), action, List.of(other ? written : intent));
            String slot = key.slot(policy.namespace, subject.destination(), recordedAccount(operation));
            if (slot.equals(operation.id().slot())) {
                return Headers.of(
                        kind.getValue(), other ? written : '"' + written.replaceAll("[\"\\\\]", "\\\\$0") + '"');
            }
        }
        return Headers.NONE;
    }
}
