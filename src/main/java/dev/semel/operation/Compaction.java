package dev.semel.operation;

import dev.semel.http.Destination;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.Subject.Change;
import dev.semel.operation.parts.Subject.InEvent;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * After {@code keep-record}, a settled operation keeps only what decides a late repeat. It is still an operation in its
 * slot, so every other rule applies to it, and a request that is sent for it makes it whole again.
 */
public final class Compaction {
    /** A request that differs has one chance in 10^12 of passing for a repeat, and is even then not sent. */
    public static final int HASH_DIGITS = 10;

    /** Its times are whole multiples of this. */
    public static final long SECOND = 1_000;

    private Compaction() {}

    /** When {@link #compact} has something to do, or {@link RecordSettings#FOREVER}. */
    public static long dueAt(Operation operation) {
        if (!isSettled(operation) || isBare(operation) || mustStayWhole(operation)) {
            return RecordSettings.FOREVER;
        }
        RecordSettings terms = operation.terms();
        PendingWebhook webhook = operation.webhooks();
        long kept = RecordSettings.after(operation.since(), Math.max(terms.keepRecord(), terms.keepAnswer()));
        long owed = operation.state() == State.COMPLETED ? NoKeyRule.heldUntil(operation) : 0;
        long due = Math.max(kept, Math.max(owed, webhook == null ? 0 : webhook.givenUpAt()));
        return due < operation.expiresAt() ? due : RecordSettings.FOREVER;
    }

    /** Whether it is compact, and nothing has happened to it since. */
    public static boolean isBare(Operation operation) {
        return operation.isCompact() && operation.journal().isEmpty();
    }

    private static boolean isSettled(Operation operation) {
        return switch (operation.state()) {
            // A repeat puts a redirect in doubt, and settling that takes the whole record.
            case COMPLETED -> !Redirects.isRedirected(operation);
            case CANCELLED -> true;
            // Once it has needed approval, every later revision does.
            case FAILED -> operation.approval() == null;
            case AWAITING_APPROVAL, DENIED, READY, IN_FLIGHT, UNKNOWN -> false;
        };
    }

    private static boolean mustStayWhole(Operation operation) {
        // A later write of its event must find it, or setting that state again would be refused as done.
        Change change = EventRule.changeOf(operation);
        return change == Change.SETS
                || change == Change.REMOVES
                || !operation.id().keyed()
                || operation.wasDecided()
                || operation.hasStoppedDelivery()
                || operation.has(Flag.DUPLICATES)
                || operation.repeatOf() != null;
    }

    public static Optional<Operation> compact(Operation current, long now) {
        if (now < dueAt(current)) {
            return Optional.empty();
        }
        long since = current.since() / SECOND * SECOND;
        long end = current.expiresAt();
        long lasts = end == RecordSettings.FOREVER ? end : ((end - since - 1) / SECOND + 1) * SECOND;
        // A random key that an event set aside still names it, so requests in other slots must go on finding it.
        String headerSlot =
                current.subject().isNamedByEvent() ? current.revision().hashes().headerSlot() : "";
        boolean hasOtherNames = !headerSlot.isEmpty() || !current.aliases().isEmpty();
        Operation bare = bare(
                current.id(),
                subject(hasOtherNames ? current.subject().account() : null, event(current)),
                revision(current.revision(), current.state() == State.FAILED, headerSlot),
                current.status() instanceof Status.Completed done
                        ? new Status.Completed(done.evidence(), done.resultId(), null, 0)
                        : current.status(),
                since,
                lasts,
                sends(current),
                current.has(Flag.SUPERSEDED) ? Set.of(Flag.SUPERSEDED) : Set.of(),
                current.aliases());
        return Optional.of(bare.stored(current.etag(), current.requests()));
    }

    /** A compact operation from all that it has. */
    public static Operation bare(
            OperationId id,
            Subject subject,
            Revision revision,
            Status status,
            long since,
            long lasts,
            AttemptHistory sends,
            Set<Flag> marks,
            List<Aliases.Alias> aliases) {
        Operation blank = OperationBuilder.blank(id, subject, null, revision, RecordSettings.compact(lasts), since);
        return new OperationBuilder(blank, since)
                .adjust(status)
                .newVersion()
                .sends(sends)
                .mark(Flag.SUPERSEDED, marks.contains(Flag.SUPERSEDED))
                .aliases(aliases)
                .done();
    }

    /** No route has the empty name, so only operators of all routes see it. */
    public static Subject subject(@Nullable String account, @Nullable InEvent event) {
        return new Subject("", false, new Destination("", 0), account, null, event);
    }

    public static InEvent event(boolean identifies, String randomHeaders, String credential) {
        return new InEvent(
                "", identifies, "", randomHeaders, "", credential, Change.ACTS, List.of(), null, List.of(), List.of());
    }

    private static @Nullable InEvent event(Operation operation) {
        InEvent event = operation.subject().event();
        if (event == null) {
            return null;
        }
        // Without a token that can be refreshed, the two hashes say the same.
        boolean same = event.credential().equals(operation.revision().credential());
        return event(
                event.identifies(),
                event.identifies() ? shortened(event.randomHeaders()) : "",
                same ? "" : shortened(event.credential()));
    }

    /** One that can be sent again keeps its count towards the route's limit, and the age of its provider key. */
    private static AttemptHistory sends(Operation operation) {
        AttemptHistory sends = operation.sends();
        return operation.state() == State.FAILED
                ? new AttemptHistory(sends.total(), sends.ofRevision(), 0, 0, 0, sends.providerKey())
                : new AttemptHistory(sends.total(), 0, 0, 0, 0, null);
    }

    /** A request's hashes as a compact record has them. */
    static Revision revision(Revision whole, boolean withDigest, String headerSlot) {
        RequestHashes hashes = whole.hashes();
        return new Revision(
                withDigest ? shortened(whole.digest()) : "",
                shortened(whole.fingerprint()),
                shortened(whole.credential()),
                "",
                "",
                null,
                null,
                null,
                new RequestHashes(
                        shortened(hashes.exact()),
                        shortened(hashes.rules()),
                        shortened(hashes.context()),
                        "",
                        List.of(),
                        "",
                        headerSlot));
    }

    /** Whether a request's hash is the one that this operation has. */
    static boolean isSame(String ours, String theirs, Operation operation) {
        return (operation.isCompact() ? shortened(ours) : ours).equals(theirs);
    }

    /** It takes both ends, because the halves of the rules' hash stand for different settings. */
    private static String shortened(String hash) {
        int half = HASH_DIGITS / 2;
        return hash.isEmpty() ? "" : hash.substring(0, half) + hash.substring(hash.length() - half);
    }
}
