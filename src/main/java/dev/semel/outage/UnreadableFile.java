package dev.semel.outage;

/** A file of which no row can be trusted. The message says why, and what to do. */
public final class UnreadableFile extends RuntimeException {
    private static final long serialVersionUID = 1;

    UnreadableFile(String message) {
        super(message, null, false, false);
    }
}
