package dev.semel.request;

import dev.semel.http.Headers;
import dev.semel.http.Request;
import java.util.List;
import java.util.regex.Pattern;

/** The headers that a request's signature covers. A target refuses the request if one of them is changed or removed. */
public final class SignedHeaders {
    /** SigV4 and its imitators, draft-cavage, and the lists of Alibaba's and Tencent's object stores. */
    private static final Pattern LIST =
            Pattern.compile("(?i)(?:headers|q-header-list)\\s*+=\\s*+(?:\"([^\"]*+)\"|([^,&\\s]*+))");

    /** RFC 9421 lists them in brackets, before the signature's parameters. */
    private static final Pattern COMPONENTS = Pattern.compile("\\(([^()]*+)\\)");

    private static final Pattern SEPARATORS = Pattern.compile("[\\s;,\"]++");

    private SignedHeaders() {}

    public static boolean covers(Request call, String name) {
        Headers headers = call.headers();
        int query = call.target().indexOf('?');
        return (query >= 0
                        && lists(
                                LIST,
                                List.of(PercentEncoding.decode(call.target().substring(query))),
                                name))
                || lists(LIST, headers.all("Authorization"), name)
                || lists(LIST, headers.all("Signature"), name)
                || lists(COMPONENTS, headers.all("Signature-Input"), name);
    }

    /** The call's headers without Semel's own and its event in the baggage, but for those that are signed. */
    public static Headers withoutSemels(Request call) {
        Headers headers = call.headers().without(name -> Headers.isSemels(name) && !covers(call, name));
        return headers.first(Baggage.HEADER) == null
                        || Baggage.events(headers.all(Baggage.HEADER)).isEmpty()
                        || covers(call, Baggage.HEADER)
                ? headers
                : Baggage.withoutEvent(headers);
    }

    private static boolean lists(Pattern list, List<String> values, String name) {
        return !values.isEmpty()
                && list.matcher(String.join(",", values))
                        .results()
                        .map(found -> found.group(found.group(1) == null ? 2 : 1))
                        .flatMap(SEPARATORS::splitAsStream)
                        .anyMatch(name::equalsIgnoreCase);
    }
}
