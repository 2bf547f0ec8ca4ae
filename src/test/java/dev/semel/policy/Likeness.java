package dev.semel.policy;

import dev.semel.operation.Proposal;
import dev.semel.operation.parts.RequestHashes;

/** How one request stands to another, by their hashes alone. */
enum Likeness {
    /** One operation with the same parameters. */
    SAME,
    /** One operation, but the second is refused. */
    CHANGED,
    /** Two operations, of which the second may be a retry of the first. */
    ALIKE,
    DISTINCT;

    static Likeness of(Sample first, Sample second) {
        return of(Format1Requests.NO_ROUTES, first, second);
    }

    static Likeness of(Policy policy, Sample first, Sample second) {
        Proposal one = first.proposal(policy);
        Proposal other = second.proposal(policy);
        if (one.slot().equals(other.slot())) {
            boolean sameCaller = one.subject().account() != null
                    || one.revision().credential().equals(other.revision().credential());
            return sameCaller
                            && one.revision()
                                    .fingerprint()
                                    .equals(other.revision().fingerprint())
                    ? SAME
                    : CHANGED;
        }
        RequestHashes ours = one.revision().hashes();
        RequestHashes theirs = other.revision().hashes();
        boolean sameFigures =
                ours.figures().containsAll(theirs.figures()) || theirs.figures().containsAll(ours.figures());
        return !ours.outline().isEmpty() && ours.outline().equals(theirs.outline()) && sameFigures ? ALIKE : DISTINCT;
    }
}
