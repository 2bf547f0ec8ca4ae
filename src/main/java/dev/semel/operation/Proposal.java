package dev.semel.operation;

import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.TraceLink;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one request asks for, as its route sees it. Durations are in milliseconds.
 *
 * @param slot the hash of the identity, 32 hex digits
 * @param patient whether an attempt goes on past its timeout for as long as its caller waits
 * @param sendLimit the most sends of one revision; {@link Integer#MAX_VALUE} without a limit
 * @param needsApproval whether these parameters need a person's consent
 * @param approvalLasts how long consent holds; set even if these parameters need none
 * @param approvers how many different people must consent
 * @param providerKeyLasts the route's {@code valid-for}; 0 if it has no provider key
 * @param providerKeyLocks whether the target never runs two requests with one key at once
 * @param providerKeyLength how many hex digits a key that Semel makes has, up to 32; 0 for a UUID
 * @param clientKey the provider key that the client itself put in the request
 * @param unroutedSlot the slot that its event would give it with no route; empty if there is no other
 * @param former null if format 1 named and hashed this request just as it is now
 */
public record Proposal(
        String slot,
        boolean keyed,
        Subject subject,
        Revision revision,
        RecordSettings terms,
        long timeout,
        boolean patient,
        int sendLimit,
        boolean needsApproval,
        long approvalLasts,
        int approvers,
        long providerKeyLasts,
        boolean providerKeyLocks,
        int providerKeyLength,
        @Nullable String clientKey,
        String unroutedSlot,
        @Nullable Former former) {
    /**
     * The request as records of format 1 know it.
     *
     * @param slots where it may lie, if that is not its own slot
     * @param unrouted its fingerprint with no route, and its digest with no account
     */
    public record Former(List<String> slots, Revision revision, List<String> unrouted) {}

    /** The same for an observed write, which no record of format 1 can know. */
    public Proposal asObserved() {
        return with(subject, terms.asObserved(), null);
    }

    /** The same for a request that has this span, or none. */
    public Proposal tracedAs(@Nullable TraceLink trace) {
        return trace == null ? this : with(subject.withTrace(trace), terms, former);
    }

    private Proposal with(Subject newSubject, RecordSettings newTerms, @Nullable Former newFormer) {
        return new Proposal(
                slot,
                keyed,
                newSubject,
                revision,
                newTerms,
                timeout,
                patient,
                sendLimit,
                needsApproval,
                approvalLasts,
                approvers,
                providerKeyLasts,
                providerKeyLocks,
                providerKeyLength,
                clientKey,
                unroutedSlot,
                newFormer);
    }

    public List<String> formerSlots() {
        return former == null ? List.of() : former.slots();
    }

    /** Where it may lie under no route, outside its event, or in format 1. */
    public List<String> otherSlots() {
        String header = revision.hashes().headerSlot();
        return header.isEmpty() && unroutedSlot.isEmpty()
                ? formerSlots()
                : Stream.concat(formerSlots().stream(), Stream.of(header, unroutedSlot))
                        .filter(other -> !other.isEmpty() && !other.equals(slot))
                        .distinct()
                        .toList();
    }

    /** Whether the operation's request came with the same key header, whatever its route made of that. */
    boolean hasKeyHeaderOf(Operation operation) {
        String header = revision.hashes().headerSlot().isEmpty()
                ? slot
                : revision.hashes().headerSlot();
        return operation.answersTo(header)
                || operation.revision().hashes().headerSlot().equals(header)
                || (operation.id().keyed()
                        && formerSlots().contains(operation.id().slot()));
    }

    /** Whether this is the operation's very request, down to all that an approver consents to. */
    public boolean isRevisionOf(Operation operation) {
        return hashedLike(operation).isSameAs(operation.revision());
    }

    /** Whether it asks for the same thing as the operation, for the same caller. */
    public boolean repeats(Operation operation) {
        return hasCallerOf(operation) && hasParametersOf(operation);
    }

    public boolean hasParametersOf(Operation operation) {
        Revision theirs = operation.revision();
        return hashedLike(operation).fingerprint().equals(theirs.fingerprint())
                || (theirs.hashes().areKnown() ? isSameUnderOtherRules(operation) : isSameInFormat1(operation))
                || operation.aliases().contains(new Alias(slot, keyed, revision.fingerprint()))
                || formerSlots().stream()
                        .anyMatch(bare -> operation.aliases().contains(new Alias(bare, false, revision.fingerprint())));
    }

    /** Under the same rules the fingerprint decides, because a route may count what {@link RequestHashes#exact} leaves out. */
    boolean isSameUnderOtherRules(Operation operation) {
        RequestHashes ours = hashedLike(operation).hashes();
        RequestHashes theirs = operation.revision().hashes();
        return theirs.areKnown()
                && theirs.exact().equals(ours.exact())
                && !theirs.rules().equals(ours.rules());
    }

    /** Format 1 has no hash of the bare request, but its digest does not depend on {@code ignore} or {@code scope}. */
    private boolean isSameInFormat1(Operation operation) {
        List<String> unrouted = former == null ? List.of() : former.unrouted();
        return isRevisionOf(operation)
                || unrouted.contains(operation.revision().digest())
                || unrouted.contains(operation.revision().fingerprint());
    }

    /** Whether it may be shown the operation's answer. */
    public boolean hasCallerOf(Operation operation) {
        String account = subject.account();
        boolean sameTenant = account != null
                && (operation.answersTo(slot)
                        || account.equals(Subject.SINGLE)
                        || account.equals(operation.subject().account()));
        boolean sameCredential =
                hashedLike(operation).credential().equals(operation.revision().credential())
                        || EventRule.isRefreshed(this, operation);
        boolean byAlias =
                operation.aliases().stream().anyMatch(alias -> alias.slot().equals(slot));
        // One credential may serve many tenants, whom only a header tells apart.
        boolean keySuffices = keyed && (sameTenant || account == null);
        return (sameTenant || sameCredential) && (keySuffices || byAlias || hasContextOf(operation));
    }

    boolean hasContextOf(Operation operation) {
        RequestHashes theirs = operation.revision().hashes();
        return !theirs.areKnown()
                || theirs.context().equals(hashedLike(operation).hashes().context());
    }

    private Revision hashedLike(Operation operation) {
        if (operation.isCompact()) {
            return Compaction.revision(revision, true, "");
        }
        return former == null || operation.revision().hashes().areKnown() ? revision : former.revision();
    }
}
