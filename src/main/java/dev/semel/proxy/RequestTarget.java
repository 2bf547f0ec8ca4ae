package dev.semel.proxy;

import dev.semel.http.Destination;
import dev.semel.proxy.response.MalformedRequest;
import dev.semel.upstream.Origin;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a request line points. The {@code Host} header decides that only on a redirected connection.
 *
 * @param path with the query, as the client wrote it
 * @param authority as the client wrote it, if the target was in absolute form
 */
record RequestTarget(Origin origin, String path, @Nullable String authority) {
    private static final int LONGEST_HOST = 253;
    private static final Pattern ABSOLUTE = Pattern.compile("(?i)http(s)?://([^/?]*)/?");
    private static final Pattern PORT = Pattern.compile("\\d{1,5}");
    private static final Pattern LABELS = Pattern.compile("[\\w-]++(?:\\.[\\w-]++)*+");
    private static final Pattern NUMBER = Pattern.compile("\\d+|0[xX]\\p{XDigit}*");
    private static final Pattern LEADING_ZERO = Pattern.compile("\\b0\\d");

    static RequestTarget parse(String text, @Nullable Origin tunnel) throws MalformedRequest {
        for (int i = 0; i < text.length(); i++) {
            char each = text.charAt(i);
            if (each <= ' ' || each == 0x7f || each == '#') {
                throw new MalformedRequest("The URL holds a space, a control character or a fragment.");
            }
        }
        if (tunnel != null && (text.startsWith("/") || text.equals("*"))) {
            return new RequestTarget(tunnel, text, null);
        }
        Matcher url = ABSOLUTE.matcher(text);
        if (!url.lookingAt()) {
            throw new MalformedRequest(
                    tunnel != null
                            ? "The URL is neither a path nor a whole http:// or https:// URL."
                            : "This is Semel's proxy port, so a request must name a whole http:// or https:// URL."
                                    + " Set it as HTTP_PROXY and HTTPS_PROXY instead of calling it.");
        }
        boolean tls = url.group(1) != null;
        String authority = url.group(2);
        Origin origin = new Origin(destination(authority, Destination.usualPort(tls)), tls);
        if (tunnel != null && !origin.equals(tunnel)) {
            throw new MalformedRequest(
                    "The URL names another destination than its tunnel or, on a redirected connection, its Host header.");
        }
        return new RequestTarget(origin, "/" + text.substring(url.end()), authority);
    }

    /** For a client that dialled {@code port}. All the names that it gives must agree, as the target may go by any. */
    static RequestTarget redirected(String text, @Nullable String host, int port, @Nullable Origin tunnel)
            throws MalformedRequest {
        if (host == null || host.isEmpty()) {
            throw new MalformedRequest(
                    "A request on a redirected connection needs a Host header to name its destination.");
        }
        Destination named = destination(host, port);
        if (named.port() != port) {
            throw new MalformedRequest(
                    "The Host header names another port than " + port + ", which the client dialled.");
        }
        if (tunnel != null && !named.equals(tunnel.destination())) {
            throw new MalformedRequest("The Host header names another host than the TLS server name (SNI).");
        }
        return parse(text, tunnel != null ? tunnel : new Origin(named, false));
    }

    /** Reads {@code HOST[:PORT]} into its one spelling. With a {@code usualPort} of 0 the port is required. */
    static Destination destination(String authority, int usualPort) throws MalformedRequest {
        int colon = authority.lastIndexOf(':');
        boolean hasPort = colon > authority.lastIndexOf(']');
        String host = hasPort ? authority.substring(0, colon) : authority;
        int port = hasPort && colon + 1 < authority.length() ? port(authority.substring(colon + 1)) : usualPort;
        if (port < 1 || port > 65_535) {
            throw new MalformedRequest("The destination needs a port from 1 to 65535.");
        }
        return new Destination(host.startsWith("[") ? ipv6(host) : name(host), port);
    }

    private static int port(String digits) {
        return PORT.matcher(digits).matches() ? Integer.parseInt(digits) : 0;
    }

    private static String ipv6(String bracketed) throws MalformedRequest {
        InetAddress address = bracketed.indexOf('%') < 0 && NetUtil.isValidIpV6Address(bracketed)
                ? NetUtil.createInetAddressFromIpAddressString(bracketed)
                : null;
        if (address == null) {
            throw new MalformedRequest("The destination's IPv6 address is malformed.");
        }
        return NetUtil.toAddressString(address);
    }

    private static String name(String written) throws MalformedRequest {
        String host = written.endsWith(".") ? written.substring(0, written.length() - 1) : written;
        if (host.length() > LONGEST_HOST || !LABELS.matcher(host).matches()) {
            throw new MalformedRequest(
                    "The destination is not a host name or an address; a user name cannot be part of it.");
        }
        // Resolvers also take 127.1 or 0x7f000001, which would slip past a route that names the address.
        boolean numeric =
                NUMBER.matcher(host.substring(host.lastIndexOf('.') + 1)).matches();
        if (numeric && (LEADING_ZERO.matcher(host).find() || !NetUtil.isValidIpV4Address(host))) {
            throw new MalformedRequest(
                    "An IPv4 address must be written as four decimal numbers without leading zeros.");
        }
        return host.toLowerCase(Locale.ROOT);
    }
}
