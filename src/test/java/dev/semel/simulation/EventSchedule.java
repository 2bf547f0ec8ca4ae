package dev.semel.simulation;

import dev.semel.operation.Reason;
import dev.semel.operation.parts.Subject;
import java.util.ArrayList;
import java.util.List;

/**
 * Events whose runs die at any step and start again from the first. An event places orders, sets and resets a state,
 * polls, and writes a comment that each run words anew. Its last run comes in the calm, and must get every result.
 */
final class EventSchedule {
    private static final long LONGEST_STORM = 60_000;
    private static final long TIME_TO_FINISH = 180_000;
    private static final long PATIENCE = 8_000;
    private static final int COMMENT = 9;

    /** With the last run, that makes as many rewordings as one write is asked about. */
    private static final int MOST_RUNS_IN_STORM = 3;

    private final World world;
    private final List<Job> jobs = new ArrayList<>();
    private int runs;

    EventSchedule(World world) {
        this.world = world;
    }

    /** Whose request it is. */
    record Launch(int event, int run) {
        Subject.InEvent traits(AgentRequest request) {
            Subject.Change change = request.method().equals("PATCH") ? Subject.Change.SETS : Subject.Change.ACTS;
            return new Subject.InEvent(
                    "event " + event, true, "", "", "", "", change, List.of(), null, List.of("run " + run), List.of());
        }
    }

    void run() {
        for (int event = world.random.nextInt(2); event >= 0; event--) {
            List<AgentRequest> steps = steps(event);
            if (world.random.nextInt(3) == 0) {
                jobs.add(new Job(event, List.copyOf(steps)));
            }
            // Only one worker comments, because two that reword at the same instant may both be sent.
            steps.add(
                    world.random.nextInt(steps.size()), AgentRequest.of("POST", "/comments", 10 * event + COMMENT, 50));
            jobs.add(new Job(event, steps));
        }
        jobs.forEach(Job::begin);
        world.runUntil(this::areAllIdle, world.random.nextLong(LONGEST_STORM));
        world.calmDown();
        world.runUntil(this::areAllIdle, TIME_TO_FINISH);
        world.rest();
        finish();
        world.rest();
    }

    private List<AgentRequest> steps(int event) {
        List<AgentRequest> steps = new ArrayList<>();
        boolean polls = world.random.nextInt(4) == 0;
        for (int left = polls ? 6 : 2 + world.random.nextInt(3); left > 0; left--) {
            int choice = polls ? 0 : world.random.nextInt(2);
            steps.add(
                    polls || world.random.nextInt(3) == 0
                            ? AgentRequest.of("POST", AgentRequest.ORDERS, 10 * event + choice, 50)
                            : AgentRequest.of("PATCH", "/issue", 10 * event + 2 + choice, 50 + choice));
        }
        return steps;
    }

    private void finish() {
        Reviewer reviewer = new Reviewer(world);
        jobs.forEach(Job::beginLast);
        for (long spent = 0; !areAllIdle() && spent < TIME_TO_FINISH; spent += World.STRIDE) {
            world.clock.advance(World.STRIDE);
            world.records.all().forEach(reviewer::unblock);
        }
        if (!areAllIdle()) {
            world.referee.broken(Invariant.NOTHING_SWALLOWED, "the last run of an event never gets its results");
        }
    }

    private boolean areAllIdle() {
        return jobs.stream().allMatch(job -> job.launch == null);
    }

    /** The runs of one worker, one after another. */
    private final class Job {
        private final int event;
        private final List<AgentRequest> steps;
        private int runsLeft = 1 + world.random.nextInt(MOST_RUNS_IN_STORM);
        private boolean last;
        private Launch launch;

        Job(int event, List<AgentRequest> steps) {
            this.event = event;
            this.steps = steps;
        }

        void beginLast() {
            last = true;
            runsLeft = 1;
            begin();
        }

        void begin() {
            launch = runsLeft-- > 0 && (last || !world.weather.isCalm()) ? new Launch(event, ++runs) : null;
            if (launch != null) {
                take(0);
            }
        }

        private void take(int step) {
            if (step == steps.size() || (!last && (world.weather.isCalm() || world.random.nextInt(8) == 0))) {
                begin();
            } else {
                world.clock.timer(world.random.nextLong(world.random.nextBoolean() ? 50 : 2_000), () -> ask(step));
            }
        }

        private void ask(int step) {
            AgentRequest request = steps.get(step);
            boolean comments = request.subject() % 10 == COMMENT;
            Intent intent = new Intent(request.subject(), true, null);
            Exchange exchange = new Exchange(world, intent, comments ? request.withProse(launch.run(), 0) : request, 0);
            exchange.launch = launch;
            new FakeCaller(world, exchange, verdict -> {
                        // To send a comment again would be to say that it is a separate one.
                        boolean over = comments || exchange.hasReadResult() || exchange.got(Reason.CANCELLED);
                        take(over ? step + 1 : step);
                    })
                    .send(null, PATIENCE);
        }
    }
}
