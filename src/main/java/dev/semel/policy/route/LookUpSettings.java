package dev.semel.policy.route;

import dev.semel.operation.parts.RecordSettings;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A route's {@code lookup}, as it is written.
 *
 * @param place where it is written, which tells two routes' look-ups apart
 */
public record LookUpSettings(
        String place,
        ReadSettings request,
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
        return new LookUpSettings(
                setting.place(),
                ReadSettings.read(section, "a look-up", "'@uri \"/orders?external_id=\\($reference)\"'"),
                section.read("each", Expression::onAnswer),
                Expression.onAnswer(section.required("found", ".body.items[] | select(.external_id == $reference)")),
                section.read("answer", value -> Expression.read(value, List.of())),
                section.optional("status")
                        .map(value -> Integer.parseInt(value.choice(List.of("200", "201", "202"))))
                        .orElse(200),
                section.read("absent", Expression::onAnswer),
                section.optional("absent-after").map(Setting::duration).orElse(RecordSettings.FOREVER));
    }

    boolean usesReference() {
        Pattern reference = Pattern.compile("\\$reference\\b");
        return Stream.of(request.url(), request.body(), found)
                .filter(Objects::nonNull)
                .anyMatch(part -> part.mentions(reference));
    }

    /** Whether any of its expressions may read one of these members of the write's request. */
    boolean reads(String members) {
        Pattern direct = Pattern.compile("\\b(" + members + ")\\b");
        Pattern bound = Pattern.compile("\\$request(?!\\.\\w)|\\$request\\.(" + members + ")\\b");
        return Stream.of(request.url(), request.body())
                        .filter(Objects::nonNull)
                        .anyMatch(expression -> expression.mentions(direct))
                || Stream.of(each, found, answer, absent)
                        .filter(Objects::nonNull)
                        .anyMatch(expression -> expression.mentions(bound) && expression.mentions(direct));
    }
}
