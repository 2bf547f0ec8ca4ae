package dev.semel.telemetry;

import dev.semel.http.Destination;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import org.jspecify.annotations.Nullable;

/** For work that is only played through, and so must raise no count or alert. Faults in Semel itself still show. */
public record FaultsOnly(Telemetry real) implements Telemetry {
    @Override
    public Traces traces() {
        return Traces.OFF;
    }

    @Override
    public void bug(Throwable fault) {
        real.bug(fault);
    }

    @Override
    public void decided(
            String route,
            String method,
            @Nullable Destination destination,
            Reason reason,
            int status,
            @Nullable Operation operation,
            String detail) {}

    @Override
    public void retried(String route) {}

    @Override
    public void unkeyedRepeat(String route) {}

    @Override
    public void becameUnknown(Operation operation, UnknownCause cause) {}

    @Override
    public void reconciled(Operation operation, Evidence method, String result) {}

    @Override
    public void delivered(Operation operation) {}

    @Override
    public void deliveryStopped(Operation operation, Obstacle why) {}

    @Override
    public void duplicateFound(Operation operation) {}

    @Override
    public void operatorDecided(Operation operation, String operator, String decision) {}

    @Override
    public void observed(Subject subject, Reason would, String duplicate) {}

    @Override
    public void observationDropped(String route) {}

    @Override
    public void overhead(long nanos) {}

    @Override
    public void ledgerTime(long nanos) {}

    @Override
    public void upstreamTime(long nanos) {}

    @Override
    public void warn(String sentence) {}
}
