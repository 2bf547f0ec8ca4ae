package dev.semel.simulation;

import dev.semel.gate.Verdict;
import dev.semel.operation.Operation;
import dev.semel.operation.OperationId;
import dev.semel.operation.Reason;
import java.util.function.Consumer;

/** An agent that repeats one intent, whatever it is told, until it has a result. It may reword it on the way. */
final class FakeAgent {
    private static final int[] AMOUNTS = {50, 500, 900};
    private static final long PATIENCE = 8_000;
    private static final long LONGEST_PAUSE = 5_000;

    private final World world;
    private final Intent intent;
    private final Consumer<FakeAgent> recruit;

    /** For an intent that looks like an earlier one, the sidecar that answered that one; else null. */
    private final FakeProcess answeredLookAlike;

    private OperationId awaited;
    private int amount;
    private int memo;
    private int requests;
    private boolean asking;
    private boolean finished;

    /** {@code recruit} takes the agent of a later intent that looks like this one; null if there is to be none. */
    FakeAgent(World world, Intent intent, Consumer<FakeAgent> recruit) {
        this(world, intent, null, recruit);
    }

    private FakeAgent(World world, Intent intent, FakeProcess answeredLookAlike, Consumer<FakeAgent> recruit) {
        this.world = world;
        this.intent = intent;
        amount = intent.amount();
        this.answeredLookAlike = answeredLookAlike;
        this.recruit = recruit;
    }

    void askAfter(long millis) {
        world.clock.timer(millis, () -> {
            if (!world.weather.isCalm()) {
                ask();
            }
        });
    }

    /** Asks for what the ledger holds, as an agent would that was told that its parameters had changed. */
    void askAgainInCalm() {
        if (finished || asking) {
            return;
        }
        Operation held = world.records.occupant(intent.slot());
        if (held != null && !held.revision().digest().isEmpty()) {
            String[] amountAndMemo = held.revision().digest().split("/");
            amount = Integer.parseInt(amountAndMemo[0]);
            memo = Integer.parseInt(amountAndMemo[1]);
        }
        ask();
    }

    boolean isFinished() {
        return finished;
    }

    Intent intent() {
        return intent;
    }

    private void ask() {
        asking = true;
        requests++;
        if (intent.keyed() && world.weather.strikes(Fault.PARAMETERS_CHANGE)) {
            amount = world.random.nextBoolean() ? AMOUNTS[world.random.nextInt(AMOUNTS.length)] : amount;
            memo = world.random.nextInt(2);
        }
        FakeProcess sidecar = requests == 1 && answeredLookAlike != null ? answeredLookAlike : world.anySidecar();
        world.story.tell(() -> intent + " asks " + sidecar + " for amount/memo " + amount + "/" + memo);
        long askedAt = world.clock.now();
        FakeCaller caller = new FakeCaller(sidecar, verdict -> heard(verdict, sidecar, askedAt));
        long wait = world.weather.isCalm() || world.random.nextInt(4) > 0 ? 0 : 1_500;
        caller.send(FakeWrite.of(world.route, intent, amount, memo, clientKey(), wait), world.random.nextInt(3));
        boolean leaves = world.weather.strikes(Fault.CALLER_LEAVES);
        world.clock.timer(leaves ? world.random.nextLong(1L << world.random.nextInt(2, 13)) : PATIENCE, caller::hangUp);
    }

    private String clientKey() {
        return switch (world.route.clientKey()) {
            case NONE -> null;
            case PER_INTENT -> intent.keyed() ? intent.slot() : null;
            case PER_ATTEMPT -> Long.toHexString(world.random.nextLong());
        };
    }

    private void heard(Verdict verdict, FakeProcess sidecar, long askedAt) {
        asking = false;
        String resultId = resultIn(verdict);
        world.story.tell(() -> verdict == null
                ? intent + " hangs up"
                : intent + " is told " + verdict.reason() + (resultId == null ? "" : " with " + resultId));
        if (verdict != null) {
            world.story.count(verdict.reason());
            if (awaited == null
                    && (verdict.reason() == Reason.IN_FLIGHT || verdict.reason() == Reason.OUTCOME_UNKNOWN)) {
                awaited = verdict.operation().id();
            }
        }
        if (resultId != null) {
            boolean closedInTime = requests == 1 && !world.weather.hasLedgerFailed();
            world.referee.succeeded(intent, amount, resultId, answeredLookAlike != null && !closedInTime);
            if (awaited != null) {
                world.referee.waitedFor(awaited, verdict.operation().id());
            }
            boolean prompt = verdict instanceof Verdict.Original
                    && verdict.operation().sends().total() == 1
                    && world.clock.now() - askedAt < world.route.timeout();
            if (!intent.keyed() && requests == 1 && prompt && recruit != null) {
                recruit.accept(new FakeAgent(world, intent.lookAlike(), sidecar, null));
            }
        }
        finished = resultId != null || (verdict != null && verdict.reason() == Reason.CANCELLED);
        if (!finished) {
            askAfter(world.random.nextLong(world.random.nextBoolean() ? 50 : LONGEST_PAUSE));
        }
    }

    private static String resultIn(Verdict verdict) {
        if (verdict instanceof Verdict.Original original) {
            return original.answer().headers().first("Order");
        }
        if (verdict instanceof Verdict.Replay replay) {
            return String.valueOf(replay.answer().headers().first("Order"));
        }
        boolean completed = verdict != null && verdict.reason() == Reason.ALREADY_COMPLETED;
        return completed ? String.valueOf(verdict.operation().resultId()) : null;
    }
}
