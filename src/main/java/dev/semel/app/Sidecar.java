package dev.semel.app;

import dev.semel.attempt.StopSwitch;
import dev.semel.background.ApprovalExpiry;
import dev.semel.background.Compactor;
import dev.semel.background.Rounds;
import dev.semel.certificates.Authority;
import dev.semel.delivery.Deliverer;
import dev.semel.gate.Gate;
import dev.semel.gate.GateServices;
import dev.semel.gate.Observer;
import dev.semel.http.Limits;
import dev.semel.ledger.Ledger;
import dev.semel.observe.Observations;
import dev.semel.policy.LivePolicy;
import dev.semel.policy.ObservedRoutes;
import dev.semel.policy.Policy;
import dev.semel.proxy.ProxyContext;
import dev.semel.proxy.ProxyServer;
import dev.semel.reconcile.Reconciler;
import dev.semel.reconcile.Sweeper;
import dev.semel.runtime.Offloader;
import dev.semel.telemetry.Telemetry;
import dev.semel.upstream.GuardedSender;
import dev.semel.upstream.Sender;
import dev.semel.upstream.Upstream;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running request path: sender, gate, reconciler and proxy, put together over one ledger. */
final class Sidecar {
    private static final long DRAIN_POLL_MILLIS = 10;

    private final LivePolicy live;
    private final GateServices services;
    private final Gate gate;
    private final Observer observer;
    private final Sweeper sweeper;
    private final ApprovalExpiry approvals;
    private final Compactor compactor;
    private final Deliverer deliverer;
    private final @Nullable ProxyServer proxy;

    /** Call it on the event loop. Without an authority the process is no proxy. */
    Sidecar(
            Vertx vertx,
            LaunchPlan plan,
            int adminPort,
            Ledger ledger,
            Observations observations,
            Offloader offloader,
            @Nullable Authority authority,
            Telemetry telemetry) {
        live = new LivePolicy(plan.policy());
        Limits limits = plan.upstream().limits();
        Upstream upstream = new Upstream(vertx, plan.upstream(), telemetry::warn);
        upstream.ownPorts().add(adminPort);
        Sender sender = new GuardedSender(upstream, telemetry::bug);
        Context loop = vertx.getOrCreateContext();
        Reconciler.Routes routes = new Reconciler.Routes(
                unknown -> live.current().lookUp(unknown),
                kept -> offloader.call(() -> live.current().rule(kept)));
        services = GateServices.over(
                ledger, sender, routes, limits, upstream.timers(), offloader, telemetry, new SecureRandom());
        gate = new Gate(services, plan.options().drill(), limits);
        observer = new Observer(observations, services, limits);
        Rounds rounds = new Rounds(services.timers(), telemetry, gate::isDraining);
        sweeper = new Sweeper(ledger, services.reconciler(), rounds);
        approvals = new ApprovalExpiry(ledger, rounds);
        compactor = new Compactor(ledger, rounds, services.random());
        deliverer = new Deliverer(
                gate,
                ledger,
                rounds,
                new Deliverer.Routes(
                        saved -> offloader.call(() -> live.current().decide(saved)), live::current));
        proxy = authority == null
                ? null
                : new ProxyServer(new ProxyContext(
                        live, gate, observer, services, upstream, authority, limits, loop, plan.event()));
    }

    /** Gives the proxy's port, or 0 without one. */
    Future<Integer> start(InetSocketAddress address) {
        if (observing() != ObservedRoutes.Scope.ALL) {
            sweeper.start();
            approvals.start();
            compactor.start();
            deliverer.start();
        }
        return proxy == null ? Future.succeededFuture(0) : proxy.listen(address);
    }

    Future<Integer> listenForRedirected(InetSocketAddress address, int dialledPort) {
        return proxy == null ? Future.succeededFuture(0) : proxy.listenForRedirected(address, dialledPort);
    }

    /** In place of {@link #start}: shows the writes of a Semel that died as unknown. The API reports any failure. */
    Future<?> catchUp() {
        return Future.join(sweeper.lapseLeases(), approvals.round()).otherwiseEmpty();
    }

    LivePolicy live() {
        return live;
    }

    /** Puts a policy in force. Writes that it renames wait until {@code carryOver} has ended for the latest policy. */
    void reload(Policy next, Supplier<Future<Void>> carryOver) {
        Future<Void> reserved = gate.handover().begin(live.current());
        live.replace(next);
        reserved.compose(done -> carryOver.get()).onComplete(ended -> {
            if (next.equals(live.current())) {
                gate.handover().end();
            }
        });
    }

    ObservedRoutes.Scope observing() {
        return live.current().observed().scope();
    }

    StopSwitch stopSwitch() {
        return services.attempts().stopSwitch();
    }

    Reconciler reconciler() {
        return services.reconciler();
    }

    /** Takes no new work, and completes once what is under way is answered and stored, or after {@code millis}. */
    Future<Void> drain(long millis) {
        gate.drain();

        if (proxy != null) {
            proxy.stopListening();
        }
        Promise<Void> drained = Promise.promise();
        awaitIdle(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis), drained);
        return drained.future();
    }

    private void awaitIdle(long untilNanos, Promise<Void> drained) {
        if (gate.isIdle() && observer.isIdle() && compactor.isIdle() && (proxy == null || proxy.isIdle())) {
            drained.complete();
        } else if (System.nanoTime() - untilNanos >= 0) {
            if (!gate.isIdle()) {
                services.telemetry().warn("Semel stopped with writes still in flight; they will become unknown.");
            }
            drained.complete();
        } else {
            services.timers().after(DRAIN_POLL_MILLIS, () -> awaitIdle(untilNanos, drained));
        }
    }
}
