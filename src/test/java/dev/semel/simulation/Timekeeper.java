package dev.semel.simulation;

import dev.semel.ledger.LedgerClock;

/** One process's clocks: its machine's two, which may each go wrong, and the real reckoning of the ledger's. */
final class Timekeeper {
    static final long LOOKS_EVERY = 1_000;

    /** As the Redis store has it. */
    private static final long SHORTEST_SUSPENSION = 1_000;

    final LedgerClock reckoning;

    private final World world;
    private String lastRead;
    private long slept;
    private long sleptUntil;

    /** The wall clock less the steady one: now, and when the ledger's was last read. */
    private long wallOffset;

    private long wallOffsetAtLook;

    Timekeeper(World world) {
        this.world = world;
        reckoning = new LedgerClock(this::steady, () -> steady() + wallOffset);
        // The first reading has been on its way for a while.
        long age = world.random.nextLong(Route.CLOCK_ERROR + 1);
        lastRead = world.records.steps();
        reckoning.hear(lastRead, world.records.time() - age, world.records.highest() - age, steady() - age, null);
    }

    long steady() {
        return Math.max(world.clock.now(), sleptUntil) - slept;
    }

    /** The steady clock stands still meanwhile. */
    void sleep(long millis) {
        sleptUntil = world.clock.now() + millis;
        slept += millis;
        wallOffset += millis;
    }

    void setWallClock(long by) {
        wallOffset += by;
    }

    boolean mayHaveSlept() {
        return Math.abs(wallOffset - wallOffsetAtLook) > SHORTEST_SUSPENSION;
    }

    /** One look at the store's clock, in its three steps. */
    final class Look {
        private final long asked = steady();
        private final long wallOffsetBefore = wallOffset;
        private final String toPublish = reckoning.toPublish();
        private final String basis = lastRead;
        private String steps;
        private long time;
        private long highest;

        Look run() {
            steps = world.records.publish(basis, toPublish);
            time = world.records.time();
            highest = world.records.highest();
            return this;
        }

        void hear() {
            lastRead = steps;
            reckoning.hear(steps, time, highest, asked, null);
            wallOffsetAtLook = wallOffsetBefore;
        }
    }
}
