package dev.semel.simulation;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.State;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/** The parties of one schedule. Every choice that any of them makes comes from one seed. */
final class World {
    static final long STRIDE = 700;

    private static final long LONGEST_RESTART = 3_000;
    private static final long TIME_TO_REST = 120_000;
    private static final long SMALLEST_JUMP = 400;
    private static final long BETWEEN_JUMPS = 2_000;

    final Clock clock = new Clock();
    final RandomGenerator random;
    final Story story;
    final Weather weather;
    final Route route;
    final Checks checks;
    final Records records = new Records(this);
    final FakeTarget target = new FakeTarget(this);
    final Referee referee = new Referee(this);
    final List<FakeProcess> sidecars = new ArrayList<>();
    final History history = new History(clock);
    final DeliveryReferee deliveries = new DeliveryReferee(this);

    /** The operator's process, which never fails, so that somebody sees each jump of the ledger's clock. */
    final Timekeeper console;

    Edition edition = Edition.FIRST;
    private final NoKeyReferee noKeyReferee = new NoKeyReferee(this);
    private long jumpedAt;
    private int lives;
    private boolean anyDied;

    World(long seed, Story story) {
        this.story = story;
        story.begin(clock);
        random = new SplittableRandom(seed);
        route = Route.draw(seed, random);
        weather = new Weather(random, story, route.plot());
        story.tell(route::toString);
        checks = new Checks(this, seed);
        console = new Timekeeper(this);
        if (route.plot() == Plot.CLOCKS) {
            watchClock();
        }
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            sidecars.add(new FakeProcess(this, lives++));
        }
    }

    private void watchClock() {
        clock.timer(Timekeeper.LOOKS_EVERY, () -> {
            console.new Look().run().hear();
            // What it saw is published at once.
            console.new Look().run().hear();
            watchClock();
        });
    }

    /** From under a second to minutes, forward or back. */
    long anyJump() {
        return (random.nextBoolean() ? 1 : -1) * random.nextLong(SMALLEST_JUMP, 1L << random.nextInt(10, 19));
    }

    private void meddle() {
        if (route.delivery() != null && weather.strikes(Fault.LOSS_ACCEPTED)) {
            records.acceptLoss();
        }
        if (weather.strikes(Fault.ROUTES_EDITED)) {
            editRoutes();
        }
        if (clock.now() > jumpedAt + BETWEEN_JUMPS && weather.strikes(Fault.LEDGER_CLOCK_JUMPS)) {
            jumpedAt = clock.now();
            clock.timer(random.nextLong(STRIDE), () -> records.setClock(anyJump()));
        }
    }

    FakeProcess anySidecar() {
        return sidecars.get(random.nextInt(sidecars.size()));
    }

    void restart(FakeProcess dead) {
        anyDied = true;
        clock.message(
                random.nextLong(LONGEST_RESTART),
                () -> sidecars.set(sidecars.indexOf(dead), new FakeProcess(this, lives++)));
    }

    boolean hasAnyDied() {
        return anyDied;
    }

    /** Every sidecar stops before the first one starts with the new routes. */
    private void editRoutes() {
        edition = edition.edited(random);
        story.tell(() -> "the routes become " + edition);
        sidecars.forEach(FakeProcess::die);
    }

    void judge(Exchange answered) {
        referee.answered(answered);
        checks.answered(answered);
        if (route.plot() == Plot.NO_KEYS) {
            noKeyReferee.answered(answered);
        } else if (route.plot() == Plot.EVENTS) {
            new EventReferee(this).answered(answered);
        }
    }

    /** {@code before} is null for a new operation. */
    void judge(Operation before, Operation after) {
        Work reserved = history.reservedBy(before, after);
        if (reserved != null && route.plot() == Plot.NO_KEYS) {
            noKeyReferee.reserved(reserved, after, before == null);
        }
        if (route.plot() == Plot.EVENTS) {
            new EventReferee(this).stored(before, after);
        }
        if (route.delivery() != null) {
            deliveries.stored(before, after, reserved);
        }
        history.stored(before, after);
        referee.stored(before, after);
    }

    boolean runUntil(BooleanSupplier reached, long mostMillis) {
        for (long spent = 0; !reached.getAsBoolean(); spent += STRIDE) {
            if (spent >= mostMillis) {
                return false;
            }
            meddle();
            clock.advance(STRIDE);
        }
        return true;
    }

    void calmDown() {
        weather.calmDown();
        story.tell(() -> "the faults stop");
    }

    /** Lets the sidecars finish their work, and judges the ledger. */
    void rest() {
        if (!runUntil(this::isAtRest, TIME_TO_REST + records.setBack())) {
            referee.broken(Invariant.SETTLED_OR_LISTED, "work is still in flight long after the last fault");
        }
        referee.atRest();
    }

    private boolean isAtRest() {
        return clock.isQuiet() && sidecars.stream().allMatch(FakeProcess::isIdle) && !records.any(State.IN_FLIGHT);
    }
}
