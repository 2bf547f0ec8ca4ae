package dev.semel.ledger.format;

import dev.semel.operation.Compaction;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.List;
import java.util.Set;

/** Writes an operation in format 2. A field that has its default is left out. */
public final class RecordEncoder {
    private RecordEncoder() {}

    public static StoredRecord encode(Operation operation, long etag, int requests, Encryption encryption) {
        TaggedFields content = new TaggedFields();
        if (keepsParametersApart(operation)) {
            parameters(content, operation, encryption);
        }
        content.putOptional(RecordField.ANSWER, operation.answer(), Layouts::writeAnswer);
        encryption.seal(content, RecordField.ANSWER, operation);
        return new StoredRecord(
                record(operation, !content.isEmpty(), etag, requests, encryption),
                content.isEmpty() ? null : content.write(new byte[0]));
    }

    /** The record alone, to go beside content that the store has already. */
    public static StoredRecord encodeBesideContent(
            Operation operation, long etag, int requests, Encryption encryption) {
        return new StoredRecord(record(operation, true, etag, requests, encryption), null);
    }

    /** Whether the answer that was stored with {@code before}, and what lies with it, serves {@code after} as it is. */
    @SuppressWarnings("ReferenceEquality") // A transition hands on the very values that it does not change.
    public static boolean haveSameContent(Operation before, Operation after) {
        // Format 1 knew no hashes, and lays its content out in another way.
        return before.revision().hashes().areKnown()
                && before.answer() != null
                && before.answer() == after.answer()
                && before.revision().parameters() == after.revision().parameters()
                && before.approval() == after.approval()
                && keepsParametersApart(before) == keepsParametersApart(after);
    }

    private static byte[] record(
            Operation operation, boolean hasContent, long etag, int requests, Encryption encryption) {
        TaggedFields record = new TaggedFields();
        if (Compaction.isBare(operation)) {
            CompactLayout.write(record, operation);
        } else {
            request(record, operation);
            progress(record, operation);
            repeats(record, operation);
        }
        SavedRequestLayout.write(record, operation, encryption);
        encryption.seal(record, RecordField.NOTES, operation);
        if (!keepsParametersApart(operation)) {
            parameters(record, operation, encryption);
        }
        return record.write(new FieldWriter(StoredRecord.HEADER_LENGTH)
                .fixed(StoredRecord.FORMAT, 1)
                .fixed(hasContent ? 1 : 0, 1)
                .fixed(etag, 8)
                .fixed(requests, 4)
                .done());
    }

    private static void parameters(TaggedFields fields, Operation operation, Encryption encryption) {
        Approval approval = operation.approval();
        fields.putBytes(RecordField.PARAMETERS, operation.revision().parameters());
        if (approval != null) {
            fields.putBytes(RecordField.PREVIOUS_PARAMETERS, approval.earlier().previous());
            fields.putUnless(RecordField.OLDER_PARAMETERS, approval.earlier().older(), List.of(), Layouts::writeBlobs);
            encryption.seal(fields, RecordField.OLDER_PARAMETERS, operation);
        }
        fields.putOptional(RecordField.READING, operation.revision().reading(), Layouts::writeReading);
        encryption.seal(fields, RecordField.READING, operation);
        encryption.seal(fields, RecordField.PARAMETERS, operation);
        encryption.seal(fields, RecordField.PREVIOUS_PARAMETERS, operation);
    }

    /** They go with the answer if the record outlives them. Otherwise they stay, and the answer may go sooner. */
    private static boolean keepsParametersApart(Operation operation) {
        return operation.state() == State.COMPLETED && operation.parametersExpireAt() < operation.expiresAt();
    }

    private static void request(TaggedFields record, Operation operation) {
        Revision revision = operation.revision();
        record.put(RecordField.GENERATION, out -> out.text(operation.id().generation()));
        record.put(RecordField.SUBJECT, out -> Layouts.writeSubject(out, operation.subject()));
        record.putOptional(RecordField.EVENT, operation.subject().event(), Layouts::writeEvent);
        record.putOptional(RecordField.TRACE, operation.subject().trace(), Layouts::writeTrace);
        record.put(RecordField.SETTINGS, out -> Layouts.writeSettings(out, operation.terms()));
        if (operation.terms().stamped()) {
            record.put(RecordField.STAMP, out -> out.text(operation.terms().stamp()));
        }
        if (operation.terms().keepRecord() != RecordSettings.FOREVER) {
            record.put(
                    RecordField.KEEP_RECORD, out -> out.number(operation.terms().keepRecord()));
        }
        record.put(
                RecordField.REVISION,
                out -> out.text(revision.digest())
                        .text(revision.fingerprint())
                        .text(revision.credential())
                        .text(revision.method())
                        .text(revision.path()));
        record.putUnless(RecordField.HASHES, revision.hashes(), RequestHashes.NONE, Layouts::writeHashes);
        record.putUnless(RecordField.HEADER_SLOT, revision.hashes().headerSlot(), "", FieldWriter::text);
        if (revision.summary() != null || revision.sourceRevision() != null) {
            record.put(RecordField.NOTES, out -> out.text(revision.summary()).text(revision.sourceRevision()));
        }
    }

    private static void progress(TaggedFields record, Operation operation) {
        record.put(RecordField.STATUS, out -> Layouts.writeStatus(out, operation.status()));
        if (operation.status() instanceof Status.Completed completed) {
            record.putOptional(RecordField.LOCATION, completed.location(), FieldWriter::text);
        }
        record.put(
                RecordField.TIMES,
                out -> out.number(operation.createdAt())
                        .number(operation.since())
                        .number(operation.version()));
        record.put(RecordField.SENDS, out -> Layouts.writeSends(out, operation.sends()));
        record.put(RecordField.JOURNAL, out -> Layouts.writeJournal(out, operation.journal()));
        Approval approval = operation.approval();
        if (approval != null) {
            record.put(RecordField.APPROVAL, out -> Layouts.writeApproval(out, approval));
            record.putUnless(RecordField.DENIALS, approval.earlier().denials(), List.of(), Layouts::writeDenials);
            if (approval.approvers() > 1) {
                record.put(RecordField.APPROVERS, out -> Layouts.writeApprovers(out, approval));
            }
        }
        record.putUnless(RecordField.FLAGS, operation.marks(), Set.of(), Layouts::writeFlags);
        record.putOptional(RecordField.WEBHOOK, operation.webhooks(), Layouts::writeWebhook);
    }

    private static void repeats(TaggedFields record, Operation operation) {
        record.putOptional(RecordField.REPEAT_OF, operation.repeatOf(), (out, id) -> out.text(id.toString()));
        record.putUnless(RecordField.OWED, operation.owed(), OwedAnswers.NOTHING, Layouts::writeOwed);
        record.putUnless(RecordField.ROUTINE, operation.routine(), RoutineCounter.NONE, Layouts::writeRoutine);
        record.putUnless(
                RecordField.ASKED, operation.asked(), List.<String>of(), (out, asked) -> out.list(asked, out::text));
        record.putUnless(RecordField.ALIASES, operation.aliases(), List.of(), Layouts::writeAliases);
    }
}
