package dev.semel.policy.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Request;
import dev.semel.request.Credentials;
import dev.semel.request.Hash;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Recognises MCP's messages, and whose they are. */
public final class Mcp {
    static final String VERSION = "MCP-Protocol-Version";
    static final String SESSION = "Mcp-Session-Id";

    private static final Pattern SESSION_IN_QUERY = Pattern.compile("(?i)[?&]session_?id=");
    private static final Set<String> MEMBERS = Set.of("jsonrpc", "id", "method", "params", "result", "error");

    /** Other protocols use JSON-RPC too, and their methods may write. */
    private static final Pattern OTHER_METHODS =
            Pattern.compile("initialize|ping|server/discover|tools/list|prompts/(list|get)"
                    + "|resources/(list|read|templates/list|subscribe|unsubscribe)|completion/complete|logging/setLevel"
                    + "|subscriptions/listen|tasks/(get|list|result)");

    /** Another API might well write by these names, so they need a further sign of MCP. */
    private static final Pattern DOUBTFUL_METHODS = Pattern.compile("tasks/(update|cancel)|notifications/.+");

    public enum Kind {
        OTHER,
        READ,
        CALL,
        BATCH_WITH_CALL
    }

    private Mcp() {}

    /** Each run ends a session of its own, and only a header tells these requests apart. */
    public static boolean endsSession(Request call) {
        return call.method().equals("DELETE") && call.headers().first(SESSION) != null;
    }

    /** Whether it is a tool call that its server takes only until its client has left the session. */
    public static boolean needsItsSession(@Nullable Request call) {
        return call != null
                && (call.headers().first(SESSION) != null
                        || (isOldTransport(call)
                                && new String(call.body(), StandardCharsets.UTF_8).contains("\"tools/call\"")));
    }

    /**
     * What a request that cancels a call says.
     *
     * @param timedOut whether its client only stopped waiting, rather than wanting the call undone
     */
    public record Cancellation(String callId, boolean timedOut) {}

    /**
     * What a request is.
     *
     * @param declared whether the route says that its target speaks MCP
     */
    public static Kind kind(ParsedRequest request, boolean declared) {
        byte[] text = request.jsonRpcMessage();
        // Only what may well be MCP is read into a tree, whose size is limited.
        if (text == null) {
            return Kind.OTHER;
        }
        JsonNode method = Json.member(text, "method");
        if (!declared
                && method.isTextual()
                && !method.asText().equals("tools/call")
                && !OTHER_METHODS.matcher(method.asText()).matches()
                && !DOUBTFUL_METHODS.matcher(method.asText()).matches()) {
            return Kind.OTHER;
        }
        JsonNode body = request.body();
        boolean versioned = request.call().headers().first(VERSION) != null;
        if (!body.isArray()) {
            return kindOf(body, declared, versioned);
        }
        List<Kind> kinds = body.valueStream()
                .map(message -> kindOf(message, declared, versioned))
                .toList();
        if (kinds.contains(Kind.CALL)) {
            return Kind.BATCH_WITH_CALL;
        }
        return kinds.contains(Kind.OTHER) ? Kind.OTHER : Kind.READ;
    }

    private static Kind kindOf(JsonNode message, boolean declared, boolean versioned) {
        String method = message.path("method").asText();
        if (!message.path("jsonrpc").asText().equals("2.0")) {
            return Kind.OTHER;
        }
        if (method.equals("tools/call")) {
            return Kind.CALL;
        }
        boolean vouchedFor = versioned || (method.startsWith("notifications/") && !message.has("id"));
        boolean known = message.has("method")
                ? declared
                        || OTHER_METHODS.matcher(method).matches()
                        || (vouchedFor && DOUBTFUL_METHODS.matcher(method).matches())
                : message.has("result") || message.has("error");
        return known && message.properties().stream().allMatch(member -> MEMBERS.contains(member.getKey()))
                ? Kind.READ
                : Kind.OTHER;
    }

    /** The call that a {@code notifications/cancelled} names, or null for any other message. */
    public static @Nullable Cancellation cancels(ParsedRequest request) {
        JsonNode message = request.body();
        JsonNode id = message.at("/params/requestId");
        if (!message.path("method").asText().equals("notifications/cancelled") || !id.isValueNode()) {
            return null;
        }
        boolean timedOut =
                ErrorCodes.occursIn("mcp.timeout", message.at("/params/reason").asText());
        return new Cancellation(callId(request.call(), request.path(), id), timedOut);
    }

    /** An id is unique only among the calls of one client. */
    static String callId(Request call, String path, JsonNode id) {
        return new Hash()
                .add(endpoint(call, path))
                .add(String.valueOf(call.headers().first(SESSION)))
                .add(credential(call))
                .add(id.toString())
                .finish();
    }

    /** The query counts, because it may name the session, or choose a server's read-only mode. */
    static String endpoint(Request call, String path) {
        int query = call.target().indexOf('?');
        return call.destination().authority()
                + path
                + (query < 0 ? "" : call.target().substring(query));
    }

    static String credential(Request call) {
        return Credentials.of(call.headers(), Map.of()).hash();
    }

    /** On the HTTP+SSE transport a client posts to its session's own URL, and reads answers only from its stream. */
    static boolean isOldTransport(Request call) {
        return call.headers().first(SESSION) == null
                && SESSION_IN_QUERY.matcher(call.target()).find()
                && !String.join(",", call.headers().all("Accept")).contains("text/event-stream");
    }

    public static InvalidRequest callInBatch() {
        return InvalidRequest.bad("A tools/call cannot be protected inside a JSON-RPC batch. Send it by itself.");
    }
}
