package dev.semel.cli.ops;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.StringJoiner;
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
            description = "Only from then on: 2026-03-03, 2026-03-03T14:02, or an age such as 2h.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Only up to and including then.")
    private @Nullable String to;

    @Option(
            names = "--search",
            paramLabel = "TEXT",
            description = "A reference, an id, or words of the summary, intent, event or parameters.")
    private @Nullable String search;

    StringJoiner query(String path) {
        StringJoiner query = new StringJoiner("&", path + "?", "");
        OpsList.add(query, "route", route);
        OpsList.add(query, "account", account);
        OpsList.add(query, "cause", cause);
        OpsList.add(query, "from", from);
        OpsList.add(query, "to", to);
        OpsList.add(query, "q", search);
        return query;
    }

    /** Chooses the operations that a command on many is about. */
    @RegisterForReflection
    static final class Selection extends OpsFilter {
        @Option(
                names = "--correcting",
                paramLabel = "RESULT_ID",
                description = "Those that have this result id by mistake, in place of unknowns.")
        private @Nullable String correcting;

        String all(String path) {
            StringJoiner query = query(path).add("order=oldest").add("limit=200");
            OpsList.add(query, "result_id", correcting);
            return query.add(correcting == null || correcting.isBlank() ? "state=unknown" : "state=completed")
                    .toString();
        }
    }
}
