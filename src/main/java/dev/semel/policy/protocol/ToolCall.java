package dev.semel.policy.protocol;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import dev.semel.runtime.Slice;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One MCP tool call: how its response is found, what that proves, and how Semel answers in its place. */
public final class ToolCall implements RpcCall {
    private static final List<JsonPointer> IDS =
            List.of(JsonPointer.compile("/body/id"), JsonPointer.compile("/body/params/_meta"));

    private static final List<JsonPointer> CONTINUATION = List.of(
            JsonPointer.compile("/body/params/inputResponses"), JsonPointer.compile("/body/params/requestState"));

    private static final String FIRST_TYPED_VERSION = "2026-07-28";

    private final Request call;
    private final String path;
    private final JsonNode id;
    private final String tool;
    private final String traceparent;

    public ToolCall(ParsedRequest request) {
        JsonNode message = request.body();
        call = request.call();
        path = request.path();
        id = message.has("id") ? message.get("id") : NullNode.getInstance();
        tool = message.at("/params/name").asText();
        traceparent = message.path("params").path("_meta").path("traceparent").asText();
    }

    /** Empty if the call names no trace. */
    public String traceparent() {
        return traceparent;
    }

    @Override
    public RpcEnvelope envelope() {
        return new RpcEnvelope(IDS, CONTINUATION, tool);
    }

    @Override
    public String callId() {
        return Mcp.callId(call, path, id);
    }

    /** Whether the message is the call's response. A server that could not read the call answers under no id. */
    public boolean isAnsweredBy(byte[] message) {
        JsonNode answered = Json.member(message, "id");
        boolean failed = Json.member(message, "error").isObject();
        boolean ours = (!answered.isMissingNode() && Json.text(answered).equals(Json.text(id)))
                || (failed && answered.isNull());
        return ours && (failed || Json.member(message, "result").isObject());
    }

    @Override
    public Judgement read(Response answer, byte @Nullable [] body, Proof byStatus) {
        if (answer.status() / 100 == 3) {
            return new Judgement(byStatus, answer, body, true);
        }
        byte[] response = body != null && isAnsweredBy(body) ? body : null;
        boolean resumable = false;
        boolean asked = false;
        if (body != null && RpcCall.isStream(answer.headers())) {
            List<byte[]> events = EventStream.all(body);
            response = events.stream().filter(this::isAnsweredBy).findFirst().orElse(null);
            resumable = response == null && EventStream.isResumable(body);
            asked = events.stream().anyMatch(ToolCall::isRequest);
        }
        if (response != null) {
            // JSON suits every client. The session and the stream's event ids are of no use to another.
            Response kept =
                    ResponseBodies.json(answer.withHeaders(answer.headers().without(Mcp.SESSION)), response);
            return new Judgement(proof(answer.status(), response, asked, byStatus), kept, response, true);
        }
        if (answer.status() / 100 != 2) {
            return new Judgement(byStatus, answer, body, true);
        }
        // The result is still to come, on the client's own stream. A replay of this answer would leave a client
        // waiting.
        Proof proof = answer.status() == 202 || resumable ? Proof.ACCEPTED : Proof.NOTHING;
        return new Judgement(proof.with("without the call's response"), answer, body, false);
    }

    private static boolean isRequest(byte[] message) {
        return Json.member(message, "method").isTextual()
                && !Json.member(message, "id").isMissingNode();
    }

    /**
     * A result with {@code isError} may have run the tool, and done all, part or none of its work.
     *
     * @param asked whether the tool asked the client something first, so that an error may be the client's own
     */
    private Proof proof(int status, byte[] response, boolean asked, Proof byStatus) {
        if (!Json.member(response, "error").isObject()) {
            boolean interim =
                    Json.member(response, "result", "resultType").asText().equals("input_required");
            if (status / 100 != 2) {
                return byStatus;
            }
            if (interim) {
                return Proof.REFUSED.with("without a final result");
            }
            boolean isError = Json.member(response, "result", "isError").booleanValue();
            return isError ? Proof.ACCEPTED.with("with a tool error") : Proof.APPLIED;
        }
        int code = Json.member(response, "error", "code").asInt();
        boolean unread = Json.member(response, "id").isNull();
        if (!RpcCall.codeDecides(status, code) || (unread && status / 100 == 4)) {
            return byStatus;
        }
        String message = Json.member(response, "error", "message")
                .asText()
                .replaceAll(
                        "[\"'`]?(?<![\\w-])" + Pattern.quote(tool) + "(?![\\w-])[\"'`]?(?= not| dis| req|[:.]|$)",
                        "<tool>");
        boolean refused = unread
                ? ErrorCodes.has("json-rpc.refused", Integer.toString(code))
                : ErrorCodes.has("mcp.refused", code + " " + message) && !(asked && code == -32601);
        return (refused ? Proof.REFUSED : Proof.DOUBT).with("with the JSON-RPC error " + code);
    }

    @Override
    public @Nullable String resultId(byte[] response) {
        return ResponseBodies.asId(Json.member(response, "result", "structuredContent", "id"));
    }

    /** Any status but 200 ends some clients' sessions. A client of the old transport would take a 200 for "wait". */
    @Override
    public Response error(Response problem) {
        int status = Mcp.isOldTransport(call) ? problem.status() : 200;
        return ResponseBodies.json(
                new Response(status, problem.phrase(), problem.headers(), problem.body()),
                toolResult(JsonRpcCall.sentence(problem), true));
    }

    @Override
    public Response replay(Response stored) {
        if (stored.status() / 100 == 3) {
            return stored;
        }
        byte[] body = stored.body();
        Slice.reading(body.length);
        boolean isResponse = Json.member(body, "jsonrpc").isTextual()
                && !Json.member(body, "id").isMissingNode();
        // What a look-up found is not yet a response.
        return ResponseBodies.json(
                stored,
                isResponse
                        ? Json.withMember(body, id, "id")
                        : toolResult(new String(body, StandardCharsets.UTF_8), false));
    }

    private byte[] toolResult(String text, boolean isError) {
        ObjectNode response = JsonNodeFactory.instance.objectNode().put("jsonrpc", "2.0");
        response.set("id", id);
        ObjectNode result = response.putObject("result");
        String version = call.headers().first(Mcp.VERSION);
        if (version != null && version.compareTo(FIRST_TYPED_VERSION) >= 0) {
            result.put("resultType", "complete");
        }
        result.putArray("content").addObject().put("type", "text").put("text", text);
        result.put("isError", isError);
        return Json.bytes(response);
    }
}
