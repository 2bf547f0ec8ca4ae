package dev.semel.simulation;

import dev.semel.operation.parts.RecordSettings;
import dev.semel.policy.route.DeliverySettings;
import java.util.random.RandomGenerator;

/**
 * One schedule's route, and the bounds within which its target keeps the promises that the route asserts.
 *
 * @param landing the longest that a request takes from its last byte to its effect
 * @param lag the longest that an effect stays hidden from look-ups
 * @param keyValidFor 0 without a provider key
 * @param keyLocks false if the target knows a key's effect only once the request that made it has run to its end
 * @param patient whether an attempt goes on for as long as its caller waits
 */
record Route(
        Plot plot,
        boolean routed,
        boolean patient,
        boolean keyLocks,
        long missedWindow,
        long repeatWindow,
        long timeout,
        long landing,
        long lag,
        long keyValidFor,
        ClientKey clientKey,
        Search search,
        boolean lookUpBorrowsCredentials,
        boolean approves,
        long approvalLasts,
        int attempts,
        int sendLimit,
        long keepAnswer) {

    static final int APPROVAL_ABOVE = 100;

    /** The most that a sidecar's reading of the ledger's clock is behind. */
    static final long CLOCK_ERROR = 40;

    /** The longest that a target without locks goes on running a request after its effect. */
    static final long LONGEST_RUN = 110_000;

    private static final long HOUR = 3_600_000;

    /** The provider key that the client itself sends. */
    enum ClientKey {
        NONE,
        PER_INTENT,
        PER_ATTEMPT
    }

    /** What the route's look-up can show. */
    enum Search {
        NONE,
        PRESENCE,
        PRESENCE_AND_ABSENCE
    }

    static Route draw(long seed, RandomGenerator random) {
        Plot plot = Plot.draw(seed, random);
        boolean noKeys = plot == Plot.NO_KEYS;
        boolean routed = !noKeys || random.nextInt(3) == 0;
        // Only the target's memory of the key may stand between a late resend and a second effect.
        boolean expiring = plot == Plot.EXPIRING_KEYS;
        long keyValidFor = expiring ? 6_000 : routed ? oneOf(random, 0, 0, 0, 6_000, 15_000, HOUR) : 0;
        return new Route(
                plot,
                routed,
                !routed || random.nextInt(3) == 0,
                keyValidFor < HOUR || random.nextBoolean(),
                noKeys ? oneOf(random, 10_000, 10_000, 90_000, 90_000, 600_000) : HOUR,
                noKeys && routed ? oneOf(random, 0, 0, 5_000) : 0,
                expiring ? 4_000 : oneOf(random, 1_000, 4_000),
                expiring ? 20 : oneOf(random, 20, 3_000),
                oneOf(random, 20, 3_000),
                keyValidFor,
                ClientKey.values()[random.nextInt(3)],
                routed && !expiring && plot != Plot.EVENTS ? Search.values()[random.nextInt(3)] : Search.NONE,
                random.nextBoolean(),
                !noKeys && !expiring && plot != Plot.EVENTS && (random.nextInt(3) == 0) != (plot == Plot.DELIVERIES),
                oneOf(random, 3_000, HOUR),
                routed ? (int) oneOf(random, 1, 1, 3) : 1,
                noKeys || random.nextInt(3) > 0 ? Integer.MAX_VALUE : 2,
                oneOf(random, 5_000, HOUR, HOUR));
    }

    private static long oneOf(RandomGenerator random, long... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** The least that is true of this target, so that no slack hides a mistake. */
    long absentAfter() {
        return search == Search.PRESENCE_AND_ABSENCE ? landing + lag + CLOCK_ERROR + 1 : RecordSettings.FOREVER;
    }

    /** Likewise the shortest memory of a key for which {@code valid-for} is true. */
    long keyRemembered() {
        return keyValidFor + landing + CLOCK_ERROR;
    }

    /** It follows from other draws, so that a seed's other choices do not depend on it. */
    int approvers() {
        return approves && clientKey == ClientKey.NONE ? 2 : 1;
    }

    /** Null unless it delivers. Its limits follow from other draws too. */
    DeliverySettings delivery() {
        return plot != Plot.DELIVERIES
                ? null
                : new DeliverySettings(lookUpBorrowsCredentials ? 2 : 30, keepAnswer < HOUR ? 15_000 : HOUR);
    }

    boolean needsApproval(int amount) {
        return approves && amount > APPROVAL_ABOVE;
    }

    RecordSettings terms() {
        return new RecordSettings(
                keepAnswer,
                RecordSettings.FOREVER,
                missedWindow,
                repeatWindow,
                keyValidFor > 0 || search != Search.NONE,
                search != Search.NONE ? RecordSettings.SOME_STAMP : "");
    }
}
