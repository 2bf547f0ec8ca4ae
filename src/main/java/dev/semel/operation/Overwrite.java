package dev.semel.operation;

import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.Subject.Change;
import dev.semel.operation.parts.Subject.InEvent;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A PATCH, PUT or DELETE, as the earlier operations at its URL see it.
 *
 * @param fields see {@link InEvent#fields}
 * @param again whether it is sent a second time, to restore its state
 */
public record Overwrite(String url, @Nullable String event, List<String> fields, boolean again) {
    /** Whether a request with this method changes what earlier answers said about its URL. */
    public static boolean isMethod(String method) {
        return method.equals("PATCH") || method.equals("PUT") || method.equals("DELETE");
    }

    public static Overwrite by(Subject subject, Revision revision, List<JournalEntry> journal) {
        InEvent event = subject.event();
        return new Overwrite(
                revision.hashes().url(),
                event == null || event.change() == Change.ACTS ? null : event.name(),
                event == null ? List.of() : event.fields(),
                journal.stream().anyMatch(entry -> entry.kind() == JournalEntry.Kind.REOPENED));
    }

    public List<String> tags() {
        return event == null ? List.of(IndexTag.url(url)) : List.of(IndexTag.url(url), IndexTag.url(url, event));
    }

    public boolean makesStale(Operation earlier) {
        return IndexTag.owesAbout(earlier, url) || replaces(earlier);
    }

    /** Another event's write does not count, or an old event that is delivered again would undo a newer one. */
    private boolean replaces(Operation earlier) {
        InEvent theirs = earlier.subject().event();
        return theirs != null
                && EventRule.mayBeReplaced(earlier)
                && theirs.name().equals(event)
                && earlier.revision().hashes().url().equals(url)
                && (fields.isEmpty() || theirs.fields().isEmpty() || !Collections.disjoint(fields, theirs.fields()));
    }

    public Optional<Operation> applyTo(Operation current, long now) {
        Optional<Operation> voided = NoKeyRule.overtake(current, now);
        if (!replaces(current)) {
            return voided;
        }
        // A resumed run that deleted again would lose all that it then made, and is only replayed.
        Change change = EventRule.changeOf(current);
        boolean harmless = change == Change.SETS || (change == Change.REMOVES && again);
        return Optional.of(new OperationBuilder(voided.orElse(current), now)
                .mark(Flag.REPLACED, true)
                // A look-up would take the first send's stamp for the second's.
                .mark(Flag.UNDONE, harmless && !current.terms().stamped())
                .done());
    }
}
