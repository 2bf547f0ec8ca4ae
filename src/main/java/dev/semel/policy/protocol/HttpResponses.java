package dev.semel.policy.protocol;

import dev.semel.http.Destination;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.request.UrlPath;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What an answer proves in HTTP's own terms. */
public final class HttpResponses {
    private static final int LONGEST_EXCERPT = 16 << 10;
    private static final Pattern DIVERSION = Pattern.compile("(?i)^[^?]*?(?<![a-z])(?:"
            + ErrorCodes.list("see-other.word") + ")(?![a-z])|[?&](?:" + ErrorCodes.list("see-other.query") + ")=");

    /** What is left of a 409 without these is its explanation. */
    private static final Pattern FRAME = Pattern.compile(
            "(?i)<[^<>]*+>|\"[^\"]*+\"\\s*+:|conflict|error|http|about:blank|false|null|[\\p{Punct}\\s\\d]");

    /** The parts of a URL reference, as in appendix B of RFC 3986. {@link java.net.URI} refuses many that clients follow. */
    private static final Pattern REFERENCE =
            Pattern.compile("(?s)(?:([A-Za-z][\\w+.-]*+):)?(?://([^/?#]*+))?([^?#]*+)(\\?[^#]*+)?.*+");

    private static final Pattern AUTHORITY = Pattern.compile("(?:[^@]*+@)?(\\[[^]]++]|[^:]++)(?::(\\d{1,5})?)?");

    private HttpResponses() {}

    public static Proof proof(Response answer) {
        int status = answer.status();
        return switch (status) {
            case 202 -> Proof.ACCEPTED;
            // Servers give these after a form's effect, but also in its place: for a move, a missing slash or a login.
            case 301, 302 -> Proof.REDIRECTED;
            case 303 -> isDiverted(answer) ? Proof.REDIRECTED : Proof.APPLIED;
            case 307, 308 -> Proof.REFUSED;
            case 425, 429 -> Proof.TRY_LATER;
            // A timeout, a failure further on, or a gateway that gave up: the handler may have run, or still run.
            case 408, 424, 444, 460, 499 -> Proof.DOUBT;
            default -> status / 100 == 2 ? Proof.APPLIED : status / 100 == 4 ? Proof.REFUSED : Proof.NOTHING;
        };
    }

    private static boolean isDiverted(Response answer) {
        String location = answer.headers().first("Location");
        return location != null && DIVERSION.matcher(location).find();
    }

    /** Whether a request seems to have an idempotency key in its query or its body. */
    public static boolean namesKey(Request call, byte[] content) {
        return ErrorCodes.occursIn("conflict.key", call.target())
                || ErrorCodes.occursIn("conflict.key", new String(content, StandardCharsets.ISO_8859_1));
    }

    /** A 409 to a request with an idempotency key is a refusal only if it names a cause other than that key. */
    public static Proof conflictUnderKey(Response answer, byte @Nullable [] body) {
        String text = body == null ? "" : excerpt(body);
        boolean mayBeRunning = answer.headers().first("Retry-After") != null
                || ErrorCodes.occursIn("conflict.running", text)
                || FRAME.matcher(text).replaceAll("").isEmpty();
        return mayBeRunning ? Proof.DOUBT.with("while its key may be running") : Proof.REFUSED;
    }

    /** The start of a body, which is where errors are named. */
    static String excerpt(byte[] body) {
        return new String(body, 0, Math.min(body.length, LONGEST_EXCERPT), StandardCharsets.ISO_8859_1);
    }

    /** The hash of the URL that a 301 or 302 leads to, or null if there is none. */
    public static @Nullable String location(Request call, Response answer) {
        String location = answer.headers().first("Location");
        Matcher parts = REFERENCE.matcher(location == null ? "" : location.strip());
        if (location == null || answer.status() == 303 || !parts.matches()) {
            return null;
        }
        String path = parts.group(3);
        String query = parts.group(4) == null ? "" : parts.group(4);
        if (parts.group(2) != null) {
            boolean tls = parts.group(1) == null ? call.tls() : parts.group(1).equalsIgnoreCase("https");
            Destination destination = destination(parts.group(2), tls);
            return destination == null ? null : UrlHash.hash(destination, withoutDots(path) + query);
        }
        String base = UrlPath.pathOf(call.target());
        if (path.isEmpty()) {
            return UrlHash.hash(call.destination(), query.isEmpty() ? call.target() : base + query);
        }
        String folder = path.startsWith("/") ? "" : base.substring(0, base.lastIndexOf('/') + 1);
        return UrlHash.hash(call.destination(), withoutDots(folder + path) + query);
    }

    /** An absolute path as a client would send it. */
    private static String withoutDots(String path) {
        Deque<String> kept = new ArrayDeque<>();
        String[] segments = path.split("/", -1);
        for (int i = 1; i < segments.length; i++) {
            if (segments[i].equals("..")) {
                kept.pollLast();
            }
            if (!segments[i].equals(".") && !segments[i].equals("..")) {
                kept.add(segments[i]);
            } else if (i == segments.length - 1) {
                kept.add("");
            }
        }
        return "/" + String.join("/", kept);
    }

    private static @Nullable Destination destination(String authority, boolean tls) {
        Matcher parts = AUTHORITY.matcher(authority);
        if (!parts.matches()) {
            return null;
        }
        String host = parts.group(1).toLowerCase(Locale.ROOT).replaceAll("^\\[|]$|\\.$", "");
        return new Destination(
                host, parts.group(2) == null ? Destination.usualPort(tls) : Integer.parseInt(parts.group(2)));
    }
}
