package dev.semel.operation;

import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Subject.Toggle;
import java.util.ArrayList;
import java.util.List;

/** A name under which requests of other slots can find an operation, up to some time. */
public record IndexTag(String name, long until) {
    /** An operation has a tag only while finding it could change a decision, so that most requests find nothing. */
    public static List<IndexTag> of(Operation operation) {
        List<IndexTag> tags = new ArrayList<>();
        long expiry = operation.neededUntil();
        for (Alias known : operation.aliases()) {
            IndexTag tag = new IndexTag(alias(known.slot()), expiry);
            if (!tags.contains(tag)) {
                tags.add(tag);
            }
        }
        RequestHashes hashes = operation.revision().hashes();
        if (!hashes.areKnown() || operation.isRoutine()) {
            return tags;
        }
        long held = operation.state().mayHaveEffect() ? NoKeyRule.heldUntil(operation) : 0;
        if (!operation.isCompact()) {
            tags.add(new IndexTag(exact(hashes), operation.keyed() ? expiry : held));
        }
        boolean holdsKey = Aliases.isOpen(operation) || operation.subject().isNamedByEvent();
        if (!hashes.headerSlot().isEmpty() && holdsKey && !operation.answersTo(hashes.headerSlot())) {
            tags.add(new IndexTag(alias(hashes.headerSlot()), expiry));
        }
        if (!hashes.outline().isEmpty()) {
            long compared = EventRule.isCompared(operation) || EventRule.isAboutToGo(operation)
                    ? expiry
                    : PossibleRetries.inDoubtUntil(operation);
            tags.add(new IndexTag(outline(hashes), compared));
        }
        String event = operation.subject().eventName();
        if (event != null && EventRule.mayBeReplaced(operation)) {
            tags.add(new IndexTag(url(hashes.url(), event), expiry));
        }
        Toggle toggle = Reversals.reversible(operation);
        if (toggle != null) {
            tags.add(new IndexTag(operation.has(Flag.REVERSED) ? reversed(toggle) : toggle(toggle), expiry));
        }
        if (owesAbout(operation, hashes.url())) {
            tags.add(new IndexTag(url(hashes.url()), held));
        }
        tags.removeIf(tag -> tag.until() == 0);
        return tags;
    }

    /** One that is in flight counts, since its caller may yet miss the answer. */
    static boolean owesAbout(Operation operation, String url) {

        boolean mayOwe = operation.state() == State.IN_FLIGHT && NoKeyRule.applies(operation);
        return operation.revision().hashes().url().equals(url)
                && (mayOwe || operation.owed().total() > 0);
    }

    /** The names of the operations that this request may repeat or resemble. */
    public static List<String> soughtBy(Proposal request) {
        RequestHashes hashes = request.revision().hashes();
        List<String> tags = new ArrayList<>(List.of(alias(request.slot()), exact(hashes)));
        if (!hashes.outline().isEmpty()) {
            tags.add(outline(hashes));
        }
        if (!hashes.headerSlot().isEmpty()) {
            tags.add(alias(hashes.headerSlot()));
        }
        if (!request.keyed()) {
            request.formerSlots().forEach(slot -> tags.add(alias(slot)));
        }
        return tags;
    }

    /** The name of the operations that owe an answer about this URL. */
    static String url(String hash) {
        return "u" + hash;
    }

    /** The name of the operations of an event that have set something at this URL. */
    static String url(String hash, String event) {
        return "v" + hash + event;
    }

    /** The name of the operations that have switched something this way. */
    static String toggle(Toggle toggle) {
        return (toggle.on() ? "+" : "-") + toggle.pair();
    }

    /** The same for those that are reversed already. They have their own, so as not to crowd out the others. */
    static String reversed(Toggle toggle) {
        return "!" + toggle(toggle);
    }

    /** The name of the operations that this slot names too, by an alias or a key header. */
    public static String alias(String slot) {
        return "a" + slot;
    }

    private static String exact(RequestHashes hashes) {
        return "e" + hashes.exact();
    }

    private static String outline(RequestHashes hashes) {
        return "o" + hashes.outline();
    }
}
