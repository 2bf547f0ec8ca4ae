package dev.semel.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The jumps that a ledger's clock has made, oldest first. Between them it ran steadily, so they tell how much time has
 * passed at least since it showed a given time. {@link SetBacks} tell how much has passed at most.
 */
record ClockSteps(List<Step> steps) {
    static final ClockSteps NONE = new ClockSteps(List.of());

    /** How far apart two processes' readings of one moment may be. */
    static final long SLACK = 2_000;

    private static final int MOST = 32;
    private static final Pattern STEP = Pattern.compile("(\\d{1,15})>(\\d{1,15})");

    record Step(long from, long to) {
        long size() {
            return to - from;
        }
    }

    static ClockSteps parse(String text) {
        ClockSteps parsed = NONE;
        for (Matcher step = STEP.matcher(text); step.find(); ) {
            parsed = parsed.plus(new Step(Long.parseLong(step.group(1)), Long.parseLong(step.group(2))));
        }
        return parsed;
    }

    String text() {
        return steps.stream().map(step -> step.from() + ">" + step.to()).collect(Collectors.joining(" "));
    }

    ClockSteps plus(Step step) {
        List<Step> more = new ArrayList<>(steps.subList(steps.size() < MOST ? 0 : 1, steps.size()));
        more.add(step);
        return new ClockSteps(List.copyOf(more));
    }

    /**
     * Adds steps that one process has seen since these were {@code known}. Others may have added the same jumps meanwhile,
     * or some of them. Unless the two accounts agree, none of the time since the last step is taken to have passed.
     */
    ClockSteps merged(ClockSteps known, ClockSteps own, long now) {
        ClockSteps theirs = new ClockSteps(
                steps.stream().filter(step -> !known.steps.contains(step)).toList());
        if (theirs.steps.isEmpty()) {
            return plus(own);
        }
        Step last = steps.get(steps.size() - 1);
        if (isSame(theirs.sum(), own.sum()) || isSame(last.to(), now)) {
            return this;
        }
        // One long step, so that many processes do not crowd the earlier ones out.
        return last.size() > 0 && now > last.to()
                ? new ClockSteps(steps.subList(0, steps.size() - 1)).plus(new Step(last.from(), now))
                : plus(new Step(last.to(), now));
    }

    ClockSteps plus(ClockSteps later) {
        ClockSteps all = this;
        for (Step step : later.steps) {
            all = all.plus(step);
        }
        return all;
    }

    private static boolean isSame(long one, long other) {
        return Math.abs(one - other) <= LedgerClock.SMALLEST_STEP;
    }

    /** The jumps after which the clock has run for less than {@code span}. */
    ClockSteps within(long span, long now) {
        int first = steps.size();
        long passed = 0;
        for (long end = now; first > 0; end = steps.get(--first).from()) {
            passed += Math.max(0, end - steps.get(first - 1).to());
            if (passed >= span) {
                break;
            }
        }
        return first == 0 ? this : new ClockSteps(List.copyOf(steps.subList(first, steps.size())));
    }

    /** How far they have put the clock forward in all. */
    long sum() {
        long sum = 0;
        for (Step step : steps) {
            sum += step.size();
        }
        return sum;
    }

    /** The steady time since the clock last showed {@code since}. */
    long passedAtLeast(long since, long now) {
        long passed = 0;
        long end = now;
        for (int i = steps.size() - 1; i >= 0; i--) {
            Step step = steps.get(i);
            if (step.to() <= since && since <= end + SLACK) {
                return passed + end - since;
            }
            passed += Math.max(0, end - step.to());
            if (step.from() < since && since < step.to()) {
                return passed;
            }
            end = step.from();
        }
        return since <= end + SLACK ? passed + end - since : Math.min(0, now - since);
    }
}
