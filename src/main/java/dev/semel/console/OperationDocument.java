package dev.semel.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.semel.console.content.Comparison;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operation as the API shows it. The credential's hash and the provider key stay out. */
final class OperationDocument {
    private OperationDocument() {}

    /** What an operator without the right to view learns from a decision. */
    static ObjectNode receipt(Operation operation) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("operation_id", operation.id().toString())
                .put("state", operation.state().code())
                .put("revision", operation.revision().digest())
                .put("version", operation.version());
    }

    /** An item of a list. */
    static ObjectNode brief(Operation operation, LocalClock clock) {
        Subject subject = operation.subject();
        Revision revision = operation.revision();
        OperationId repeatOf = operation.repeatOf();
        Status.Completed done = operation.status() instanceof Status.Completed status ? status : null;
        Status.Unknown unknown = operation.status() instanceof Status.Unknown status ? status : null;
        ObjectNode document = receipt(operation)
                .put("event", subject.eventName())
                .put("intent_id", subject.intent())
                .put("action", subject.route())
                .put("account", subject.account())
                .put("destination", subject.authority())
                .put("method", revision.method())
                .put("path", revision.path())
                .put("summary", revision.summary())
                .put("title", Explanation.title(operation))
                .put("explanation", Explanation.of(operation, clock))
                .put("source_revision", revision.sourceRevision())
                .put("reference", operation.id().reference())
                .put("stamped", operation.terms().stamped())
                .put("result_id", operation.resultId())
                .put("evidence", done == null ? null : done.evidence().code())
                .put("cause", unknown == null ? null : unknown.cause().code())
                .put("attempts", operation.requests())
                .put("sends", operation.sends().total())
                .put("repeat_of", repeatOf == null ? null : repeatOf.toString())
                .put("routine", operation.isRoutine())
                .put("compact", operation.isCompact())
                .put("denied_before", Explanation.earlierDenial(operation).isPresent())
                .put("created_at", LocalClock.stamp(operation.createdAt()))
                .put("since", LocalClock.stamp(operation.since()))
                .put("next_attempt_at", LocalClock.stamp(operation.nextAttemptAt()))
                .put("next_check_at", unknown == null ? null : LocalClock.stamp(unknown.checkAt()));
        operation.marks().stream()
                .filter(Set.of(Flag.DUPLICATES, Flag.FALSE_BLOCK, Flag.SUPERSEDED)::contains)
                .sorted()
                .map(ApiCodes::of)
                .forEach(document.putArray("marks")::add);
        document.set("delivery", DeliveryView.document(operation));
        return document.set("approval", approval(operation.approval(), clock.now()));
    }

    static ObjectNode whole(Operation operation, List<JournalEntry> repeats, Grant grant, LocalClock clock) {
        Approval approval = operation.approval();
        byte[] parameters = operation.revision().parameters();
        EarlierRevisions earlier = approval == null ? EarlierRevisions.NONE : approval.earlier();
        ObjectNode document = brief(operation, clock);
        document.set("parameters", verbatim(parameters));
        document.set("previous_parameters", verbatim(earlier.previous()));
        boolean missing = revisionsSinceAsking(operation) > earlier.parameters().size();
        new Comparison(parameters, earlier.parameters()).addTo(document, "an earlier revision", missing);
        document.set("precondition", precondition(operation.revision().reading()));
        document.set("journal", Journal.of(operation.journal(), repeats));
        return document.set("choices", AvailableDecisions.of(operation, repeats, grant, clock.now()));
    }

    private static long revisionsSinceAsking(Operation operation) {
        return operation.journal().stream()
                .map(JournalEntry::kind)
                .dropWhile(kind -> kind != JournalEntry.Kind.APPROVAL_REQUIRED)
                .filter(kind -> kind == JournalEntry.Kind.REVISED)
                .count();
    }

    private static JsonNode approval(@Nullable Approval approval, long now) {
        if (approval == null) {
            return JsonNodeFactory.instance.nullNode();
        }
        Approval.Decision decision = approval.decision();
        Approval.First first = approval.first();
        String status = decision == null
                ? "pending"
                : !decision.granted() ? "denied" : now < approval.expiresAt() ? "approved" : "expired";
        return JsonNodeFactory.instance
                .objectNode()
                .put("status", status)
                .put("approvers", approval.approvers())
                .put("first_operator", first == null ? null : first.operator())
                .put("revision", decision == null ? null : decision.revision())
                .put("operator", decision == null ? null : decision.operator())
                .put("decided_at", LocalClock.stamp(decision == null ? 0 : decision.at()))
                .put("expires_at", LocalClock.stamp(approval.runsOutAt()));
    }

    private static JsonNode precondition(@Nullable Reading reading) {
        if (reading == null) {
            return JsonNodeFactory.instance.nullNode();
        }
        ObjectNode document = JsonNodeFactory.instance
                .objectNode()
                .put("holds", reading.holds())
                .put("read_at", LocalClock.stamp(reading.at()))
                .put("request", reading.request())
                .put("status", reading.status());
        new Comparison(reading.shown(), List.of()).addFieldsTo(document);
        return document;
    }

    /** Parsing the stored JSON could only cost time and digits. */
    private static JsonNode verbatim(byte @Nullable [] json) {
        return json == null
                ? JsonNodeFactory.instance.nullNode()
                : JsonNodeFactory.instance.rawValueNode(new RawValue(new String(json, StandardCharsets.UTF_8)));
    }
}
