package dev.semel.ledger.format;

import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads format 1, whose values stand in a fixed order. Such a record is written in format 2 when it next changes. */
final class Format1Decoder {
    /** What this flag meant is in a completed record's {@code replayUntil}, and goes without saying for an open one. */
    private static final String MISSED = "MISSED";

    private Format1Decoder() {}

    private record Content(
            byte @Nullable [] parameters,
            byte @Nullable [] previousParameters,
            @Nullable Response answer) {}

    static Operation decode(String slot, StoredRecord stored) {
        FieldReader in = new FieldReader(stored.record(), StoredRecord.HEADER_LENGTH);
        Content content = stored.hasContentApart() ? contentApart(stored.content()) : content(in);
        OperationId id = new OperationId(slot, Layouts.readGeneration(in));
        Subject subject = Layouts.readSubject(in);
        OperationId repeatOf = repeatOf(in.optionalText());
        Revision revision = new Revision(
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.text(),
                in.optionalText(),
                in.optionalText(),
                content.parameters(),
                RequestHashes.NONE);
        RecordSettings settings = Layouts.readSettings(in);
        Status status = Layouts.readStatus(in, content.answer(), null);
        Operation operation = new Operation(
                id,
                subject,
                repeatOf,
                revision,
                settings,
                status,
                in.number(),
                in.number(),
                in.number(),
                Layouts.readSends(in),
                in.flag() ? Layouts.readApproval(in, EarlierRevisions.of(content.previousParameters())) : null,
                flags(in),
                in.flag() ? webhook(in, status, revision) : null,
                null,
                OwedAnswers.NOTHING,
                RoutineCounter.NONE,
                List.of(),
                List.of(),
                Layouts.readJournal(in),
                stored.etag(),
                stored.requests(),
                null);
        in.end();
        return operation;
    }

    /** It had one notice, whose type was the state, and whose time named the message. */
    private static PendingWebhook webhook(FieldReader in, Status status, Revision revision) {
        long at = in.number();
        Notice notice = status instanceof Status.AwaitingApproval
                ? new Notice(Notice.Type.AWAITING_APPROVAL, at, at, State.AWAITING_APPROVAL, revision.digest(), null)
                : new Notice(Notice.Type.UNKNOWN, at, at, State.UNKNOWN, revision.digest(), null);
        return new PendingWebhook(List.of(notice), in.number(), in.integer());
    }

    private static @Nullable OperationId repeatOf(@Nullable String text) {
        return text == null ? null : Layouts.id(text);
    }

    private static Content contentApart(byte @Nullable [] bytes) {
        if (bytes == null) {
            return new Content(null, null, null);
        }
        FieldReader in = new FieldReader(bytes, 0);
        Content content = content(in);
        in.end();
        return content;
    }

    private static Content content(FieldReader in) {
        return new Content(in.optionalBlob(), in.optionalBlob(), in.flag() ? Layouts.readAnswer(in) : null);
    }

    private static Set<Flag> flags(FieldReader in) {
        return in.list(in::text).stream()
                .filter(name -> !name.equals(MISSED))
                .map(Flag::valueOf)
                .collect(Collectors.toUnmodifiableSet());
    }
}
