package dev.semel.policy;

import dev.semel.operation.parts.Notice;
import dev.semel.policy.WebhookSettings.Format;
import dev.semel.policy.yaml.ConfigurationError;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.Suggestions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads who may operate Semel, and whom it notifies. */
final class OperatorSettings {

    private static final String SECRET_PREFIX = "whsec_";

    private OperatorSettings() {}

    /** An operator whose token is blank is left out, so that sidecars can share the console's file without its secrets. */
    static List<Operator> operators(List<Setting> entries, List<String> routeNames) {
        List<Operator> operators = new ArrayList<>();
        Set<String> names = new HashSet<>(Set.of(Operator.BUILT_IN));
        Set<String> tokens = new HashSet<>();
        for (Setting entry : entries) {
            Section section = entry.named("an operator").section(List.of("name", "token", "can", "routes", "accounts"));
            Setting name = section.required("name", "finance.");
            Setting token = section.required("token", "\"${FINANCE_TOKEN}\".");
            if (!names.add(name.text())) {
                throw name.error("\"" + name.written() + "\" is taken. Give this operator another.");
            }
            if (!token.textOrBlank().matches("[!-~]*")) {
                throw token.error("must be printable ASCII without spaces, because it travels in a header.");
            }
            Operator operator = new Operator(
                    name.text(),
                    token.textOrBlank(),
                    each(
                            section.required("can", "[view, approve, resolve]."),
                            right -> right.choice(Operator.Right.values())),
                    section.optional("routes")
                            .map(list -> each(list, route -> routeName(route, routeNames)))
                            .orElse(Set.of()),
                    section.optional("accounts")
                            .map(list -> each(list, Setting::text))
                            .orElse(Set.of()));
            if (!operator.token().isEmpty()) {
                if (!tokens.add(operator.token())) {
                    throw token.error("is another operator's too. Give each their own.");
                }
                operators.add(operator);
            }
        }
        return List.copyOf(operators);
    }

    private static <T> Set<T> each(Setting list, Function<Setting, T> reader) {
        return list.someItems().stream().map(reader).collect(Collectors.toUnmodifiableSet());
    }

    private static String routeName(Setting route, List<String> known) {
        if (!known.contains(route.text())) {
            throw route.error("has \"" + route.written() + "\", but no route has that name. "
                    + Suggestions.advice(route.text(), known));
        }
        return route.text();
    }

    /** A blank URL turns notifications off. */
    static Optional<WebhookSettings> notifyTarget(Setting setting) {
        Section section = setting.section(List.of("url", "format", "secret", "events", "console"));
        Setting url = section.required("url", "https://review.example.com/semel.");
        Format format = section.optional("format")
                .map(name -> name.choice(Format.values()))
                .orElse(Format.JSON);
        boolean chat = format != Format.JSON;
        Optional<Setting> secret = chat
                ? section.optional("secret")
                : Optional.of(
                        section.required("secret", "\"${REVIEW_SECRET}\". For a chat, set format to slack or teams."));
        Optional<Setting> console = chat
                ? Optional.of(section.required("console", "https://semel.example.com, for the link in each message."))
                : section.optional("console");
        // A program may take every message for a request to decide, so it gets the others only if it asks.
        Set<Notice.Type> events = section.optional("events")
                .map(list -> each(list, OperatorSettings::event))
                .orElse(
                        chat
                                ? Set.of(Notice.Type.values())
                                : Set.of(
                                        Notice.Type.AWAITING_APPROVAL,
                                        Notice.Type.UNKNOWN,
                                        Notice.Type.DELIVERY_STOPPED));
        // Reading it notes its variable, which `semel run` then keeps from the agent even if webhooks are off.
        secret.ifPresent(Setting::textOrBlank);
        if (url.textOrBlank().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new WebhookSettings(
                address(url),
                format,
                secret.map(OperatorSettings::signingSecret).orElse(null),
                events,
                console.map(OperatorSettings::consoleAddress).orElse(null)));
    }

    private static Notice.Type event(Setting name) {
        List<String> codes =
                Stream.of(Notice.Type.values()).map(Notice.Type::code).toList();
        return Notice.Type.valueOf(name.choice(codes).toUpperCase(Locale.ROOT));
    }

    private static String signingSecret(Setting secret) {
        String key = secret.text();
        if (key.startsWith(SECRET_PREFIX)
                && !key.substring(SECRET_PREFIX.length())
                        .matches("([A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}([A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=?|==)?")) {
            throw secret.error("starts with " + SECRET_PREFIX + ", so the rest must be base64. Copy it again.");
        }
        return key;
    }

    /** The pages name their files relative to it, so it must end with a slash. */
    private static URI consoleAddress(Setting console) {
        URI address = address(console);
        if (address.getRawQuery() != null || address.getRawFragment() != null) {
            throw console.error("must have no ? or #, because Semel adds the operation to it.");
        }
        return address.getRawPath().endsWith("/") ? address : URI.create(address + "/");
    }

    private static URI address(Setting url) {
        ConfigurationError wrong =
                url.error("must be an http:// or https:// URL with a host, and without a user name.");
        try {
            URI address = new URI(url.text());
            if (address.getHost() == null
                    || address.getUserInfo() != null
                    || address.getPort() > 65_535
                    || !String.valueOf(address.getScheme()).matches("https?")) {
                throw wrong;
            }
            return address;
        } catch (URISyntaxException e) {
            throw wrong;
        }
    }
}
