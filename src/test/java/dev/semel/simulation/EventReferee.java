package dev.semel.simulation;

import dev.semel.gate.CallerResult;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.State;
import java.util.List;

/** Checks that an event gives no stale answer, and sends a write again only to set its state again. */
record EventReferee(World world) {
    private static final int MOST_REPLAYS = 3;
    private static final long MINUTE = 60_000;

    void answered(Exchange exchange) {
        if (!isReplayed(exchange)) {
            return;
        }
        Work replayed = world.history.workOf(exchange.verdict.operation());
        boolean overwritten = laterStates(replayed).stream()
                .anyMatch(later -> later.sender.arrivedAt > replayed.sentAt
                        && later.sentAt < exchange.sentAt
                        && !later.sender.isTroubled());
        if (overwritten) {
            world.referee.broken(Invariant.FRESH_ANSWER, exchange + " was replayed over a later state");
        }
        List<Exchange> lastMinute = world.history.identicalTo(exchange.request).stream()
                .filter(each -> each.sentAt > exchange.answeredAt - MINUTE + Exchange.SLACK)
                .filter(each -> isReplayed(each) && world.history.isAbout(each, replayed))
                .toList();
        // The first request of another run starts the count afresh.
        boolean alone = world.history.identicalTo(exchange.request).stream()
                .allMatch(each -> each.launch.equals(exchange.launch));
        if (alone && lastMinute.size() > MOST_REPLAYS) {
            world.referee.broken(Invariant.FRESH_ANSWER, exchange + " is a poll, and was replayed once more");
        }
    }

    private static boolean isReplayed(Exchange exchange) {
        return exchange.verdict instanceof CallerResult.Replay && exchange.got(Reason.REPLAYED);
    }

    private List<Work> laterStates(Work work) {
        return world.history.works.stream()
                .filter(other -> other.sender.launch.event() == work.sender.launch.event())
                .filter(other -> other.request().overwrites(work.request()))
                .toList();
    }

    /** Once an operation may be sent again, the other referees must no longer hold its earlier effect against it. */
    void stored(Operation before, Operation after) {
        if (before == null || after.state() == State.COMPLETED) {
            return;
        }
        if (before.state() != State.COMPLETED && !storesResultAndReopens(before, after)) {
            return;
        }
        Work done = world.history.workOf(before);
        if (laterStates(done).isEmpty()) {
            world.referee.broken(Invariant.ONE_EFFECT, done + " may go out again, though nothing has undone it");
        }
        world.target.retire(after.id().reference());
    }

    /** A sidecar whose write of a true result failed may store that result and the next attempt in one change. */
    private boolean storesResultAndReopens(Operation before, Operation after) {
        return world.target.stamped(after.id().reference()) != null
                && after.journal().stream()
                        .anyMatch(entry -> entry.kind() == JournalEntry.Kind.REOPENED
                                && !before.journal().contains(entry));
    }
}
