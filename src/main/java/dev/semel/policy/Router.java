package dev.semel.policy;

import dev.semel.http.Request;
import dev.semel.operation.Reason;
import dev.semel.policy.match.Catalogue;
import dev.semel.policy.match.MethodOverride;
import dev.semel.policy.match.ReadDetector;
import dev.semel.policy.match.ReadOrWrite;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.match.SureReads;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.policy.protocol.JsonRpcCall;
import dev.semel.policy.protocol.Mcp;
import dev.semel.policy.protocol.RouteErrorDialect;
import dev.semel.policy.protocol.RpcCall;
import dev.semel.policy.protocol.ToolCall;
import dev.semel.policy.protocol.VendorDialect;
import dev.semel.policy.route.Identity;
import dev.semel.policy.route.RequestSketch;
import dev.semel.policy.route.RequestView;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import dev.semel.policy.route.RoutedWrite;
import dev.semel.request.EventNames;
import dev.semel.request.InvalidRequest;
import dev.semel.request.ParsedRequest;
import dev.semel.request.UrlPath;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides about one request. It takes the same steps with the head alone and with the whole, so the two agree. */
final class Router {
    private final Policy policy;
    private final Configuration configuration;
    private final Request call;
    private final boolean whole;
    private final String path;
    private final boolean hostHasApprovals;
    private @Nullable ParsedRequest request;
    private Route route;
    private @Nullable RoutePattern match;

    /** Whether a route's pattern fitted, but its condition did not hold or was not tried. */
    private boolean skipped;

    private boolean skippedEnforced;
    /** Whether a fault in the request may be what kept it from a route that would hold or deny it. */
    private boolean mayHaveDodged;

    /** Whether it names a persisted GraphQL operation that has not been seen. */
    private boolean unseen;

    /** Whether the route is certain, because every condition on the way to it could be tried. */
    private boolean settled;

    Router(Policy policy, Request call, boolean whole) {
        this.policy = policy;
        this.configuration = policy.configuration;
        this.call = call;
        this.whole = whole;
        path = UrlPath.normalise(call.target());
        route = configuration.fallback();
        hostHasApprovals = policy.hasApprovals(call.destination());
    }

    RouteDecision decide() {
        try {
            boolean found = findRoute();
            settled = true;
            return found ? matched() : unmatched();
        } catch (InvalidRequest caught) {
            InvalidRequest fault = caught;
            if (fault.reason() == Reason.TOO_LARGE && passesTooLarge()) {
                if (match == null || !fault.hasTooManyValues()) {
                    return unprotected();
                }
                // With no route it would be protected, so a route must not let it through.
                fault = InvalidRequest.overLimit(fault.detail());
            }
            String detail = route.explain(fault, request);
            if (isObservedDespite(fault) || isObservedOrUnmatched()) {
                return whole ? wouldRefuse(fault.reason(), detail) : needsBody();
            }
            return new RouteDecision.Refuse(route.name, fault.reason(), detail, dialect());
        }
    }

    /** Observing sends what protection would refuse, unless that refusal also upholds another route. */
    private boolean isObservedDespite(InvalidRequest fault) {
        boolean upholds = mayHaveDodged || mayDodgeApproval() || (match == null && hostHasApprovals);
        boolean observed = settled && whole && policy.observed().include(route);
        return observed && (!upholds || fault.reason() == Reason.KEY_REQUIRED);
    }

    private boolean isObservedOrUnmatched() {
        return policy.observed().isUnopposed(call, path, match != null, hostHasApprovals);
    }

    private RouteDecision wouldRefuse(Reason reason, @Nullable String detail) {
        return new RouteDecision.Observe(route.name, null, new RouteDecision.Observe.Refusal(reason, sketch(detail)));
    }

    private RequestSketch sketch(@Nullable String note) {
        return RequestSketch.of(route, match, call, whole, policy.limits, note);
    }

    RouteDecision tooLarge() {
        findRoute();
        return passesTooLarge() ? unprotected() : wouldRefuse(Reason.TOO_LARGE, null);
    }

    Optional<RequestSketch> sketchUnlessPassed() {
        return findRoute() && route.action != Action.PROTECT ? Optional.empty() : Optional.of(sketch(null));
    }

    private boolean findRoute() {
        for (Route candidate : configuration.index().find(call.destination(), path)) {
            match = candidate.matchFor(call.method(), call.destination(), path);
            if (match != null) {
                route = candidate;
                // Without the body, a condition is left open. That only matters if the route would not pass the
                // request.
                if (candidate.conditions.isEmpty() || (whole ? view().meetsConditions() : !passesHead())) {
                    return true;
                }
                skip();
            }
        }
        match = null;
        route = configuration.fallback();
        return false;
    }

    /** A guard's condition about one tool must not be dodged by wrapping its call, whichever route follows. */
    private void skip() {
        boolean enforced = route.action != Action.PASS && !policy.observed().include(route);
        boolean guard = enforced && (route.action == Action.DENY || route.checksWrites());
        skipped = true;
        skippedEnforced |= enforced;
        mayHaveDodged |= guard;
        if (whole && guard && mcpKind() == Mcp.Kind.BATCH_WITH_CALL) {
            throw Mcp.callInBatch();
        }
    }

    private RouteDecision matched() {
        if (passesHead()) {
            return pass();
        }
        if (route.action == Action.DENY) {
            return !whole && !route.conditions.isEmpty()
                    ? needsBody()
                    : deny("The route \"" + route.name + "\" forbids this request.");
        }
        if (!whole) {
            return needsBody();
        }
        return isRead() ? pass() : protect();
    }

    private RouteDecision unmatched() {
        if (configuration.unmatched() == Action.DENY) {
            return deny("No route allows this request, and unmatched requests are denied.");
        }
        if ((isSafe() && !isListedWrite())
                || isBuiltInRead()
                || (Catalogue.isTunnelled(call.destination()) && !hostHasApprovals)) {
            return pass();
        }
        if (hostHasApprovals) {
            String why = "Writes to this host need a route, because some need approval, and no route matches this one.";
            return !whole ? needsBody() : isRead() ? pass() : deny(why);
        }
        if (configuration.unmatched() == Action.PASS || !isWriteByDefault()) {
            return pass();
        }
        if (isOpen() && isAsItLooks() && ReadDetector.showsRead(call, path)) {
            return new RouteDecision.Pass(route.name);
        }
        return !whole ? needsBody() : isRead() ? pass() : unrouted();
    }

    /** A whole request that no route matches, and that the default rule takes for a write. */
    private RouteDecision unrouted() {
        if (!isOpen() || !isAsItLooks() || !call.method().equals("POST")) {
            return protect();
        }
        Mcp.Kind mcp = mcpKind();
        if (mcp != Mcp.Kind.OTHER) {
            return mcp == Mcp.Kind.CALL && !asksForKeys() && policy.tools.includes(request()) ? pass() : protect();
        }
        ReadOrWrite effect = policy.reads.effectOf(request());
        if (effect == ReadOrWrite.READ_BY_NAME && !asksForKeys()) {
            return new RouteDecision.Pass(route.name, Reason.PASSED_BY_NAME, null, null);
        }
        unseen = effect == ReadOrWrite.UNSEEN;
        return effect == ReadOrWrite.READ ? pass() : protect();
    }

    /** Whether no key, route or approval has a say, so that the request is judged by its looks. */
    private boolean isOpen() {
        return match == null && !isGuarded() && !route.checksWrites() && !Identity.hasKeyHeader(call.headers());
    }

    private boolean isAsItLooks() {
        return !MethodOverride.asksForWrite(call) && !UrlPath.isAmbiguous(call.target());
    }

    private boolean asksForKeys() {
        return route.requireKey || !route.key.isEmpty();
    }

    /** Whether it goes through if it cannot be protected. */
    private boolean isOptional() {
        return configuration.unmatched() != Action.DENY && isOpen() && !asksForKeys();
    }

    /** Without the body no condition can be tried, so every route that it may meet must agree. */
    private boolean passesTooLarge() {
        if (match == null) {
            return isOptional();
        }
        if (!route.passesTooLarge || hostHasApprovals || Identity.hasKeyHeader(call.headers())) {
            return false;
        }
        for (Route candidate : configuration.index().find(call.destination(), path)) {
            if (candidate.matchFor(call.method(), call.destination(), path) != null
                    && (!candidate.passesTooLarge || candidate.conditions.isEmpty())) {
                return candidate.passesTooLarge;
            }
        }
        Route fallback = configuration.fallback();
        return configuration.unmatched() != Action.DENY && !fallback.requireKey && fallback.key.isEmpty();
    }

    private RouteDecision unprotected() {
        return new RouteDecision.Pass(route.name, Reason.UNPROTECTED, null, null);
    }

    private boolean namesMethod() {
        return match != null && match.methods() != null;
    }

    private boolean passesHead() {
        if (route.action != Action.PROTECT) {
            return route.action == Action.PASS;
        }
        if (route.protocol == Route.Protocol.MCP) {
            return !call.method().equals("POST");
        }
        return !namesMethod() && (!isWriteByDefault() || isBuiltInRead());
    }

    private boolean isSafe() {
        return switch (call.method()) {
            case "GET", "HEAD", "OPTIONS", "TRACE", "QUERY" -> true;
            default -> false;
        };
    }

    /** PUT and DELETE are harmless to repeat, so they count only where a key, an event or an approval is at stake. */
    private boolean isWriteByDefault() {
        return switch (call.method()) {
            case "POST", "PATCH" -> true;
            case "PUT", "DELETE" ->
                route.checksWrites()
                        || asksForKeys()
                        || Identity.hasKeyHeader(call.headers())
                        || (EventNames.inHead(call) != null && !Mcp.endsSession(call))
                        || isListedWrite();
            default -> (route.checksWrites() && !isSafe()) || isListedWrite();
        };
    }

    /** Whether the catalogue says that this GET or PUT is not harmless to repeat. */
    private boolean isListedWrite() {
        return ReadDetector.showsWrite(call, path) && route.approval == null && !hostHasApprovals;
    }

    /** Whether to pass would be a way round an approver, so that a request is not believed just for its looks. */
    private boolean isGuarded() {
        return route.approval != null || (match == null && hostHasApprovals);
    }

    /** Many servers run {@code /pay} for {@code /pay/oauth/token}, so where it is guarded no prefix is believed. */
    private boolean isBuiltInRead() {
        return Catalogue.isAlwaysRead(call, path, null, isGuarded());
    }

    /** Whether the body shows that it is no write. */
    private boolean isRead() {
        return call.method().equals("POST")
                && (mcpKind() == Mcp.Kind.READ || (!namesMethod() && SureReads.passesBody(request(), isGuarded())));
    }

    private Mcp.Kind mcpKind() {
        boolean declared = route.protocol == Route.Protocol.MCP;
        boolean believed =
                declared || (route.protocol != Route.Protocol.HTTP && (path.endsWith("/mcp") || !isGuarded()));
        return believed ? Mcp.kind(request(), declared) : Mcp.Kind.OTHER;
    }

    private RouteDecision protect() {
        if (route.approval == null && mayDodgeApproval()) {
            return denyAmbiguous();
        }
        if (mcpKind() == Mcp.Kind.BATCH_WITH_CALL) {
            // What a route's condition says about one tool must not be dodged by wrapping its call.
            if (isOptional() && !skipped) {
                return unprotected();
            }
            mayHaveDodged |= skippedEnforced;
            throw Mcp.callInBatch();
        }
        RoutedWrite write = RoutedWrite.of(view(), dialect(), policy.namespace);
        return policy.observed().include(route)
                ? new RouteDecision.Observe(route.name, write.forRehearsal(), null)
                : new RouteDecision.Protect(write);
    }

    private RouteDecision pass() {
        if (mayDodgeApproval()) {
            return denyAmbiguous();
        }
        return whole && route.action == Action.PROTECT && mcpKind() == Mcp.Kind.READ
                ? new RouteDecision.Pass(
                        route.name, Reason.PASSED, Mcp.cancels(request()), policy.tools.observer(request()))
                : new RouteDecision.Pass(route.name);
    }

    private boolean mayDodgeApproval() {
        return hostHasApprovals
                && (MethodOverride.asksForWrite(call) || (!isSafe() && UrlPath.isAmbiguous(call.target())));
    }

    private RouteDecision denyAmbiguous() {
        return deny((MethodOverride.asksForWrite(call) ? "The request overrides its method" : "The path has .. in it")
                + ", so the target might take it for one that needs approval. Write it plainly.");
    }

    private RouteDecision needsBody() {
        if (policy.onlyObserves(call)) {
            return new RouteDecision.Observe(route.name, null, null);
        }
        // If it turns out to be unmatched, the default rule decides whether it may go unprotected.
        Route fallback = configuration.fallback();
        boolean observed = isObservedOrUnmatched()
                && !fallback.requireKey
                && fallback.key.isEmpty()
                && !Identity.hasKeyHeader(call.headers());
        return new RouteDecision.NeedsBody(
                route.name, dialect(), observed || isOptional(), observed || passesTooLarge());
    }

    private RouteDecision deny(String detail) {
        if (!whole && (skipped || route.protocol == Route.Protocol.MCP)) {
            return needsBody();
        }
        return new RouteDecision.Refuse(route.name, Reason.DESTINATION_DENIED, detail, dialect());
    }

    private ErrorDialect dialect() {
        try {
            if (whole && mcpKind() == Mcp.Kind.CALL) {
                return new ToolCall(request());
            }
            RpcCall other = whole && isJsonRpcBelieved() ? JsonRpcCall.of(request(), ownDialect()) : null;
            return other != null ? other : ownDialect();
        } catch (InvalidRequest unreadable) {
            return ownDialect();
        }
    }

    /** An id is not part of what is approved, so a body that only looks like JSON-RPC could name another object by it. */
    private boolean isJsonRpcBelieved() {
        return call.method().equals("POST")
                && route.protocol != Route.Protocol.HTTP
                && (route.protocol != Route.Protocol.DETECTED || !isGuarded());
    }

    private ErrorDialect ownDialect() {
        if (route.errors == null) {
            return new VendorDialect(call, path, policy.limits, unseen);
        }
        Supplier<RequestView> later = RequestView.reader(route, match, call, path, policy.limits);
        return new RouteErrorDialect(route.errors, () -> later.get().document());
    }

    private ParsedRequest request() {
        if (request == null) {
            request = ParsedRequest.read(call, path, policy.limits);
        }
        return request;
    }

    private RequestView view() {
        return new RequestView(route, match, request(), policy.limits);
    }
}
