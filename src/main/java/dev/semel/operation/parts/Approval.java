package dev.semel.operation.parts;

import org.jspecify.annotations.Nullable;

/**
 * Present from the moment that an operation first needs consent, so that every later revision needs it too.
 *
 * @param lasts how long consent holds, in milliseconds
 * @param approvers how many different people must consent: 1 or 2
 * @param first the first of two approvals of the current revision, if it has been given
 * @param decision the decision on the current revision, if there is one
 */
public record Approval(
        long lasts,
        int approvers,
        @Nullable First first,
        @Nullable Decision decision,
        EarlierRevisions earlier) {
    /** One operator's yes or no to one revision's digest. */
    public record Decision(boolean granted, String revision, String operator, long at) {}

    /** One of two approvals. {@code token} stands for the operator's, and so recognises them under another name. */
    public record First(String operator, String token, long at) {}

    /** When what has been given runs out, be it only the first of two approvals; 0 if nothing has. */
    public long runsOutAt() {
        return decision == null && first != null ? RecordSettings.after(first.at(), lasts) : expiresAt();
    }

    /** When consent runs out; 0 if none was given. */
    public long expiresAt() {
        return decision != null && decision.granted() ? RecordSettings.after(decision.at(), lasts) : 0;
    }

    public boolean covers(Revision revision, long now) {
        return decision != null && decision.revision().equals(revision.digest()) && now < expiresAt();
    }

    /** Anything but consent also voids a first approval. */
    public Approval with(@Nullable Decision changed) {
        return new Approval(lasts, approvers, changed != null && changed.granted() ? first : null, changed, earlier);
    }

    public Approval begunBy(First given) {
        return new Approval(lasts, approvers, given, null, earlier);
    }
}
