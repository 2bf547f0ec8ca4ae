package dev.semel.cli.options;

import dev.semel.http.Limits;
import dev.semel.upstream.Upstream;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How Semel reaches targets. */
@RegisterForReflection
public final class UpstreamOptions {
    @Option(names = "--upstream-ca", paramLabel = "FILE", description = "Further roots to trust for targets, as PEM.")
    private @Nullable Path roots;

    @Option(names = "--upstream-proxy", paramLabel = "URL", description = "A proxy through which to reach targets.")
    private @Nullable String proxy;

    @Option(
            names = "--upstream-no-proxy",
            paramLabel = "HOSTS",
            description = "Hosts to reach without that proxy, written as in NO_PROXY.")
    private String direct = "";

    public Upstream.Settings settings(Limits limits) {
        URI chained = proxy == null ? null : Urls.proxy(proxy, "--upstream-proxy");
        return new Upstream.Settings(roots().certificates(), chained, limits, NoProxy.parse(direct));
    }

    public TrustedRoots roots() {
        return roots == null ? TrustedRoots.NONE : TrustedRoots.read(roots, "--upstream-ca");
    }
}
