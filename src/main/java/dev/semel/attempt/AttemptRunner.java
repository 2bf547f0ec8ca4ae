package dev.semel.attempt;

import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.policy.route.Write;
import dev.semel.runtime.Offloader;
import dev.semel.telemetry.Telemetry;
import dev.semel.telemetry.TraceSpan;
import dev.semel.upstream.Sender;

/** What every attempt works with. */
public record AttemptRunner(
        Ledger ledger,
        Sender sender,
        Recorder recorder,
        Offloader offloader,
        Telemetry telemetry,
        StopSwitch stopSwitch) {
    /** For an operation that the ledger has confirmed as reserved. */
    public Attempt begin(Write write, Operation reserved, TraceSpan within) {
        return new Attempt(this, write, reserved, within);
    }
}
