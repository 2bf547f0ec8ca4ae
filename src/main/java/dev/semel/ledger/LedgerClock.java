package dev.semel.ledger;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A store's clock, carried on between its readings by this machine's steady clock. Where the two disagree, the store's
 * has jumped or this machine was suspended. Such steps are published in the store, for processes that start later.
 */
public final class LedgerClock {
    public static final long TIMELY_WITHIN = 1_000;

    static final long SMALLEST_STEP = 250;
    private static final long DAY = 24 * 3_600_000L;
    private static final long STEPS_KEPT_FOR = 30 * DAY;

    private final LongSupplier steady;
    private final LongSupplier wall;
    private @Nullable Offset offset;
    private long shown;

    /** The steps as this process saw them, after those from before it started. */
    private ClockSteps seen = ClockSteps.NONE;
    /** The steps as the store holds them. */
    private ClockSteps stored = ClockSteps.NONE;
    /** The same, with the {@link #unpublished} merged in. */
    private ClockSteps published = ClockSteps.NONE;

    private ClockSteps unpublished = ClockSteps.NONE;
    /** The published steps that {@link #offset} already reflects. */
    private ClockSteps reflected = ClockSteps.NONE;

    private SetBacks setBacks = SetBacks.NONE;
    private SetBacks storedSetBacks = SetBacks.NONE;
    /** What the store has told, which may include a jump that this process has yet to see. */
    private SetBacks told = SetBacks.NONE;

    private String storedText = "";

    private long wallOffset;
    private long slept;
    private long sleptAt;

    /** The bounds of the store's time less the steady time. */
    public record Offset(long low, long high) {}

    /** What a process leaves to the next on its machine, which can then tell a step that nobody was there to see. */
    public record Anchor(Offset offset, int stepsHash) {}

    /** {@code steady} gives milliseconds that are never set. */
    public LedgerClock(LongSupplier steady) {
        this(steady, steady);
    }

    /** For a store on another clock than {@code wall}, which then tells for how long this machine may have been suspended. */
    public LedgerClock(LongSupplier steady, LongSupplier wall) {
        this.steady = steady;
        this.wall = wall;
        wallOffset = wall.getAsLong() - steady.getAsLong();
    }

    public static long steadyMillis() {
        return Math.floorDiv(System.nanoTime(), 1_000_000);
    }

    /**
     * Whether a change may be stored: not if it was decided by a view of the clock that has since proved wrong. write.lua
     * has the same rule.
     *
     * @param mostDelay how long it can have waited for its turn
     */
    public static boolean isTimely(long decidedAt, long storeTime, long mostDelay) {
        return decidedAt - TIMELY_WITHIN <= storeTime && storeTime <= decidedAt + mostDelay + TIMELY_WITHIN;
    }

    /** Until the store has been read, this is the machine's time, and nothing that is decided by it is stored. */
    public synchronized long now() {
        if (offset == null) {
            return System.currentTimeMillis();
        }
        shown = Math.max(shown, steady.getAsLong() + offset.low());
        return shown;
    }

    /** See {@link Ledger#earliest}. */
    public synchronized long earliest(long since) {
        long now = now();
        return since + Math.min(seen.passedAtLeast(since, now), published.passedAtLeast(since, now));
    }

    /** See {@link Ledger#latest}. */
    public synchronized long latest(long since) {
        return now() + uncertainty() + setBacks.since(since);
    }

    /** See {@link Ledger#timeLeft}. */
    public synchronized long timeLeft(long from, long until) {
        long now = now() + uncertainty();
        return now < from - SMALLEST_STEP ? 0 : until - Math.max(from, now);
    }

    /**
     * Takes a reading of the store's clock.
     *
     * @param asked the steady time before which it was not made
     */
    public synchronized void learn(long time, long asked) {
        long answered = steady.getAsLong();
        Offset read = new Offset(time - answered, time - asked);
        Offset known = offset;
        noteSleep(answered);
        if (known == null) {
            offset = read;
        } else if (read.low() > known.high() + SMALLEST_STEP || read.high() < known.low() - SMALLEST_STEP) {
            // A suspension looks like a jump forward, and so hides as much of a jump back.
            long back = known.high() - read.low() + slept;
            if (back > SMALLEST_STEP) {
                setBacks = setBacks.after(new ClockSteps.Step(answered + known.high(), time), back, seen);
            }
            ClockSteps step = ClockSteps.NONE.plus(new ClockSteps.Step(asked + known.low(), time));
            seen = seen.plus(step).within(STEPS_KEPT_FOR, time);
            publish(step, time);
            slept = 0;
            offset = read;
            shown = 0;
        } else {
            offset = new Offset(clamp(known.low(), read), clamp(known.high(), read));
            // A reading that was on its way during the suspension says nothing about it.
            slept = asked > sleptAt ? 0 : slept;
            // A slow one can miss a jump.
            reflected = answered - asked <= SMALLEST_STEP ? published : reflected;
        }
        if (!told.spans().isEmpty()) {
            setBacks = told.merged(setBacks).within(STEPS_KEPT_FOR, seen, time);
            told = SetBacks.NONE;
        }
    }

    private void publish(ClockSteps own, long now) {
        ClockSteps merged = published.merged(reflected, own, now);
        unpublished = merged.equals(published) ? unpublished : unpublished.plus(own);
        published = merged.within(STEPS_KEPT_FOR, now);
        reflected = published;
    }

    private void noteSleep(long answered) {
        long gap = wall.getAsLong() - answered - wallOffset;
        wallOffset += gap;
        if (gap > SMALLEST_STEP) {
            slept += gap;
            sleptAt = answered;
        }
    }

    /** Takes what the store holds of the steps. Before the first reading, also what an earlier process left. */
    public synchronized void adopt(String text, @Nullable Anchor left) {
        if (!text.equals(storedText)) {
            storedText = text;
            storedSetBacks = SetBacks.parse(text);
            adoptSteps(ClockSteps.parse(text));
        }
        told = storedSetBacks;
        if (offset == null) {
            seen = published;
            reflected = published;
            setBacks = told;
            // If the steps have changed since, some other process was watching.
            offset = left != null && left.stepsHash() == text.hashCode() ? left.offset() : null;
        } else {
            published = published.within(STEPS_KEPT_FOR, now());
            seen = seen.within(STEPS_KEPT_FOR, now());
            setBacks = setBacks.within(STEPS_KEPT_FOR, seen, now());
        }
    }

    private void adoptSteps(ClockSteps steps) {
        if (steps.equals(stored)) {
            return;
        }
        ClockSteps overtaken = steps.equals(published) ? ClockSteps.NONE : unpublished;
        stored = steps;
        published = steps;
        unpublished = ClockSteps.NONE;
        if (!overtaken.steps().isEmpty()) {
            publish(overtaken, now());
        }
    }

    /**
     * Takes all that one look at a shared store gives.
     *
     * @param highest the highest time that it has shown any process since its steps last changed. That tells of a jump
     *     back which nobody has published yet, even if this process slept through it or started after it
     */
    public synchronized void hear(String text, long time, long highest, long asked, @Nullable Anchor left) {
        adopt(text, left);
        if (highest > time) {
            told = told.after(new ClockSteps.Step(highest, time), highest - time, published);
        }
        learn(time, asked);
    }

    /** What the store should hold of the steps instead, or "". */
    public synchronized String toPublish() {
        SetBacks merged = storedSetBacks.merged(setBacks);
        return unpublished.steps().isEmpty() && merged.equals(storedSetBacks)
                ? ""
                : (published.text() + " "
                                + merged.within(STEPS_KEPT_FOR, seen, now()).text())
                        .strip();
    }

    public synchronized @Nullable Anchor anchor() {
        return offset == null || !toPublish().isEmpty() ? null : new Anchor(offset, storedText.hashCode());
    }

    /** What expires before this time is gone. For a day after a jump forward, the jump does not count. */
    public synchronized long keptFrom() {
        long now = now();
        long jumped =
                Math.max(seen.within(DAY, now).sum(), published.within(DAY, now).sum());
        return now - Math.max(0, jumped);
    }

    /** By how much the store's clock may be ahead of {@link #now}. */
    private long uncertainty() {
        return offset == null ? 0 : offset.high() - offset.low();
    }

    private static long clamp(long value, Offset bounds) {
        return Math.max(bounds.low(), Math.min(value, bounds.high()));
    }
}
