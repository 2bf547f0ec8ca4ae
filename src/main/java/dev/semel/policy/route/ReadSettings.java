package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.request.Credentials;
import dev.semel.request.Form;
import dev.semel.request.HeaderTree;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.request.JsonPointers;
import dev.semel.request.PercentEncoding;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The request by which a look-up or a precondition reads the write's own target. */
public record ReadSettings(
        String method, Expression url, @Nullable Expression body, Headers headers) {
    static final long TIMEOUT = TimeUnit.SECONDS.toMillis(15);
    private static final String URL_MARKS = "-._~!$&'()*+,;=:@/?%[]";

    /** {@code what} names the read in errors, and {@code example} is a {@code url} that would do. */
    static ReadSettings read(Section section, String what, String example) {
        Setting url = section.required("url", example);
        if (url.text().matches("(?s)(/|https?:).*")) {
            throw url.error("is an expression, so its text needs double quotes inside single ones: " + example);
        }
        return new ReadSettings(
                section.optional("method")
                        .map(value ->
                                value.choice(List.of("get", "post", "query")).toUpperCase(Locale.ROOT))
                        .orElse(section.optional("body").isPresent() ? "POST" : "GET"),
                Expression.onRequest(url),
                section.read("body", Expression::onRequest),
                section.optional("headers").map(given -> headers(given, what)).orElse(Headers.NONE));
    }

    private static Headers headers(Setting setting, String what) {
        Headers headers = Headers.NONE;
        for (Setting header : setting.members().values()) {
            if (!HeaderTree.isSettable(header.name(), header.text())) {
                throw setting.source()
                        .error(
                                header.line(),
                                what
                                        + " cannot set this header. Give it a plain name and printable ASCII, and leave Host and the body's length to Semel.");
            }
            headers = headers.with(header.name(), header.text());
        }
        return headers;
    }

    /** The secrets among its own headers. */
    List<String> ownCredentials() {
        return IntStream.range(0, headers.size())
                .filter(i -> Credentials.isSecretHeader(headers.name(i).toLowerCase(Locale.ROOT)))
                .mapToObj(headers::value)
                .toList();
    }

    /** Takes the write's document. Throws {@link InvalidRequest} if an expression fails. */
    Request call(ObjectNode write, OperationId id, Subject subject, Credentials credentials) {
        ObjectNode request = write.deepCopy();
        credentials.values().forEach((place, value) -> JsonPointers.set(request, place, value));
        Expression.Bindings bindings = new Expression.Bindings(() -> request, id);
        String target = target(url, url.value(request, bindings), subject, credentials);
        JsonNode content = body == null ? null : body.value(request, bindings);
        byte[] bytes = (content == null ? "" : Json.text(content)).getBytes(StandardCharsets.UTF_8);
        Headers sent = Headers.of(
                "Host",
                subject.destination().hostHeader(subject.tls()),
                "User-Agent",
                "semel",
                "Accept",
                "application/json",
                "Cache-Control",
                "no-cache");
        if (content != null) {
            sent = sent.plus("Content-Type", content.isTextual() ? Form.TYPE : "application/json");
        }
        if (content != null || !method.equals("GET")) {
            sent = sent.plus("Content-Length", Integer.toString(bytes.length));
        }
        sent = overridden(overridden(sent, credentials.headers()), headers);
        return new Request(method, subject.tls(), subject.destination(), target, sent, bytes);
    }

    private static Headers overridden(Headers headers, Headers by) {
        Headers result = headers.without(name -> by.first(name) != null);
        for (int i = 0; i < by.size(); i++) {
            result = result.plus(by.name(i), by.value(i));
        }
        return result;
    }

    /** Credentials go with it, so it may not leave the write's destination. */
    static String target(Expression source, JsonNode url, Subject subject, Credentials credentials) {
        String scheme = subject.tls() ? "https://" : "http://";
        for (String origin : List.of(
                "",
                scheme + subject.destination().hostHeader(subject.tls()),
                scheme + subject.destination().authority())) {
            if (url.isTextual() && url.textValue().startsWith(origin + "/")) {
                byte[] path = url.textValue().substring(origin.length()).getBytes(StandardCharsets.UTF_8);
                return withQueryCredentials(PercentEncoding.encode(path, URL_MARKS), credentials);
            }
        }
        throw source.fault("must give a path on the write's own host, starting with /");
    }

    private static String withQueryCredentials(String target, Credentials credentials) {
        String result = target;
        for (Map.Entry<JsonPointer, JsonNode> credential : credentials.values().entrySet()) {
            JsonPointer name = credential.getKey().matchProperty("query");
            if (name != null && !name.matches() && name.tail().matches()) {
                String field = escaped(name.getMatchingProperty()) + "=";
                if (!target.contains("?" + field) && !target.contains("&" + field)) {
                    result += (result.contains("?") ? "&" : "?") + field + escaped(Json.text(credential.getValue()));
                }
            }
        }
        return result;
    }

    private static String escaped(String text) {
        return PercentEncoding.encode(text.getBytes(StandardCharsets.UTF_8), "-._~");
    }
}
