package dev.semel.policy.route;

import dev.semel.http.Headers;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.request.Credentials;
import dev.semel.request.HeaderTree;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A route's {@code lookup}, as it is written.
 *
 * @param place where it is written, which tells two routes' look-ups apart
 */
public record LookUpSettings(
        String place,
        String method,
        Expression url,
        @Nullable Expression body,
        Headers headers,
        @Nullable Expression each,
        Expression found,
        @Nullable Expression answer,
        int status,
        @Nullable Expression absent,
        long absentAfter) {
    static LookUpSettings read(Setting setting) {
        Section section = setting.section(List.of(
                "url", "method", "body", "headers", "each", "found", "answer", "status", "absent", "absent-after"));
        section.requireTogether("absent", "absent-after");
        if (section.optional("each").isPresent() && section.optional("absent").isPresent()) {
            throw setting.error("cannot have both each and absent, because a few candidates prove no absence.");
        }
        Setting url = section.required("url", "'@uri \"/orders?external_id=\\($reference)\"'");
        if (url.text().matches("(?s)(/|https?:).*")) {
            throw url.error(
                    "is an expression, so its text needs double quotes inside single ones: '@uri \"/orders?external_id=\\($reference)\"'");
        }
        return new LookUpSettings(
                setting.place(),
                section.optional("method")
                        .map(value ->
                                value.choice(List.of("get", "post", "query")).toUpperCase(Locale.ROOT))
                        .orElse(section.optional("body").isPresent() ? "POST" : "GET"),
                Expression.onRequest(url),
                section.read("body", Expression::onRequest),
                section.optional("headers").map(LookUpSettings::headers).orElse(Headers.NONE),
                section.read("each", Expression::onAnswer),
                Expression.onAnswer(section.required("found", ".body.items[] | select(.external_id == $reference)")),
                section.read("answer", value -> Expression.read(value, List.of())),
                section.optional("status")
                        .map(value -> Integer.parseInt(value.choice(List.of("200", "201", "202"))))
                        .orElse(200),
                section.read("absent", Expression::onAnswer),
                section.optional("absent-after").map(Setting::duration).orElse(RecordSettings.FOREVER));
    }

    private static Headers headers(Setting setting) {
        Headers headers = Headers.NONE;
        for (Setting header : setting.members().values()) {
            if (!HeaderTree.isSettable(header.name(), header.text())) {
                throw setting.source()
                        .error(
                                header.line(),
                                "a look-up cannot set this header. Give it a plain name and printable ASCII, and leave Host and the body's length to Semel.");
            }
            headers = headers.with(header.name(), header.text());
        }
        return headers;
    }

    boolean usesReference() {
        Pattern reference = Pattern.compile("\\$reference\\b");
        return Stream.of(url, body, found).filter(Objects::nonNull).anyMatch(part -> part.mentions(reference));
    }

    boolean hasOwnCredentials() {
        return IntStream.range(0, headers.size())
                .anyMatch(i -> Credentials.isSecretHeader(headers.name(i).toLowerCase(Locale.ROOT)));
    }

    /** Whether any of its expressions may read one of these members of the write's request. */
    boolean reads(String members) {
        Pattern direct = Pattern.compile("\\b(" + members + ")\\b");
        Pattern bound = Pattern.compile("\\$request(?!\\.\\w)|\\$request\\.(" + members + ")\\b");
        return Stream.of(url, body).filter(Objects::nonNull).anyMatch(expression -> expression.mentions(direct))
                || Stream.of(each, found, answer, absent)
                        .filter(Objects::nonNull)
                        .anyMatch(expression -> expression.mentions(bound) && expression.mentions(direct));
    }
}
