package dev.semel.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The routes that operators have stopped, in a whole namespace.
 *
 * @param version rises with each change, also across a loss of the ledger
 * @param journal the latest changes, oldest first
 */
public record Pauses(long version, List<Change> inForce, List<Change> journal) {
    public static final Pauses NONE = new Pauses(0, List.of(), List.of());
    private static final int JOURNAL_CAP = 100;

    /**
     * One operator's pause or resume.
     *
     * @param route null for all routes
     */
    public record Change(@Nullable String route, boolean pauses, String operator, String note, long at) {}

    /** Whether the route is stopped, by name or with all others. */
    public boolean covers(String route) {
        return !inForce.isEmpty() && (has(null) || has(route));
    }

    /** Whether there is a pause of just this scope. */
    public boolean has(@Nullable String route) {
        return inForce.stream().anyMatch(pause -> Objects.equals(pause.route(), route));
    }

    public Pauses with(Change change) {
        List<Change> standing = new ArrayList<>(inForce);
        // A second pause that gives no reason must not hide who made the first, and why.
        if (!change.pauses() || !change.note().isEmpty() || !has(change.route())) {
            standing.removeIf(pause -> Objects.equals(pause.route(), change.route()));
            if (change.pauses()) {
                standing.add(change);
            }
        }
        List<Change> all =
                new ArrayList<>(journal.subList(Math.max(0, journal.size() + 1 - JOURNAL_CAP), journal.size()));
        all.add(change);
        return new Pauses(Math.max(version + 1, change.at()), List.copyOf(standing), List.copyOf(all));
    }
}
