package dev.semel.operation;

import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.State;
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
        RequestHashes traits = operation.revision().traits();
        if (!traits.areKnown() || operation.isRoutine()) {
            return tags;
        }
        long held = operation.state().mayHaveEffect() ? NoKeyRule.heldUntil(operation) : 0;
        if (!operation.isCompact()) {
            tags.add(new IndexTag(exact(traits), operation.keyed() ? expiry : held));
        }
        boolean holdsKey = Aliases.isOpen(operation) || operation.subject().isNamedByEvent();
        if (!traits.headerSlot().isEmpty() && holdsKey && !operation.answersTo(traits.headerSlot())) {
            tags.add(new IndexTag(alias(traits.headerSlot()), expiry));
        }
        if (!traits.outline().isEmpty()) {
            long compared = EventRule.isCompared(operation) ? expiry : PossibleRetries.inDoubtUntil(operation);
            tags.add(new IndexTag(outline(traits), compared));
        }
        String event = operation.subject().eventName();
        if (event != null && EventRule.mayBeReplaced(operation)) {
            tags.add(new IndexTag(url(traits.url(), event), expiry));
        }
        if (owesAbout(operation, traits.url())) {
            tags.add(new IndexTag(url(traits.url()), held));
        }
        tags.removeIf(tag -> tag.until() == 0);
        return tags;
    }

    /** One that is in flight counts, since its caller may yet miss the answer. */
    static boolean owesAbout(Operation operation, String url) {
        OwedAnswers owed = operation.owed();
        boolean mayOwe = operation.state() == State.IN_FLIGHT && NoKeyRule.applies(operation);
        return operation.revision().traits().url().equals(url) && (mayOwe || owed.answers() + owed.undelivered() > 0);
    }

    /** The names of the operations that this request may repeat or resemble. */
    public static List<String> soughtBy(Proposal request) {
        RequestHashes traits = request.revision().traits();
        List<String> tags = new ArrayList<>(List.of(alias(request.slot()), exact(traits)));
        if (!traits.outline().isEmpty()) {
            tags.add(outline(traits));
        }
        if (!traits.headerSlot().isEmpty()) {
            tags.add(alias(traits.headerSlot()));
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

    private static String alias(String slot) {
        return "a" + slot;
    }

    private static String exact(RequestHashes traits) {
        return "e" + traits.exact();
    }

    private static String outline(RequestHashes traits) {
        return "o" + traits.outline();
    }
}
