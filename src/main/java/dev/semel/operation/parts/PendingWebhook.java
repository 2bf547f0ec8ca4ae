package dev.semel.operation.parts;

/**
 * A webhook that is owed, because the operation awaits approval or is unknown.
 *
 * @param raisedAt when the need arose, which names the message across its tries
 * @param dueAt when the next try is due
 */
public record PendingWebhook(long raisedAt, long dueAt, int tries) {}
