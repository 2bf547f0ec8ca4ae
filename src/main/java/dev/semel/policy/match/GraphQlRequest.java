package dev.semel.policy.match;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.request.Encodings;
import dev.semel.request.Form;
import dev.semel.request.Hash;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * One GraphQL request, alone or in a batch.
 *
 * @param text its document; empty if it only names a persisted one
 * @param hash the hash of a persisted document, or empty
 * @param stored whether it names a document by an id, which the server may prefer to the text
 */
public record GraphQlRequest(String text, String operation, String hash, boolean stored) {
    private static final List<String> IDS = List.of("id", "documentId", "doc_id");
    private static final Set<String> MEMBERS =
            Set.of("query", "variables", "operationName", "extensions", "id", "documentId", "doc_id");

    /** Whether it is a query, a mutation or a persisted operation. */
    public static boolean isMessage(ParsedRequest request) {
        return !messages(new PartialRequest(request)).isEmpty();
    }

    /** Empty unless the body is nothing but GraphQL requests. */
    static List<GraphQlRequest> messages(PartialRequest partial) {
        ParsedRequest request = partial.request();
        if (request == null) {
            return List.of();
        }
        JsonNode body = fields(partial, request);
        if (!body.isContainerNode()) {
            return List.of();
        }
        List<JsonNode> all = body.isArray() ? body.valueStream().toList() : List.of(body);
        boolean atEndpoint = isEndpoint(partial.path());
        return all.stream().allMatch(each -> isMessage(each, atEndpoint))
                ? all.stream().map(GraphQlRequest::of).toList()
                : List.of();
    }

    private static JsonNode fields(PartialRequest partial, ParsedRequest request) {
        String type = Encodings.mediaType(request.call().headers().first("Content-Type"));
        if (type.equals("application/graphql")) {
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("query", new String(request.content(), StandardCharsets.UTF_8));
        }
        // Only what may well be GraphQL is read into a tree.
        boolean likely = request.protocolMessage() != null
                || isEndpoint(partial.path())
                || type.equals(Form.TYPE)
                || (request.hasJsonBody()
                        && MEMBERS.contains(Json.firstName(request.content()))
                        && Json.memberOfFirst(request.content(), "extensions").has("persistedQuery"));
        return likely ? partial.body() : JsonNodeFactory.instance.missingNode();
    }

    static boolean isEndpoint(String path) {
        return path.contains("graphql") || path.endsWith("/gql");
    }

    private static boolean isMessage(JsonNode fields, boolean atEndpoint) {
        if (!fields.properties().stream().allMatch(member -> MEMBERS.contains(member.getKey()))) {
            return false;
        }
        GraphQlRequest message = of(fields);
        return message.text.isEmpty()
                ? !message.hash.isEmpty() || (message.stored && atEndpoint)
                : GraphQlDocument.parse(message.text) != null;
    }

    private static GraphQlRequest of(JsonNode fields) {
        return new GraphQlRequest(
                textOf(fields.path("query")),
                textOf(fields.path("operationName")),
                textOf(fields.at("/extensions/persistedQuery/sha256Hash")).toLowerCase(Locale.ROOT),
                IDS.stream().anyMatch(fields::hasNonNull));
    }

    private static String textOf(JsonNode value) {
        return value.isTextual() ? value.textValue() : "";
    }

    String persistedKey() {
        return new Hash().add(hash).add(operation).finish();
    }

    /** Whether it has both a document and that document's true hash. */
    boolean provesHash() {
        if (hash.isEmpty() || text.isEmpty()) {
            return false;
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        return hash.equals(Hash.checksum(bytes, 0, bytes.length));
    }
}
