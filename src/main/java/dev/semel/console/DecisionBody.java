package dev.semel.console;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A decision's body, checked.
 *
 * @param version the version that the operator was shown, if it was sent
 */
record DecisionBody(
        Choice choice, String revision, @Nullable Long version, String resultId, String note) {
    static DecisionBody of(Decision decision, JsonMembers body) {
        body.allowOnly(decision.members(), decision.code());
        Choice choice = choice(decision, body);
        DecisionBody checked = new DecisionBody(
                choice,
                body.text("revision").toLowerCase(Locale.ROOT),
                body.version(),
                body.text("result_id"),
                body.text("note"));
        for (String name : choice.required()) {
            if (body.text(name).isEmpty()) {
                throw ApiError.badRequest(name + " is required: " + purposeOf(name));
            }
        }
        if (choice == Choice.NOT_APPLIED && !checked.resultId().isEmpty()) {
            throw ApiError.badRequest("A result_id means that it took effect, which not_applied denies.");
        }
        return checked;
    }

    static Choice choice(Decision decision, JsonMembers body) {
        if (decision != Decision.RESOLVE) {
            return Choice.valueOf(decision.name());
        }
        String outcome = body.text("outcome");
        if (outcome.isEmpty()) {
            throw ApiError.badRequest("outcome is required: completed or not_applied.");
        }
        return ApiCodes.parse(new Choice[] {Choice.COMPLETED, Choice.NOT_APPLIED}, "outcome", outcome);
    }

    private static String purposeOf(String name) {
        return switch (name) {
            case "revision", "version" -> "send back the one that you were shown.";
            case "result_id" -> "the id under which the target holds the result.";
            default -> "say what you checked.";
        };
    }
}
