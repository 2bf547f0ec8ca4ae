package dev.semel.cli.ops;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that narrow a list or an outage. The API checks the values. */
@RegisterForReflection
class OpsFilter {
    @Option(names = "--route", paramLabel = "NAME", description = "Only this route.")
    private @Nullable String route;

    @Option(names = "--account", paramLabel = "NAME", description = "Only this account.")
    private @Nullable String account;

    @Option(names = "--cause", paramLabel = "CAUSES", description = "Only unknowns with these causes, such as timeout.")
    private @Nullable String cause;

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description =
                    "Only those that entered their state then or later: 2026-03-03, 2026-03-03T14:02, or an age such as 2h.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Only those that entered their state then or earlier.")
    private @Nullable String to;

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "A reference, an id, or words of the summary, intent, event or parameters.")
    private @Nullable String search;

    ApiPath query(String path) {
        return new ApiPath(path)
                .with("route", route)
                .with("account", account)
                .with("cause", cause)
                .with("from", from)
                .with("to", to)
                .with("q", search);
    }

    /** Chooses the operations that a command on many is about. */
    @RegisterForReflection
    static final class Selection extends OpsFilter {
        @Option(
                names = "--correcting",
                paramLabel = "RESULT_ID",
                description = "Chooses the completed operations that were given this result id, in place of unknowns.")
        private @Nullable String correcting;

        ApiPath all(String path) {
            String state = correcting == null || correcting.isBlank() ? "unknown" : "completed";
            return query(path)
                    .with("state", state)
                    .with("result_id", correcting)
                    .with("order", "oldest")
                    .with("limit", "200");
        }
    }
}
