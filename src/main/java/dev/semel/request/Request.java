package dev.semel.request;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.operation.Call;
import dev.semel.operation.Headers;
import dev.semel.operation.Limits;
import dev.semel.operation.Reason;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A call whose query and body have been read: the source of its fingerprint and of what expressions see. */
public final class Request {
    private final Call call;
    private final String path;
    private final Limits limits;
    final Body query;
    final Body body;

    private Request(Call call, String path, Limits limits, Body query, Body body) {
        this.call = call;
        this.path = path;
        this.limits = limits;
        this.query = query;
        this.body = body;
    }

    /**
     * Reads a whole call.
     *
     * @param path its normalised path
     * @throws RequestFault if it is past a limit
     */
    public static Request read(Call call, String path, Limits limits) {
        byte[] plain = Encodings.decode(call.headers(), call.body(), limits.body());
        Body body = plain == null
                ? new RawBody(call.body(), "", limits.jsonDepth())
                : Body.read(plain, contentType(call.headers()), limits.jsonDepth());
        int mark = call.target().indexOf('?');
        byte[] query =
                mark < 0 ? Splice.NOTHING : call.target().substring(mark + 1).getBytes(StandardCharsets.ISO_8859_1);
        try {
            return new Request(call, path, limits, new Form(query, limits.jsonDepth()), body);
        } catch (Unparsable e) {
            throw RequestFault.tooLarge("The query has more than " + Fields.MOST_FIELDS + " fields.");
        }
    }

    /** Of two different types, nobody can say which the target will believe. */
    private static @Nullable String contentType(Headers headers) {
        List<String> types = headers.all("Content-Type");
        if (types.size() > 1 && Set.copyOf(types).size() > 1) {
            return "text/ambiguous";
        }
        return types.isEmpty() ? null : types.get(0);
    }

    public Call call() {
        return call;
    }

    public String path() {
        return path;
    }

    /** The body's bytes if it is JSON that may be a JSON-RPC or GraphQL message, else null. */
    public byte @Nullable [] protocolMessage() {
        return body instanceof JsonBody json && json.namesProtocol() ? json.bytes() : null;
    }

    /** Whether the body has content that could not be taken apart. */
    public boolean hasRawBody() {
        return body instanceof RawBody && body.bytes().length > 0;
    }

    /** A fault's detail, and its likely cause if that lies in how the body is written. */
    public String explain(RequestFault fault) {
        return fault.reason() == Reason.BAD_REQUEST && hasRawBody()
                ? fault.detail()
                        + " The body is neither a form nor well-formed JSON without repeated names, so it has no fields."
                : fault.detail();
    }

    public boolean hasJsonBody() {
        return body instanceof JsonBody;
    }

    public JsonNode query() {
        return query.value();
    }

    public JsonNode body() {
        return body.value();
    }

    /** The hash of the query and body, after whatever stands for the method and path. This is a stored format. */
    public String fingerprint(Hash hash, String action) {
        query.addTo(hash.add('f').add(action));
        body.addTo(hash.add('b'));
        return hash.finish();
    }

    /** A new document for expressions, without the route's captures. Its members are shared, and must not change. */
    public ObjectNode document() {
        ObjectNode document = JsonNodeFactory.instance
                .objectNode()
                .put("method", call.method())
                .put("host", call.destination().host())
                .put("path", path);
        document.putObject("captures");
        document.set("query", query.value());
        document.set("headers", HeaderTree.of(call.headers()));
        document.set("claims", HeaderTree.claims(call.headers(), limits.jsonDepth()));
        return document.set("body", body.value());
    }

    /** This request with the document's query and body, for another fingerprint. Its call stays as it was. */
    public Request withContentOf(JsonNode changed) {
        return new Request(
                call, path, limits, updated(query, changed.get("query")), updated(body, changed.get("body")));
    }

    private static Body updated(Body part, @Nullable JsonNode changed) {
        JsonNode wanted = changed == null ? JsonNodeFactory.instance.nullNode() : changed;
        try {
            return wanted.equals(part.value()) ? part : part.with(wanted);
        } catch (Unparsable e) {
            throw RequestFault.bad("The route's change cannot be written in the request's encoding.");
        }
    }

    /** The call with the document's query, headers and body, each in its own encoding and otherwise unchanged. */
    public Call rewritten(JsonNode changed) {
        Request updated = withContentOf(changed);
        String target = call.target();
        if (!Arrays.equals(updated.query.bytes(), query.bytes())) {
            String text = new String(updated.query.bytes(), StandardCharsets.ISO_8859_1);
            target = target.split("\\?", 2)[0] + (text.isEmpty() ? "" : "?" + text);
        }
        Headers kept = call.headers().without(name -> !changed.path("headers").has(name.toLowerCase(Locale.ROOT)));
        Headers headers = HeaderTree.updated(kept, changed.path("headers"));
        if (Arrays.equals(updated.body.bytes(), body.bytes())) {
            return new Call(call.method(), call.tls(), call.destination(), target, headers, call.body());
        }
        byte[] bytes = Encodings.encode(call.headers(), updated.body.bytes());
        if (headers.first("Content-Length") != null) {
            headers = headers.with("Content-Length", Integer.toString(bytes.length));
        }
        return new Call(call.method(), call.tls(), call.destination(), target, headers, bytes);
    }
}
