package dev.semel.simulation;

import static dev.semel.simulation.Exchange.SLACK;

import dev.semel.gate.CallerResult;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;

/** Checks what becomes of identical requests without a key. It never reads what Semel notes about debts. */
final class NoKeyReferee {
    private final World world;
    private final Routines routines;
    private final QuestionReferee questions;

    NoKeyReferee(World world) {
        this.world = world;
        routines = new Routines(world);
        questions = new QuestionReferee(world, routines);
    }

    /** Judges a verdict, whether or not its caller is there to read it. */
    void answered(Exchange exchange) {
        Work work = world.history.workOf(exchange.verdict.operation());
        if (work != null && !work.request().hasCallerOf(exchange.request)) {
            broken(Invariant.OWN_ANSWER, exchange + " was shown " + work + ", of another caller");
        }
        if (exchange.got(Reason.POSSIBLE_RETRY)) {
            questions.asked(exchange);
            return;
        }
        boolean held = exchange.isReplay() || exchange.got(Reason.IN_FLIGHT) || exchange.got(Reason.OUTCOME_UNKNOWN);
        if (!held || work.sender == exchange) {
            return;
        }
        if (!work.request().equals(exchange.request)) {
            broken(Invariant.OWN_ANSWER, exchange + " was taken for " + work + ", which is not identical");
        } else if (routines.surelyHolds(exchange.request, exchange.arrivedAt)) {
            broken(Invariant.HELD_ON_EVIDENCE, exchange + " is routine, but was held");
        } else if (exchange.isReplay()) {
            replayed(exchange, work);
        } else {
            turnedAway(exchange, work);
        }
    }

    private void replayed(Exchange exchange, Work work) {
        long arrivedAt = exchange.arrivedAt;
        long repeatWindow = world.route.repeatWindow();
        boolean waitedForIt = exchange.waitMillis > 0 && arrivedAt <= work.resultAt;
        if (waitedForIt || (repeatWindow > 0 && arrivedAt < work.resultAt + repeatWindow + SLACK)) {
            return;
        }
        Debts debts = new Debts(world, work, exchange);
        Work voiding = debts.voidedBefore(arrivedAt);
        boolean metDoubt = work.wasUnknown() && arrivedAt <= work.resultAt;
        if (voiding != null) {
            broken(Invariant.NOTHING_SWALLOWED, exchange + " was replayed an answer that " + voiding + " made stale");
        } else if (!metDoubt && !debts.mayBeOwedAt(arrivedAt)) {
            broken(Invariant.NOTHING_SWALLOWED, exchange + " got the answer to " + work + ", which nobody was owed");
        } else if (work.sender.intent != exchange.intent) {
            world.story.count(Sight.DEBT_PAID_TO_ANOTHER_INTENT);
        }
    }

    private void turnedAway(Exchange exchange, Work work) {
        long window = Math.max(world.route.missedWindow(), world.route.repeatWindow());
        if (exchange.arrivedAt > Math.min(work.resultAt, work.releasedAt)) {
            broken(Invariant.HELD_ON_EVIDENCE, exchange + " was turned away after " + work + " had ended");
        } else if (exchange.arrivedAt > work.unknownAt + window + SLACK) {
            broken(Invariant.HELD_ON_EVIDENCE, exchange + " was held for " + work + " past the missed-window");
        }
        boolean told = exchange.verdict instanceof CallerResult.Held held
                && held.reason() == Reason.IN_FLIGHT
                && held.retryInMillis() == CallerResult.Held.NO_RETRY;
        boolean overlaps = exchange.got(Reason.IN_FLIGHT) && new Debts(world, work, exchange).surelyOverlaps(exchange);
        if (overlaps && !told) {
            broken(Invariant.NOTHING_SWALLOWED, exchange + " overlapped " + work + ", and was not told so");
        } else if (told && exchange.arrivedAt > work.beganAt + Debts.TOGETHER + SLACK) {
            broken(Invariant.ONE_EFFECT, exchange + " may be a retry of " + work + ", but was told that it overlaps");
        } else if (told) {
            world.story.count(Sight.OVERLAP);
        }
    }

    /** Judges the ledger's consent to send a request as new work. */
    void reserved(Work work, Operation operation, boolean opened) {
        Exchange exchange = work.sender;
        if (routines.mayHold(exchange.request, exchange.arrivedAt)) {
            world.story.count(Sight.ROUTINE);
            return;
        }
        Work earlier = world.history.latest(exchange.request);
        if (earlier != null && !wasThereFirst(exchange, operation, earlier) && mustHold(earlier, exchange)) {
            broken(Invariant.ONE_EFFECT, exchange + " goes out while " + earlier + " is open or owed");
        }
        boolean besideDoubt = earlier != null && earlier.isOpen();
        if (besideDoubt) {
            world.story.count(Sight.UNKNOWN_OUTLASTED);
            work.outlasted = operation.repeatOf();
        }
        // A request that failed before is its own record's retry, and is not asked whose else it may be.
        if (opened && (questions.goesOut(exchange) || besideDoubt) && operation.repeatOf() == null) {
            broken(Invariant.SETTLED_OR_LISTED, exchange + " is not listed as a possible duplicate");
        }
    }

    /** Whether it is the retry of an unknown, and came before the work that is listed as that one's possible duplicate. */
    private static boolean wasThereFirst(Exchange exchange, Operation operation, Work other) {
        return operation.id().equals(other.outlasted) && exchange.arrivedAt < other.sender.arrivedAt;
    }

    private boolean mustHold(Work earlier, Exchange exchange) {
        long now = world.clock.now();
        // A window begins when a sidecar learns something, which the ledger may store much later.
        long lag = world.weather.hasStalled() ? FakeLedger.LATEST_WRITE : 0;
        if (earlier.isOpen()) {
            return now + lag + SLACK < earlier.unknownAt + world.route.missedWindow();
        }
        return earlier.isCompleted()
                && (now + lag + SLACK < earlier.resultAt + world.route.repeatWindow()
                        || new Debts(world, earlier, exchange).isSurelyOwed(exchange.arrivedAt, now + lag, exchange));
    }

    private void broken(Invariant invariant, String how) {
        world.referee.broken(invariant, how);
    }
}
