package dev.semel.ledger.format;

import dev.semel.http.Response;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a record of any released format. */
public final class RecordDecoder {
    private RecordDecoder() {}

    private record Notes(@Nullable String summary, @Nullable String sourceRevision) {}

    private record Times(long createdAt, long since, long version) {}

    /** Throws {@link LedgerUnavailable} for a record that cannot be read, which must never pass for an absent one. */
    public static Operation decode(String slot, StoredRecord stored, Encryption encryption) {
        byte[] record = stored.record();
        if (record.length > 0 && record[0] > StoredRecord.FORMAT && record[0] < ' ') {
            throw unreadable(slot, "is in format " + record[0] + ", which needs a newer Semel");
        }
        try {
            if (!stored.hasKnownHeader()) {
                throw new IllegalArgumentException("its header is not Semel's");
            }
            return record[0] == StoredRecord.FORMAT
                    ? format2(slot, stored, encryption)
                    : Format1Decoder.decode(slot, stored);
        } catch (TaggedFields.UnknownField newer) {
            throw unreadable(slot, "has a field that needs a newer Semel");
        } catch (IllegalArgumentException damage) {
            throw unreadable(slot, "is damaged and cannot be read");
        }
    }

    private static LedgerUnavailable unreadable(String slot, String why) {
        return new LedgerUnavailable("The record of op_" + slot + " " + why + ".", false);
    }

    private static Operation format2(String slot, StoredRecord stored, Encryption encryption) {
        TaggedFields fields = new TaggedFields();
        fields.read(new FieldReader(stored.record(), StoredRecord.HEADER_LENGTH));
        if (fields.bytes(RecordField.COMPACT) != null) {
            return CompactLayout.read(fields, slot).stored(stored.etag(), stored.requests());
        }
        byte[] content = stored.content();
        if (content != null && stored.hasContentApart()) {
            fields.read(new FieldReader(content, 0));
        }
        OperationId id = new OperationId(slot, fields.required(RecordField.GENERATION, Layouts::readGeneration));
        EncryptedFields unreadable = encryption.open(fields, id);
        Response answer = fields.optional(RecordField.ANSWER, Layouts::readAnswer);
        String location = fields.optional(RecordField.LOCATION, FieldReader::text);
        Times times = fields.required(RecordField.TIMES, in -> new Times(in.number(), in.number(), in.number()));
        Status status = fields.required(RecordField.STATUS, in -> Layouts.readStatus(in, answer, location));
        List<JournalEntry> journal = fields.required(RecordField.JOURNAL, Layouts::readJournal);
        return new Operation(
                id,
                fields.required(RecordField.SUBJECT, Layouts::readSubject)
                        .withEvent(fields.optional(RecordField.EVENT, Layouts::readEvent))
                        .withTrace(fields.optional(RecordField.TRACE, Layouts::readTrace)),
                fields.optional(RecordField.REPEAT_OF, in -> Layouts.id(in.text())),
                revision(fields),
                settings(fields),
                status,
                times.createdAt(),
                times.since(),
                times.version(),
                fields.required(RecordField.SENDS, Layouts::readSends),
                approval(fields),
                fields.orElse(RecordField.FLAGS, Layouts::readFlags, Set.of()),
                fields.optional(RecordField.WEBHOOK, Layouts::readWebhook),
                SavedRequestLayout.read(fields),
                fields.orElse(RecordField.OWED, Layouts::readOwed, OwedAnswers.NOTHING),
                fields.orElse(RecordField.ROUTINE, Layouts::readRoutine, RoutineCounter.NONE),
                fields.orElse(RecordField.ASKED, in -> in.list(in::text), List.of()),
                fields.orElse(RecordField.ALIASES, Layouts::readAliases, List.of()),
                journal,
                stored.etag(),
                stored.requests(),
                asNeeded(unreadable, status, journal));
    }

    private static RecordSettings settings(TaggedFields fields) {
        RecordSettings settings = fields.required(RecordField.SETTINGS, Layouts::readSettings);
        return settings.withStamp(fields.orElse(RecordField.STAMP, FieldReader::text, settings.stamp()))
                .withKeepRecord(fields.orElse(RecordField.KEEP_RECORD, FieldReader::number, RecordSettings.FOREVER));
    }

    private static @Nullable Approval approval(TaggedFields fields) {
        Approval approval = fields.optional(RecordField.APPROVAL, in -> Layouts.readApproval(in, earlier(fields)));
        return approval == null
                ? null
                : fields.orElse(RecordField.APPROVERS, in -> Layouts.readApprovers(in, approval), approval);
    }

    /** Parameters that only show what was decided must not keep a repeat from its result once their key is dropped. */
    private static @Nullable EncryptedFields asNeeded(
            @Nullable EncryptedFields unreadable, Status status, List<JournalEntry> journal) {
        return unreadable != null
                        && status instanceof Status.Completed
                        && !unreadable.parts().containsKey(RecordField.ENCRYPTED_ANSWER.tag())
                        && journal.stream().anyMatch(JournalEntry::isDecision)
                ? new EncryptedFields(unreadable.keyId(), false, unreadable.parts())
                : unreadable;
    }

    private static EarlierRevisions earlier(TaggedFields fields) {
        List<byte[]> parameters =
                new ArrayList<>(fields.orElse(RecordField.OLDER_PARAMETERS, Layouts::readBlobs, List.of()));
        byte[] previous = fields.bytes(RecordField.PREVIOUS_PARAMETERS);
        if (previous != null) {
            parameters.add(previous);
        }
        return new EarlierRevisions(parameters, fields.orElse(RecordField.DENIALS, Layouts::readDenials, List.of()));
    }

    private static Revision revision(TaggedFields fields) {
        Notes notes = fields.orElse(
                RecordField.NOTES, in -> new Notes(in.optionalText(), in.optionalText()), new Notes(null, null));
        return fields.required(
                RecordField.REVISION,
                in -> new Revision(
                        in.text(),
                        in.text(),
                        in.text(),
                        in.text(),
                        in.text(),
                        notes.summary(),
                        notes.sourceRevision(),
                        fields.bytes(RecordField.PARAMETERS),
                        fields.orElse(RecordField.HASHES, Layouts::readHashes, RequestHashes.NONE)
                                .withHeaderSlot(fields.orElse(RecordField.HEADER_SLOT, FieldReader::text, "")),
                        fields.optional(RecordField.READING, Layouts::readReading)));
    }
}
