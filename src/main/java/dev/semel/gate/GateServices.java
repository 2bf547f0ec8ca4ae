package dev.semel.gate;

import dev.semel.attempt.AttemptRunner;
import dev.semel.attempt.LedgerRetryQueue;
import dev.semel.attempt.Recorder;
import dev.semel.attempt.StopSwitch;
import dev.semel.http.Limits;
import dev.semel.ledger.Ledger;
import dev.semel.reconcile.Reconciler;
import dev.semel.runtime.Offloader;
import dev.semel.runtime.Timers;
import dev.semel.telemetry.Telemetry;
import dev.semel.upstream.Sender;
import java.util.random.RandomGenerator;

/** Everything that protected writes share, put together over one ledger and one sender. */
public record GateServices(
        Ledger ledger,
        Timers timers,
        Offloader offloader,
        Telemetry telemetry,
        RandomGenerator random,
        LedgerRetryQueue retryQueue,
        Recorder recorder,
        AttemptRunner attempts,
        Reconciler reconciler) {

    public static GateServices over(
            Ledger ledger,
            Sender sender,
            Reconciler.Routes routes,
            Limits limits,
            Timers timers,
            Offloader offloader,
            Telemetry telemetry,
            RandomGenerator random) {
        LedgerRetryQueue retryQueue = new LedgerRetryQueue(timers, telemetry);
        Recorder recorder = new Recorder(ledger, retryQueue, telemetry);
        AttemptRunner attempts =
                new AttemptRunner(ledger, sender, recorder, offloader, telemetry, new StopSwitch(ledger, timers));
        Reconciler reconciler = new Reconciler(attempts, routes, limits, random);
        return new GateServices(
                ledger, timers, offloader, telemetry, random, retryQueue, recorder, attempts, reconciler);
    }
}
