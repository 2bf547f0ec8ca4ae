package dev.semel.operation;

import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.Subject.Change;
import dev.semel.operation.parts.Subject.InEvent;
import dev.semel.operation.parts.Subject.Toggle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A write, as the earlier operations that it may make out of date see it.
 *
 * @param url null unless it is a PATCH, PUT or DELETE
 * @param fields see {@link InEvent#fields}
 * @param again whether it is sent a second time, to restore its state
 * @param undoes the opposite of what it switches
 * @param runs the launch that sends it, if that is known
 */
public record Overwrite(
        @Nullable String url,
        @Nullable String event,
        List<String> fields,
        boolean again,
        @Nullable Toggle undoes,
        List<String> runs) {
    /** Whether a request with this method changes what earlier answers said about its URL. */
    public static boolean isMethod(String method) {
        return method.equals("PATCH") || method.equals("PUT") || method.equals("DELETE");
    }

    public static Overwrite by(Subject subject, Revision revision, List<JournalEntry> journal) {
        InEvent event = subject.event();
        Toggle toggle = subject.toggle();
        return new Overwrite(
                isMethod(revision.method()) ? revision.hashes().url() : null,
                event == null || event.change() == Change.ACTS ? null : event.name(),
                event == null ? List.of() : event.fields(),
                journal.stream().anyMatch(entry -> entry.kind() == JournalEntry.Kind.REOPENED),
                toggle == null ? null : toggle.opposite(),
                event == null ? List.of() : event.runs());
    }

    public List<String> tags() {
        List<String> tags = new ArrayList<>();
        if (url != null) {
            tags.add(IndexTag.url(url));
        }
        if (url != null && event != null) {
            tags.add(IndexTag.url(url, event));
        }
        if (undoes != null) {
            tags.add(IndexTag.toggle(undoes));
        }
        if (undoes != null && !runs.isEmpty()) {
            tags.add(IndexTag.reversed(undoes));
        }
        return tags;
    }

    public boolean makesStale(Operation earlier) {
        return (url != null && IndexTag.owesAbout(earlier, url)) || replaces(earlier) || reverses(earlier);
    }

    private boolean reverses(Operation earlier) {
        return undoes != null
                && undoes.equals(Reversals.reversible(earlier))
                && !(earlier.has(Flag.REVERSED) && Reversals.isBehind(earlier, runs));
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
        if (reverses(current)) {
            return Optional.of(Reversals.reverse(current, runs, now));
        }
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
