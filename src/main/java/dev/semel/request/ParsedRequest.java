package dev.semel.request;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.operation.Reason;
import dev.semel.runtime.Slice;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call whose query and body have been read: the source of its fingerprint and of what expressions see. */
public final class ParsedRequest {
    private final Request call;
    private final String path;
    private final Limits limits;
    public final Body query;
    public final Body body;

    /** Whether the body has been found too large for a tree, which is costly to find out. */
    private boolean treeless;

    private ParsedRequest(Request call, String path, Limits limits, Body query, Body body) {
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
     * @throws InvalidRequest if it is past a limit
     */
    public static ParsedRequest read(Request call, String path, Limits limits) {
        byte[] plain = Encodings.decode(call.headers(), call.body(), limits.body());
        Body body = plain == null
                ? new RawBody(call.body(), "", limits.jsonDepth())
                : Body.read(plain, contentType(call.headers()), limits.jsonDepth());
        int questionMark = call.target().indexOf('?');
        byte[] query = questionMark < 0
                ? ByteSplice.NOTHING
                : call.target().substring(questionMark + 1).getBytes(StandardCharsets.ISO_8859_1);
        try {
            return new ParsedRequest(call, path, limits, new Form(query, limits.jsonDepth()), body);
        } catch (Unparsable e) {
            throw InvalidRequest.tooLarge("The query has more than " + NamedFields.MOST_FIELDS + " fields.");
        }
    }

    /**
     * This request again when it is next needed. A tree can be fifty times its text, so it is not kept alive meanwhile,
     * but it is read again only if the collector has taken it, or if another thread asks.
     */
    public Supplier<ParsedRequest> later() {
        Later again = new Later(call, path, limits);
        again.remember(this);
        return again;
    }

    private static final class Later implements Supplier<ParsedRequest> {
        private final Request call;
        private final String path;
        private final Limits limits;
        private @Nullable WeakReference<ParsedRequest> last;
        private @Nullable Thread reader;

        Later(Request call, String path, Limits limits) {
            this.call = call;
            this.path = path;
            this.limits = limits;
        }

        synchronized ParsedRequest remember(ParsedRequest read) {
            last = new WeakReference<>(read);
            reader = Thread.currentThread();
            return read;
        }

        private synchronized @Nullable ParsedRequest remembered() {
            return last != null && Thread.currentThread().equals(reader) ? last.get() : null;
        }

        @Override
        public ParsedRequest get() {
            ParsedRequest known = remembered();
            if (known == null) {
                return remember(read(call, path, limits));
            }
            Slice.reading(known.content().length);
            return known;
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

    public Request call() {
        return call;
    }

    public String path() {
        return path;
    }

    /** The body's bytes if it is JSON that may be a JSON-RPC or GraphQL message, else null. */
    public byte @Nullable [] protocolMessage() {
        return body instanceof JsonBody json && json.namesProtocol() ? json.bytes() : null;
    }

    /** The body's bytes if it is a JSON-RPC message, or a batch that starts with one; else null. */
    public byte @Nullable [] jsonRpcMessage() {
        byte[] text = protocolMessage();
        return text != null && Json.memberOfFirst(text, "jsonrpc").isTextual() ? text : null;
    }

    /** Whether the body has content that could not be taken apart. */
    public boolean hasRawBody() {
        return body instanceof RawBody && body.bytes().length > 0;
    }

    /** A fault's detail, and its likely cause if that lies in how the body is written. */
    public String explain(InvalidRequest fault) {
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

    /** The body's bytes, without any {@code Content-Encoding}. */
    public byte[] content() {
        return body.bytes();
    }

    /** This request as records of format 1 read it, to which AWS's labels for JSON meant raw bytes. */
    public ParsedRequest inFormat1() {
        String type = body instanceof JsonBody ? Encodings.mediaType(contentType(call.headers())) : "";
        return Body.isJson(type) && !type.endsWith("json")
                ? with(query, new RawBody(body.bytes(), type, depthLimit()))
                : this;
    }

    int depthLimit() {
        return limits.jsonDepth();
    }

    /** What is at a place under {@code /headers}, {@code /query} or {@code /body}; missing if there is too much to read. */
    public JsonNode at(JsonPointer place) {
        if (place.matchesProperty("headers")) {
            String value = call.headers().first(place.tail().getMatchingProperty());
            return value == null ? MissingNode.getInstance() : TextNode.valueOf(value);
        }
        Body part = place.matchesProperty("query") ? query : body;
        try {
            return part instanceof RawBody || (treeless && part.equals(body))
                    ? MissingNode.getInstance()
                    : part.value().at(place.tail());
        } catch (InvalidRequest unreadable) {
            treeless |= part.equals(body);
            return MissingNode.getInstance();
        }
    }

    /** The hash of the query and body, after whatever stands for the method and path. This is a stored format. */
    public String fingerprint(String action) {
        Hash hash = new Hash();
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

    ParsedRequest with(Body otherQuery, Body otherBody) {
        return otherQuery.equals(query) && otherBody.equals(body)
                ? this
                : new ParsedRequest(call, path, limits, otherQuery, otherBody);
    }

    /** This request without the values at these places, for another fingerprint. Its call stays as it was. */
    public ParsedRequest without(Collection<JsonPointer> places) {
        return edited(places, JsonPointers::remove);
    }

    /** This request with a mask at each of these places, for the record. Its call stays as it was. */
    public ParsedRequest maskedAt(Collection<JsonPointer> places, String mask) {
        return edited(places, (parts, place) -> JsonPointers.set(parts, place, parts.textNode(mask)));
    }

    /** This request with a description in place of each {@link Mail} at these places. Its call stays as it was. */
    public ParsedRequest describingMails(Collection<JsonPointer> places) {
        if (places.isEmpty() || body.bytes().length > Mail.LARGEST) {
            return this;
        }
        if (body instanceof RawBody raw) {
            String mail = places.contains(JsonPointer.compile("/body"))
                    ? Mail.describe(new String(raw.bytes(), StandardCharsets.ISO_8859_1))
                    : null;
            return mail == null ? this : with(query, new JsonBody(mail.getBytes(StandardCharsets.UTF_8), depthLimit()));
        }
        List<JsonPointer> held =
                places.stream().filter(place -> at(place).isTextual()).toList();
        return edited(held, (parts, place) -> {
            String mail = Mail.describe(parts.at(place).asText());
            if (mail != null) {
                JsonPointers.set(parts, place, parts.textNode(mail));
            }
        });
    }

    /** Only a part that holds one of the places is read into a tree. */
    private ParsedRequest edited(Collection<JsonPointer> places, BiConsumer<ObjectNode, JsonPointer> edit) {
        boolean inQuery = false;
        boolean inBody = false;
        for (JsonPointer place : places) {
            inQuery |= place.matchesProperty("query");
            inBody |= place.matchesProperty("body");
        }
        if (!inQuery && !inBody) {
            return this;
        }
        ObjectNode changed = JsonNodeFactory.instance.objectNode();
        changed.set("query", inQuery ? query.value().deepCopy() : null);
        changed.set("body", inBody ? body.value().deepCopy() : null);
        places.forEach(place -> edit.accept(changed, place));
        return with(
                inQuery ? updated(query, changed.get("query")) : query,
                inBody ? updated(body, changed.get("body")) : body);
    }

    private static Body updated(Body part, @Nullable JsonNode changed) {
        JsonNode wanted = changed == null ? JsonNodeFactory.instance.nullNode() : changed;
        try {
            return wanted.equals(part.value()) ? part : part.with(wanted);
        } catch (Unparsable e) {
            throw InvalidRequest.bad("The route's change cannot be written in the request's encoding.");
        }
    }

    /** The call with the document's query, headers and body, each in its own encoding and otherwise unchanged. */
    public Request rewritten(JsonNode changed) {
        ParsedRequest updated = with(updated(query, changed.get("query")), updated(body, changed.get("body")));
        String target = call.target();
        if (!Arrays.equals(updated.query.bytes(), query.bytes())) {
            String text = new String(updated.query.bytes(), StandardCharsets.ISO_8859_1);
            target = UrlPath.pathOf(target) + (text.isEmpty() ? "" : "?" + text);
        }
        Headers kept = call.headers().without(name -> !changed.path("headers").has(name.toLowerCase(Locale.ROOT)));
        Headers headers = HeaderTree.updated(kept, changed.path("headers"));
        boolean same = Arrays.equals(updated.body.bytes(), body.bytes());
        byte[] bytes = same ? call.body() : Encodings.encode(call.headers(), updated.body.bytes());
        if (!same && headers.first("Content-Length") != null) {
            headers = headers.with("Content-Length", Integer.toString(bytes.length));
        }
        return new Request(call.method(), call.tls(), call.destination(), target, headers, bytes);
    }
}
