package dev.semel.app;

import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Query;
import dev.semel.operation.Aliases;
import dev.semel.operation.Operation;
import dev.semel.operation.ReconcileTransitions;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.policy.Reidentification;
import dev.semel.runtime.Offloader;
import dev.semel.telemetry.Telemetry;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** At start-up and on a reload, carries open operations over to edited routes, and warns of what cannot be. */
public final class RouteEdits {
    private static final int PAGE = 100;
    private static final int MOST_NAMES = 5;

    /** How long the proxy waits for this before it takes writes. */
    private static final long START_WAIT = TimeUnit.SECONDS.toMillis(2);

    private static final long AFTER_OUTAGE = TimeUnit.SECONDS.toMillis(5);

    /** In a rolling update, sidecars with the old routes go on opening operations for a while. */
    private static final long AFTER_ROLLOUT = TimeUnit.MINUTES.toMillis(5);

    private final Vertx vertx;
    private final Ledger ledger;
    private final Offloader offloader;
    private final Reidentification renaming;
    private final Telemetry telemetry;
    private final BooleanSupplier stopping;
    private final Promise<Void> carried = Promise.promise();
    private long mostLeftBehind;
    private long rolloutTimer = -1;
    private boolean superseded;

    RouteEdits(
            Vertx vertx,
            Ledger ledger,
            Offloader offloader,
            Reidentification renaming,
            Telemetry telemetry,
            BooleanSupplier stopping) {
        this.vertx = vertx;
        this.ledger = ledger;
        this.offloader = offloader;
        this.renaming = renaming;
        this.telemetry = telemetry;
        this.stopping = () -> superseded || stopping.getAsBoolean();
    }

    /** What it means that these routes were edited. */
    public static String warning(Collection<String> routes) {
        List<String> names =
                routes.stream().limit(MOST_NAMES).map(name -> '"' + name + '"').toList();
        String more = routes.size() > MOST_NAMES ? " and " + (routes.size() - MOST_NAMES) + " more" : "";
        return "Completed writes may be sent again, because the identity settings of " + String.join(", ", names) + more
                + " have changed: their keys are not carried over. Only a repeat of the very same request is still"
                + " recognised, and not always even that if it is older than keep-record, or the first release of"
                + " Semel recorded it.";
    }

    private static String leftBehind(long count) {
        return "Open operations that could not be named again under today's routes: " + count
                + ". If their route was edited, a changed retry without the same key header may be sent again, and so may"
                + " any retry of one that the first release of Semel recorded under a route's key or account."
                + " Settle the unknown operations before agents retry them.";
    }

    /**
     * Call it on the event loop. The future never fails, and the work may go on after it has ended.
     *
     * @param edited the routes that the home knows to have been edited
     */
    Future<Void> start(List<String> edited) {
        Promise<Void> ready = Promise.promise();
        long timer = vertx.setTimer(START_WAIT, fired -> ready.tryComplete());
        Set<String> routes = new TreeSet<>(edited);
        keepTrying(
                ready,
                () -> adoptOpen().compose(done -> findEdited(routes)).onSuccess(done -> {
                    vertx.cancelTimer(timer);
                    if (!routes.isEmpty()) {
                        telemetry.warn(
                                warning(routes) + (mostLeftBehind == 0 ? " No open operation was left behind." : ""));
                    }
                    rolloutTimer = vertx.setTimer(AFTER_ROLLOUT, fired -> keepTrying(ready, this::adoptOpen));
                }));
        return ready.future();
    }

    /** Completes once every open operation has been seen, however long the ledger is away. */
    Future<Void> carriedOver() {
        return carried.future();
    }

    /** Newer routes have come, and these must not stay in memory. */
    void supersede() {
        superseded = true;
        vertx.cancelTimer(rolloutTimer);
    }

    /** Does the work, again and again while the ledger is away. */
    private void keepTrying(Promise<Void> tried, Supplier<Future<Void>> work) {
        if (stopping.getAsBoolean()) {
            return;
        }
        work.get().onComplete(result -> {
            tried.tryComplete();
            if (result.cause() instanceof LedgerUnavailable) {
                vertx.setTimer(AFTER_OUTAGE, fired -> keepTrying(tried, work));
            } else if (result.failed()) {
                telemetry.bug(result.cause());
                carried.tryComplete();
            }
        });
    }

    private Future<Void> adoptOpen() {
        return adoptAll(this::open, null, 0)
                .compose(count -> adoptAll(this::saved, null, count))
                .map(count -> {
                    if (count > mostLeftBehind) {
                        mostLeftBehind = count;
                        telemetry.warn(leftBehind(count));
                    }
                    carried.tryComplete();
                    return null;
                });
    }

    /** Some of the operations that are carried over, and the cursor of the next. */
    private record Batch(List<Operation> items, @Nullable String next) {}

    private Future<Batch> open(@Nullable String cursor) {
        return ledger.list(Query.inStates(Set.of(State.IN_FLIGHT, State.UNKNOWN), true, cursor, PAGE))
                .map(page -> new Batch(page.items(), page.next()));
    }

    /** If a retry went out under a new name, a Semel with the old routes could still deliver the saved copy. */
    private Future<Batch> saved(@Nullable String cursor) {
        return ledger.due(Ledger.Queue.DELIVERIES, RecordSettings.FOREVER, cursor, PAGE)
                .map(page -> new Batch(
                        page.items().stream()
                                .filter(each -> !each.state().mayHaveEffect())
                                .toList(),
                        page.next()));
    }

    /** Gives how many were left behind, with those of the pages before. */
    private Future<Long> adoptAll(
            Function<@Nullable String, Future<Batch>> pages, @Nullable String cursor, long before) {
        return pages.apply(cursor).compose(page -> {
            List<Future<Boolean>> leftBehind =
                    page.items().stream().map(this::adopt).toList();
            return Future.all(leftBehind).compose(done -> {
                long count = before + leftBehind.stream().filter(Future::result).count();
                return page.next() == null || stopping.getAsBoolean()
                        ? Future.succeededFuture(count)
                        : adoptAll(pages, page.next(), count);
            });
        });
    }

    /** Gives whether it was left behind. One that has been revised meanwhile is seen again after the rollout. */
    private Future<Boolean> adopt(Operation open) {
        return offloader
                .call(() -> renaming.alias(open))
                .compose(alias -> ledger.update(
                        open,
                        current -> alias.filter(same -> current.revision().isSameAs(open.revision()))
                                .flatMap(name -> Aliases.adopt(current, name, ledger.now()))))
                .compose(written -> offerLookUp(open))
                .compose(offered -> offloader.call(() -> renaming.isLeftBehind(open)));
    }

    private Future<?> offerLookUp(Operation open) {
        return open.terms().reconcilable() || !renaming.hasLookUp(open)
                ? Future.succeededFuture()
                : ledger.update(open, current -> ReconcileTransitions.gainLookUp(current, ledger.now()));
    }

    /** A pod's home is new each time, so the latest completed key of each route is asked too. */
    private Future<Void> findEdited(Set<String> routes) {
        Query newest = Query.inStates(Set.of(State.COMPLETED), false, null, PAGE);
        return ledger.list(newest)
                .compose(page -> offloader.call(() -> editedSince(page.items())))
                .map(routes::addAll)
                .mapEmpty();
    }

    private Set<String> editedSince(List<Operation> newestFirst) {
        Set<String> seen = new HashSet<>();
        Set<String> edited = new HashSet<>();
        for (Operation completed : newestFirst) {
            String route = renaming.route(completed);
            if (completed.id().keyed() && seen.add(route) && renaming.isEditedSince(completed)) {
                edited.add(route);
            }
        }
        return edited;
    }
}
