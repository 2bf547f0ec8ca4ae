package dev.semel.ledger;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Looks at Redis every second, for its time and for signs of loss. Each group has an epoch, a random value that every
 * reservation checks. One that has vanished or changed means that the records went with it; watch.lua has the rules.
 */
final class RedisWatch {
    static final String EMPTIED =
            "The ledger has lost its records, so writes are refused until an operator accepts the loss.";

    private static final long PERIOD_MILLIS = 1000;
    private static final byte[] UNKNOWN = new byte[0];
    private static final String LOST = "lost";

    private final Vertx vertx;
    private final RedisLink link;
    private final RedisKeys keys;
    private final Consumer<String> warn;
    private final HourlyWarnings warnOnce;
    private final RedisScript script = RedisScript.load("watch");
    private final RedisClock clock = new RedisClock();
    private final byte[][] epochs;
    private final boolean[] lost;
    private final Map<Integer, List<String>> warnings = new TreeMap<>();
    private Future<Void> looking = Future.succeededFuture();
    private @Nullable String problem;
    private boolean emptied;
    /** Reading them costs Redis far more than the rest of a look. */
    private boolean settingsWanted = true;

    private long timer = -1;

    RedisWatch(Vertx vertx, RedisLink link, RedisKeys keys, Consumer<String> warn) {
        this.vertx = vertx;
        this.link = link;
        this.keys = keys;
        this.warn = warn;
        warnOnce = new HourlyWarnings(warn);
        epochs = new byte[keys.groups()][];
        lost = new boolean[keys.groups()];
        Arrays.fill(epochs, UNKNOWN);
    }

    /** From now on, changes for better or worse are logged. */
    void start(@Nullable String firstProblem) {
        report(firstProblem);
        timer = vertx.setPeriodic(
                PERIOD_MILLIS,
                fired -> look().onComplete(looked ->
                        report(looked.failed() ? looked.cause().getMessage() : emptied ? EMPTIED : null)));
    }

    void stop() {
        vertx.cancelTimer(timer);
        timer = -1;
    }

    long now() {
        return clock.now();
    }

    boolean emptied() {
        return emptied;
    }

    /** What a reservation must find; while any group is lost, a value that none has. */
    byte[] expectedEpoch(int group) {
        return emptied ? UNKNOWN : epochs[group];
    }

    List<String> warnings() {
        return warnings.values().stream().flatMap(List::stream).distinct().toList();
    }

    /** Joins the look that is under way, if there is one. */
    Future<Void> look() {
        if (looking.isComplete()) {
            looking = run(false);
        }
        return looking;
    }

    /** Unlike {@link #look}, sees everything that happened before the call. */
    Future<Void> lookAfresh() {
        return looking.transform(earlier -> look());
    }

    /** Also brings the warnings up to date. */
    Future<Void> inspect() {
        settingsWanted = true;
        return lookAfresh();
    }

    Future<Boolean> acceptLoss() {
        return lookAfresh().compose(looked -> {
            if (!emptied) {
                return Future.succeededFuture(false);
            }
            looking = looking.transform(earlier -> run(true));
            return looking.map(true);
        });
    }

    private Future<Void> run(boolean accepting) {
        boolean withSettings = settingsWanted;
        settingsWanted = false;
        List<Future<?>> groups = new ArrayList<>();
        for (int group = 0; group < keys.groups(); group++) {
            groups.add(run(group, accepting, withSettings));
        }
        return Future.join(groups)
                .andThen(ended -> emptied = IntStream.range(0, lost.length).anyMatch(group -> lost[group]))
                .mapEmpty();
    }

    private Future<?> run(int group, boolean accepting, boolean withSettings) {
        List<byte[]> arguments = List.of(
                RedisScript.text(UUID.randomUUID()),
                RedisScript.text(accepting),
                epochs[group],
                RedisScript.text(withSettings));
        RedisClock.Reading asked = RedisClock.read();
        return link.run(script, keys.declared(group), arguments, System.nanoTime())
                .andThen(ended -> {
                    if (ended.failed()) {
                        settingsWanted |= withSettings;
                        return;
                    }
                    Response reply = ended.result().value();
                    if (group == 0) {
                        clock.learn(reply.get(0).toLong(), asked);
                    }
                    noteEpoch(group, reply.get(1));
                    if (withSettings) {
                        noteSettings(
                                group, reply.get(2).toString(), reply.get(3).toString());
                    }
                });
    }

    private void noteEpoch(int group, Response epoch) {
        lost[group] = LOST.equals(epoch.toString());
        epochs[group] = lost[group] ? RedisScript.text("none") : epoch.toBytes();
    }

    private void noteSettings(int group, String evictionPolicy, String appendOnly) {
        List<String> found = new ArrayList<>();
        if (evictionPolicy.isEmpty() || appendOnly.isEmpty()) {
            found.add("Redis does not let Semel read INFO; check that it has maxmemory-policy noeviction and"
                    + " appendonly yes.");
        }
        if (!evictionPolicy.isEmpty() && !evictionPolicy.equals("noeviction")) {
            found.add("Redis may evict records (maxmemory-policy is " + evictionPolicy + "), and their writes could"
                    + " then be sent again; set it to noeviction.");
        }
        if (appendOnly.equals("0")) {
            found.add("Redis is not persistent (it has no append-only file), so a restart loses records; set"
                    + " appendonly yes.");
        }
        if (!found.equals(warnings.put(group, found))) {
            found.forEach(warnOnce);
        }
    }

    private void report(@Nullable String current) {
        if (!Objects.equals(current, problem) && (timer != -1 || problem == null)) {
            warn.accept(current == null ? "The ledger takes writes again." : current);
        }
        problem = current;
    }
}
