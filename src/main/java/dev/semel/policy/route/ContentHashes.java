package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import dev.semel.request.ParsedRequest;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The hashes of one request's query and body, less various places. Most come out the same, so a body is hashed once. */
final class ContentHashes {
    private record Cut(Set<JsonPointer> without, List<JsonPointer> mails) {}

    private record Print(ParsedRequest of, String action) {}

    private final ParsedRequest whole;
    private final Map<Cut, ParsedRequest> cuts = new HashMap<>(4);
    private final Map<Print, String> prints = new HashMap<>(4);

    ContentHashes(ParsedRequest whole) {
        this.whole = whole;
    }

    /** The request without these places, and with the mails at those described. */
    ParsedRequest cut(Collection<JsonPointer> without, List<JsonPointer> mails) {
        if (without.isEmpty() && mails.isEmpty()) {
            return whole;
        }
        Set<JsonPointer> inContent = new HashSet<>(without);
        inContent.removeIf(place -> !place.matchesProperty("query") && !place.matchesProperty("body"));
        return cuts.computeIfAbsent(
                new Cut(inContent, mails), cut -> whole.without(inContent).describingMails(mails));
    }

    String hash(ParsedRequest cut, String action) {
        return prints.computeIfAbsent(new Print(cut, action), print -> cut.fingerprint(action));
    }
}
