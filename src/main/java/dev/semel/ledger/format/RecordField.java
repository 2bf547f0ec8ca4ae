package dev.semel.ledger.format;

/**
 * The fields of format 2. After its header a record is a row of them in any order, each a tag and a length-prefixed
 * value, and then the tag 0. A later release adds a field under a new tag, and gives it a default for older records.
 * A tag is never reused, and a value's layout never changes.
 */
enum RecordField {
    GENERATION(1),
    SUBJECT(2),
    REPEAT_OF(3),
    REVISION(4),
    HASHES(5),
    /** The summary and the source revision. */
    NOTES(6),
    SETTINGS(7),
    STATUS(8),
    LOCATION(9),
    TIMES(10),
    SENDS(11),
    APPROVAL(12),
    FLAGS(13),
    JOURNAL(15),
    OWED(16),
    ROUTINE(17),
    ASKED(18),
    ALIASES(19),
    PARAMETERS(20),
    PREVIOUS_PARAMETERS(21),
    ANSWER(22),
    /** With a ledger key, these stand in for the fields that {@link Encryption} names. */
    ENCRYPTED_NOTES(23),
    ENCRYPTED_PARAMETERS(24),
    ENCRYPTED_PREVIOUS_PARAMETERS(25),
    ENCRYPTED_ANSWER(26),
    HEADER_SLOT(27),
    STAMP(28),
    DELIVERY(50),
    /** Never stored: without a ledger key, no request is saved. */
    SAVED_REQUEST(51),
    ENCRYPTED_SAVED_REQUEST(52),
    READING(55),
    ENCRYPTED_READING(56),
    WEBHOOK(60),
    APPROVERS(61),
    TRACE(70),
    KEEP_RECORD(80),
    /** See {@link CompactLayout}. */
    COMPACT(81),
    /** Only in a compact record, which has no subject. */
    ACCOUNT(82),
    DENIALS(65),
    /** Those of the revisions before the previous one. */
    OLDER_PARAMETERS(66),
    ENCRYPTED_OLDER_PARAMETERS(67),
    /** The one field of a memo, which lies beside the record. */
    MEMO(68),
    ENCRYPTED_MEMO(69),
    EVENT(40);

    private final int tag;

    RecordField(int tag) {
        this.tag = tag;
    }

    int tag() {
        return tag;
    }
}
