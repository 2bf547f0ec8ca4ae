package dev.semel.cli.ops;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A path below {@code /api/}, with its query string. */
record ApiPath(String text) {
    /** A null value is left out. */
    ApiPath with(String name, @Nullable String value) {
        String separator = text.contains("?") ? "&" : "?";
        return value == null
                ? this
                : new ApiPath(text + separator + name + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8));
    }
}
