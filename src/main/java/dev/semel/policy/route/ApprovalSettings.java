package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.request.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A route's {@code approval}.
 *
 * @param value null if every write needs approval
 */
record ApprovalSettings(@Nullable Expression value, BigDecimal above, long expires, int approvers) {
    static final long USUAL_EXPIRY = TimeUnit.HOURS.toMillis(1);

    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d++(\\.\\d++)?");

    static ApprovalSettings read(Setting setting) {
        if (!setting.isMapping()) {
            if (!setting.is("required")) {
                throw setting.error("must be required, or a threshold such as {value: .body.total, above: 1000}.");
            }
            return new ApprovalSettings(null, BigDecimal.ZERO, USUAL_EXPIRY, 1);
        }
        Section section = setting.section(List.of("value", "above", "expires", "approvers"));
        section.requireTogether("value", "above");
        return new ApprovalSettings(
                section.read("value", Expression::onRequest),
                section.optional("above").map(Setting::number).orElse(BigDecimal.ZERO),
                section.optional("expires").map(Setting::positiveDuration).orElse(USUAL_EXPIRY),
                section.optional("approvers").map(count -> count.count(2)).orElse(1));
    }

    /** Compares here and not in jq, where null is below every number and any text is above. */
    boolean needsApproval(RequestView view) {
        List<JsonNode> amounts = value == null ? List.of() : value.values(view.document(), view.bindings(null));
        // A form or a query has no numbers but those that its text spells.
        boolean spelt = !view.request().hasJsonBody();
        return amounts.isEmpty()
                || !amounts.stream().allMatch(amount -> isWithin(amount, spelt))
                || hasNamesDifferingInCase(view.request().body());
    }

    /** Targets written in Go or .NET ignore case, and might take {@code Total} where Semel read {@code total}. */
    private static boolean hasNamesDifferingInCase(JsonNode value) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return !value.propertyStream().map(Map.Entry::getKey).allMatch(names::add)
                || value.valueStream().anyMatch(ApprovalSettings::hasNamesDifferingInCase);
    }

    private boolean isWithin(JsonNode amount, boolean spelt) {
        boolean numeric = amount.isNumber()
                || (spelt && PLAIN_NUMBER.matcher(amount.asText()).matches());
        BigDecimal number = numeric ? Json.decimal(amount.asText()) : null;
        return number != null && number.compareTo(above) <= 0;
    }
}
