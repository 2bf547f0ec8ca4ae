package dev.semel.ledger.store;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Compares the places of ledgers, in which one server may have several names. */
final class LedgerPlaces {
    private static final Pattern HOST = Pattern.compile("(?<=://)(?:\\[[^]]*+]|[^:/, ]++)");

    private LedgerPlaces() {}

    /** Names are looked up only if all else, such as the port and the database, is the same. */
    static boolean areSame(String one, String other) {
        if (!HOST.matcher(one).replaceAll("").equals(HOST.matcher(other).replaceAll(""))) {
            return false;
        }
        List<String> others = hosts(other);
        return hosts(one).stream()
                .allMatch(host -> others.contains(host)
                        || others.stream().anyMatch(each -> !Collections.disjoint(addresses(host), addresses(each))));
    }

    private static List<String> hosts(String place) {
        return HOST.matcher(place).results().map(MatchResult::group).toList();
    }

    private static List<InetAddress> addresses(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException gone) {
            return List.of();
        }
    }
}
