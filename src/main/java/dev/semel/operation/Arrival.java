package dev.semel.operation;

import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.OperationId;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a request beside its content.
 *
 * @param at when it began to arrive
 * @param waits whether its caller will wait for an attempt that is in flight
 * @param boundTo what it has sent or waited for, and so belongs to whatever is owed
 * @param resembles an operation in doubt that it may be a changed retry of
 * @param turnedAwayFrom the operation that its connection was last told to come back for
 */
public record Arrival(
        long at,
        boolean waits,
        @Nullable Bond boundTo,
        @Nullable OperationId resembles,
        @Nullable OperationId turnedAwayFrom) {
    /** An operation, or only one attempt of it with its resends. */
    public record Bond(OperationId id, @Nullable AttemptHistory attempt) {}

    public static Arrival at(long time) {
        return new Arrival(time, false, null, null, null);
    }

    public Arrival seenAt(long time) {
        return new Arrival(time, waits, boundTo, resembles, turnedAwayFrom);
    }

    public Arrival bound(@Nullable OperationId id) {
        return new Arrival(at, waits, id == null ? null : new Bond(id, null), resembles, turnedAwayFrom);
    }

    /** Should the attempt have no effect, an identical request may take the record over. Without a key, that is other work. */
    public Arrival sending(Operation reserved, boolean keyed) {
        return new Arrival(
                at, waits, new Bond(reserved.id(), keyed ? null : reserved.sends()), resembles, turnedAwayFrom);
    }

    public Arrival resembling(OperationId id) {
        return new Arrival(at, waits, boundTo, id, turnedAwayFrom);
    }

    public boolean isBoundTo(Operation operation) {
        return boundTo != null
                && operation.id().equals(boundTo.id)
                && (boundTo.attempt == null || operation.sends().continues(boundTo.attempt));
    }
}
