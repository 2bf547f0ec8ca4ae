package dev.semel.ledger.format;

import dev.semel.operation.Compaction;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/**
 * The one field that stands for all the usual ones in a compact record. Redis spends up to 200 bytes on any key, so every
 * byte counts. This is a stored format:
 *
 * <pre>
 * kind and flags (1 byte) | which hashes follow (1) | hashes (5 each) | since | lifetime, 0 for ever (both in seconds)
 * | sends | if completed, the result id; if failed, the sends of its revision and its provider key
 * </pre>
 */
final class CompactLayout {
    /** The kinds of a completed operation, by their places. What an operator completed stays whole. */
    private static final List<Evidence> COMPLETED =
            List.of(Evidence.ANSWER, Evidence.PROVIDER_KEY, Evidence.LOOKUP, Evidence.ACCEPTED);

    private static final int FAILED = 14;
    private static final int CANCELLED = 15;
    private static final int KIND = 0x0f;
    private static final int SUPERSEDED = 0x10;
    private static final int IN_EVENT = 0x20;
    private static final int NAMED_BY_EVENT = 0x40;

    private CompactLayout() {}

    static void write(TaggedFields record, Operation bare) {
        record.put(RecordField.COMPACT, out -> write(out, bare));
        record.putOptional(RecordField.ACCOUNT, bare.subject().account(), FieldWriter::text);
        record.putUnless(RecordField.HEADER_SLOT, bare.revision().hashes().headerSlot(), "", FieldWriter::text);
        record.putUnless(RecordField.ALIASES, bare.aliases(), List.of(), Layouts::writeAliases);
    }

    private static void write(FieldWriter out, Operation bare) {
        int kind = bare.status() instanceof Status.Completed done
                ? COMPLETED.indexOf(done.evidence())
                : bare.state() == State.FAILED ? FAILED : CANCELLED;
        int flags = (bare.has(Flag.SUPERSEDED) ? SUPERSEDED : 0)
                | (bare.subject().event() != null ? IN_EVENT : 0)
                | (bare.subject().isNamedByEvent() ? NAMED_BY_EVENT : 0);
        writeHashes(out.fixed(kind | flags, 1), bare.revision(), bare.subject());
        long lasts = bare.terms().keepKey();
        out.number(bare.since() / Compaction.SECOND)
                .number(lasts == RecordSettings.FOREVER ? 0 : lasts / Compaction.SECOND)
                .number(bare.sends().total());
        if (kind == FAILED) {
            Layouts.writeProviderKey(
                    out.number(bare.sends().ofRevision()), bare.sends().providerKey());
        } else if (kind != CANCELLED) {
            out.text(bare.resultId());
        }
    }

    private static void writeHashes(FieldWriter out, Revision revision, Subject subject) {
        Subject.InEvent event = subject.event();
        List<String> hashes = List.of(
                revision.digest(),
                revision.fingerprint(),
                revision.credential(),
                revision.hashes().exact(),
                revision.hashes().rules(),
                revision.hashes().context(),
                event == null ? "" : event.randomHeaders(),
                event == null ? "" : event.credential());
        int present = 0;
        for (int i = 0; i < Byte.SIZE; i++) {
            present |= hashes.get(i).isEmpty() ? 0 : 1 << i;
        }
        out.fixed(present, 1).raw(HexFormat.of().parseHex(String.join("", hashes)));
    }

    static Operation read(TaggedFields record, String slot) {
        return record.required(RecordField.COMPACT, in -> read(in, record, slot));
    }

    private static Operation read(FieldReader in, TaggedFields record, String slot) {
        int head = (int) in.fixed(1);
        int kind = head & KIND;
        List<String> hashes = readHashes(in);
        long since = in.number() * Compaction.SECOND;
        long lasts = in.number() * Compaction.SECOND;
        int total = in.integer();
        AttemptHistory sends = kind == FAILED
                ? new AttemptHistory(total, in.integer(), 0, 0, 0, Layouts.readProviderKey(in))
                : new AttemptHistory(total, 0, 0, 0, 0, null);
        String headerSlot = record.orElse(RecordField.HEADER_SLOT, FieldReader::text, "");
        RequestHashes traits =
                new RequestHashes(hashes.get(3), hashes.get(4), hashes.get(5), "", List.of(), "", headerSlot);
        return Compaction.bare(
                new OperationId(slot, ""),
                Compaction.subject(
                        record.optional(RecordField.ACCOUNT, FieldReader::text),
                        (head & IN_EVENT) == 0
                                ? null
                                : Compaction.event((head & NAMED_BY_EVENT) != 0, hashes.get(6), hashes.get(7))),
                new Revision(hashes.get(0), hashes.get(1), hashes.get(2), "", "", null, null, null, traits),
                readStatus(in, kind),
                since,
                lasts == 0 ? RecordSettings.FOREVER : lasts,
                sends,
                (head & SUPERSEDED) == 0 ? Set.of() : Set.of(Flag.SUPERSEDED),
                record.orElse(RecordField.ALIASES, Layouts::readAliases, List.of()));
    }

    private static List<String> readHashes(FieldReader in) {
        long present = in.fixed(1);
        List<String> hashes = new ArrayList<>();
        for (int i = 0; i < Byte.SIZE; i++) {
            hashes.add((present & 1L << i) == 0 ? "" : HexFormat.of().formatHex(in.raw(Compaction.HASH_DIGITS / 2)));
        }
        return hashes;
    }

    private static Status readStatus(FieldReader in, int kind) {
        if (kind < COMPLETED.size()) {
            return new Status.Completed(COMPLETED.get(kind), in.optionalText(), null, 0);
        }
        return switch (kind) {
            case FAILED -> new Status.Failed();
            case CANCELLED -> new Status.Cancelled();
            default -> throw new IllegalArgumentException("not a kind of compact record");
        };
    }
}
