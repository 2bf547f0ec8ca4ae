package dev.semel.cli;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a command reaches a running Semel's operator API. */
@RegisterForReflection
final class AdminOptions {
    @Option(
            names = "--admin-url",
            paramLabel = "URL",
            description = "The admin port of a Semel elsewhere, in place of --admin-bind and --admin-port.")
    private @Nullable String url;

    @Mixin
    private AdminAddress address = new AdminAddress();

    @Option(names = "--admin-token", paramLabel = "TOKEN", description = "An operator's token (the one in the home).")
    private @Nullable String token;

    @Mixin
    private HomeOptions home = new HomeOptions();

    URI adminUrl() {
        if (url == null) {
            return address.url();
        }
        return Urls.parse(url)
                .filter(given -> "http".equals(given.getScheme()) || "https".equals(given.getScheme()))
                .orElseThrow(() -> new Refusal("--admin-url must be a URL such as http://127.0.0.1:7412."));
    }

    String adminToken() {
        return token != null ? token : home.token();
    }
}
