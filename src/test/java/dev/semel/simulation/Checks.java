package dev.semel.simulation;

import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.ledger.Pauses;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Reading;
import dev.semel.policy.route.Precondition;
import dev.semel.policy.route.UnusableRequest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The precondition and the pauses of some schedules, with their referee. The precondition is false while the intent is
 * on hold at the target, and for good once it has its order. So a write's own effect makes it false.
 */
final class Checks {
    static final String PATH = "/state";

    private static final long STOPS_WITHIN = 2_000;
    private static final long LONGEST_SPELL = 8_000;

    final boolean hasPrecondition;
    final boolean hasPauses;

    private final World world;

    /** When the target last said "true" for a reference, if nothing has used or outdated that since. */
    private final Map<String, Long> heldAt = new HashMap<>();

    private final Set<String> foundOnHold = new HashSet<>();
    private boolean onHold;
    private Pauses pauses = Pauses.NONE;
    private long pausedAt = Clock.NEVER;

    /** The seed's last digit decides, so that other seeds draw just what they would without this. */
    Checks(World world, long seed) {
        this.world = world;
        Plot plot = world.route.plot();
        boolean keyed = plot != Plot.NO_KEYS && plot != Plot.EVENTS;
        hasPrecondition = keyed && seed % 10 == 2;
        hasPauses = keyed && plot != Plot.CLOCKS && (seed % 10 == 4 || seed % 20 == 2);
        if (hasPrecondition || hasPauses) {
            meddle();
        }
    }

    private void meddle() {
        world.clock.timer(world.random.nextLong(LONGEST_SPELL), () -> {
            boolean calm = world.weather.isCalm();
            onHold = !calm && world.random.nextInt(3) == 0;
            boolean paused = hasPauses && !calm && world.random.nextInt(3) == 0;
            if (paused != pauses.has(null)) {
                pauses = pauses.with(new Pauses.Change(null, paused, "reviewer", "", world.records.time()));
                pausedAt = paused ? world.clock.now() : Clock.NEVER;
            }
            world.story.tell(() -> "on hold at the target: " + onHold + "; paused: " + paused);
            if (!calm) {
                meddle();
            }
        });
    }

    Pauses pauses() {
        return pauses;
    }

    Optional<Precondition> precondition(Intent intent) {
        return hasPrecondition ? Optional.of(new FakePrecondition(intent, world.route.timeout())) : Optional.empty();
    }

    private record FakePrecondition(Intent intent, long timeout) implements Precondition {
        @Override
        public Request call(OperationId id) {
            Headers asked = Headers.of("Reference", id.reference(), "Intent", String.valueOf(intent.number()));
            return new Request("GET", true, FakeWrite.DESTINATION, PATH, asked, FakeWrite.EMPTY);
        }

        @Override
        public Reading read(OperationId id, Response answer, long now) throws UnusableRequest {
            if (answer.status() != 200) {
                throw new UnusableRequest("401");
            }
            return new Reading(now, answer.headers().first("Holds").equals("true"), PATH, 200, FakeWrite.EMPTY);
        }
    }

    /** The target's answer to a read. */
    Response serve(Headers read) {
        if (world.weather.strikes(Fault.LOOK_UP_FAILS)) {
            return new Response(401, "", Headers.NONE, FakeWrite.EMPTY);
        }
        String reference = read.first("Reference");
        int intent = Integer.parseInt(read.first("Intent"));
        boolean done = world.target.orders().stream().anyMatch(order -> order.intent() == intent);
        if (onHold) {
            foundOnHold.add(reference);
        } else if (done) {
            world.story.count(Sight.READ_ITS_OWN_EFFECT);
        } else {
            heldAt.put(reference, world.clock.now());
        }
        return new Response(200, "", Headers.of("Holds", String.valueOf(!onHold && !done)), FakeWrite.EMPTY);
    }

    void approved(String reference) {
        heldAt.remove(reference);
    }

    void sending(Headers write) {
        long now = world.clock.now();
        if (now - STOPS_WITHIN - Route.CLOCK_ERROR > pausedAt) {
            world.referee.broken(Invariant.STOPPED, "a write left " + (now - pausedAt) + " ms into a pause");
        }
        if (!hasPrecondition || write.first("Resend").equals("true")) {
            return;
        }
        Long read = heldAt.remove(write.first("Reference"));
        long oldest = world.route.timeout() + Reading.FRESH_MILLIS + Route.CLOCK_ERROR;
        if (read == null || (now - read > oldest && world.route.plot() != Plot.CLOCKS)) {
            world.referee.broken(Invariant.CHECKED, "a write left with no fresh reading that held");
        }
    }

    /** Whether this change says that the precondition was false. */
    static boolean failedIn(Operation before, Operation after) {
        return after.endsWith(JournalEntry.Kind.PRECONDITION_FAILED)
                && (before == null || before.version() != after.version());
    }

    void answered(Exchange exchange) {
        if (exchange.got(Reason.PRECONDITION_FAILED)
                && !foundOnHold.contains(exchange.verdict.operation().id().reference())) {
            world.referee.broken(Invariant.NO_FALSE_REFUSAL, exchange + " was refused for its own write's effect");
        }
    }
}
