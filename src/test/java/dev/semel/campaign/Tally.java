package dev.semel.campaign;

import java.util.List;
import java.util.Set;

/**
 * What the shop holds, set against what the agents were told.
 *
 * @param duplicates objects beyond an intent's first
 * @param lostResults objects whose id no agent was given
 * @param wrongResults ids that an agent was given but that are not its intent's
 * @param unapproved large orders that arrived before their approval
 * @param unfinished deliveries that never got a result, and approved orders that Semel never sent
 */
record Tally(int objects, int duplicates, int lostResults, int wrongResults, int unapproved, int unfinished) {
    static Tally of(int intents, Shop shop, Agents agents, int unfinished) {
        int objects = 0;
        int duplicates = 0;
        int lost = 0;
        int wrong = 0;
        for (int intent = 0; intent < intents; intent++) {
            List<String> held = shop.idsOf(intent);
            Set<String> told = agents.resultsOf(intent);
            int shared = (int) held.stream().filter(told::contains).count();
            objects += held.size();
            duplicates += Math.max(0, held.size() - 1);
            lost += held.size() - shared;
            wrong += told.size() - shared;
        }
        return new Tally(objects, duplicates, lost, wrong, shop.unapproved(), unfinished);
    }

    static Tally flawless(int intents) {
        return new Tally(intents, 0, 0, 0, 0, 0);
    }
}
