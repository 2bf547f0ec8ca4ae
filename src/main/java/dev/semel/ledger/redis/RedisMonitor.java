package dev.semel.ledger.redis;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerClock;
import dev.semel.ledger.store.HourlyWarnings;
import dev.semel.ledger.store.Store;
import dev.semel.ledger.store.WitnessFiles;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks at every group once a second, for Redis' time and for signs of loss, and logs what changes. */
final class RedisMonitor {
    private static final long PERIOD_MILLIS = 1000;
    private static final long LEAVING_MILLIS = 1000;
    private static final long SHORTEST_SUSPENSION = 1000;

    private final Vertx vertx;
    private final RedisSettings settings;
    private final Consumer<String> warn;
    private final HourlyWarnings warnOnce;
    private final LedgerClock clock = new LedgerClock(LedgerClock::steadyMillis, System::currentTimeMillis);
    private final WitnessFiles witness;
    private final List<KeyGroup> groups;
    private List<String> warned = List.of();
    private @Nullable String reported;
    private long wallOffset = wallOffset();
    private long timer = -1;

    RedisMonitor(Vertx vertx, Reconnector redis, RedisKeys keys, String namespace, Consumer<String> warn) {
        this.vertx = vertx;
        this.settings = redis.settings();
        this.warn = warn;
        warnOnce = new HourlyWarnings(warn);
        witness = new WitnessFiles(settings.home(), namespace, settings.place(), keys.groups(), clock, warn);
        groups = IntStream.range(0, keys.groups())
                .mapToObj(number -> new KeyGroup(number, redis, keys, witness, clock))
                .toList();
    }

    /** From now on, changes for better or worse are logged. */
    void start(@Nullable String firstFailure) {
        report(firstFailure);
        timer = vertx.setPeriodic(
                PERIOD_MILLIS,
                fired -> look().onComplete(looked ->
                        report(looked.failed() ? looked.cause().getMessage() : null)));
    }

    /** Never fails. */
    Future<Void> stop() {
        vertx.cancelTimer(timer);
        timer = -1;
        return Future.any(onEach(KeyGroup::leave).otherwiseEmpty(), vertx.timer(LEAVING_MILLIS))
                .andThen(left -> witness.close())
                .mapEmpty();
    }

    LedgerClock clock() {
        return clock;
    }

    String writer() {
        return witness.id();
    }

    KeyGroup group(int number) {
        return groups.get(number);
    }

    /**
     * Whether this machine may have been suspended since Redis' clock was read. Its steady clock then stood still, and
     * its wall clock shows the gap. That is only ever a reason to ask Redis.
     */
    boolean mayHaveSlept() {
        return Math.abs(wallOffset() - wallOffset) > SHORTEST_SUSPENSION;
    }

    /** A loss in any group stops them all, since the agents that an operator must stop write to them all. */
    @Nullable
    KeyGroup lostGroup() {
        for (KeyGroup group : groups) {
            if (group.isLost()) {
                return group;
            }
        }
        return null;
    }

    /** Why writes are refused, as of the latest looks. */
    @Nullable
    String problem() {
        Stream<KeyGroup> lostFirst = Stream.concat(Stream.ofNullable(lostGroup()), groups.stream());
        return Stream.concat(lostFirst.map(KeyGroup::problem), groups.stream().map(KeyGroup::shortage))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Whether a problem is that of a Redis without room. */
    boolean isShortage(@Nullable String problem) {
        return problem != null && groups.stream().map(KeyGroup::shortage).anyMatch(problem::equals);
    }

    /** The first master that fills up refuses its share of all writes. */
    Ledger.@Nullable Memory fullest() {
        return groups.stream()
                .filter(KeyGroup::answers)
                .map(KeyGroup::memory)
                .filter(memory -> memory.used() > 0)
                .max(Comparator.comparingDouble(Ledger.Memory::share).thenComparingLong(Ledger.Memory::used))
                .orElse(null);
    }

    List<String> warnings() {
        return groups.stream()
                .flatMap(group -> group.server().warnings(settings.mayEvict()).stream())
                .distinct()
                .toList();
    }

    /** The first group goes first, because the others' clocks are measured against its. */
    Future<Void> look() {
        Future<Void> first = mayHaveSlept() ? readClock() : groups.get(0).look();
        return first.transform(ended -> onEach(group -> group.number() == 0 ? first : group.look()));
    }

    /** Brings the clock and one group up to date, and all of them while there is a loss. */
    Future<Void> refresh(KeyGroup group, boolean withClock) {
        Future<Void> first = withClock || mayHaveSlept() ? readClock() : Future.succeededFuture();
        return first.compose(read -> lostGroup() == null ? group.lookAfresh() : onEach(KeyGroup::lookAfresh));
    }

    /** Also reads the servers' settings anew. */
    Future<Void> inspect() {
        return onEach(KeyGroup::inspect);
    }

    Future<Boolean> acceptLoss() {
        return onEach(KeyGroup::lookAfresh)
                .compose(looked -> lostGroup() == null
                        ? Future.succeededFuture(false)
                        : onEach(KeyGroup::acceptLoss).map(true));
    }

    private Future<Void> readClock() {
        long before = wallOffset();
        return groups.get(0).lookAfresh().andThen(read -> wallOffset = read.succeeded() ? before : wallOffset);
    }

    private Future<Void> onEach(Function<KeyGroup, Future<Void>> step) {
        return Future.join(groups.stream().map(step).toList())
                .andThen(ended -> {
                    if (ended.succeeded() && !warned.equals(warnings())) {
                        warned = warnings();
                        warned.forEach(warnOnce);
                    }
                })
                .mapEmpty();
    }

    private void report(@Nullable String failure) {
        String current = failure != null ? failure : problem();
        if (!Objects.equals(current, reported) && (timer != -1 || reported == null)) {
            warn.accept(current == null ? Store.RECOVERED : current);
        }
        reported = current;
    }

    private static long wallOffset() {
        return System.currentTimeMillis() - LedgerClock.steadyMillis();
    }
}
