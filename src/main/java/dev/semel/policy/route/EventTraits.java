package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.LaunchEvent;
import dev.semel.operation.parts.Subject.Change;
import dev.semel.operation.parts.Subject.InEvent;
import dev.semel.policy.match.ReadDetector;
import dev.semel.policy.match.Toggles;
import dev.semel.policy.route.DistinguishingHeaders.Field;
import dev.semel.request.Credentials;
import dev.semel.request.Hash;
import dev.semel.request.NamedCaller;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads off a request what its record needs in an event. The hashes are a stored format. */
final class EventTraits {
    private static final JsonPointer BODY = JsonPointer.compile("/body");
    private static final int MOST_FIELDS = 32;
    private static final int FIELD_DIGITS = 8;

    /** A UUID, a hash or a clock's milliseconds. */
    private static final Pattern RANDOM = Pattern.compile("\\p{XDigit}{12}");

    /** Under such a name a value may be added to what is there. */
    private static final Pattern ADDS = Pattern.compile("(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
            + "(?i:add|append|push|insert|inc|incr|increment|decrement|delta|comments?|notes?)(?![a-z])");

    private EventTraits() {}

    /** Null for a request without an event. */
    static @Nullable InEvent of(RequestView view, @Nullable String tool, Identity identity, Fingerprints fingerprints) {
        String name = view.event();
        if (name == null) {
            return null;
        }
        LaunchEvent launch = view.call().launch();
        NamedCaller caller = fingerprints.caller();
        Credentials refreshable = launch == null ? Credentials.NONE : caller.refreshable();
        Map<Boolean, List<Field>> byRandomness = fingerprints.unfamiliarHeaders().stream()
                .collect(Collectors.partitioningBy(
                        field -> RANDOM.matcher(field.value()).find()));
        return new InEvent(
                name,
                identity.isByEvent(),
                hash(byRandomness.getOrDefault(false, List.of())),
                hash(byRandomness.getOrDefault(true, List.of())),
                caller.hash(),
                refreshable.hash(),
                change(view),
                view.call().method().equals("PATCH") ? fields(view.request().at(BODY)) : List.of(),
                Toggles.of(view.request(), tool, name),
                launch == null || launch.run().isEmpty() ? List.of() : List.of(launch.run()),
                List.of());
    }

    private static String hash(List<Field> headers) {
        return headers.isEmpty()
                ? ""
                : DistinguishingHeaders.add(new Hash().add('x'), headers).finish();
    }

    private static Change change(RequestView view) {
        String method = view.call().method();
        if (!List.of("PATCH", "PUT", "DELETE").contains(method)
                || ReadDetector.showsWrite(view.call(), view.request().path())) {
            return Change.ACTS;
        }
        if (method.equals("DELETE")) {
            return Change.REMOVES;
        }
        JsonNode body = view.request().at(BODY);
        if (method.equals("PUT")) {
            return mayAdd(body, false) ? Change.UNCLEAR : Change.SETS;
        }
        if (body.isArray()) {
            boolean onlyReplaces =
                    body.valueStream().allMatch(step -> step.path("op").asText().equals("replace"));
            return onlyReplaces ? Change.SETS : Change.UNCLEAR;
        }
        // A PATCH of plain bytes is a part of an upload.
        return !body.isObject() ? Change.ACTS : mayAdd(body, true) ? Change.UNCLEAR : Change.SETS;
    }

    /** {@code byLists} is whether a list of objects is a sign of it too. */
    private static boolean mayAdd(JsonNode value, boolean byLists) {
        return value.properties().stream()
                        .anyMatch(member -> ADDS.matcher(member.getKey()).find())
                || value.valueStream()
                        .anyMatch(part -> (byLists && value.isArray() && part.isObject()) || mayAdd(part, byLists));
    }

    private static List<String> fields(JsonNode body) {
        return body.size() > MOST_FIELDS
                ? List.of()
                : body.properties().stream()
                        .map(member -> new Hash().add(member.getKey()).finish().substring(0, FIELD_DIGITS))
                        .toList();
    }
}
