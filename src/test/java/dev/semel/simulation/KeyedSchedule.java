package dev.semel.simulation;

import java.util.ArrayList;
import java.util.List;

/**
 * Intents that each have a key, or one agent and a request like no other: a storm of faults, then rest, then a calm in
 * which every intent must get its result.
 */
final class KeyedSchedule {
    private static final long LONGEST_STORM = 40_000;
    private static final long TIME_TO_FINISH = 60_000;

    private final World world;
    private final Reviewer reviewer;
    private final List<FakeAgent> agents = new ArrayList<>();

    KeyedSchedule(World world) {
        this.world = world;
        reviewer = new Reviewer(world);
    }

    void run() {
        storm();
        world.rest();
        if (world.route.delivery() != null) {
            deliverWithoutAgents();
        }
        finish();
        world.rest();
    }

    private void storm() {
        Intent first = new Intent(
                0,
                world.route.plot() == Plot.CLOCKS || world.route.delivery() != null || world.random.nextInt(4) > 0,
                null);
        int amount = world.random.nextInt(4) == 0 ? 50 : 500;
        begin(first, amount);
        if (world.random.nextInt(3) == 0) {
            begin(new Intent(1, true, first.keyed() && world.random.nextInt(3) == 0 ? first : null), amount);
        }
        if (world.route.approves() || world.random.nextBoolean()) {
            reviewer.dropIn();
        }
        long longest = LONGEST_STORM + (world.route.keyLocks() ? 0 : 2 * Route.LONGEST_RUN);
        world.runUntil(this::areAllFinished, world.random.nextLong(longest));
        world.calmDown();
    }

    private void begin(Intent intent, int amount) {
        for (int left = intent.keyed() ? 1 + world.random.nextInt(3) : 1; left > 0; left--) {
            FakeAgent agent = new FakeAgent(world, intent, amount);
            agents.add(agent);
            agent.askAfter(world.random.nextLong(world.random.nextInt(4) > 0 ? 5 : 10_000));
        }
    }

    /** A pause between tries may have grown as long as the storm was. */
    private void deliverWithoutAgents() {
        long until = world.clock.now() + 2 * (LONGEST_STORM + 2 * Route.LONGEST_RUN);
        while (!world.records.all().stream().allMatch(DeliveryReferee::isOver) && world.clock.now() < until) {
            world.records.all().forEach(reviewer::unblock);
            world.clock.advance(2 * World.STRIDE);
        }
        world.rest();
        world.deliveries.withoutAgents();
    }

    private void finish() {
        long until = world.clock.now() + TIME_TO_FINISH + world.records.setBack();
        while (!areAllFinished() && world.clock.now() < until) {
            agents.forEach(FakeAgent::askAgainInCalm);
            world.clock.advance(World.STRIDE);
            world.records.all().forEach(reviewer::unblock);
            world.clock.advance(World.STRIDE);
        }
        for (FakeAgent agent : agents) {
            if (!agent.isFinished()) {
                world.referee.broken(Invariant.NOTHING_SWALLOWED, agent.intent() + " never gets a result");
            }
        }
    }

    private boolean areAllFinished() {
        return agents.stream().allMatch(FakeAgent::isFinished);
    }
}
