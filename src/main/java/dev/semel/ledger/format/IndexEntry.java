package dev.semel.ledger.format;

import dev.semel.operation.parts.OperationId;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * One member of a store's index, which is a single set of byte strings in their natural order:
 *
 * <pre>
 * list:     topic (6 bytes) | state (1) | hash of the route (3)
 * position: time (6) | slot (16) | expiry (6) | generation (8, without a key)
 * </pre>
 *
 * A lease is all that an operation in flight has, which keeps a reservation cheap. So that listing still finds it, it
 * ends with the operation's {@code since} (6) and the topic of its intent, or else of its event (6).
 */
public record IndexEntry(byte[] bytes) {
    static final int TOPIC_LENGTH = 6;
    public static final int LIST_LENGTH = 10;
    public static final int TIME_LENGTH = 6;
    /** The time that stands for "never". Its first byte is less than 0xff, so that byte bounds every list. */
    public static final long END_OF_TIME = (1L << 47) - 1;

    private static final int SLOT_AT = LIST_LENGTH + TIME_LENGTH;
    private static final int EXPIRY_AT = SLOT_AT + 16;
    private static final int GENERATION_AT = EXPIRY_AT + TIME_LENGTH;
    private static final int LEASE_TAIL = TIME_LENGTH + TOPIC_LENGTH;

    /** The part of a position that follows its time. */
    static byte[] name(OperationId id, long expiresAt) {
        return new FieldWriter(GENERATION_AT - SLOT_AT + id.generation().length() / 2)
                .raw(HexFormat.of().parseHex(id.slot()))
                .fixed(bounded(expiresAt), TIME_LENGTH)
                .raw(HexFormat.of().parseHex(id.generation()))
                .done();
    }

    static IndexEntry of(long topic, int stateAndRoute, long time, byte[] name) {
        FieldWriter list = new FieldWriter(SLOT_AT + name.length)
                .fixed(topic, TOPIC_LENGTH)
                .fixed(stateAndRoute, Integer.BYTES);
        return new IndexEntry(list.fixed(bounded(time), TIME_LENGTH).raw(name).done());
    }

    static IndexEntry lease(long topic, long end, byte[] name, long since, long listedTopic) {
        FieldWriter rest = new FieldWriter(name.length + LEASE_TAIL).raw(name).fixed(bounded(since), TIME_LENGTH);
        return of(topic, 0, end, rest.fixed(listedTopic, TOPIC_LENGTH).done());
    }

    static long bounded(long time) {
        return Math.max(0, Math.min(time, END_OF_TIME));
    }

    /** Comes after every position of an earlier time, and before all others. */
    public static byte[] before(long time) {
        return time > END_OF_TIME
                ? new byte[] {-1}
                : new FieldWriter(TIME_LENGTH).fixed(bounded(time), TIME_LENGTH).done();
    }

    public static long timeOf(byte[] position) {
        return new FieldReader(position, 0).fixed(TIME_LENGTH);
    }

    public static boolean isPosition(byte[] candidate) {
        int extra = candidate.length - (GENERATION_AT - LIST_LENGTH);
        return (extra == 0 || extra == Long.BYTES || extra == LEASE_TAIL || extra == LEASE_TAIL + Long.BYTES)
                && candidate[0] >= 0;
    }

    public long topic() {
        return field(0, TOPIC_LENGTH);
    }

    public byte[] position() {
        return Arrays.copyOfRange(bytes, LIST_LENGTH, bytes.length);
    }

    public long time() {
        return field(LIST_LENGTH, TIME_LENGTH);
    }

    public long expiresAt() {
        return field(EXPIRY_AT, TIME_LENGTH);
    }

    public OperationId id() {
        boolean isLease = bytes.length >= GENERATION_AT + LEASE_TAIL;
        return new OperationId(
                HexFormat.of().formatHex(bytes, SLOT_AT, EXPIRY_AT),
                HexFormat.of().formatHex(bytes, GENERATION_AT, bytes.length - (isLease ? LEASE_TAIL : 0)));
    }

    /** The entry that a lease's operation would have in the list of its intent or event. */
    public IndexEntry leaseBySince() {
        int tail = bytes.length - LEASE_TAIL;
        return of(
                field(tail + TIME_LENGTH, TOPIC_LENGTH),
                0,
                field(tail, TIME_LENGTH),
                Arrays.copyOfRange(bytes, SLOT_AT, tail));
    }

    private long field(int at, int width) {
        return new FieldReader(bytes, at).fixed(width);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof IndexEntry that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }
}
