package dev.semel.operation.parts;

import java.util.List;

/**
 * The hashes by which a request is compared with those in other slots. What goes into each is a stored format.
 *
 * @param exact the request as no route sees it, which recognises the same bytes after routes were edited
 * @param rules what the route says about identity
 * @param context cookies, session headers and unfamiliar headers; empty if there are none
 * @param outline the request without its prose, context, credential and key; empty if its key is beyond doubt
 * @param figures the numbers, ids and addresses inside the prose
 * @param url the destination, path and query
 * @param headerSlot the slot that its key header would give with no route; empty if it has none, or that is its own
 */
public record RequestHashes(
        String exact,
        String rules,
        String context,
        String outline,
        List<String> figures,
        String url,
        String headerSlot) {
    /** Those of a record in format 1. */
    public static final RequestHashes NONE = new RequestHashes("", "", "", "", List.of(), "");

    public RequestHashes(String exact, String rules, String context, String outline, List<String> figures, String url) {
        this(exact, rules, context, outline, figures, url, "");
    }

    public RequestHashes withHeaderSlot(String slot) {
        return slot.equals(headerSlot) ? this : new RequestHashes(exact, rules, context, outline, figures, url, slot);
    }

    public boolean areKnown() {
        return !exact.isEmpty();
    }

    /** A rewording may add or drop a figure, but one that replaces a figure is about something else. */
    public boolean hasFiguresLike(RequestHashes other) {
        return figures.containsAll(other.figures) || other.figures.containsAll(figures);
    }
}
