package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.policy.protocol.RpcEnvelope;
import dev.semel.policy.protocol.UrlHash;
import dev.semel.policy.route.DistinguishingHeaders.Field;
import dev.semel.request.Credentials;
import dev.semel.request.Hash;
import dev.semel.request.Json;
import dev.semel.request.NamedCaller;
import dev.semel.request.ParsedRequest;
import dev.semel.request.ProselessRequest;
import dev.semel.request.Signatures;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hashes of a {@link dev.semel.operation.parts.Revision}. What goes into each is a stored format. */
public final class Fingerprints {
    /** How many digits of {@link RequestHashes#exact} stand for the content alone. */
    private static final int CONTENT_DIGITS = 16;

    private final RequestView view;
    private final Signatures signatures;
    private final VolatileFields known;
    private final DistinguishingHeaders headers;

    /** What may differ between two sends of the very same write. */
    private final Set<JsonPointer> incidental;

    /** That, and what the route ignores. */
    private final Set<JsonPointer> ignored;

    public Fingerprints(RequestView view, RpcEnvelope envelope) {
        this.view = view;
        signatures = Signatures.of(view.request());
        known = new VolatileFields(view, signatures);
        headers = view.headers();
        incidental = known.under(view.route());
        incidental.addAll(incidentalByRoute(view, envelope));
        ignored = new HashSet<>(incidental);
        ignored.addAll(ignoredByRoute(view, envelope));
    }

    static Set<JsonPointer> incidentalByRoute(RequestView view, RpcEnvelope envelope) {
        Route route = view.route();
        Set<JsonPointer> places = view.present(envelope.ids());
        places.addAll(view.secrets().keySet());
        if (route.keyPerAttempt && route.providerKey != null && route.providerKey.header() == null) {
            places.add(route.providerKey.place());
        }
        return places;
    }

    static Set<JsonPointer> ignoredByRoute(RequestView view, RpcEnvelope envelope) {
        Set<JsonPointer> places = view.present(envelope.continuation());
        places.addAll(view.ignored());
        return places;
    }

    public String fingerprint() {
        return withArguments(cut(ignored), view.action(ignored), ignored);
    }

    private ParsedRequest cut(Set<JsonPointer> without) {
        return view.contents().cut(without, view.parts().mails());
    }

    private String withArguments(ParsedRequest cut, String action, Set<JsonPointer> without) {
        String content = view.contents().hash(cut, action);
        List<Field> arguments = arguments(without);
        return arguments.isEmpty()
                ? content
                : DistinguishingHeaders.add(new Hash().add('h').add(content), arguments)
                        .finish();
    }

    private List<Field> arguments(Set<JsonPointer> without) {
        return headers.where(field -> field.role() == HeaderRole.ARGUMENT && !field.isAmong(without));
    }

    /** The same for every request that one caller signs. */
    String credential(Credentials all) {
        return steady(all).hash();
    }

    NamedCaller caller() {
        return NamedCaller.of(steady(view.credentials()), view.limits().jsonDepth());
    }

    private Credentials steady(Credentials all) {
        Headers sent = view.call().headers();
        Headers lasting = sent.without(name -> all.headers().first(name) != null
                && (HeaderRole.of(name) == HeaderRole.INCIDENTAL || known.isVolatileHeader(name)));
        Credentials steady = signatures.steady(lasting.size() == sent.size() ? all : view.credentialsAmong(lasting));
        // If nothing else says who is calling, even what may change must.
        return steady.isEmpty() ? all : steady;
    }

    String digest(@Nullable String account, String credential) {
        String action = view.call().method() + " " + view.pathWithout(incidental);
        return digest(view.call(), withArguments(cut(incidental), action, incidental), account, credential);
    }

    static String digest(Request call, String whole, @Nullable String account, String credential) {
        Hash hash = new Hash()
                .add('d')
                .add(call.tls() ? 1 : 0)
                .add(call.destination())
                .add(whole);
        return (account == null ? hash.add('c').add(credential) : hash.add('a').add(account)).finish();
    }

    /** Its first digits let a request that was rebuilt from a record be checked, although its headers are gone. */
    public String exact() {
        Set<JsonPointer> without = known.all();
        Request call = view.call();
        String content =
                withArguments(cut(without), call.method() + " " + view.request().path(), without);
        List<Field> keys =
                headers.where(field -> field.role() == HeaderRole.KEY && !Identity.yieldsToEvent(view, field));
        Hash hash = new Hash().add('e').add(call.destination()).add(content);
        if (keys.isEmpty()) {
            DistinguishingHeaders.add(
                    hash, headers.where(field -> field.role() == HeaderRole.UNFAMILIAR && !field.isAmong(without)));
            String event = view.event();
            if (event == null) {
                addValues(hash, known.keys);
            } else {
                hash.add('v').add(event);
            }
        } else {
            DistinguishingHeaders.add(hash, keys);
        }
        return content.substring(0, CONTENT_DIGITS) + hash.finish().substring(CONTENT_DIGITS);
    }

    /** Whether two values of {@link RequestHashes#exact} are of the same method, path, query, body and arguments. */
    public static boolean haveSameContent(String exact, String other) {
        return exact.regionMatches(0, other, 0, CONTENT_DIGITS);
    }

    /** What tells requests without a key apart, although it is not what they ask for. */
    private String context() {
        List<Field> fields = contextHeaders();
        Set<JsonPointer> places = contextPlaces();
        if (fields.isEmpty() && places.isEmpty()) {
            return "";
        }
        return addValues(DistinguishingHeaders.add(new Hash().add('x'), fields), places)
                .finish();
    }

    private List<Field> contextHeaders() {
        Route route = view.route();
        String perAttempt = route.keyPerAttempt && route.providerKey != null ? route.providerKey.header() : null;
        return headers.where(field -> (field.role() == HeaderRole.SESSION || field.role() == HeaderRole.UNFAMILIAR)
                && !field.isAmong(ignored)
                && !field.name().equalsIgnoreCase(perAttempt));
    }

    /** All of the context that counts in an event, because a resumed run has new sessions. */
    List<Field> unfamiliarHeaders() {
        return contextHeaders().stream()
                .filter(field -> field.role() == HeaderRole.UNFAMILIAR)
                .toList();
    }

    private Set<JsonPointer> contextPlaces() {
        Set<JsonPointer> places = new HashSet<>(known.sessions);
        if (!view.route().keyPerAttempt) {
            places.addAll(known.keys);
        }
        places.removeAll(view.ignored());
        return places;
    }

    Write.Distinctions distinctions() {
        Stream<String> context = view.event() != null
                ? unfamiliarHeaders().stream().map(Field::name)
                : Stream.concat(contextHeaders().stream().map(Field::name), paths(contextPlaces()));
        return new Write.Distinctions(
                arguments(ignored).stream().map(Field::name).distinct().toList(),
                context.distinct().toList(),
                paths(ignored).toList());
    }

    private static Stream<String> paths(Set<JsonPointer> places) {
        return places.stream().map(place -> place.toString().replace('/', '.')).sorted();
    }

    private Hash addValues(Hash hash, Set<JsonPointer> places) {
        places.stream()
                .sorted(Comparator.comparing(JsonPointer::toString))
                .forEach(place ->
                        hash.add(place.toString()).add(Json.text(view.request().at(place))));
        return hash;
    }

    /**
     * All that a record keeps beside the three hashes.
     *
     * @param outlined whether a reworded request could be a retry of this one
     */
    RequestHashes traits(@Nullable String account, boolean outlined) {
        Request call = view.call();
        String outline = "";
        List<String> figures = List.of();
        if (outlined) {
            ProselessRequest bare = new ProselessRequest(cut(ignored));
            String content = withArguments(bare.request(), view.action(ignored), ignored);
            Hash hash = new Hash()
                    .add('o')
                    .add(call.destination())
                    .add(account == null ? "" : account)
                    .add(content);
            String event = view.event();
            outline = (event == null ? hash : hash.add(event)).finish();
            figures = bare.figures(outline);
        }
        return new RequestHashes(
                exact(),
                view.route().rules,
                context(),
                outline,
                figures,
                UrlHash.hash(call.destination(), call.target()));
    }
}
