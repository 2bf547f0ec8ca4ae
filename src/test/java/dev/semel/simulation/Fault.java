package dev.semel.simulation;

/** What can go wrong, with its chance at each opportunity in the worst weather. */
enum Fault {
    CRASH(0.03),
    FREEZE(0.03),
    LEDGER_REFUSES(0.2),
    LEDGER_REPLY_LOST(0.2),
    LEDGER_RUNS_LATE(0.15),
    LEDGER_RUNS_TWICE(0.15),
    LEDGER_CUT_OFF(0.05),
    LEDGER_SLOW(0.3),
    CONNECT_FAILS(0.3),
    CONNECT_SLOW(0.4),
    REQUEST_LOST(0.4),
    REQUEST_SLOW(0.5),
    TARGET_REFUSES(0.4),
    TARGET_THROTTLES(0.4),
    TARGET_FAILS_BEFORE_COMMIT(0.3),
    TARGET_FAILS_AFTER_COMMIT(0.4),
    ANSWER_LOST(0.6),
    ANSWER_LATE(0.4),
    LOOK_UP_LAGS(0.9),
    LOOK_UP_FAILS(0.4),
    CALLER_LEAVES(0.6),
    PARAMETERS_CHANGE(0.5),
    CALLER_LEAVES_AT_LAST(0.3),
    CALLER_CANCELS(0.9),
    CANCELLATION_SLOW(0.5),
    TARGET_REDIRECTS(0.7),
    TARGET_RUNS_ON(0.9),
    ROUTES_EDITED(0.5),
    LEDGER_CLOCK_JUMPS(0.5),
    SIDECAR_CLOCK_JUMPS(0.05),
    SUSPENSION(0.03),
    OPERATOR_ERRS(0.9),
    OPERATOR_SLOW(0.8),
    LOSS_ACCEPTED(0.1),
    TOKEN_REFUSED(0.4),
    ROUTES_DIFFER(0.9);

    private final double worstChance;

    Fault(double worstChance) {
        this.worstChance = worstChance;
    }

    double worstChance() {
        return worstChance;
    }

    /** Whether it keeps a living sidecar from telling the ledger promptly what it knows. */
    boolean stalls() {
        return compareTo(FREEZE) >= 0 && compareTo(LEDGER_SLOW) <= 0;
    }
}
