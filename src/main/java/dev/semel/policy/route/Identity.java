package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Text;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.route.DistinguishingHeaders.Field;
import dev.semel.request.Hash;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.request.PercentEncoding;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which requests are the same operation. How a slot is made is a stored format. */
public final class Identity {
    public static final String INTENT = "Semel-Intent";
    public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    /** How a key or account that is made from a secret starts on the record. */
    public static final String HIDDEN = "hash:";

    private static final String SUPERSEDES = "Semel-Supersedes";

    /** What names the operation. */
    public enum Basis {
        ROUTE_KEY('k'),
        INTENT('i'),
        IDEMPOTENCY_KEY('c'),
        OTHER_KEY('o'),
        EVENT('v'),
        FINGERPRINT('f');

        private final char tag;

        Basis(char tag) {
            this.tag = tag;
        }
    }

    /**
     * What a slot is made from.
     *
     * @param action what the key is confined to; empty if it holds for the whole destination
     */
    public record Key(Basis basis, String action, List<String> parts) {
        public String slot(String namespace, Destination destination, @Nullable String account) {
            Hash hash = new Hash().add(basis.tag).add(namespace).add(destination);
            hash.add(account == null ? "" : account).add(action);
            parts.forEach(hash::add);
            return hash.finish();
        }
    }

    private final RequestView view;
    private final String namespace;
    private final @Nullable String account;
    private final Key key;

    /**
     * Finds the key.
     *
     * @param tool the tool's name, if the request is an MCP tool call
     * @param account what the route's {@code account} expression gives
     */
    public Identity(RequestView view, @Nullable String tool, String namespace, @Nullable String account) {
        this.view = view;
        this.namespace = namespace;
        this.account = account;
        key = findKey(tool);
    }

    private Key findKey(@Nullable String tool) {
        Route route = view.route();
        String event = view.event();
        if (!route.key.isEmpty()) {
            // Two tools behind one path are two actions.
            String action =
                    view.action(view.secrets().keySet()) + (tool == null || route.scope != null ? "" : "\n" + tool);
            return new Key(Basis.ROUTE_KEY, action, RouteKey.parts(view, view.document()));
        }
        Key given = givenKey(route.keyPerAttempt);
        if (given != null
                && (given.basis == Basis.INTENT || event == null || !VolatileFields.isMintedKey(given.parts.get(0)))) {
            return given;
        }
        KeyHeaders.refuseMisspelt(view.call().headers());
        List<String> others = values(otherKeys());
        if (!others.isEmpty()) {
            // Some vendors, such as PayPal, keep their keys apart for each kind of call.
            return new Key(Basis.OTHER_KEY, view.action(view.secrets().keySet()), others);
        }
        if (event != null) {
            return new Key(Basis.EVENT, "", List.of());
        }
        if (route.requireKey) {
            throw new InvalidRequest(
                    Reason.KEY_REQUIRED,
                    "This route needs a " + INTENT + (route.keyPerAttempt ? "" : " or " + IDEMPOTENCY_KEY)
                            + " header that names the write"
                            + (route.deliver == null
                                    ? "."
                                    : ", or an event, because Semel may send it later by itself."));
        }
        return new Key(Basis.FINGERPRINT, "", List.of());
    }

    private @Nullable Key givenKey(boolean onlyIntent) {
        String intent = KeyHeaders.key(view, INTENT);
        String given = intent != null || onlyIntent ? intent : KeyHeaders.key(view, IDEMPOTENCY_KEY);
        return given == null
                ? null
                : new Key(intent != null ? Basis.INTENT : Basis.IDEMPOTENCY_KEY, "", List.of(given));
    }

    private static List<String> values(List<Field> keys) {
        return keys.stream().map(Field::value).distinct().toList();
    }

    /** Their rules are the vendor's, so no value is refused, and an empty one is no key. */
    private List<Field> otherKeys() {
        return view.headers()
                .where(field -> !view.route().keyPerAttempt
                        && field.isKey()
                        && !field.isAmong(view.ignored())
                        && !yieldsToEvent(view, field));
    }

    /** Whether a key header has a random value, which a resumed run would not repeat. */
    static boolean yieldsToEvent(RequestView view, Field key) {
        return view.event() != null && !key.name().equalsIgnoreCase(INTENT) && VolatileFields.isMintedKey(key.value());
    }

    /** Whether format 1 would have named the request by a header, on this route less its {@code key}. */
    boolean hasFormerKeyHeader() {
        Headers headers = view.call().headers();
        return headers.first(INTENT) != null || (!view.route().keyPerAttempt && headers.first(IDEMPOTENCY_KEY) != null);
    }

    public boolean isKeyed() {
        return key.basis != Basis.FINGERPRINT;
    }

    public boolean isByEvent() {
        return key.basis == Basis.EVENT;
    }

    /** Whether a retry could have another key: some SDKs fill such a header anew for each call, and models reword. */
    boolean mayChangeOnRetry() {
        return key.basis != Basis.ROUTE_KEY
                && key.basis != Basis.INTENT
                && (key.basis != Basis.IDEMPOTENCY_KEY || view.event() != null);
    }

    String identifiedBy() {
        return switch (key.basis) {
            case ROUTE_KEY -> "the route's key";
            case INTENT -> INTENT;
            case IDEMPOTENCY_KEY -> IDEMPOTENCY_KEY;
            case OTHER_KEY -> otherKeys().get(0).name();
            case EVENT -> "its event";
            case FINGERPRINT -> "its fingerprint";
        };
    }

    /** Without a key, separate users are separate operations. But an approval must outlast a cookie that rotates. */
    public String slot(String fingerprint, String context, String credential) {
        if (isKeyed()) {
            return slot(key, true);
        }
        Route route = view.route();
        String caller = route.singleAccount || account != null ? "" : credential;
        return route.approval != null || (context.isEmpty() && caller.isEmpty())
                ? bareSlot(fingerprint, true)
                : slot(new Key(Basis.FINGERPRINT, "", List.of(fingerprint, context, caller)), true);
    }

    /** In an event, a caller that is plainly another is separate. A secret that differs may only have been renewed. */
    public String slot(String fingerprint, Subject.InEvent event) {
        Route route = view.route();
        String caller = route.singleAccount || account != null ? "" : event.caller();
        String random = route.approval != null ? "" : event.randomHeaders();
        return slot(
                new Key(Basis.EVENT, "", List.of(event.name(), fingerprint, event.headers(), random, caller)), true);
    }

    /** The slot of a key header that does not name the request, but still holds its operation; else empty. */
    String heldHeaderSlot() {
        boolean holds = isByEvent()
                ? !view.headers()
                        .where(field -> field.isKey() && yieldsToEvent(view, field))
                        .isEmpty()
                : !view.route().isPlain();
        return holds ? headerSlot(false) : "";
    }

    /** The slot that the key header would give if the route said nothing of keys; empty without a usable one. */
    String headerSlot(boolean inAccount) {
        try {
            Key given = givenKey(false);
            if (given != null) {
                return slot(given, inAccount);
            }
        } catch (InvalidRequest refusedWithoutRoute) {
            return "";
        }
        List<String> others = values(view.headers().where(Field::isKey));
        return others.isEmpty() ? "" : slot(vendorsKey(others), inAccount);
    }

    private Key vendorsKey(List<String> values) {
        return new Key(
                Basis.OTHER_KEY, view.call().method() + " " + view.request().path(), values);
    }

    /** The slot that this fingerprint alone names. */
    public String bareSlot(String fingerprint, boolean inAccount) {
        return slot(new Key(Basis.FINGERPRINT, "", List.of(fingerprint)), inAccount);
    }

    private String slot(Key of, boolean inAccount) {
        return of.slot(namespace, view.call().destination(), inAccount ? account : null);
    }

    /** The older intent is named as this request names its own. */
    Write.@Nullable Superseded superseded() {
        String older = KeyHeaders.key(view, SUPERSEDES);
        if (older == null) {
            return null;
        }
        List<String> values = List.of(older.split("/", Math.max(1, key.parts.size())));
        List<String> headerSlots = isByEvent() ? headerSlots(older) : List.of();
        if (values.equals(key.parts) || headerSlots.contains(heldHeaderSlot())) {
            throw new InvalidRequest(
                    Reason.KEY_INVALID, SUPERSEDES + " names this request's own intent. It must name an older one.");
        }
        return new Write.Superseded(
                slot(new Key(isKeyed() && !isByEvent() ? key.basis : Basis.INTENT, key.action, values), true),
                older,
                headerSlots);
    }

    private List<String> headerSlots(String value) {
        return Stream.of(new Key(Basis.IDEMPOTENCY_KEY, "", List.of(value)), vendorsKey(List.of(value)))
                .flatMap(header -> Stream.of(slot(header, false), slot(header, true)))
                .distinct()
                .toList();
    }

    /** The key as the record shows it. One that is made from a secret shows as a hash. */
    @Nullable
    String intent() {
        String intent = String.join("/", key.parts);
        return switch (key.basis) {
            case ROUTE_KEY ->
                shown(intent, () -> RouteKey.parts(view, view.masked()).equals(key.parts));
            case INTENT, IDEMPOTENCY_KEY -> intent;
            case OTHER_KEY ->
                Text.shortened(PercentEncoding.headerText(intent), view.limits().keyCharacters());
            case EVENT, FINGERPRINT -> null;
        };
    }

    /** What the record shows for the result of {@link #account}. */
    public static @Nullable String shownAccount(RequestView view, @Nullable String account) {
        Expression expression = view.route().account;
        if (expression == null || account == null) {
            return view.route().singleAccount ? Subject.SINGLE : null;
        }
        return shown(account, () -> account.equals(account(expression, view.masked())));
    }

    private static String shown(String text, BooleanSupplier sameWhenMasked) {
        try {
            return sameWhenMasked.getAsBoolean() ? text : hidden(text);
        } catch (InvalidRequest e) {
            return hidden(text);
        }
    }

    private static String hidden(String secret) {
        return HIDDEN + new Hash().add('h').add(secret).finish();
    }

    public static @Nullable String account(RequestView view) {
        Expression expression = view.route().account;
        return expression == null ? null : account(expression, view.document());
    }

    private static String account(Expression expression, JsonNode document) {
        JsonNode value = expression.value(document, new Expression.Bindings(() -> document, null));
        if (!(value.isTextual() || value.isNumber()) || value.asText().isBlank()) {
            throw expression.fault("finds no account in this request");
        }
        return Json.text(value);
    }
}
