package dev.semel.ledger.format;

import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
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
        Operation operation = new Operation(
                new OperationId(slot, Layouts.readGeneration(in)),
                Layouts.readSubject(in),
                repeatOf(in.optionalText()),
                new Revision(
                        in.text(),
                        in.text(),
                        in.text(),
                        in.text(),
                        in.text(),
                        in.optionalText(),
                        in.optionalText(),
                        content.parameters(),
                        RequestHashes.NONE),
                Layouts.readSettings(in),
                Layouts.readStatus(in, content.answer(), null),
                in.number(),
                in.number(),
                in.number(),
                Layouts.readSends(in),
                in.flag() ? Layouts.readApproval(in, EarlierRevisions.of(content.previousParameters())) : null,
                flags(in),
                in.flag() ? Layouts.readWebhook(in) : null,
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
