package dev.semel.policy;

import dev.semel.http.Request;
import dev.semel.operation.Reason;
import dev.semel.policy.match.Catalogue;
import dev.semel.policy.match.MethodOverride;
import dev.semel.policy.match.ReadDetector;
import dev.semel.policy.match.ReadOrWrite;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.protocol.Mcp;
import dev.semel.policy.route.RequestSketch;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import dev.semel.policy.route.RoutedWrite;
import dev.semel.request.InvalidRequest;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides about one request. It takes the same steps with the head alone and with the whole, so the two agree. */
final class Router {
    private final Policy policy;
    private final Configuration configuration;
    private final Request call;
    private final boolean whole;
    private final RoutedRequest request;

    /** Whether a route's pattern fitted, but its condition did not hold or was not tried. */
    private boolean skipped;

    /** Whether such a route neither passes nor observes. */
    private boolean skippedEnforced;

    /** Whether a fault in the request may be what kept it from a route that would hold or deny it. */
    private boolean mayHaveDodged;

    /** Whether the route is certain, because every condition on the way to it could be tried. */
    private boolean settled;

    Router(Policy policy, Request call, boolean whole) {
        this.policy = policy;
        this.configuration = policy.configuration;
        this.call = call;
        this.whole = whole;
        request = new RoutedRequest(policy, call, whole);
    }

    RouteDecision decide() {
        try {
            boolean found = findRoute();
            settled = true;
            return found ? matched() : unmatched();
        } catch (InvalidRequest caught) {
            InvalidRequest fault = caught;
            if (fault.reason() == Reason.TOO_LARGE && passesTooLarge()) {
                if (route().isFallback() || !fault.hasTooManyValues()) {
                    return unprotected();
                }
                // With no route it would be protected, so a route must not let it through.
                fault = InvalidRequest.overLimit(fault.detail());
            }
            String detail = request.explain(fault);
            if (isObservedDespite(fault) || isObservedOrUnmatched()) {
                return whole ? wouldRefuse(fault.reason(), detail) : needsBody();
            }
            return new RouteDecision.Refuse(route().name, fault.reason(), detail, request.dialect());
        }
    }

    /** Observing sends what protection would refuse, unless that refusal also upholds another route. */
    private boolean isObservedDespite(InvalidRequest fault) {
        boolean upholds =
                mayHaveDodged || request.mayDodgeApproval() || (route().isFallback() && request.hostHasApprovals);
        boolean observed = settled && whole && policy.observed().include(route());
        return observed && (!upholds || fault.reason() == Reason.KEY_REQUIRED);
    }

    private boolean isObservedOrUnmatched() {
        return policy.observed().isUnopposed(call, request.path, !route().isFallback(), request.hostHasApprovals);
    }

    private RouteDecision wouldRefuse(Reason reason, @Nullable String detail) {
        return new RouteDecision.Observe(
                route().name, null, new RouteDecision.Observe.Refusal(reason, request.sketch(detail)));
    }

    RouteDecision tooLarge() {
        findRoute();
        return passesTooLarge() ? unprotected() : wouldRefuse(Reason.TOO_LARGE, null);
    }

    Optional<RequestSketch> sketchUnlessPassed() {
        return findRoute() && route().action != Action.PROTECT ? Optional.empty() : Optional.of(request.sketch(null));
    }

    private Route route() {
        return request.route();
    }

    private boolean findRoute() {
        for (Route candidate : configuration.index().find(call.destination(), request.path)) {
            RoutePattern match = candidate.matchFor(call.method(), call.destination(), request.path);
            if (match != null) {
                request.moveTo(candidate, match);
                // Without the body a condition is left open, which only matters if the route would not pass it.
                if (candidate.conditions.isEmpty()
                        || (whole ? request.view().meetsConditions() : !request.passesHead())) {
                    return true;
                }
                skip();
            }
        }
        request.moveTo(configuration.fallback(), null);
        return false;
    }

    /** A guard's condition about one tool must not be dodged by wrapping its call, whichever route follows. */
    private void skip() {
        boolean enforced = route().action != Action.PASS && !policy.observed().include(route());
        boolean guard = enforced && route().isGuard();
        skipped = true;
        skippedEnforced |= enforced;
        mayHaveDodged |= guard;
        if (whole && guard && request.mcpKind() == Mcp.Kind.BATCH_WITH_CALL) {
            throw Mcp.callInBatch();
        }
    }

    private RouteDecision matched() {
        if (request.passesHead()) {
            return pass();
        }
        if (route().action == Action.DENY) {
            return !whole && !route().conditions.isEmpty()
                    ? needsBody()
                    : deny("The route \"" + route().name + "\" forbids this request.");
        }
        if (!whole) {
            return needsBody();
        }
        return request.isRead() ? pass() : protect();
    }

    private RouteDecision unmatched() {
        if (configuration.unmatched() == Action.DENY) {
            return deny("No route allows this request, and unmatched requests are denied.");
        }
        if ((request.isSafe() && !request.isListedWrite())
                || request.isBuiltInRead()
                || (Catalogue.isTunnelled(call.destination()) && !request.hostHasApprovals)) {
            return pass();
        }
        if (request.hostHasApprovals) {
            String why = "Writes to this host need a route, because some need approval, and no route matches this one.";
            return !whole ? needsBody() : request.isRead() ? pass() : deny(why);
        }
        if (configuration.unmatched() == Action.PASS || !request.isWriteByDefault()) {
            return pass();
        }
        if (request.isOpen() && request.isAsItLooks() && ReadDetector.showsRead(call, request.path)) {
            return new RouteDecision.Pass(route().name);
        }
        return !whole ? needsBody() : request.isRead() ? pass() : unrouted();
    }

    /** A whole request that no route matches, and that the default rule takes for a write. */
    private RouteDecision unrouted() {
        if (!request.isOpen() || !request.isAsItLooks() || !call.method().equals("POST")) {
            return protect();
        }
        Mcp.Kind mcp = request.mcpKind();
        if (mcp != Mcp.Kind.OTHER) {
            return mcp == Mcp.Kind.CALL && !route().asksForKeys() && policy.tools.includes(request.parsed())
                    ? pass()
                    : protect();
        }
        ReadOrWrite effect = request.effect();
        if (effect == ReadOrWrite.READ_BY_NAME && !route().asksForKeys()) {
            return new RouteDecision.Pass(route().name, Reason.PASSED_BY_NAME, null, null);
        }
        return effect == ReadOrWrite.READ ? pass() : protect();
    }

    /** Whether it goes through if it cannot be protected. */
    private boolean isOptional() {
        return configuration.unmatched() != Action.DENY && request.isOpen() && !route().asksForKeys();
    }

    /** Without the body no condition can be tried, so every route that it may meet must agree. */
    private boolean passesTooLarge() {
        if (route().isFallback()) {
            return isOptional();
        }
        if (!route().passesTooLarge || request.hostHasApprovals || request.hasKeyHeader()) {
            return false;
        }
        for (Route candidate : configuration.index().find(call.destination(), request.path)) {
            if (candidate.matchFor(call.method(), call.destination(), request.path) != null
                    && (!candidate.passesTooLarge || candidate.conditions.isEmpty())) {
                return candidate.passesTooLarge;
            }
        }
        return configuration.unmatched() != Action.DENY
                && !configuration.fallback().asksForKeys();
    }

    private RouteDecision unprotected() {
        return new RouteDecision.Pass(route().name, Reason.UNPROTECTED, null, null);
    }

    private RouteDecision protect() {
        if (route().approval == null && request.mayDodgeApproval()) {
            return denyAmbiguous();
        }
        if (request.mcpKind() == Mcp.Kind.BATCH_WITH_CALL) {
            if (isOptional() && !skipped) {
                return unprotected();
            }
            mayHaveDodged |= skippedEnforced;
            throw Mcp.callInBatch();
        }
        RoutedWrite write =
                RoutedWrite.of(request.view(), configuration.fallback(), request.dialect(), policy.namespace);
        return policy.observed().include(route())
                ? new RouteDecision.Observe(route().name, write.asObserved(), null)
                : new RouteDecision.Protect(write);
    }

    private RouteDecision pass() {
        if (request.mayDodgeApproval()) {
            return denyAmbiguous();
        }
        return whole && route().action == Action.PROTECT && request.mcpKind() == Mcp.Kind.READ
                ? new RouteDecision.Pass(
                        route().name,
                        Reason.PASSED,
                        Mcp.cancels(request.parsed()),
                        policy.tools.observer(request.parsed()))
                : new RouteDecision.Pass(route().name);
    }

    private RouteDecision denyAmbiguous() {
        return deny((MethodOverride.asksForWrite(call) ? "The request overrides its method" : "The path has .. in it")
                + ", so the target might take it for one that needs approval. Write it plainly.");
    }

    private RouteDecision needsBody() {
        if (policy.onlyObserves(call)) {
            return new RouteDecision.Observe(route().name, null, null);
        }
        // If it turns out to be unmatched, the default rule decides whether it may go unprotected.
        boolean observed =
                isObservedOrUnmatched() && !configuration.fallback().asksForKeys() && !request.hasKeyHeader();
        return new RouteDecision.NeedsBody(
                route().name, request.dialect(), observed || isOptional(), observed || passesTooLarge());
    }

    private RouteDecision deny(String detail) {
        if (!whole && (skipped || route().protocol == Route.Protocol.MCP)) {
            return needsBody();
        }
        return new RouteDecision.Refuse(route().name, Reason.DESTINATION_DENIED, detail, request.dialect());
    }
}
