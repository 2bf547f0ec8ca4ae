package dev.semel.suggest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.semel.http.Destination;
import dev.semel.http.Limits;
import dev.semel.http.Response;
import dev.semel.observe.Observation;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Subject;
import dev.semel.request.Encodings;
import dev.semel.request.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a draft learns from one recorded write.
 *
 * @param repeatOf the id of an earlier write that it looked like
 * @param keyed whether a key names it already
 * @param routed whether a route protected it
 * @param routine whether it is one of many identical requests
 * @param request its query and body; missing if the record does not have them whole
 * @param status that of its successful answer, or 0
 * @param answer that answer's body; missing if it is not kept
 */
public record RecordedWrite(
        String id,
        @Nullable String repeatOf,
        long at,
        String method,
        Destination destination,
        String path,
        @Nullable String event,
        boolean keyed,
        boolean routed,
        boolean routine,
        int requests,
        JsonNode request,
        int status,
        boolean hasResultId,
        JsonNode answer) {
    private static final Pattern STATUS = Pattern.compile("HTTP (\\d{3})");
    private static final int LARGEST_ANSWER = 64 << 10;

    public static RecordedWrite of(Operation operation, Limits limits) {
        boolean routed = !operation.subject().route().equals(Subject.UNMATCHED);
        return of(operation, operation.repeatOf(), operation.keyed(), routed, status(operation), limits);
    }

    /** Each observed retry has a record of its own, and shares the id of the operation that it would have joined. */
    public static RecordedWrite of(Observation observation, Limits limits) {
        Observation.Finding finding = observation.finding();
        OperationId work = finding.operation();
        return of(
                work == null ? observation.stored() : observation.stored().withId(work),
                work,
                observation.subject().intent() != null,
                false,
                finding.state() == State.COMPLETED ? finding.status() : 0,
                limits);
    }

    private static RecordedWrite of(
            Operation operation,
            @Nullable OperationId repeatOf,
            boolean keyed,
            boolean routed,
            int status,
            Limits limits) {
        Revision revision = operation.revision();
        Subject subject = operation.subject();
        Response answer = operation.answer();
        byte[] body = answer == null ? null : Encodings.decodeWithin(answer.headers(), answer.body(), LARGEST_ANSWER);
        JsonNode request = parsed(revision.parameters(), limits);
        return new RecordedWrite(
                operation.id().toString(),
                repeatOf == null ? null : repeatOf.toString(),
                operation.createdAt(),
                revision.method(),
                subject.destination(),
                revision.path(),
                subject.eventName(),
                keyed && !subject.isNamedByEvent(),
                routed,
                operation.isRoutine(),
                operation.requests(),
                request.has("truncated") ? MissingNode.getInstance() : request,
                status,
                operation.resultId() != null,
                parsed(body, limits));
    }

    private static JsonNode parsed(byte @Nullable [] json, Limits limits) {
        return json == null || json.length > 4 * LARGEST_ANSWER
                ? MissingNode.getInstance()
                : Json.parse(json, limits.jsonDepth() + 1);
    }

    private static int status(Operation operation) {
        for (JournalEntry entry : operation.journal()) {
            Matcher status = STATUS.matcher(entry.detail());
            if (entry.kind() == JournalEntry.Kind.COMPLETED && status.lookingAt()) {
                return Integer.parseInt(status.group(1));
            }
        }
        return 0;
    }
}
