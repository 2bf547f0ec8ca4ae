package dev.semel.ledger;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * By how much a ledger's clock may have been set back since it showed a given time. Every process keeps its own account,
 * and where accounts differ the largest figure counts. So they can be merged in any order, a jump that several processes
 * saw counts once, and a process that saw too little takes nothing away.
 */
record SetBacks(List<Span> spans) {
    static final SetBacks NONE = new SetBacks(List.of());

    /** A shorter step forward may be one process's suspension, during which the clock showed others every time. */
    private static final long LONGEST_SUSPENSION = 30 * 60_000;

    private static final int MOST = 32;
    private static final Pattern SPAN = Pattern.compile("(\\d{1,15})\\.\\.(\\d{1,15})\\+(\\d{1,18})@(\\d{1,15})");

    /** Since it showed a time from {@code first} to {@code last}, the clock went back {@code by}, first to {@code at}. */
    record Span(long first, long last, long by, long at) {
        /** Two processes never measure a jump quite alike, and see it up to a second apart. */
        boolean nearlyCovers(Span other) {
            long apart = ClockSteps.SLACK / 2;
            return new Span(first - apart, last + apart, by + LedgerClock.SMALLEST_STEP, at + apart).covers(other);
        }

        boolean covers(Span other) {
            return first <= other.first && last >= other.last && by >= other.by && at >= other.at;
        }

        Span joined(Span other) {
            return new Span(
                    Math.min(first, other.first),
                    Math.max(last, other.last),
                    Math.max(by, other.by),
                    Math.max(at, other.at));
        }
    }

    static SetBacks parse(String text) {
        return new SetBacks(SPAN.matcher(text)
                .results()
                .map(span -> new Span(
                        Long.parseLong(span.group(1)),
                        Long.parseLong(span.group(2)),
                        Long.parseLong(span.group(3)),
                        Long.parseLong(span.group(4))))
                .toList());
    }

    String text() {
        return spans.stream()
                .map(span -> span.first + ".." + span.last + "+" + span.by + "@" + span.at)
                .collect(Collectors.joining(" "));
    }

    long since(long time) {
        long most = 0;
        for (Span span : spans) {
            boolean within = span.first - ClockSteps.SLACK <= time && time <= span.last + ClockSteps.SLACK;
            most = Math.max(most, within ? span.by : 0);
        }
        return most;
    }

    /**
     * After one more jump, which took {@code by} away. Times that an {@code earlier} step skipped are left out, so that a
     * visit to another year does not age all that comes after it.
     */
    SetBacks after(ClockSteps.Step jump, long by, ClockSteps earlier) {
        long at = jump.to();
        SetBacks all = new SetBacks(spans.stream()
                .map(span -> new Span(span.first, span.last, span.by + by, span.at))
                .toList());
        long first = 0;
        for (ClockSteps.Step step : earlier.steps()) {
            if (step.size() > LONGEST_SUSPENSION) {
                all = all.plus(new Span(first, step.from(), by, at));
                first = step.to();
            }
            first = Math.min(first, step.to());
        }
        return all.plus(new Span(first, jump.from(), by, at)).plus(new Span(0, at, by, at));
    }

    /** Equal to this, if the other account adds nothing to it. */
    SetBacks merged(SetBacks other) {
        SetBacks all = this;
        for (Span span : other.spans) {
            all = all.spans.stream().anyMatch(known -> known.nearlyCovers(span)) ? all : all.plus(span);
        }
        return all;
    }

    /** Those after which the clock has run for less than {@code time}. */
    SetBacks within(long time, ClockSteps steps, long now) {
        return spans.isEmpty()
                ? this
                : new SetBacks(spans.stream()
                        .filter(span -> steps.passedAtLeast(span.at, now) < time)
                        .toList());
    }

    /** To make room, the earliest two are joined, which can only make a time older. */
    private SetBacks plus(Span span) {
        if (spans.stream().anyMatch(known -> known.covers(span))) {
            return this;
        }
        List<Span> more = new ArrayList<>(spans);
        more.removeIf(span::covers);
        more.add(span);
        more.sort(Comparator.comparingLong(Span::last));
        if (more.size() > MOST) {
            Span earliest = more.remove(0);
            more.set(0, earliest.joined(more.get(0)));
        }
        return new SetBacks(List.copyOf(more));
    }
}
