package dev.semel.ledger.format;

import dev.semel.ledger.Memo;
import dev.semel.operation.parts.OperationId;
import java.util.Optional;

/** A memo is stored as a row of one field, which is encrypted like those of its operation's record. */
public final class MemoFormat {
    private MemoFormat() {}

    public static byte[] encode(OperationId id, Memo memo, Encryption encryption) {
        TaggedFields fields = new TaggedFields();
        fields.put(RecordField.MEMO, out -> out.number(memo.at()).blob(memo.content()));
        encryption.seal(fields, RecordField.MEMO, id);
        return fields.write(new byte[0]);
    }

    /** Nothing if there are no bytes, or they are damaged or under a key that this process lacks. */
    public static Optional<Memo> decode(OperationId id, Memo.Kind kind, byte[] bytes, Encryption encryption) {
        if (bytes.length == 0) {
            return Optional.empty();
        }
        try {
            TaggedFields fields = new TaggedFields();
            fields.read(new FieldReader(bytes, 0));
            encryption.open(fields, id);
            return Optional.ofNullable(fields.optional(RecordField.MEMO, in -> new Memo(kind, in.number(), in.blob())));
        } catch (IllegalArgumentException | TaggedFields.UnknownField unreadable) {
            return Optional.empty();
        }
    }
}
