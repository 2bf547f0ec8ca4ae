package dev.semel.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.List;
import java.util.Optional;

/** The choices that an operation's state allows, each with what would follow from it. */
final class AvailableDecisions {
    private AvailableDecisions() {}

    static ArrayNode of(Operation operation, List<JournalEntry> repeats, Grant grant, long now) {
        ArrayNode offers = JsonNodeFactory.instance.arrayNode();
        for (Choice choice : Choice.values()) {
            boolean pointless = choice == Choice.FALSE_BLOCK && repeats.stream().noneMatch(Journal::suppressed);
            Optional<Operation> after = choice.apply(operation, "", grant.by(operation, "", now));
            if (pointless || after.isEmpty()) {
                continue;
            }
            ObjectNode offer = offers.addObject()
                    .put("decision", choice.decision().code())
                    .put("outcome", choice.decision() == Decision.RESOLVE ? ApiCodes.of(choice) : null)
                    .put("label", label(choice, operation))
                    .put("consequence", consequence(choice, operation, after.get(), now))
                    .put("allowed", choice.rightsLacking(grant).isEmpty());
            choice.required().forEach(offer.putArray("requires")::add);
        }
        return offers;
    }

    private static String label(Choice choice, Operation operation) {
        return switch (choice) {
            case APPROVE -> "Approve";
            case DENY -> "Deny";
            case RECONCILE -> "Check again now";
            case COMPLETED ->
                operation.state() == State.UNKNOWN
                        ? "It took effect"
                        : operation.tookEffect() ? "It has another result id" : "It was carried out";
            case NOT_APPLIED -> operation.state().mayHaveEffect() ? "It had no effect" : "Reset its count of sends";
            case FALSE_BLOCK -> "Mark as a false block";
            case CANCEL -> "Cancel for good";
        };
    }

    private static String consequence(Choice choice, Operation operation, Operation after, long now) {
        return switch (choice) {
            case APPROVE ->
                (after.state() == State.AWAITING_APPROVAL
                                ? "Yours is the first of two approvals. Nothing is sent until another operator approves too."
                                : "Exactly these parameters go to " + Explanation.target(operation)
                                        + (DeliveryTransitions.isPending(after)
                                                ? ", once, right away unless sends are paused. Semel sends them even if the agent has gone."
                                                : ", once, with the agent's waiting or next request."))
                        + lifeOfApproval(operation)
                        + Explanation.earlierDenial(operation)
                                .map(denial -> " This overturns the denial by " + denial.operator() + ".")
                                .orElse("");
            case DENY -> "Nothing is sent, and the agent is told so. Changed parameters come back for a new decision.";
            case RECONCILE ->
                Explanation.hasOutlivedApproval(operation, now)
                        ? "Semel only looks it up, if its route has a look-up, because a resend needs a valid approval."
                        : "Semel asks the target again as soon as it has the credentials to. This cannot cause a second effect.";
            case COMPLETED -> completion(operation, after, now);
            case NOT_APPLIED -> release(operation, after);
            case FALSE_BLOCK ->
                operation.keyed()
                        ? "Says that a repeat which was held back was really new work. This is only counted: to be sent, the new work needs a key of its own."
                        : "Says that a repeat which was held back was really new work. The next identical request is sent as a new operation.";
            case CANCEL -> "It is never sent, even with other parameters. This cannot be undone.";
        };
    }

    private static String completion(Operation operation, Operation after, long now) {
        String dropped = operation.status() instanceof Status.Completed completed && completed.answer() != null
                ? "Its stored answer is dropped. "
                : "";
        if (operation.keyed()) {
            return dropped + "It is never sent again. A repeat is told that it is done, and is given the result id.";
        }
        return dropped
                + (NoKeyRule.holds(after, now)
                        ? "The agent's next identical request is told that it is done, and is given the result id."
                                + " It has no key, so later ones are new work."
                        : "This only changes the record. It has no key, so an identical request is new work.");
    }

    private static String lifeOfApproval(Operation operation) {
        Approval approval = operation.approval();
        return approval == null || approval.lasts() == RecordSettings.FOREVER
                ? ""
                : " The approval lasts " + LocalClock.span(approval.lasts()) + ".";
    }

    private static String release(Operation operation, Operation after) {
        if (after.state() == State.CANCELLED) {
            return "It is cancelled, because a newer intent has replaced it.";
        }
        String next = after.state() == State.AWAITING_APPROVAL
                ? "It goes back for approval, and can then be sent again."
                        + (after.saved() == null || DeliveryTransitions.isPending(after)
                                ? ""
                                : " That needs the agent.")
                : DeliveryTransitions.isPending(after)
                        ? "Semel sends it again, right away unless sends are paused."
                        : "The agent's next request is sent.";
        return operation.state().mayHaveEffect()
                ? next + " If the first did take effect, or still does, it will happen twice."
                : next;
    }
}
