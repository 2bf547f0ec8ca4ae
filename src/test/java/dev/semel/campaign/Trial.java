package dev.semel.campaign;

import dev.semel.harness.Agent;
import dev.semel.harness.Patience;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of the load, with Semel or without.
 *
 * @param conditions how often each thing happened, in the order of the report
 */
record Trial(Tally tally, Map<String, Integer> conditions) {
    static final String SNAPSHOTS = "Restarts of Redis from a snapshot";
    static final String LOSSES = "Losses that an operator accepted";
    static final int BLOWS = 8;

    private static final int DELIVERED_TWICE_ONE_IN = 50;
    private static final int MOST_SHOWN = 10;

    /** {@code prepare} runs at the start of the blow's round. */
    private record Blow(String name, Runnable prepare, Runnable strike) {
        Blow(String name, Runnable strike) {
            this(name, () -> {}, strike);
        }
    }

    static Trial withSemel(int intents, int rounds, int sidecars) {
        try (Shop shop = new Shop();
                Fleet fleet = new Fleet(sidecars, shop.configuration());
                Agents agents = new Agents(shop, fleet.doors());
                Clerk clerk = new Clerk(fleet, shop, agents)) {
            Blow killSidecar = new Blow("kill -9 of a sidecar", fleet::killSidecar);
            List<Blow> blows = List.of(
                    killSidecar,
                    new Blow("kill -9 of Redis", fleet::killRedis),
                    cut(shop),
                    killSidecar,
                    new Blow("Cuts of all connections to Redis", fleet::cutLedgerConnections),
                    new Blow("Steps of the clock, 10 minutes forward", fleet::stepClockForward),
                    new Blow(SNAPSHOTS, fleet::takeSnapshot, () -> forget(fleet, shop, agents, clerk)),
                    new Blow("Steps of the clock, 5 seconds back", fleet::stepClockBack));
            Map<String, Integer> conditions = load(intents, rounds, blows, agents);
            int unfinished = agents.awaitResults();
            unfinished += awaitDeliveries(agents);
            conditions.put("Orders delivered after their agent left", agents.deliveredBySemel());
            agents.stay();
            note(conditions, shop, agents);
            conditions.put("Unknowns that an operator resolved", clerk.resolved());
            conditions.put(LOSSES, clerk.losses());
            conditions.put("Writes then settled by hand", agents.settledByHand());
            if (unfinished == 0) {
                // A result that the ledger has forgotten shows only when it is asked for again.
                for (int intent = 0; intent < intents; intent++) {
                    agents.deliver(intent);
                }
                unfinished = agents.awaitResults();
            }
            agents.unfinished().stream().limit(MOST_SHOWN).forEach(clerk::show);
            return new Trial(Tally.of(intents, shop, agents, unfinished), conditions);
        }
    }

    static Trial withoutSemel(int intents, int rounds) {
        try (Shop shop = new Shop();
                Agents agents = new Agents(shop, List.of(new Agent(shop::port, () -> null)))) {
            // Of the blows in turn, only this one has anything to strike.
            Map<String, Integer> conditions = load(intents, Math.max(1, rounds / BLOWS), List.of(cut(shop)), agents);
            int unfinished = agents.awaitResults();
            note(conditions, shop, agents);
            return new Trial(Tally.of(intents, shop, agents, unfinished), conditions);
        }
    }

    /** The agents repeat all that Redis has forgotten, so a loss that went unnoticed would show as duplicates. */
    private static void forget(Fleet fleet, Shop shop, Agents agents, Clerk clerk) {
        int losses = clerk.losses();
        fleet.restartRedisFromSnapshot();
        shop.intentsSince(fleet.snapshotAt()).forEach(agents::deliver);
        Patience.until("the loss is reported and accepted", () -> clerk.losses() > losses);
        // What was saved is lost or erased, so those agents must come again.
        agents.undelivered().forEach(agents::deliver);
    }

    /** Gives how many orders that were left to Semel have not come when its time is up. */
    private static int awaitDeliveries(Agents agents) {
        long until = System.nanoTime() + Patience.LIMIT.toNanos();
        while (!agents.undelivered().isEmpty() && System.nanoTime() - until < 0) {
            Patience.sleep(100);
        }
        return agents.undelivered().size();
    }

    private static Blow cut(Shop shop) {
        return new Blow("Cuts of all connections to the target", shop::cutConnections);
    }

    /** Each blow falls in the middle of a round, so that it meets writes in flight on a machine of any speed. */
    private static Map<String, Integer> load(int intents, int rounds, List<Blow> blows, Agents agents) {
        Map<String, Integer> conditions = new LinkedHashMap<>();
        int intent = 0;
        for (int round = 0; round < rounds; round++) {
            Blow blow = blows.get(round % blows.size());
            blow.prepare().run();
            int answered = agents.answered();
            for (; intent < (round + 1L) * intents / rounds; intent++) {
                agents.deliver(intent);
                if (intent % DELIVERED_TWICE_ONE_IN == 0) {
                    agents.deliver(intent);
                }
            }
            agents.awaitAnswered(answered + intents / rounds / 2);
            blow.strike().run();
            conditions.merge(blow.name(), 1, Integer::sum);
            agents.awaitAnswered(answered + intents / rounds * 3 / 4);
        }
        return conditions;
    }

    private static void note(Map<String, Integer> conditions, Shop shop, Agents agents) {
        conditions.put("Answers that the target lost", shop.lostAnswers());
        conditions.put("Requests that agents made", agents.requests());
    }
}
