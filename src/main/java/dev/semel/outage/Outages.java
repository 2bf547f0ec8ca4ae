package dev.semel.outage;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Groups unknowns by route, cause and time. They may come in any order, and only their groups are kept. */
public final class Outages {
    /** A longer time without an unknown ends an outage. */
    static final long QUIET = TimeUnit.MINUTES.toMillis(10);

    private final Map<Kind, NavigableMap<Long, Outage>> byKindAndStart = new HashMap<>();

    private record Kind(String route, UnknownCause cause) {}

    /**
     * Unknowns of one route and cause, from the first one's {@code since} to the last one's.
     *
     * @param checkable how many have a look-up or a provider key
     * @param stamped how many carried their reference to the target
     */
    public record Outage(String route, UnknownCause cause, long from, long to, int count, int checkable, int stamped) {
        Outage plus(Outage other) {
            return new Outage(
                    route,
                    cause,
                    Math.min(from, other.from),
                    Math.max(to, other.to),
                    count + other.count,
                    checkable + other.checkable,
                    stamped + other.stamped);
        }
    }

    public void add(Operation operation) {
        if (operation.status() instanceof Status.Unknown unknown) {
            long since = operation.since();
            int checkable = operation.terms().reconcilable() ? 1 : 0;
            int stamped = operation.terms().stamped() ? 1 : 0;
            add(new Outage(operation.subject().route(), unknown.cause(), since, since, 1, checkable, stamped));
        }
    }

    void add(Outage single) {
        NavigableMap<Long, Outage> byStart =
                byKindAndStart.computeIfAbsent(new Kind(single.route(), single.cause()), kind -> new TreeMap<>());
        Outage joined = single;
        Map.Entry<Long, Outage> near = byStart.floorEntry(single.to() + QUIET);
        while (near != null && near.getValue().to() + QUIET >= single.from()) {
            joined = joined.plus(near.getValue());
            byStart.remove(near.getKey());
            near = byStart.lowerEntry(near.getKey());
        }
        byStart.put(joined.from(), joined);
    }

    /** The largest first. */
    public List<Outage> all() {
        List<Outage> all = new ArrayList<>();
        byKindAndStart.values().forEach(byStart -> all.addAll(byStart.values()));
        all.sort(Comparator.comparingInt(Outage::count).reversed().thenComparingLong(Outage::from));
        return all;
    }
}
