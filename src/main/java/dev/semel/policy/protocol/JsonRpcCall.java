package dev.semel.policy.protocol;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Response;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import dev.semel.runtime.Slice;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC call other than a tool's, or a batch, which is one write. */
public final class JsonRpcCall implements RpcCall {
    /** Among the codes that JSON-RPC leaves to servers, and far from those that clients retry on. */
    private static final int SEMELS_CODE = -32090;

    /** Marks a stored batch whose responses are in the order of its calls. No caller is shown Semel's own headers. */
    private static final String IN_ORDER = "Semel-In-Order";

    private final boolean batch;
    private final ErrorDialect routes;
    private final List<JsonNode> ids = new ArrayList<>();
    private final List<JsonPointer> places = new ArrayList<>();
    private boolean hasNotification;

    private JsonRpcCall(boolean batch, ErrorDialect routes) {
        this.batch = batch;
        this.routes = routes;
    }

    /**
     * Null unless the request is JSON-RPC and expects a response. Notifications alone are an ordinary write.
     *
     * @param routes how the route itself words Semel's errors, which goes first
     */
    public static @Nullable JsonRpcCall of(ParsedRequest request, ErrorDialect routes) {
        byte[] text = request.jsonRpcMessage();
        if (text == null) {
            return null;
        }
        List<byte[]> elements = Json.elements(text);
        JsonRpcCall call = new JsonRpcCall(!elements.isEmpty(), routes);
        List<byte[]> messages = call.batch ? elements : List.of(text);
        for (int i = 0; i < messages.size(); i++) {
            byte[] message = messages.get(i);
            JsonNode id = Json.member(message, "id");
            if (!Json.member(message, "method").isTextual() || id.isContainerNode()) {
                return null;
            }
            call.hasNotification |= id.isMissingNode();
            if (!id.isMissingNode()) {
                call.ids.add(id);
                call.places.add(JsonPointer.compile(call.batch ? "/body/" + i + "/id" : "/body/id"));
            }
        }
        return call.ids.isEmpty() ? null : call;
    }

    @Override
    public RpcEnvelope envelope() {
        return new RpcEnvelope(places, List.of(), null);
    }

    @Override
    public Judgement read(Response answer, byte @Nullable [] body, Proof byStatus) {
        if (body == null || answer.status() / 100 == 3) {
            // The ids in a body that cannot be read cannot be replaced.
            return new Judgement(answer.status() == 303 ? byStatus : byStatus.unread(), answer, body, body != null);
        }
        boolean stream = RpcCall.isStream(answer.headers());
        List<byte[]> messages = stream ? EventStream.all(body) : Json.elements(body);
        List<byte[]> responses = (messages.isEmpty() ? List.of(body) : messages)
                .stream().filter(JsonRpcCall::isResponse).toList();
        if (responses.isEmpty()) {
            return new Judgement(byStatus.unread(), answer, body, answer.status() != 202);
        }
        Proof proof = responses.stream()
                .map(response -> proof(answer.status(), response, byStatus))
                .reduce(Proof::and)
                .orElseThrow();
        if (!batch) {
            Response plain = answer.withHeaders(answer.headers().without("Content-Encoding"));
            return new Judgement(proof, ResponseBodies.withBody(plain, body), body, true);
        }
        byte[] ordered = inOrder(responses);
        // A message without a response may have run, unless one error under no id refuses the whole batch.
        boolean unread = messages.isEmpty() && Json.member(body, "id").isNull();
        if (!unread && (ordered == null || hasNotification) && answer.status() / 100 != 4) {
            proof = proof.and(Proof.DOUBT);
        }
        if (ordered == null) {
            return new Judgement(proof, answer, body, false);
        }
        Response kept = ResponseBodies.json(answer, ordered);
        return new Judgement(proof, kept.withHeaders(kept.headers().with(IN_ORDER, "true")), ordered, true);
    }

    private static boolean isResponse(byte[] message) {
        return !Json.member(message, "id").isMissingNode()
                && (hasError(message) || !Json.member(message, "result").isMissingNode());
    }

    /** In version 1.0 an error may be any value. */
    static boolean hasError(byte[] response) {
        JsonNode error = Json.member(response, "error");
        return error.isTextual()
                ? !error.asText().isEmpty()
                : error.isObject() || !error.isEmpty() || error.asBoolean();
    }

    static Proof proof(int status, byte[] response, Proof byStatus) {
        int code = Json.member(response, "error", "code").asInt();
        if (!hasError(response)) {
            return status / 100 == 2 ? byStatus : Proof.DOUBT;
        }
        if (!RpcCall.codeDecides(status, code)) {
            return byStatus;
        }
        return (ErrorCodes.has("json-rpc.refused", Integer.toString(code)) ? Proof.REFUSED : Proof.DOUBT)
                .with("with the JSON-RPC error " + code);
    }

    /** One response for each call, or null. A server may answer in any order, and a replay has only the order to go by. */
    private byte @Nullable [] inOrder(List<byte[]> responses) {
        Map<String, byte[]> byId = new HashMap<>();
        responses.forEach(response -> byId.put(Json.member(response, "id").toString(), response));
        List<byte[]> ordered = ids.stream()
                .map(id -> byId.remove(id.toString()))
                .takeWhile(Objects::nonNull)
                .toList();
        return ordered.size() == ids.size() ? array(ordered) : null;
    }

    private static byte[] array(List<byte[]> elements) {
        return elements.stream()
                .map(element -> new String(element, StandardCharsets.ISO_8859_1))
                .collect(Collectors.joining(",", "[", "]"))
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    public @Nullable String resultId(byte[] response) {
        // A result that is text may be a token.
        JsonNode result = Json.member(response, "result");
        return ResponseBodies.asId(result.isNumber() ? result : Json.member(response, "result", "id"));
    }

    @Override
    public Response replay(Response stored) {
        byte[] body = stored.body();
        Slice.reading(body.length);
        if (batch) {
            List<byte[]> responses = new ArrayList<>(Json.elements(body));
            if (stored.headers().first(IN_ORDER) == null || responses.size() != ids.size()) {
                return stored;
            }
            for (int i = 0; i < responses.size(); i++) {
                responses.set(i, Json.withMember(responses.get(i), ids.get(i), "id"));
            }
            return ResponseBodies.withBody(stored, array(responses));
        }
        if (RpcCall.isStream(stored.headers()) && stored.headers().first("Content-Encoding") == null) {
            String events = EventStream.all(body).stream()
                    .map(event -> new String(withOurId(event), StandardCharsets.UTF_8))
                    .map(data -> "data: " + data.replace("\n", "\ndata: ") + "\n\n")
                    .collect(Collectors.joining());
            return ResponseBodies.withBody(stored, events.getBytes(StandardCharsets.UTF_8));
        }
        return isResponse(body) ? ResponseBodies.withBody(stored, withOurId(body)) : stored;
    }

    private byte[] withOurId(byte[] message) {
        return isResponse(message) ? Json.withMember(message, ids.get(0), "id") : message;
    }

    /** In a 200, because many clients read no other answer's body. */
    @Override
    public Response error(Response problem) {
        if (routes instanceof RouteErrorDialect) {
            return routes.error(problem);
        }
        ObjectNode error =
                JsonNodeFactory.instance.objectNode().put("code", SEMELS_CODE).put("message", sentence(problem));
        ObjectNode data = error.putObject("data");
        for (String name : List.of("code", "operation_id", "state", "result_id", "upstream_status")) {
            JsonNode value = Json.member(problem.body(), name);
            if (!value.isMissingNode()) {
                data.set(name, value);
            }
        }
        Slice.reading((int) Math.min(Integer.MAX_VALUE, (long) ids.size() * problem.body().length));
        ArrayNode responses = JsonNodeFactory.instance.arrayNode();
        for (JsonNode id : ids) {
            ObjectNode response = responses.addObject().put("jsonrpc", "2.0");
            response.set("id", id);
            response.set("error", error);
        }
        Response success = new Response(200, problem.phrase(), problem.headers(), problem.body());
        return ResponseBodies.json(success, Json.bytes(batch ? responses : responses.get(0)));
    }

    /** One of Semel's errors as one text, for clients that show nothing else. */
    static String sentence(Response problem) {
        String operation = problem.headers().first("Semel-Operation");
        return Json.member(problem.body(), "code").asText() + ": "
                + Json.member(problem.body(), "detail").asText()
                + (operation == null ? "" : " (operation " + operation + ")");
    }
}
