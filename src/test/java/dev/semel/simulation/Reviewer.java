package dev.semel.simulation;

import dev.semel.ledger.LedgerClock;
import dev.semel.operation.ApprovalTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.parts.State;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * An operator who tells the truth as it was when they looked, and may take a long time to say it.
 * They may also call an unknown completed in error, and correct that later.
 */
final class Reviewer {
    /** The result id of an operator who has mixed two operations up. */
    static final String NO_SUCH_ORDER = "no-such-order";

    private static final long LONGEST_BREAK = 4_000;
    private static final long LONGEST_THOUGHT = 15_000;

    private static final List<String> NAMES = List.of("ada", "ada again", "bob");

    private final World world;
    private int approvals;

    Reviewer(World world) {
        this.world = world;
    }

    /** Looks at some operation now and then, for as long as faults go on. */
    void dropIn() {
        world.clock.timer(world.random.nextLong(LONGEST_BREAK), () -> {
            List<Operation> all = world.records.all();
            if (!world.weather.isCalm()) {
                if (!all.isEmpty()) {
                    review(all.get(world.random.nextInt(all.size())));
                }
                dropIn();
            }
        });
    }

    private void review(Operation shown) {
        switch (world.random.nextInt(16)) {
            case 0 -> {
                // That would also cancel all the identical work that is still to come.
                if (world.route.plot() != Plot.NO_KEYS) {
                    decide(shown, OperatorTransitions::cancel, () -> {});
                }
            }
            case 1 ->
                decide(
                        shown,
                        (current, by) -> OperatorTransitions.deny(
                                current, shown.revision().digest(), by),
                        () -> {});
            case 2 -> decide(shown, OperatorTransitions::requestReconcile, () -> {});
            default -> unblock(shown);
        }
    }

    /** Approves, resolves or corrects the operation, if it waits for that. */
    void unblock(Operation shown) {
        String reference = shown.id().reference();
        FakeTarget.Order order = world.target.stamped(reference);
        State state = shown.state();
        boolean exhausted = !state.mayHaveEffect() && shown.sends().ofRevision() >= world.route.sendLimit();
        if (ApprovalTransitions.dueAt(shown) <= world.console.reckoning.now()) {
            decide(shown, (current, by) -> ApprovalTransitions.expire(current, by.now()), () -> {});
        } else if (state == State.AWAITING_APPROVAL || state == State.DENIED) {
            for (int i = 0; i < 2 * world.route.approvers() - 1; i++) {
                approve(shown, NAMES.get(approvals++ % NAMES.size()));
            }
        } else if (state == State.UNKNOWN && shown.id().keyed() && world.weather.strikes(Fault.OPERATOR_ERRS)) {
            decide(
                    shown,
                    (current, by) -> OperatorTransitions.resolveCompleted(current, shown.version(), NO_SUCH_ORDER, by),
                    () -> world.referee.erred(shown));
        } else if (state == State.COMPLETED && (!shown.tookEffect() || NO_SUCH_ORDER.equals(shown.resultId()))) {
            correct(shown, order);
        } else if (state == State.UNKNOWN && order != null) {
            decide(
                    shown,
                    (current, by) -> OperatorTransitions.resolveCompleted(current, shown.version(), order.id(), by),
                    () -> {});
        } else if ((state == State.UNKNOWN || exhausted) && order == null && !world.target.isLanding(reference)) {
            decide(
                    shown,
                    (current, by) -> OperatorTransitions.resolveNotApplied(current, shown.version(), by),
                    () -> world.referee.released(shown));
        }
    }

    /** The first letter of a name is the person, whose token is the same under each name. */
    private void approve(Operation shown, String name) {
        String person = name.substring(0, 1);
        decide(
                shown,
                (current, by) -> OperatorTransitions.approve(
                        current, shown.revision().digest(), new OperatorTransitions.By(name, "", by.now(), person)),
                () -> world.referee.approved(shown, person));
    }

    private void correct(Operation shown, FakeTarget.Order order) {
        if (order != null || !world.target.isLanding(shown.id().reference())) {
            String resultId = order == null ? null : order.id();
            decide(shown, (current, by) -> OperatorTransitions.correct(current, shown.version(), resultId, by), () -> {
                world.referee.corrected(shown);
                if (order == null) {
                    world.referee.released(shown);
                }
            });
        }
    }

    private void decide(
            Operation shown,
            BiFunction<Operation, OperatorTransitions.By, Optional<Operation>> decision,
            Runnable ifAccepted) {
        world.clock.message(world.weather.delay(Fault.OPERATOR_SLOW, LONGEST_THOUGHT), () -> {
            Operation current = world.records.find(shown.id());
            long now = world.console.reckoning.now();
            decision.apply(current, new OperatorTransitions.By("reviewer", "", now, null))
                    .filter(next -> LedgerClock.isTimely(now, world.records.time(), 0))
                    .ifPresent(next -> {
                        world.records.write(current, next, world.records.newEtag());
                        ifAccepted.run();
                    });
        });
    }
}
