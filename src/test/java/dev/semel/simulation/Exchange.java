package dev.semel.simulation;

import dev.semel.gate.CallerResult;
import dev.semel.operation.Reason;

/** One request and what became of it, as a bystander saw it. Times are true ones, or {@link Clock#NEVER}. */
final class Exchange {
    /** Within this time a sidecar without trouble has told the ledger what it knows, and clocks agree. */
    static final long SLACK = 100;

    final Intent intent;
    final AgentRequest request;
    final FakeProcess sidecar;
    final long waitMillis;
    final long sentAt;
    long arrivedAt = Clock.NEVER;

    /** When its caller hung up or cancelled. */
    long leftAt = Clock.NEVER;

    /** When the sidecar heard of that. */
    long noticedAt = Clock.NEVER;

    long answeredAt = Clock.NEVER;
    CallerResult verdict;

    /** If Semel makes it by itself, the number of the agent's request that it saved. */
    String saved;

    /** Null outside an event. */
    EventSchedule.Launch launch;

    /** Whether the verdict went into an open connection, where a caller that has cancelled does not read it. */
    boolean written;

    private final int number;

    Exchange(World world, Intent intent, AgentRequest request, long waitMillis) {
        this(world, intent, request, waitMillis, world.anySidecar());
    }

    Exchange(World world, Intent intent, AgentRequest request, long waitMillis, FakeProcess sidecar) {
        this.intent = intent;
        this.request = request;
        this.waitMillis = waitMillis;
        this.sidecar = sidecar;
        sentAt = world.clock.now();
        number = world.history.nextNumber();
    }

    void answer(CallerResult given, boolean open, long now) {
        verdict = given;
        written = open;
        answeredAt = now;
    }

    /** The id of the order that the verdict reports, or null. */
    String result() {
        if (verdict instanceof CallerResult.Original original) {
            return original.answer().headers().first("Order");
        }
        if (verdict instanceof CallerResult.Replay replay) {
            return replay.answer().headers().first("Order");
        }
        return got(Reason.ALREADY_COMPLETED) ? verdict.operation().resultId() : null;
    }

    boolean got(Reason reason) {
        return verdict != null && verdict.reason() == reason;
    }

    boolean isReplay() {
        return verdict instanceof CallerResult.Replay || got(Reason.ALREADY_COMPLETED);
    }

    boolean hasLeft() {
        return leftAt != Clock.NEVER;
    }

    boolean hasReadResult() {
        return !hasLeft() && result() != null;
    }

    /** When its sidecar stopped working on it. */
    long endedAt() {
        return Math.min(answeredAt, sidecar.diedAt());
    }

    /** Whether its sidecar froze, or had trouble with the ledger, before it could have recorded everything. */
    boolean isStalled() {
        return sidecar.wasStalled(sentAt, lastNews() + SLACK);
    }

    boolean isOrphaned() {
        return sidecar.diedAt() != Clock.NEVER && sidecar.diedAt() <= lastNews() + SLACK;
    }

    boolean isTroubled() {
        return isStalled() || isOrphaned();
    }

    private long lastNews() {
        return hasLeft() ? Math.max(answeredAt, noticedAt) : answeredAt;
    }

    @Override
    public String toString() {
        return "request " + number + " of " + intent;
    }
}
