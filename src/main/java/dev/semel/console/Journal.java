package dev.semel.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** An operation's transitions and the repeats that the ledger keeps beside them, as one timeline. */
final class Journal {
    private Journal() {}

    static ArrayNode of(List<JournalEntry> transitions, List<JournalEntry> repeats) {
        ArrayNode journal = JsonNodeFactory.instance.arrayNode();
        // Within a millisecond the sort leaves a transition before the repeat that met it.
        Stream.concat(transitions.stream(), repeats.stream())
                .sorted(Comparator.comparingLong(JournalEntry::at))
                .forEach(event -> {
                    String detail = event.detail().isEmpty() ? null : event.detail();
                    journal.addObject()
                            .put("at", LocalClock.stamp(event.at()))
                            .put("event", event.kind().code())
                            .put("operator", event.operator())
                            .put("note", event.operator() == null ? null : detail)
                            .put("detail", event.operator() == null ? detail : null)
                            .put("text", text(event));
                });
        return journal;
    }

    static boolean suppressed(JournalEntry repeat) {
        return Arrays.stream(Reason.values())
                .anyMatch(reason -> reason.suppressesRepeat() && reason.code().equals(repeat.detail()));
    }

    private static String text(JournalEntry event) {
        String detail = event.detail().isEmpty() ? "" : " (" + event.detail().replace('_', ' ') + ")";
        String who = event.operator();
        return switch (event.kind()) {
            case ATTEMPT -> "Sent to the target";
            case REPEAT -> repeat(event.detail(), detail);
            case DELIVERY -> "Semel took up the saved request";
            case DELIVERY_STOPPED -> "Semel stopped delivering it" + detail;
            case RESEND -> "Sent again under the same provider key";
            // A redirect, a 202, or a 200 with a remark completes an operation too, and confirms nothing.
            case COMPLETED ->
                (event.detail().matches("HTTP 20[^2]") ? "The target confirmed it" : "The target answered") + detail;
            case NOT_SENT -> "Nothing reached the target" + detail;
            case TRY_LATER -> "The target asked to try later" + detail;
            case REFUSED -> "The target refused it" + detail;
            case PRECONDITION_FAILED -> "Not sent, because its precondition did not hold" + detail;
            case UNKNOWN -> "No confirmation" + detail;
            case LOOKUP -> "Looked it up" + detail;
            case ABSENT -> "A look-up proved that it had no effect";
            case LATE_ANSWER -> "An answer came late" + detail;
            case DUPLICATE -> "Signs of more than one effect" + detail;
            case REVISED -> "The agent changed the parameters";
            case APPROVAL_REQUIRED -> "Held for approval" + detail;
            case FIRST_APPROVAL -> "Approved by " + who + ", as the first of two";
            case UNDECIDED -> "Nobody has decided, and its record is near its end";
            case APPROVED -> "Approved by " + who;
            case DENIED -> "Denied by " + who;
            case CANCELLED -> who == null ? "Cancelled" + detail : "Cancelled by " + who;
            case SUPERSEDED -> "Withdrawn by a newer intent";
            case RESOLVED_COMPLETED -> "Recorded as having taken effect by " + who;
            case RESOLVED_NOT_APPLIED -> "Recorded as having had no effect by " + who;
            case RECONCILE_REQUESTED -> "Another check was asked for by " + who;
            case MISSED -> "The agent hung up or cancelled before it had the answer";
            case OVERTAKEN -> "A later write to the same URL made its answer stale";
            case REOPENED -> "Its event asked for this state again, after a later write had changed it";
            case REDIRECT_FOLLOWED -> "The agent followed the redirect";
            case CORRECTED -> "Its result was corrected by " + who;
            case FALSE_BLOCK -> "Marked as a false block by " + who;
        };
    }

    private static String repeat(String reason, String detail) {
        return switch (reason) {
            case "replayed", "reconciled" -> "A repeat was given the stored answer";
            case "parameters_changed" -> "A repeat with other parameters was held back";
            case "credential_changed" -> "A repeat under another credential was held back";
            case "already_completed" -> "A repeat was told that it had been sent already";
            case "possible_retry" -> "A similar request was held back once, and told that it may be a retry";
            case "approval_required" -> "A request was told to wait for approval";
            case "paused" -> "A request was not sent, because its route was paused";
            default -> "A repeat was held back" + detail;
        };
    }
}
