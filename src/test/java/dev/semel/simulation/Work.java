package dev.semel.simulation;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;

/** One first attempt, and the states that an operator could have seen it in. Times are true ones, or {@link Clock#NEVER}. */
final class Work {
    final Exchange sender;
    final long beganAt;
    long unknownAt = Clock.NEVER;
    long resultAt = Clock.NEVER;

    /** Earlier than {@link #resultAt} if a late answer replaced what an operator or a look-up had found. */
    long firstResultAt = Clock.NEVER;

    /** When it turned out to have had no effect. */
    long releasedAt = Clock.NEVER;

    /** When its request left for the target. */
    long sentAt = Clock.NEVER;

    /** The unknown whose missed-window it outlasted, and that it is listed as a possible duplicate of; or null. */
    OperationId outlasted;

    Work(Exchange sender, long beganAt) {
        this.sender = sender;
        this.beganAt = beganAt;
    }

    void follow(Operation before, Operation after, long now) {
        if (after.state() == State.UNKNOWN) {
            unknownAt = Math.min(unknownAt, now);
        } else if (after.state() == State.COMPLETED && (before == null || before.version() != after.version())) {
            resultAt = now;
            firstResultAt = Math.min(firstResultAt, now);
            releasedAt = Clock.NEVER;
        } else if (!after.state().mayHaveEffect()) {
            releasedAt = Math.min(releasedAt, now);
        }
    }

    AgentRequest request() {
        return sender.request;
    }

    boolean isCompleted() {
        return resultAt != Clock.NEVER;
    }

    boolean isOpen() {
        return !isCompleted() && releasedAt == Clock.NEVER;
    }

    boolean wasUnknown() {
        return unknownAt != Clock.NEVER;
    }

    @Override
    public String toString() {
        return "the attempt of " + sender;
    }
}
