package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.policy.protocol.Mcp;

/** How a saved request stands, for an operator. Nothing of the request itself is shown. */
final class DeliveryView {
    private DeliveryView() {}

    static JsonNode document(Operation operation) {
        SavedRequest saved = operation.saved();
        if (saved == null) {
            return JsonNodeFactory.instance.nullNode();
        }
        boolean due = saved.obstacle() == null && operation.state() == State.READY;
        boolean stopped = operation.hasStoppedDelivery()
                || (operation.state() == State.AWAITING_APPROVAL && saved.obstacle() != null);
        return JsonNodeFactory.instance
                .objectNode()
                .put("status", saved.status())
                .put("stopped", stopped)
                .put("saved", saved.isKept())
                .put("tries", saved.tries())
                .put(
                        "next_try_at",
                        LocalClock.stamp(
                                due ? DeliveryTransitions.dueAt(operation).orElse(0) : 0))
                .put(
                        "expires_at",
                        LocalClock.stamp(saved.isKept() ? saved.bounds().expiresAt() : 0));
    }

    /** The sentences that follow an operation's standing; empty unless it waits to be sent, or its delivery failed. */
    static String explanation(Operation operation, LocalClock clock) {
        if (operation.hasFailedDelivery()) {
            return " Semel was delivering it, so its agent may not know that it failed. Run the agent again, or cancel it.";
        }
        SavedRequest saved = operation.saved();
        if (saved == null || (operation.state() != State.READY && operation.state() != State.AWAITING_APPROVAL)) {
            return "";
        }
        Obstacle obstacle = saved.obstacle();
        if (obstacle != null) {
            return " Semel does not send it by itself, because " + obstacle.clause() + "."
                    + (saved.isKept() ? " It stays saved for ten minutes, and is sent if such a Semel starts." : "");
        }
        if (Mcp.needsItsSession(saved.request())) {
            return " Semel can send it by itself only while the agent's MCP session is open, and after that it needs the agent.";
        }
        return (saved.bounds().endsWithToken()
                        ? " The saved request's token expires "
                        : " The saved request is erased ")
                + clock.at(saved.bounds().expiresAt()) + ", and after that it needs the agent.";
    }
}
