package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.policy.match.Catalogue;
import dev.semel.request.Credentials;
import dev.semel.request.Hash;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The headers that can tell one request from another, by their roles. Their spelling here is a stored format. */
final class DistinguishingHeaders {
    private static final JsonPointer HEADERS = JsonPointer.compile("/headers");
    private static final Pattern SOAP_ACTION = Pattern.compile("(?i);\\s*+action\\s*+=\\s*+\"?([^\";]*+)");

    /** The name is in lower case. */
    record Field(HeaderRole role, String name, String value) {
        boolean isKey() {
            return role == HeaderRole.KEY && !value.isBlank();
        }

        boolean isAmong(Collection<JsonPointer> places) {
            return RequestView.isAmong(HEADERS, name, places);
        }
    }

    private final List<Field> fields = new ArrayList<>();

    /**
     * Sorts a request's headers.
     *
     * @param arguments the places of further headers that are arguments at this vendor
     */
    DistinguishingHeaders(Request call, List<JsonPointer> arguments) {
        Headers headers = call.headers();
        for (int i = 0; i < headers.size(); i++) {
            String name = headers.name(i).toLowerCase(Locale.ROOT);
            String value = headers.value(i);
            HeaderRole role = RequestView.isAmong(HEADERS, name, arguments) ? HeaderRole.ARGUMENT : role(name);
            if (name.equals("content-type")) {
                for (Matcher action = SOAP_ACTION.matcher(value); action.find(); ) {
                    fields.add(new Field(HeaderRole.ARGUMENT, name, action.group(1)));
                }
            } else if (name.equals("cookie")) {
                cookies(value);
            } else if (name.equals("host") && !namesDestination(value, call)) {
                fields.add(new Field(HeaderRole.UNFAMILIAR, name, value));
            } else if (role == HeaderRole.ARGUMENT
                    || role == HeaderRole.KEY
                    || (role != HeaderRole.INCIDENTAL && !Credentials.isCredential(name))) {
                fields.add(new Field(role, name, value));
            }
        }
        fields.sort(Comparator.comparing(Field::name));
    }

    private static boolean namesDestination(String host, Request call) {
        return host.equalsIgnoreCase(call.destination().hostHeader(call.tls()))
                || host.equalsIgnoreCase(call.destination().authority());
    }

    /** A cookie jar need not keep its order. */
    private void cookies(String header) {
        Stream.of(header.split(";", -1))
                .map(String::strip)
                .sorted()
                .forEach(cookie -> fields.add(new Field(HeaderRole.SESSION, "cookie", cookie)));
    }

    static boolean isKey(String name) {
        return role(name.toLowerCase(Locale.ROOT)) == HeaderRole.KEY;
    }

    private static HeaderRole role(String name) {
        return Catalogue.KEY_HEADERS.contains(name) ? HeaderRole.KEY : HeaderRole.of(name);
    }

    List<Field> where(Predicate<Field> wanted) {
        List<Field> found = new ArrayList<>();
        for (Field field : fields) {
            if (wanted.test(field)) {
                found.add(field);
            }
        }
        return found;
    }

    static Hash add(Hash hash, List<Field> fields) {
        hash.add(fields.size());
        fields.forEach(field -> hash.add(field.name()).add(field.value()));
        return hash;
    }
}
