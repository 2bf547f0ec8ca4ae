package dev.semel.ledger.format;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of a record's {@link RecordField}s. Reading throws {@link IllegalArgumentException} for damaged bytes. */
final class TaggedFields {
    private static final int END = 0;
    private static final int USUAL_FIELD = 256;
    private static final Map<Integer, RecordField> BY_TAG =
            Arrays.stream(RecordField.values()).collect(Collectors.toUnmodifiableMap(RecordField::tag, field -> field));

    private final Map<RecordField, byte[]> values = new EnumMap<>(RecordField.class);
    private final FieldWriter scratch = new FieldWriter(USUAL_FIELD);

    /** A field that this release does not know, and that may forbid a send. */
    static final class UnknownField extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Adds the fields that fill the rest of the input. */
    void read(FieldReader in) {
        for (int tag = in.integer(); tag != END; tag = in.integer()) {
            RecordField field = BY_TAG.get(tag);
            if (field == null) {
                throw new UnknownField();
            }
            values.put(field, in.blob());
        }
        in.end();
    }

    byte[] write(byte[] header) {
        int length = header.length + FieldWriter.lengthOf(END);
        for (Map.Entry<RecordField, byte[]> field : values.entrySet()) {
            int size = field.getValue().length;
            length += FieldWriter.lengthOf(field.getKey().tag()) + FieldWriter.lengthOf(size) + size;
        }
        FieldWriter out = new FieldWriter(length).raw(header);
        values.forEach((field, value) -> out.number(field.tag()).blob(value));
        return out.number(END).done();
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    void put(RecordField field, Consumer<FieldWriter> value) {
        value.accept(scratch);
        values.put(field, scratch.take());
    }

    /** The counterpart of {@link #optional}. */
    <T> void putOptional(RecordField field, @Nullable T value, BiConsumer<FieldWriter, T> writer) {
        if (value != null) {
            put(field, out -> writer.accept(out, value));
        }
    }

    /** The counterpart of {@link #orElse}. */
    <T> void putUnless(RecordField field, T value, T absent, BiConsumer<FieldWriter, T> writer) {
        putOptional(field, value.equals(absent) ? null : value, writer);
    }

    void putBytes(RecordField field, byte @Nullable [] value) {
        if (value != null) {
            values.put(field, value);
        }
    }

    void remove(RecordField field) {
        values.remove(field);
    }

    byte @Nullable [] bytes(RecordField field) {
        return values.get(field);
    }

    <T> T required(RecordField field, Function<FieldReader, T> reader) {
        T value = optional(field, reader);
        if (value == null) {
            throw new IllegalArgumentException("a field is missing");
        }
        return value;
    }

    <T> T orElse(RecordField field, Function<FieldReader, T> reader, T absent) {
        T value = optional(field, reader);
        return value == null ? absent : value;
    }

    <T> @Nullable T optional(RecordField field, Function<FieldReader, T> reader) {
        byte[] bytes = values.get(field);
        if (bytes == null) {
            return null;
        }
        FieldReader in = new FieldReader(bytes, 0);
        T value = reader.apply(in);
        in.end();
        return value;
    }
}
