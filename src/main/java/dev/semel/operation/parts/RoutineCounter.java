package dev.semel.operation.parts;

import java.util.List;
import java.util.stream.Stream;

/**
 * How often callers have received the answers to identical requests without a route or a key. Each operation in a slot
 * inherits this from the one before. A request that comes often enough is a poll or a heartbeat, and holding it would
 * only do harm.
 *
 * @param receipts the times of the latest ones, until there are enough
 * @param until it is routine up to this time
 */
public record RoutineCounter(List<Long> receipts, long until) {
    public static final RoutineCounter NONE = new RoutineCounter(List.of(), 0);

    public static final int RECEIPTS = 10;
    public static final long PERIOD = 600_000;

    public boolean holdsAt(long time) {
        return time < until;
    }

    /** After one more request. */
    public RoutineCounter continued(long now) {
        // A routine that has ended is dropped, or a record that began within it would count as routine when sent again.
        return holdsAt(now) ? new RoutineCounter(List.of(), now + PERIOD) : new RoutineCounter(receipts, 0);
    }

    public RoutineCounter received(long now) {
        List<Long> recent = Stream.concat(receipts.stream().filter(at -> now - at <= PERIOD), Stream.of(now))
                .toList();
        return holdsAt(now) || recent.size() >= RECEIPTS
                ? new RoutineCounter(List.of(), now + PERIOD)
                : new RoutineCounter(recent, 0);
    }
}
