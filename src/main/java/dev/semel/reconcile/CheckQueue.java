package dev.semel.reconcile;

import dev.semel.background.Rounds;
import dev.semel.http.Destination;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.ReconcileTransitions;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The ids of the due unknowns that this process can check. Each destination has a lane, worked off at its own pace. */
final class CheckQueue {
    private static final int MOST_IDS = 25_000;
    /** Further room for short lanes, so that a long one cannot keep them out. */
    private static final int RESERVE = 5_000;

    private static final int SHORT_LANE = 500;
    private static final int MOST_AT_ONCE = 256;
    /** An unknown that has often been checked in vain gets one turn in so many, while others wait. */
    private static final int STUBBORN_TURN = 10;

    private static final long LONGEST_NAP = 1_000;

    private final Ledger ledger;
    private final Reconciler reconciler;
    private final Rounds rounds;
    private final Map<Destination, Lane> lanes = new HashMap<>();
    private int size;
    private int running;
    private boolean hasRoomAgain;

    CheckQueue(Ledger ledger, Reconciler reconciler, Rounds rounds) {
        this.ledger = ledger;
        this.reconciler = reconciler;
        this.rounds = rounds;
    }

    void add(Operation unknown) {
        if (rounds.isStopped() || size >= MOST_IDS + RESERVE || !reconciler.isDueAndCheckable(unknown)) {
            return;
        }
        Destination destination = unknown.subject().destination();
        boolean idle = !lanes.containsKey(destination);
        Lane lane = lanes.computeIfAbsent(destination, Lane::new);
        lane.add(unknown);
        if (idle) {
            lane.work();
        }
    }

    /** Whether, since this was last asked, a lane has run empty that had no room for some of its unknowns. */
    boolean takeHasRoomAgain() {
        boolean taken = hasRoomAgain;
        hasRoomAgain = false;
        return taken;
    }

    /** It exists for as long as it is being worked off. */
    private final class Lane {
        private final Destination destination;
        private final Round usual = new Round();
        private final Round stubborn = new Round();
        private int turns;
        private boolean overflowed;

        Lane(Destination destination) {
            this.destination = destination;
        }

        void add(Operation unknown) {
            if (size >= MOST_IDS && usual.ids.size() + stubborn.ids.size() >= SHORT_LANE) {
                overflowed = true;
            } else if ((ReconcileTransitions.isStubborn(unknown) ? stubborn : usual).ids.add(unknown.id())) {
                size++;
            }
        }

        void work() {
            if (rounds.isStopped() || (usual.ids.isEmpty() && stubborn.ids.isEmpty())) {
                lanes.remove(destination);
                hasRoomAgain |= overflowed;
                return;
            }
            Pace pace = reconciler.pace(destination);
            long wait = Math.max(pace.waitMillis(), running >= MOST_AT_ONCE ? Pace.CROWDED_MILLIS : 0);
            if (wait > 0) {
                rounds.timers().after(Math.min(wait, LONGEST_NAP), this::work);
                return;
            }
            // Another process may have had its turn since the id was queued. That costs a read, and no turn.
            Future.succeededFuture(next())
                    .compose(ledger::find)
                    .andThen(found -> {
                        if (found.succeeded()) {
                            found.result().filter(reconciler::isDueAndCheckable).ifPresent(due -> check(due, pace));
                        }
                    })
                    .onFailure(rounds::report)
                    .onComplete(read -> work(), failure -> rounds.timers().after(LONGEST_NAP, this::work));
        }

        private OperationId next() {
            turns = (turns + 1) % STUBBORN_TURN;
            size--;
            return (usual.ids.isEmpty() || (turns == 0 && !stubborn.ids.isEmpty()) ? stubborn : usual).take();
        }

        private void check(Operation unknown, Pace pace) {
            if (rounds.isStopped() || pace.waitMillis() > 0) {
                add(unknown);
                return;
            }
            pace.begin();
            running++;
            reconciler.checkInTurn(unknown).onFailure(rounds::report).onComplete(ended -> {
                pace.end();
                running--;
            });
        }
    }

    /**
     * Goes round its ids, which are hashes. In the order of their age, a run of operations that the target always
     * fails on would look like an outage, and hold up all behind it.
     */
    private static final class Round {
        private final NavigableSet<OperationId> ids =
                new TreeSet<>(Comparator.comparing(OperationId::slot).thenComparing(OperationId::generation));
        private @Nullable OperationId last;

        OperationId take() {
            OperationId following = last == null ? null : ids.higher(last);
            OperationId next = following == null ? ids.first() : following;
            ids.remove(next);
            last = next;
            return next;
        }
    }
}
