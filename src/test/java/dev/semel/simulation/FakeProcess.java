package dev.semel.simulation;

import dev.semel.background.Rounds;
import dev.semel.delivery.Deliverer;
import dev.semel.gate.Caller;
import dev.semel.gate.Drill;
import dev.semel.gate.Gate;
import dev.semel.gate.GateServices;
import dev.semel.gate.RequestContext;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Write;
import dev.semel.reconcile.Reconciler;
import dev.semel.reconcile.Sweeper;
import dev.semel.runtime.Offloader;
import dev.semel.runtime.Timers;
import dev.semel.telemetry.Telemetry;
import dev.semel.telemetry.Traces;
import io.vertx.core.Future;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;

/** One life of one sidecar: the real gate, reconciler and sweeper, in a process that may freeze or die at any step. */
final class FakeProcess implements Timers {
    private static final long LONGEST_WORK = 5;
    private static final long LONGEST_FREEZE = 20_000;
    /** Every other process has room for only one caller that waits. */
    private static final Limits CRAMPED = new Limits(0, 0, 0, 0, 0, 0, 0, 100, 1);

    private final World world;
    private final int number;
    private final GateServices services;
    private final Gate gate;
    private final List<String> confirmedReferences = new ArrayList<>();

    private final Edition edition;
    private final Timekeeper time;
    private final List<Stall> stalls = new ArrayList<>();
    private long diedAt = Clock.NEVER;
    private boolean alive = true;
    private long frozenUntil;

    private record Stall(long from, long until) {}

    FakeProcess(World world, int number) {
        this.world = world;
        this.number = number;
        edition = world.edition;
        time = new Timekeeper(world);
        Telemetry telemetry = (Telemetry) Proxy.newProxyInstance(
                Telemetry.class.getClassLoader(), new Class<?>[] {Telemetry.class}, this::reported);
        services = GateServices.over(
                new FakeLedger(world, this),
                (call, millis, receiver) -> FakeAttempt.start(world, this, call, millis, receiver),
                new Reconciler.Routes(operation -> FakeLookUp.of(world.route), this::routeAgain),
                Limits.DEFAULTS,
                this,
                new Offloader(Runnable::run, thread -> this::offload),
                telemetry,
                world.random);
        if (world.checks.hasPauses) {
            after(0, () -> services.attempts().stopSwitch().follow(pauses -> {}));
        }
        gate = new Gate(services, Drill.NONE, number % 2 == 0 ? Limits.DEFAULTS : CRAMPED);
        Rounds rounds = new Rounds(this::sweepAfter, telemetry, () -> false);
        new Sweeper(services.ledger(), services.reconciler(), rounds).start();
        if (world.route.delivery() != null) {
            new Deliverer(gate, services.ledger(), rounds, new Deliverer.Routes(this::routeSaved, () -> edition))
                    .start();
        }
    }

    /** The world is not at rest while another thread has work. */
    private void offload(Runnable work) {
        world.clock.message(world.random.nextLong(LONGEST_WORK), () -> whenAwake(work));
    }

    private Future<RouteDecision> routeAgain(Request kept) {
        return pause(1).map(new RouteDecision.Protect(
                world.route.delivery() == null
                        ? world.history.numbered(kept.headers().first(FakeWrite.NUMBER))
                        : own(kept, edition)));
    }

    /** Under other routes a saved request passes, or is another operation, or another revision of the same. */
    private Future<RouteDecision> routeSaved(Request saved) {
        if (!world.weather.strikes(Fault.ROUTES_DIFFER)) {
            return routeAgain(saved);
        }
        FakeWrite write = own(saved, new Edition(world.random.nextInt(2), true, false));
        if (write.proposal()
                .slot()
                .equals(edition.slotOfKey(write.exchange().intent.number()))) {
            write = write.withMemo(2);
        }
        return pause(1).map(
                        world.random.nextInt(3) == 0
                                ? new RouteDecision.Pass("other")
                                : new RouteDecision.Protect(write));
    }

    /** A saved request as this process makes it. */
    private FakeWrite own(Request saved, Edition routes) {
        String number = saved.headers().first(FakeWrite.NUMBER);
        FakeWrite first = world.history.numbered(number);
        Exchange again = new Exchange(world, first.exchange().intent, first.exchange().request, 0, this);
        again.saved = number;
        return FakeWrite.of(world, again, first.proposal().clientKey(), routes);
    }

    /** Rounds that can find nothing would take most of the simulation's time. */
    private Timer sweepAfter(long millis, Runnable round) {
        world.records.whenAnyIsOpen(() -> after(millis, round));
        return () -> {};
    }

    private Object reported(Object telemetry, Method method, Object[] arguments) {
        if (method.getName().equals("bug")) {
            world.referee.broken(Invariant.NO_ALARM, this + " reports " + arguments[0]);
        } else if (method.getName().equals("duplicateFound")) {
            world.referee.broken(Invariant.NO_ALARM, this + " reports a duplicate");
        }
        return method.getName().equals("traces") ? Traces.OFF : null;
    }

    /** A point at which the process may die or freeze. */
    void step() {
        if (alive && world.weather.strikes(Fault.CRASH)) {
            die();
        } else if (alive && frozenFor() == 0 && world.weather.strikes(Fault.FREEZE)) {
            frozenUntil = world.clock.now() + world.random.nextLong(LONGEST_FREEZE);
            stall(frozenFor());
            world.story.tell(() -> this + " freezes for " + frozenFor() + " ms");
        } else if (alive && frozenFor() == 0 && world.weather.strikes(Fault.SUSPENSION)) {
            frozenUntil = world.clock.now() + world.random.nextLong(LONGEST_FREEZE);
            time.sleep(frozenFor());
            world.story.tell(() -> this + " is suspended for " + frozenFor() + " ms");
        } else if (alive && world.weather.strikes(Fault.SIDECAR_CLOCK_JUMPS)) {
            time.setWallClock(world.anyJump());
        }
    }

    void die() {
        if (alive) {
            alive = false;
            diedAt = world.clock.now();
            world.story.tell(() -> this + " dies");
            world.restart(this);
        }
    }

    /** Notes for the referees that the ledger may learn late what this process knows. */
    void stall(long millis) {
        stalls.add(new Stall(world.clock.now(), world.clock.now() + millis + Exchange.SLACK));
    }

    boolean wasStalled(long from, long until) {
        for (Stall stall : stalls) {
            if (stall.from() <= until && stall.until() >= from) {
                return true;
            }
        }
        return false;
    }

    long stalledUntil() {
        return stalls.stream().mapToLong(Stall::until).max().orElse(0);
    }

    /** Something reaches the process, which may not live to act on it. */
    void hear(long millis, Runnable work) {
        world.clock.message(millis, () -> {
            step();
            whenAwake(work);
        });
    }

    @Override
    public Timer after(long millis, Runnable work) {
        boolean[] cancelled = {false};
        when(time.steady() + millis, cancelled, work);
        return () -> cancelled[0] = true;
    }

    /** Timers run by the steady clock, so a suspension puts them off. */
    private void when(long due, boolean[] cancelled, Runnable work) {
        world.clock.timer(due - time.steady(), () -> {
            if (!cancelled[0]) {
                whenAwake(() -> {
                    if (time.steady() < due) {
                        when(due, cancelled, work);
                    } else if (!cancelled[0]) {
                        work.run();
                    }
                });
            }
        });
    }

    private void whenAwake(Runnable work) {
        if (alive && frozenFor() > 0) {
            // What piled up meanwhile is handled in no particular order.
            world.clock.message(frozenFor() + world.random.nextInt(3), () -> whenAwake(work));
        } else if (alive) {
            work.run();
        }
    }

    void handle(Write write, Caller caller) {
        RequestContext context = new RequestContext(new RequestContext.Client() {
            @Override
            public Future<RouteDecision> routeAndIdentify() {
                return Future.succeededFuture(new RouteDecision.Protect(write));
            }

            @Override
            public Future<Void> passOrRefuse(RouteDecision decision) {
                throw new AssertionError("Every request here is a write.");
            }

            @Override
            public Caller callerOf(Write routed) {
                return caller;
            }

            @Override
            public void leaveMemoryBudget() {
                // Memory is outside the simulation.
            }
        });
        gate.handle(context).onFailure(fault -> world.referee.broken(Invariant.NO_ALARM, fault.toString()));
    }

    /** A request that Semel lets through. It has no effect that the referees would count. */
    void pass(Exchange exchange) {
        AgentRequest request = exchange.request;
        world.story.tell(() -> exchange + " passes " + this + " with " + request);
        world.history.arrived(exchange);
        Work work = new Work(exchange, world.clock.now());
        world.history.works.add(work);
        gate.beforePassing(FakeWrite.callOf(request)).onComplete(ready -> {
            work.sentAt = world.clock.now();
            exchange.answeredAt = work.sentAt;
        });
    }

    void cancel(String callId) {
        gate.cancel(callId);
    }

    Timekeeper time() {
        return time;
    }

    Edition edition() {
        return edition;
    }

    long diedAt() {
        return diedAt;
    }

    /** The target has told this process of an effect, which it must get into the ledger if it lives. */
    void learnt(String reference) {
        confirmedReferences.add(reference);
    }

    boolean hasLearnt(String reference) {
        return confirmedReferences.contains(reference);
    }

    long now() {
        return services.ledger().now();
    }

    long frozenFor() {
        return Math.max(0, frozenUntil - world.clock.now());
    }

    boolean isAlive() {
        return alive;
    }

    boolean isIdle() {
        return gate.isIdle();
    }

    @Override
    public String toString() {
        return "sidecar " + number;
    }
}
