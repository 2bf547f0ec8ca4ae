package dev.semel.request;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** The one spelling of a path, which routes match and identities are made from. */
public final class UrlPath {
    private static final String PLAIN_MARKS = "-._~!$&'()*+,;=:@";

    private static final Pattern AMBIGUOUS = Pattern.compile("(?i)(/|\\\\|%2f|%5c)(\\.|%2e){2}");

    private UrlPath() {}

    /** The target's path without needless escapes, dot segments, doubled slashes or a trailing slash. */
    public static String normalise(String target) {
        StringBuilder path = new StringBuilder();
        for (String raw : pathOf(target).split("/", -1)) {
            byte[] bytes = raw.getBytes(StandardCharsets.ISO_8859_1);
            String segment = PercentEncoding.encode(PercentEncoding.decode(bytes, 0, bytes.length, false), PLAIN_MARKS);
            if (segment.equals("..")) {
                path.setLength(Math.max(0, path.lastIndexOf("/")));
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                path.append('/').append(segment);
            }
        }
        return path.isEmpty() ? "/" : path.toString();
    }

    /** Whether servers differ about which resource the target names. */
    public static boolean isAmbiguous(String target) {
        return AMBIGUOUS.matcher(pathOf(target)).find();
    }

    /** The target without its query. */
    public static String pathOf(String target) {
        int query = target.indexOf('?');
        return query < 0 ? target : target.substring(0, query);
    }
}
