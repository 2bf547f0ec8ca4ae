package dev.semel.console;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.Operator;
import dev.semel.policy.Operator.Right;
import dev.semel.webhook.WebhookSigner;
import java.nio.charset.StandardCharsets;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What one operator may see and do. */
record Grant(Operator operator) {
    String name() {
        return operator.name();
    }

    boolean can(Right right) {
        return operator.can().contains(right);
    }

    void require(Right right) {
        if (!can(right)) {
            throw ApiError.forbidden(
                    "This needs the right to " + ApiCodes.of(right) + ", which " + name() + " does not have.");
        }
    }

    boolean covers(Operation operation) {
        Subject subject = operation.subject();
        String account = subject.account();
        return (operator.routes().isEmpty() || operator.routes().contains(subject.route()))
                && (operator.accounts().isEmpty()
                        || (account != null && operator.accounts().contains(account)));
    }

    /** Whether the rights reach every write of a route or, without one, of all routes. */
    boolean coversWhole(@Nullable String route) {
        return operator.accounts().isEmpty()
                && (operator.routes().isEmpty()
                        || (route != null && operator.routes().contains(route)));
    }

    boolean unrestricted() {
        return operator.routes().isEmpty()
                && operator.accounts().isEmpty()
                && operator.can().containsAll(EnumSet.allOf(Right.class));
    }

    /** Eight digits, which differ for each operation, are enough to know a token again and too few to give it away. */
    OperatorTransitions.By by(Operation operation, String note, long now) {
        byte[] hash = WebhookSigner.hmac(operation.id().toString().getBytes(StandardCharsets.UTF_8), operator.token());
        return new OperatorTransitions.By(
                name(),
                note,
                now,
                name().equals(Operator.BUILT_IN) ? null : HexFormat.of().formatHex(hash, 0, 4));
    }

    ObjectNode describe() {
        ObjectNode document = JsonNodeFactory.instance.objectNode().put("operator", name());
        operator.can().stream().sorted().map(ApiCodes::of).forEach(document.putArray("can")::add);
        new TreeSet<>(operator.routes()).forEach(document.putArray("routes")::add);
        new TreeSet<>(operator.accounts()).forEach(document.putArray("accounts")::add);
        return document.put("unrestricted", unrestricted());
    }
}
