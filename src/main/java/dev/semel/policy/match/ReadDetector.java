package dev.semel.policy.match;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Request;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import dev.semel.runtime.LruMap;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells reads from writes: by the catalogue, then by protocol, and last by name. It may be asked from any thread. */
public final class ReadDetector {
    /** These take a statement in some language, which may write. */
    private static final Set<String> STATEMENTS = Set.of("query", "queries", "aggregate", "explain");

    private static final int MOST_PERSISTED = 4096;

    /** Whether persisted operations only read. A hash is believed only if it was seen with its document, so on any host. */
    private final Map<String, Boolean> persisted = Collections.synchronizedMap(LruMap.map(MOST_PERSISTED));

    /** Whether the head of a POST is enough to show a read, so that its body need not be held. */
    public static boolean showsRead(Request head, String path) {
        PartialRequest partial = new PartialRequest(head, path, null);
        List<Vendor> vendors = Catalogue.vendors(partial);
        return isListedRead(partial, vendors)
                && vendors.stream()
                        .noneMatch(vendor -> vendor.writes().stream().anyMatch(pattern -> pattern.mayFit(partial)));
    }

    /** Whether the head of a request other than a POST shows a write. */
    public static boolean showsWrite(Request head, String path) {
        PartialRequest partial = new PartialRequest(head, path, null);
        for (Vendor vendor : Catalogue.vendors(partial)) {
            if (RequestPattern.anyFits(vendor.writes(), partial)) {
                return true;
            }
            if (RequestPattern.anyFits(vendor.calls(), partial)
                    && !RequestPattern.anyFits(vendor.reads(), partial.asPost())) {
                String named = listedAction(partial, List.of(vendor));
                String action = named == null ? PathAction.of(path).name() : named;
                ReadOrWrite listed = vendor.effectOf(action);
                return listed == null ? ActionNames.endsInChange(action) : listed == ReadOrWrite.WRITE;
            }
        }
        return false;
    }

    /** What a whole POST does. */
    public ReadOrWrite effectOf(ParsedRequest request) {
        PartialRequest partial = new PartialRequest(request);
        List<Vendor> vendors = Catalogue.vendors(partial);
        if (vendors.stream().anyMatch(vendor -> RequestPattern.anyFits(vendor.writes(), partial))) {
            return ReadOrWrite.WRITE;
        }
        if (isListedRead(partial, vendors)) {
            return ReadOrWrite.READ;
        }
        List<GraphQlRequest> messages = GraphQlRequest.messages(partial);
        if (!messages.isEmpty()) {
            return messages.stream().map(each -> effectOf(each, partial)).reduce(ReadOrWrite.READ, ReadOrWrite::and);
        }
        List<String> procedures = procedures(partial, request, vendors);
        if (!procedures.isEmpty()) {
            return procedures.stream()
                    .map(name -> effectOf(new PathAction(name, "", true, false), partial, vendors))
                    .reduce(ReadOrWrite.READ, ReadOrWrite::and);
        }
        return effectOf(PathAction.of(request.path()), partial, vendors);
    }

    private static boolean isListedRead(PartialRequest partial, List<Vendor> vendors) {
        return vendors.stream().anyMatch(vendor -> RequestPattern.anyFits(vendor.reads(), partial))
                || Catalogue.isReadAnywhere(partial);
    }

    private ReadOrWrite effectOf(GraphQlRequest message, PartialRequest partial) {
        GraphQlDocument document = GraphQlDocument.parse(message.text());
        // Some servers let the URL overrule the body.
        String operation = partial.parameter("operationName");
        if (partial.parameter("query") != null
                || (document != null
                        && document.hasMutation()
                        && operation != null
                        && !operation.equals(message.operation()))) {
            return ReadOrWrite.WRITE;
        }
        if (document != null) {
            boolean reads = document.reads(message.operation());
            if (message.provesHash()) {
                persisted.put(message.persistedKey(), reads);
            }
            // Elsewhere an id beside a query is likely to be that of a saved query which is being changed.
            return reads && (!message.stored() || GraphQlRequest.isEndpoint(partial.path()))
                    ? ReadOrWrite.READ
                    : ReadOrWrite.WRITE;
        }
        Boolean known = persisted.get(message.persistedKey());
        if (known != null) {
            return known ? ReadOrWrite.READ : ReadOrWrite.WRITE;
        }
        if (ActionNames.isOfQuery(message.operation())) {
            return ReadOrWrite.READ_BY_NAME;
        }
        return message.hash().isEmpty() ? ReadOrWrite.WRITE : ReadOrWrite.UNSEEN;
    }

    /** The action's name, if a vendor's file says where that is. */
    private static @Nullable String listedAction(PartialRequest partial, List<Vendor> vendors) {
        for (Vendor vendor : vendors) {
            for (Vendor.Scoped scoped : vendor.parts()) {
                JsonPointer place = scoped.action();
                if (place != null
                        && scoped.pattern().fits(partial)
                        && partial.at(place).isTextual()) {
                    return partial.at(place).textValue();
                }
            }
        }
        return null;
    }

    /** The vendor's action, or the methods that a JSON-RPC, XML-RPC or SOAP body calls. Its path then says nothing. */
    static List<String> procedures(PartialRequest partial, ParsedRequest request, List<Vendor> vendors) {
        String action = listedAction(partial, vendors);
        if (action != null) {
            return List.of(action);
        }
        if (request.hasRawBody()) {
            JsonNode method = partial.body().path("method");
            return method.isTextual() ? List.of(method.textValue()) : List.of();
        }
        byte[] text = request.protocolMessage();
        if (text == null || Json.memberOfFirst(text, "jsonrpc").isMissingNode()) {
            return List.of();
        }
        JsonNode body = partial.body();
        return body.isArray()
                ? body.valueStream().map(call -> call.path("method").asText()).toList()
                : List.of(body.path("method").asText());
    }

    private static ReadOrWrite effectOf(PathAction action, PartialRequest partial, List<Vendor> vendors) {
        for (Vendor vendor : vendors) {
            ReadOrWrite listed = vendor.effectOf(action.name());
            if (listed != null) {
                return listed;
            }
        }
        if (action.procedure() && Catalogue.isReadAnywhere(action.name())) {
            return ReadOrWrite.READ;
        }
        if (Logins.isLogin(action, partial)) {
            return ReadOrWrite.READ;
        }
        return action.reads() && !isContradicted(action, partial) ? ReadOrWrite.READ_BY_NAME : ReadOrWrite.WRITE;
    }

    private static boolean isContradicted(PathAction action, PartialRequest partial) {
        JsonNode query = partial.query();
        JsonNode body = partial.body();
        if (WriteSigns.selectsWrite(query) || WriteSigns.selectsWrite(body) || WriteSigns.submits(action, body)) {
            return true;
        }
        List<String> words = ActionNames.words(action.name());
        return !Collections.disjoint(words, STATEMENTS) && (WriteSigns.mayWrite(query) || WriteSigns.mayWrite(partial));
    }
}
