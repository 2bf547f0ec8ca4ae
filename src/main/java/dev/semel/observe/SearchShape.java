package dev.semel.observe;

import dev.semel.http.Destination;
import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.route.RequestSketch;
import dev.semel.request.Hash;
import dev.semel.request.PercentEncoding;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A kind of GET that a target has answered with success, without its values.
 *
 * @param path masked, with {@code *} for each segment that looks like an id
 * @param names those of the query, sorted
 */
public record SearchShape(boolean tls, Destination destination, String path, List<String> names) {
    private static final int MOST_NAMES = 32;
    private static final int LONGEST_PATH = 500;
    private static final Pattern NAME = Pattern.compile("[A-Za-z_$][\\w.\\[\\]$-]{0,63}+");
    /** A word, a version such as v3, or a mask. */
    private static final Pattern PLAIN_SEGMENT =
            Pattern.compile("[A-Za-z._-]{0,40}+|v?\\d\\.\\d|v\\d{1,2}+(?:\\.\\d|[a-z]++\\d?)?|\\[redacted]");

    /** For a request whose path is {@code path}. Empty if it has no query. */
    public static Optional<SearchShape> of(Request call, String path) {
        int query = call.target().indexOf('?');
        if (query < 0 || path.length() > LONGEST_PATH) {
            return Optional.empty();
        }
        // A field without "=" may be a value by itself.
        List<String> names = Stream.of(call.target().substring(query + 1).split("&"))
                .filter(field -> field.contains("="))
                .map(field -> PercentEncoding.decode(field.substring(0, field.indexOf('='))))
                .filter(NAME.asMatchPredicate())
                .distinct()
                .sorted()
                .limit(MOST_NAMES)
                .toList();
        String general = Stream.of(path.split("/", -1))
                .map(segment -> PLAIN_SEGMENT.matcher(segment).matches() ? segment : "*")
                .collect(Collectors.joining("/"));
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(new SearchShape(call.tls(), call.destination(), general, names));
    }

    /** The same shape always has the same slot, so the ledger keeps one of each. Its state tells it from an observation. */
    Operation stored(long now) {
        String query = String.join("&", names);
        RequestSketch sketch = new RequestSketch(
                new Subject(Subject.UNMATCHED, tls, destination, null, null),
                new Revision("", "", "", "GET", path, query, null, null, RequestHashes.NONE),
                new RecordSettings(0, 0, 0, 0, false, ""));
        String slot =
                new Hash().add("search").add(destination).add(path).add(query).finish();
        return Observation.closed(slot, sketch, new Status.Cancelled(), now, Set.of(), List.of());
    }

    /** Empty if the record is under a key that this process lacks. */
    static Optional<SearchShape> from(Operation stored) {
        Subject subject = stored.subject();
        return Optional.ofNullable(stored.revision().summary())
                .map(query -> new SearchShape(
                        subject.tls(), subject.destination(), stored.revision().path(), List.of(query.split("&"))));
    }
}
