package dev.semel.policy;

import dev.semel.http.Request;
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
import dev.semel.policy.route.KeyHeaders;
import dev.semel.policy.route.RequestSketch;
import dev.semel.policy.route.RequestView;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import dev.semel.request.EventNames;
import dev.semel.request.InvalidRequest;
import dev.semel.request.ParsedRequest;
import dev.semel.request.UrlPath;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request under the route that the {@link Router} has come to: whether it writes, and which protocol it speaks. */
final class RoutedRequest {
    final Request call;
    final String path;
    final boolean hostHasApprovals;

    private final Policy policy;
    private final boolean whole;
    private Route route;
    private @Nullable RoutePattern match;
    private @Nullable ParsedRequest parsed;
    private @Nullable Boolean hasKeyHeader;

    /** Whether it names a persisted GraphQL operation that has not been seen. */
    private boolean unseen;

    RoutedRequest(Policy policy, Request call, boolean whole) {
        this.policy = policy;
        this.call = call;
        this.whole = whole;
        path = UrlPath.normalise(call.target());
        route = policy.configuration.fallback();
        hostHasApprovals = policy.hasApprovals(call.destination());
    }

    /** Only the fallback has no pattern. */
    void moveTo(Route next, @Nullable RoutePattern pattern) {
        route = next;
        match = pattern;
    }

    Route route() {
        return route;
    }

    boolean hasKeyHeader() {
        if (hasKeyHeader == null) {
            hasKeyHeader = KeyHeaders.areIn(call.headers());
        }
        return hasKeyHeader;
    }

    /** Whether no key, route or approval has a say, so that the request is judged by its looks. */
    boolean isOpen() {
        return match == null && !isGuarded() && !route.checksWrites() && !hasKeyHeader();
    }

    /** Whether to pass would be a way round an approver, so that a request is not believed just for its looks. */
    private boolean isGuarded() {
        return route.approval != null || (match == null && hostHasApprovals);
    }

    boolean isAsItLooks() {
        return !MethodOverride.asksForWrite(call) && !UrlPath.isAmbiguous(call.target());
    }

    boolean mayDodgeApproval() {
        return hostHasApprovals
                && (MethodOverride.asksForWrite(call) || (!isSafe() && UrlPath.isAmbiguous(call.target())));
    }

    /** Whether its route passes it, whatever its body holds. */
    boolean passesHead() {
        if (route.action != Action.PROTECT) {
            return route.action == Action.PASS;
        }
        if (route.protocol == Route.Protocol.MCP) {
            return !call.method().equals("POST");
        }
        return !namesMethod() && (!isWriteByDefault() || isBuiltInRead());
    }

    private boolean namesMethod() {
        return match != null && match.methods() != null;
    }

    boolean isSafe() {
        return switch (call.method()) {
            case "GET", "HEAD", "OPTIONS", "TRACE", "QUERY" -> true;
            default -> false;
        };
    }

    /** PUT and DELETE are harmless to repeat, so they count only where a key, an event or an approval is at stake. */
    boolean isWriteByDefault() {
        return switch (call.method()) {
            case "POST", "PATCH" -> true;
            case "PUT", "DELETE" ->
                route.checksWrites()
                        || route.asksForKeys()
                        || hasKeyHeader()
                        || (EventNames.inHead(call) != null && !Mcp.endsSession(call))
                        || isListedWrite();
            default -> (route.checksWrites() && !isSafe()) || isListedWrite();
        };
    }

    /** Whether the catalogue says that this GET or PUT is not harmless to repeat. */
    boolean isListedWrite() {
        return ReadDetector.showsWrite(call, path) && route.approval == null && !hostHasApprovals;
    }

    /** Many servers run {@code /pay} for {@code /pay/oauth/token}, so where it is guarded no prefix is believed. */
    boolean isBuiltInRead() {
        return Catalogue.isAlwaysRead(call, path, null, isGuarded());
    }

    /** Whether the body shows that it is no write. */
    boolean isRead() {
        return call.method().equals("POST")
                && (mcpKind() == Mcp.Kind.READ || (!namesMethod() && SureReads.passesBody(parsed(), isGuarded())));
    }

    /** What the catalogue, its protocol or its name says that a whole POST does. */
    ReadOrWrite effect() {
        ReadOrWrite effect = policy.reads.effectOf(parsed());
        unseen = effect == ReadOrWrite.UNSEEN;
        return effect;
    }

    Mcp.Kind mcpKind() {
        boolean declared = route.protocol == Route.Protocol.MCP;
        boolean believed =
                declared || (route.protocol != Route.Protocol.HTTP && (path.endsWith("/mcp") || !isGuarded()));
        return believed ? Mcp.kind(parsed(), declared) : Mcp.Kind.OTHER;
    }

    ErrorDialect dialect() {
        ErrorDialect own = ownDialect();
        try {
            if (whole && mcpKind() == Mcp.Kind.CALL) {
                return new ToolCall(parsed());
            }
            RpcCall other = whole && isJsonRpcBelieved() ? JsonRpcCall.of(parsed(), own) : null;
            return other != null ? other : own;
        } catch (InvalidRequest unreadable) {
            return own;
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

    RequestSketch sketch(@Nullable String note) {
        return RequestSketch.of(route, match, call, whole, policy.limits, note);
    }

    String explain(InvalidRequest fault) {
        return route.explain(fault, parsed);
    }

    ParsedRequest parsed() {
        if (parsed == null) {
            parsed = ParsedRequest.read(call, path, policy.limits);
        }
        return parsed;
    }

    RequestView view() {
        return new RequestView(route, match, parsed(), policy.limits);
    }
}
