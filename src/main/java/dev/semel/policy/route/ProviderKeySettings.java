package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Headers;
import dev.semel.operation.Reason;
import dev.semel.policy.expression.Selector;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.request.HeaderTree;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the target takes its own idempotency key, and for how many milliseconds it remembers one.
 *
 * @param field the steps to the key in the request's document; none if it goes in a header
 * @param locks whether the target keeps two requests with one key from running at once
 * @param length how many hex digits a key that Semel makes has; 0 for a UUID
 */
record ProviderKeySettings(@Nullable String header, List<String> field, long validFor, boolean locks, int length) {
    /** Shorter random keys could collide, and the target would then swallow a write. */
    private static final int SHORTEST = 20;

    static ProviderKeySettings read(Setting setting) {
        Section section = setting.section(List.of("header", "field", "valid-for", "locks", "length"));
        long validFor = section.required("valid-for", "23h, a little less than the target remembers a key.")
                .positiveDuration();
        boolean locks = section.optional("locks").map(Setting::flag).orElse(true);
        int length = section.optional("length").map(ProviderKeySettings::length).orElse(0);
        Setting field = section.members().get("field");
        if ((field != null) == section.optional("header").isPresent()) {
            throw setting.error("needs either header or field, such as header: Idempotency-Key.");
        }
        if (field != null) {
            List<String> steps = Selector.onePlace(field.text());
            if (steps.size() < 2 || !List.of("body", "query").contains(steps.get(0))) {
                throw field.error("must be a plain path into the body or the query, such as .body.idempotency_key.");
            }
            return new ProviderKeySettings(null, steps, validFor, locks, length);
        }
        Setting header = section.required("header", "Idempotency-Key");
        if (!HeaderTree.isSettable(header.text(), "") || Headers.isSemels(header.text())) {
            throw header.error("must name a header that reaches the target, such as Idempotency-Key.");
        }
        return new ProviderKeySettings(header.text(), List.of(), validFor, locks, length);
    }

    private static int length(Setting setting) {
        int length = setting.count(32);
        if (length < SHORTEST) {
            throw setting.error("must be at least " + SHORTEST + ", or two writes could get the same key.");
        }
        return length;
    }

    JsonPointer place() {
        return field.stream().reduce(JsonPointer.empty(), JsonPointer::appendProperty, JsonPointer::append);
    }

    /** The key that the client itself put there, as it was written. */
    @Nullable
    String clientsOwn(RequestView view) {
        if (header != null) {
            return KeyHeaders.asWritten(view.call().headers(), header, view.limits());
        }
        JsonNode own = view.document().at(place());
        if (own.isMissingNode()
                || own.isNull()
                || (own.isTextual() && own.textValue().isEmpty())) {
            return null;
        }
        if (own.isContainerNode()) {
            throw new InvalidRequest(
                    Reason.KEY_INVALID, "The idempotency key in the request must be text or a number.");
        }
        return KeyHeaders.checked(Json.text(own), "The idempotency key in the request", view.limits());
    }

    /** The document with this key in its field. */
    JsonNode placed(JsonNode document, String key) {
        if (Json.text(document.at(place())).equals(key)) {
            return document;
        }
        JsonNode copy = document.deepCopy();
        JsonNode parent = copy;
        for (String step : field.subList(0, field.size() - 1)) {
            if (parent instanceof ObjectNode object) {
                parent = object.hasNonNull(step) ? object.get(step) : object.putObject(step);
            } else {
                parent = parent.at(JsonPointer.empty().appendProperty(step));
            }
        }
        if (!(parent instanceof ObjectNode object)) {
            throw InvalidRequest.bad(
                    "The route must add an idempotency key to the request, which has no object to hold it.");
        }
        object.put(field.get(field.size() - 1), key);
        return copy;
    }
}
