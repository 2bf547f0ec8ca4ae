package dev.semel.operation;

import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps an operation recognised after its requests have come to name another slot. */
public final class Aliases {
    private static final int MOST_ALIASES = 8;

    private Aliases() {}

    /**
     * Another slot whose requests name this operation, because routes were edited after it began.
     *
     * @param fingerprint that of the operation's parameters under the edited route; empty once they were revised
     */
    public record Alias(String slot, boolean keyed, String fingerprint) {}

    /** Makes the operation answer to another slot too. Gives nothing if it does already. */
    public static Optional<Operation> adopt(Operation current, Alias alias, long now) {
        boolean ownName = alias.slot().equals(current.id().slot())
                && alias.fingerprint().equals(current.revision().fingerprint());
        if (ownName || current.aliases().contains(alias)) {
            return Optional.empty();
        }
        return Optional.of(
                new OperationBuilder(current, now).aliases(plus(current, alias)).done());
    }

    private static List<Alias> plus(Operation operation, Alias alias) {
        List<Alias> aliases = new ArrayList<>(operation.aliases());
        aliases.add(alias);
        return List.copyOf(aliases.subList(Math.max(0, aliases.size() - MOST_ALIASES), aliases.size()));
    }

    static boolean isOpen(Operation operation) {
        return operation.state() == State.IN_FLIGHT || operation.state() == State.UNKNOWN;
    }

    /** Whether a request that arrived at {@code at} repeats this operation of another slot. */
    public static boolean continues(Proposal request, Operation earlier, long at) {
        if (!namesAlike(request, earlier)) {
            return false;
        }
        if (!request.keyed() || !earlier.keyed()) {
            return earlier.state().mayHaveEffect() && NoKeyRule.holds(earlier, at);
        }
        // Under another credential it may be a second tenant's write, or the first tenant's with a new token.
        boolean twoTenants =
                request.subject().account() != null && earlier.subject().account() != null;
        return request.hasCallerOf(earlier)
                || (earlier.state().mayHaveEffect() && !(twoTenants && earlier.state() == State.COMPLETED));
    }

    private static boolean namesAlike(Proposal request, Operation earlier) {
        if (earlier.answersTo(request.slot())) {
            return true;
        }
        if (earlier.state().mayHaveEffect() && sharesKeyAcrossEvent(request, earlier)) {
            return true;
        }
        RequestHashes theirs = earlier.revision().hashes();
        boolean sameHeader = request.hasKeyHeaderOf(earlier)
                && !theirs.rules().equals(request.revision().hashes().rules());
        if (sameHeader && isOpen(earlier) && mayMeetRouteOf(request, earlier)) {
            return true;
        }
        if (theirs.areKnown()) {
            return request.isSameUnderOtherRules(earlier);
        }
        // Format 1 kept nothing of the headers, and knew fewer keys. The first key to claim such a record keeps it.
        if (sameHeader) {
            return request.hasParametersOf(earlier)
                    && earlier.aliases().stream().noneMatch(Alias::keyed);
        }
        return request.formerSlots().stream().anyMatch(earlier::answersTo) && !(request.keyed() && earlier.keyed());
    }

    /** An event sets a random key aside, but a client that does repeat one keeps that key's promise. */
    static boolean sharesKeyAcrossEvent(Proposal request, Operation other) {
        return (request.subject().isNamedByEvent() || other.subject().isNamedByEvent())
                && request.hasKeyHeaderOf(other);
    }

    /** On another path, other rules are no sign of an edit: two routes may keep one key apart on purpose. */
    private static boolean mayMeetRouteOf(Proposal request, Operation earlier) {
        Revision ours = request.revision();
        Revision theirs = earlier.revision();
        return ours.path().equals(theirs.path())
                || ours.hashes().url().equals(theirs.hashes().url())
                || request.hasParametersOf(earlier);
    }

    /**
     * Binds the request's key to the operation that it repeats, so that this outlasts the operation's doubt. A request
     * that differs may be other work, and is held only while the doubt lasts.
     */
    static Optional<Operation> bind(Operation earlier, Proposal request, long now) {
        boolean unbound = request.keyed() && !earlier.answersTo(request.slot()) && request.repeats(earlier);
        return unbound
                ? adopt(
                        earlier,
                        new Alias(request.slot(), true, request.revision().fingerprint()),
                        now)
                : Optional.empty();
    }

    /** The aliases of an operation whose parameters this request replaces. One that only moves it keeps them known. */
    static List<Alias> revised(Operation found, Proposal request) {
        if (Redirects.isMovedBy(found, request)) {
            return plus(found, new Alias(request.slot(), true, found.revision().fingerprint()));
        }
        return found.aliases().stream()
                .map(alias -> new Alias(alias.slot(), alias.keyed(), ""))
                .distinct()
                .toList();
    }
}
