package dev.semel.simulation;

import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** What a schedule is about, beside the faults that all of them meet. */
enum Plot {
    /** Agents without keys repeat and resemble one another. */
    NO_KEYS(3),
    /** Agents change their parameters under one key. */
    CHANGED_PARAMETERS(5),
    /** The sidecars are restarted with other routes, and agents repeat the same bytes. */
    EDITED_ROUTES(1),
    /** The target answers 301 and 302, with an effect and without. */
    REDIRECTS(1),
    /** An operator calls an operation completed in error, and corrects that. */
    CORRECTIONS(1),
    /** The clocks of the ledger and the sidecars jump both ways, and machines are suspended. Every intent has a key. */
    CLOCKS(1),
    /** A provider key lasts little longer than an attempt, so resends meet its end. */
    EXPIRING_KEYS(1),
    /** The runs of an event die and start again, reword, poll, and set a state back and forth. */
    EVENTS(1),
    /** Agents leave their writes to Semel, while losses are accepted, tokens are refused and some routes differ. */
    DELIVERIES(0);

    private static final Plot[] DRAWN =
            Stream.of(values()).filter(plot -> plot.weight > 0).toArray(Plot[]::new);

    private final int weight;

    Plot(int weight) {
        this.weight = weight;
    }

    /** One plot goes by the seed's number, so that the seeds which once failed keep their stories. */
    static Plot draw(long seed, RandomGenerator random) {
        if (seed % 11 == 0) {
            return DELIVERIES;
        }
        while (true) {
            Plot plot = DRAWN[random.nextInt(DRAWN.length)];
            if (random.nextInt(CHANGED_PARAMETERS.weight) < plot.weight) {
                return plot;
            }
        }
    }

    /** The plot is the first thing that a schedule draws. */
    static Plot of(long seed) {
        return draw(seed, new SplittableRandom(seed));
    }

    /** Whether the plot says little without the fault. Time proves something only of an answer that was lost. */
    boolean needs(Fault fault) {
        return switch (fault) {
            case ANSWER_LOST -> this == CLOCKS || this == EXPIRING_KEYS;
            case LEDGER_CLOCK_JUMPS, LOOK_UP_LAGS -> this == CLOCKS;
            case CONNECT_SLOW, ANSWER_LATE -> this == EXPIRING_KEYS;
            default -> false;
        };
    }

    boolean allows(Fault fault) {
        return switch (fault) {
            case PARAMETERS_CHANGE -> this != EDITED_ROUTES;
            case ROUTES_EDITED -> this == EDITED_ROUTES;
            case TARGET_REDIRECTS -> this == REDIRECTS;
            case LOSS_ACCEPTED, TOKEN_REFUSED, ROUTES_DIFFER -> this == DELIVERIES;
            case OPERATOR_ERRS -> this == CORRECTIONS;
            case LEDGER_CLOCK_JUMPS, SIDECAR_CLOCK_JUMPS, SUSPENSION -> this == CLOCKS;
            default -> true;
        };
    }
}
