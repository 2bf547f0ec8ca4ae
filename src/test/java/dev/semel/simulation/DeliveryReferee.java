package dev.semel.simulation;

import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.policy.route.DeliverySettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Judges what Semel sends by itself, by its own notes of what was saved, and of what has happened since. */
final class DeliveryReferee {
    private static final Set<State> SETTLED = Set.of(State.COMPLETED, State.FAILED, State.DENIED, State.CANCELLED);

    private final World world;
    private final Map<String, Saved> byReference = new HashMap<>();
    private final Set<String> refusedTokens = new HashSet<>();

    /** The attempts that were reserved with a request from before an accepted loss. They must not leave. */
    private final Set<String> forbidden = new HashSet<>();

    /** The agent's request that an operation holds. */
    private static final class Saved {
        final String number;
        final long at;
        final long generation;
        int tries;
        boolean withdrawn;

        Saved(String number, long at, long generation) {
            this.number = number;
            this.at = at;
            this.generation = generation;
        }
    }

    DeliveryReferee(World world) {
        this.world = world;
    }

    void tokenRefused(String reference) {
        refusedTokens.add(reference);
    }

    /** {@code before} is null for a new operation, and {@code reserved} unless the change begins a first attempt. */
    void stored(Operation before, Operation after, Work reserved) {
        String reference = after.id().reference();
        SavedRequest held = after.saved();
        Request request = held == null ? null : held.request();
        if (reserved != null && reserved.sender.saved != null) {
            delivering(before, after, reserved.sender.saved);
        } else if (request != null
                && (before == null || before.saved() == null || before.saved().request() != request)) {
            String number = request.headers().first(FakeWrite.NUMBER);
            byReference.put(reference, new Saved(number, world.clock.now(), world.records.generation()));
            if (world.history.numbered(number).exchange().saved != null) {
                broken(reference + " was saved by a delivery, and not by an agent");
            }
        }

        if (before != null
                && before.state() == State.IN_FLIGHT
                && after.journal().get(after.journal().size() - 1).detail().equals(Outcome.Unsent.PAUSED.detail())) {
            Saved saved = byReference.get(reference);
            saved.tries = Math.max(0, saved.tries - 1);
            if (before.saved().tries() > 0
                    && held.isKept()
                    && held.tries() == before.saved().tries()) {
                broken("a pause spent a try of " + reference);
            }
        }
        if (after.revision().digest().contains("memo 2")) {
            broken("a delivery has revised " + reference);
        }
        if (SETTLED.contains(after.state()) && byReference.containsKey(reference)) {
            byReference.get(reference).withdrawn = true;
            if (request != null) {
                broken(reference + " is " + after.state() + ", and still holds its request");
            }
        }
    }

    private void delivering(Operation before, Operation after, String number) {
        Saved saved = byReference.get(after.id().reference());
        DeliverySettings limits = world.route.delivery();
        if (before == null
                || saved == null
                || before.state() != State.READY
                || !before.revision().isSameAs(after.revision())) {
            broken("Semel began an operation or a revision by itself");
        } else if (!saved.number.equals(number) || saved.withdrawn) {
            broken("Semel took up a request that had been replaced or withdrawn");
        } else if (++saved.tries > limits.tries()
                || after.sends().sentAt() > saved.at + limits.maxAge() + Route.CLOCK_ERROR) {
            broken("Semel took up a request past its tries or its age");
        } else if (saved.generation < world.records.generation()) {
            forbidden.add(String.valueOf(after.sends().token()));
        } else if (before.approval() != null) {
            world.story.count(Sight.DELIVERED_AFTER_APPROVAL);
        } else if (before.journal().stream()
                .anyMatch(entry -> entry.kind() == JournalEntry.Kind.RESOLVED_NOT_APPLIED)) {
            world.story.count(Sight.DELIVERED_AFTER_NOT_APPLIED);
        }
    }

    void sending(String attempt) {
        if (forbidden.contains(attempt)) {
            broken("a request was sent that had been saved before a loss");
        }
    }

    private void broken(String how) {
        world.referee.broken(Invariant.ONLY_WHAT_WAS_SAVED, how);
    }

    /** Whether neither Semel nor an operator has anything left to do for it. */
    static boolean isOver(Operation operation) {
        return operation.saved() == null || !operation.saved().isKept();
    }

    /** Judges the ledger after a calm in which only the operator came. */
    void withoutAgents() {
        for (Operation operation : world.records.all()) {
            boolean waits = operation.state() == State.READY || operation.state() == State.AWAITING_APPROVAL;
            if (waits && !hasTrueReason(operation)) {
                world.referee.broken(
                        Invariant.DELIVERED_OR_EXPLAINED,
                        operation.id().reference() + " is not sent, with " + operation.saved());
            }
        }
    }

    private boolean hasTrueReason(Operation operation) {
        String reference = operation.id().reference();
        Saved saved = byReference.get(reference);
        Obstacle reason = operation.saved() == null ? null : operation.saved().obstacle();
        return reason != null
                && switch (reason) {
                    case SETTLED, FAILED -> saved == null || saved.withdrawn;
                    case TOO_OLD ->
                        world.clock.now()
                                >= operation.saved().bounds().savedAt()
                                        + world.route.delivery().maxAge();
                    case TRIES_USED ->
                        operation.saved().tries() == world.route.delivery().tries()
                                || operation.sends().total() >= world.route.sendLimit();
                    case CREDENTIAL_REFUSED -> refusedTokens.contains(reference);
                    case LEDGER_LOST -> world.records.generation() > 0;
                    default -> false;
                };
    }
}
