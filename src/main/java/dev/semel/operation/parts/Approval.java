package dev.semel.operation.parts;

import org.jspecify.annotations.Nullable;

/**
 * Present from the moment that an operation first needs consent, so that every later revision needs it too.
 *
 * @param lasts how long consent holds, in milliseconds
 * @param decision the decision on the current revision, if there is one
 */
public record Approval(long lasts, @Nullable Decision decision, EarlierRevisions earlier) {
    /** One operator's yes or no to one revision's digest. */
    public record Decision(boolean granted, String revision, String operator, long at) {}

    /** When consent runs out; 0 if none was given. */
    public long expiresAt() {
        return decision != null && decision.granted() ? RecordSettings.after(decision.at(), lasts) : 0;
    }

    public boolean covers(Revision revision, long now) {
        return decision != null && decision.revision().equals(revision.digest()) && now < expiresAt();
    }

    public Approval with(@Nullable Decision changed) {
        return new Approval(lasts, changed, earlier);
    }
}
