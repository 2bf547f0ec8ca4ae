package dev.semel.telemetry;

import dev.semel.http.Destination;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import org.jspecify.annotations.Nullable;

/** What the rest of Semel reports. Call it on the event loop. Durations are in nanoseconds. */
public interface Telemetry {
    Traces traces();

    /**
     * One request or tunnel was decided.
     *
     * @param destination null if the request was too malformed to name one
     * @param status what the caller was answered; 0 if nothing
     * @param detail a fixed phrase that says more, or empty
     */
    void decided(
            String route,
            String method,
            @Nullable Destination destination,
            Reason reason,
            int status,
            @Nullable Operation operation,
            String detail);

    /** A request named an operation that already existed. */
    void retried(String route);

    /** A request without a key was sent although it looked like a closed operation. */
    void unkeyedRepeat(String route);

    void becameUnknown(Operation operation, UnknownCause cause);

    /** A resend or look-up ended as {@code completed}, {@code absent}, {@code duplicates} or {@code unknown}. */
    void reconciled(Operation operation, Evidence method, String result);

    /** Semel has made an attempt by itself, with a saved request, which left the operation so. */
    void delivered(Operation operation);

    /** Semel does not send a saved request, which now needs its agent or a person. */
    void deliveryStopped(Operation operation, Obstacle why);

    /** There is new evidence that an operation had more than one effect. */
    void duplicateFound(Operation operation);

    /** An operator's decision, named as in the API's path, was stored. */
    void operatorDecided(Operation operation, String operator, String decision);

    /** An observed write was recorded. {@code duplicate} is {@code none}, {@code possible} or {@code certain}. */
    void observed(Subject subject, Reason would, String duplicate);

    /** An observed write was sent, and could not be recorded. */
    void observationDropped(String route);

    /** The time that Semel added to a protected write. */
    void overhead(long nanos);

    void ledgerTime(long nanos);

    void upstreamTime(long nanos);

    /** Something that an operator should know, in one sentence. The same sentence is not repeated for a while. */
    void warn(String sentence);

    /** A fault in Semel itself. */
    void bug(Throwable fault);
}
