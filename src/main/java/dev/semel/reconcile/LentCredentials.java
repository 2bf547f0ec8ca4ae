package dev.semel.reconcile;

import dev.semel.http.Destination;
import dev.semel.operation.Operation;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.Subject;
import dev.semel.request.Credentials;
import dev.semel.runtime.LruMap;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The credentials that look-ups may borrow. They live only here, in memory, and not for long. */
final class LentCredentials {
    private static final int MOST_OWNERS = 1_000;

    private final Map<Owner, Lent> ofAccounts = LruMap.map(MOST_OWNERS);
    private final Map<Owner, Lent> ofSenders = LruMap.map(MOST_OWNERS);
    private final Set<Owner> missed = Collections.newSetFromMap(LruMap.map(MOST_OWNERS));
    private boolean missedOneCame;

    /** An account, or with the hash of a credential, whoever sends that. */
    private record Owner(
            Destination destination,
            @Nullable String account,
            @Nullable String credential) {
        static Owner account(Subject subject) {
            return new Owner(subject.destination(), subject.account(), null);
        }

        static Owner sender(Subject subject, String credential) {
            return new Owner(subject.destination(), subject.account(), credential);
        }
    }

    private record Lent(Credentials credentials, long at) {}

    void lendToAccount(Destination destination, String account, Credentials credentials, long now) {
        lend(ofAccounts, new Owner(destination, account, null), credentials, now);
    }

    /** One copy serves all the unknowns that were sent with these very credentials. */
    void lendToSameSender(Proposal request, Credentials credentials, long now) {
        lend(ofSenders, Owner.sender(request.subject(), request.revision().credential()), credentials, now);
    }

    private void lend(Map<Owner, Lent> among, Owner owner, Credentials credentials, long now) {
        among.put(owner, new Lent(credentials, now));
        missedOneCame |= missed.remove(owner);
    }

    /** The newest of its account, because tokens expire. Else those that it was sent with, unless its request has them. */
    @Nullable
    Credentials borrow(Operation operation, boolean hasRequest) {
        Lent lent = ofAccounts.get(Owner.account(operation.subject()));
        if (lent == null && !hasRequest) {
            lent = ofSenders.get(senderOf(operation));
        }
        return lent == null ? null : lent.credentials();
    }

    /** Notes that a look-up was left undone for want of credentials. */
    void miss(Operation operation) {
        missed.add(Owner.account(operation.subject()));
        missed.add(senderOf(operation));
    }

    /** Whether any that were missed have been lent since this was last asked. */
    boolean takeMissedOneCame() {
        boolean taken = missedOneCame;
        missedOneCame = false;
        return taken;
    }

    void forgetBefore(long time) {
        ofAccounts.values().removeIf(lent -> lent.at() < time);
        ofSenders.values().removeIf(lent -> lent.at() < time);
    }

    private static Owner senderOf(Operation operation) {
        return Owner.sender(operation.subject(), operation.revision().credential());
    }
}
