package dev.semel.ledger;

/**
 * Something that is kept beside an operation only for people to read. No decision of Semel's rests on it, so it may be
 * lost. An operation has one of each kind, the latest.
 *
 * @param content JSON, with secrets masked
 */
public record Memo(Kind kind, long at, byte[] content) {
    /** There is room for the parameters of any request that needs no approval. */
    public static final int MOST_BYTES = 80 << 10;

    /** What it holds. The names are a stored format. */
    public enum Kind {
        /** An excerpt of an answer that is not stored for replays. Its time is when its attempt was reserved. */
        ANSWER,
        /** The parameters of a request that was held back although they differ; none if they are too large. */
        HELD
    }
}
