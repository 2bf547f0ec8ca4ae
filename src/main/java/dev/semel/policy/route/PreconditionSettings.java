package dev.semel.policy.route;

import dev.semel.policy.expression.Expression;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A route's {@code precondition}, as it is written. */
public record PreconditionSettings(
        ReadSettings request,
        Expression holds,
        boolean holdsIfMissing,
        @Nullable Expression show) {

    static PreconditionSettings read(Setting setting) {
        Section section = setting.section(List.of("url", "method", "body", "headers", "holds", "if-missing", "show"));
        return new PreconditionSettings(
                ReadSettings.read(section, "a precondition", "'@uri \"/orders/\\(.body.order)\"'"),
                Expression.onAnswer(section.required("holds", ".body.status == \"paid\"")),
                section.optional("if-missing")
                        .map(value -> value.choice(List.of("refuse", "send")).equals("send"))
                        .orElse(false),
                section.read("show", value -> Expression.read(value, List.of("status", "body"))));
    }
}
