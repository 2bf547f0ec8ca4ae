package dev.semel.simulation;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.Ledger.Written;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.ArrayList;
import java.util.List;

/** The ledger's store, which never loses data. Each method is one atomic step. */
final class Records {
    private final World world;

    /** In the order of their creation, so a slot's occupant is the last of that slot. */
    private final List<Operation> operations = new ArrayList<>();

    private final List<Runnable> sleepers = new ArrayList<>();
    private long etags;
    private long clockOffset;
    private long setBack;
    private String steps = "";
    private long highest;
    private long generation;

    Records(World world) {
        this.world = world;
    }

    /** The store's own clock. */
    long time() {
        return world.clock.now() + clockOffset;
    }

    void setClock(long by) {
        clockOffset += by;
        setBack += Math.max(0, -by);
        world.story.tell(() -> "the ledger's clock jumps by " + by + " ms");
    }

    /** How far the clock has been set back in all, which is how much longer anything may take. */
    long setBack() {
        return setBack;
    }

    String steps() {
        return steps;
    }

    /** Keeps the clock's steps as a process tells them, if none has come since it last read, and gives them. */
    String publish(String lastRead, String newSteps) {
        highest = Math.max(highest, time());
        if (!newSteps.isEmpty() && steps.equals(lastRead)) {
            steps = newSteps;
            highest = time();
        }
        return steps;
    }

    /** The highest time that a look has found since the steps last changed. */
    long highest() {
        return highest;
    }

    /** Nothing is lost or erased, so the generation alone must keep the saved requests from being sent. */
    void acceptLoss() {
        generation++;
        world.story.tell(() -> "an operator accepts a loss");
    }

    long generation() {
        return generation;
    }

    long newEtag() {
        return ++etags;
    }

    /** Stores {@code next} if {@code basis} still stands, or with a null basis if its slot is empty. */
    Written write(Operation basis, Operation next, long etag) {
        boolean wantsSlot = basis == null || !basis.id().equals(next.id());
        Operation standing = wantsSlot ? occupant(next.id().slot()) : find(next.id());
        if (standing == null) {
            return basis == null ? put(null, next.stored(etag, next.requests())) : new Written(false, null);
        }
        if (standing.etag() == etag) {
            return new Written(true, standing);
        }
        if (basis == null || basis.etag() != standing.etag()) {
            return new Written(false, standing);
        }
        return put(wantsSlot ? null : standing, next.stored(etag, next.requests()));
    }

    private Written put(Operation before, Operation after) {
        if (before == null) {
            operations.add(after);
        } else {
            operations.set(indexOf(after.id()), after);
        }
        String latest = after.journal().stream()
                .reduce((earlier, later) -> later)
                .map(entry -> (entry.kind() + " " + entry.detail()).strip())
                .orElse("its arrival");
        after.journal().stream()
                .skip(before == null ? 0 : before.journal().size())
                .forEach(event -> world.story.count(event.kind()));
        world.story.tell(() -> "ledger holds " + after.id().reference() + " as " + after.state()
                + (after.marks().isEmpty() ? "" : " marked " + after.marks()) + " for "
                + after.revision().digest() + ", after " + latest);
        world.judge(before, after);
        if (isOpen(after)) {
            sleepers.forEach(Runnable::run);
            sleepers.clear();
        }
        return new Written(true, after);
    }

    /** Runs {@code then} as soon as some record may fall due. */
    void whenAnyIsOpen(Runnable then) {
        for (Operation operation : operations) {
            if (isOpen(operation)) {
                then.run();
                return;
            }
        }
        sleepers.add(then);
    }

    private static boolean isOpen(Operation operation) {
        return operation.state() == State.IN_FLIGHT
                || DeliveryTransitions.dueAt(operation).isPresent()
                || (operation.status() instanceof Status.Unknown unknown && unknown.checkAt() != 0);
    }

    /** Null if there is none. */
    Operation find(OperationId id) {
        int index = indexOf(id);
        return index < 0 ? null : withoutExpiredAnswer(operations.get(index));
    }

    /** Null if the slot is empty. */
    Operation occupant(String slot) {
        for (int i = operations.size() - 1; i >= 0; i--) {
            if (operations.get(i).id().slot().equals(slot)) {
                return withoutExpiredAnswer(operations.get(i));
            }
        }
        return null;
    }

    List<Operation> all() {
        return operations;
    }

    boolean any(State state) {
        for (Operation operation : operations) {
            if (operation.state() == state) {
                return true;
            }
        }
        return false;
    }

    List<Operation> due(Ledger.Queue queue, long upTo) {
        List<Operation> due = new ArrayList<>();
        for (Operation each : operations) {
            boolean isDue = queue == Ledger.Queue.DELIVERIES
                    ? DeliveryTransitions.dueAt(each).orElse(Long.MAX_VALUE) <= upTo
                    : queue == Ledger.Queue.LEASES
                            ? each.state() == State.IN_FLIGHT && each.sends().leaseEnd() <= upTo
                            : each.status() instanceof Status.Unknown unknown
                                    && unknown.checkAt() != 0
                                    && unknown.checkAt() <= upTo;
            if (isDue) {
                due.add(each);
            }
        }
        return due;
    }

    private int indexOf(OperationId id) {
        int index = operations.size() - 1;
        while (index >= 0 && !operations.get(index).id().equals(id)) {
            index--;
        }
        return index;
    }

    private Operation withoutExpiredAnswer(Operation held) {
        if (!(held.status() instanceof Status.Completed done) || time() <= held.answerExpiresAt()) {
            return held;
        }
        return new Operation(
                held.id(),
                held.subject(),
                held.repeatOf(),
                held.revision(),
                held.terms(),
                done.withoutAnswer(),
                held.createdAt(),
                held.since(),
                held.version(),
                held.sends(),
                held.approval(),
                held.marks(),
                held.webhooks(),
                held.saved(),
                held.owed(),
                held.routine(),
                held.asked(),
                held.aliases(),
                held.journal(),
                held.etag(),
                held.requests(),
                null);
    }
}
