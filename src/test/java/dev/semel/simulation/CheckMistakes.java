package dev.semel.simulation;

import static dev.semel.simulation.Invariant.CHECKED;
import static dev.semel.simulation.Invariant.NO_FALSE_REFUSAL;
import static dev.semel.simulation.Invariant.STOPPED;
import static dev.semel.simulation.Invariant.VALID_APPROVAL;

import java.util.List;

/** The {@link Mistake}s in preconditions and pauses. */
final class CheckMistakes {
    static final List<Mistake> ALL = List.of(
            of(
                    "a failed precondition keeps its approval",
                    VALID_APPROVAL,
                    "operation/CheckTransitions",
                    "now).voidApproval()",
                    "now)"),
            of(
                    "a precondition's reading outlives its record",
                    CHECKED,
                    "gate/SendChecks",
                    "confirms || operation.version() == readFor.version() ? reading : null",
                    "reading"),
            of(
                    "a precondition's refusal is not confirmed",
                    NO_FALSE_REFUSAL,
                    "operation/CheckTransitions",
                    "new Admission(Reason.PRECONDITION_FAILED, failed, true)",
                    "new Admission(Reason.PRECONDITION_FAILED, failed, false)"),
            of(
                    "old news of pauses is trusted",
                    STOPPED,
                    "attempt/StopSwitch",
                    "askedAt, TRUSTED_MILLIS",
                    "askedAt, 10 * TRUSTED_MILLIS"),
            of(
                    "pauses are not heeded after connecting",
                    STOPPED,
                    "attempt/Attempt",
                    "withheld = obstacle();",
                    "withheld = null;"));

    private CheckMistakes() {}

    private static Mistake of(String name, Invariant breaks, String file, String right, String wrong) {
        return new Mistake(name, Plot.CHANGED_PARAMETERS, breaks, file, right, wrong);
    }
}
