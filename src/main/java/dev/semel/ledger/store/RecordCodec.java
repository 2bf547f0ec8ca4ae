package dev.semel.ledger.store;

import dev.semel.http.Response;
import dev.semel.ledger.SecretHandling;
import dev.semel.ledger.format.Encryption;
import dev.semel.ledger.format.Index;
import dev.semel.ledger.format.IndexEntry;
import dev.semel.ledger.format.RecordDecoder;
import dev.semel.ledger.format.RecordEncoder;
import dev.semel.ledger.format.StoredRecord;
import dev.semel.ledger.store.ConditionalWrite.Content;
import dev.semel.ledger.store.ConditionalWrite.Kind;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns operations into a store's bytes, on any thread, and back, so that no secret lies there in clear. */
public final class RecordCodec {
    private static final int MOST_MISSING_KEYS = 16;

    private final SecretHandling secrets;
    private final Encryption encryption;
    private final Consumer<String> warn;
    private final Set<String> missingKeys = new TreeSet<>();

    public RecordCodec(SecretHandling secrets, Consumer<String> warn) {
        this.secrets = secrets;
        this.warn = warn;
        encryption = new Encryption(secrets.key(), secrets.oldKeys());
    }

    /** Throws {@link LedgerUnavailable} for a damaged record. One under an unknown key comes back with {@link EncryptedFields}. */
    public Operation decode(String slot, StoredRecord stored) {
        Operation operation = RecordDecoder.decode(slot, stored, encryption);
        EncryptedFields unreadable = operation.locked();
        if (unreadable != null && unreadable.essential()) {
            warn.accept(unreadable.sentence());
            if (missingKeys.size() < MOST_MISSING_KEYS) {
                missingKeys.add(unreadable.keyId());
            }
        }
        return operation;
    }

    Encryption encryption() {
        return encryption;
    }

    public List<String> missingKeys() {
        return List.copyOf(missingKeys);
    }

    /** The write of {@code next} over {@code basis}. */
    public ConditionalWrite change(@Nullable Operation basis, Operation next, long etag) {
        Operation kept = withoutSecretId(basis, next);
        List<IndexEntry> added = Index.entriesOf(kept);
        if (basis == null || !basis.id().equals(kept.id())) {
            Kind kind = basis == null ? Kind.RESERVE : Kind.SUCCEED;
            StoredRecord stored = encode(kept, etag, kept.requests());
            return new ConditionalWrite(kind, basis, kept, stored, Content.REPLACE, List.of(), added, false);
        }
        List<IndexEntry> removed = Index.entriesOf(basis);
        removed.removeIf(added::remove);
        Content content = content(basis, kept);
        StoredRecord stored = content == Content.REPLACE
                ? encode(kept, etag, basis.requests())
                : RecordEncoder.encodeBesideContent(kept, etag, basis.requests(), encryption);
        return new ConditionalWrite(Kind.SWAP, basis, kept, stored, content, removed, added, false);
    }

    /** Content that must last longer is written again, because it may have expired since it was read. */
    private static Content content(@Nullable Operation basis, Operation next) {
        if (basis == null
                || !RecordEncoder.haveSameContent(basis, next)
                || next.answerExpiresAt() > basis.answerExpiresAt()) {
            return Content.REPLACE;
        }
        return next.answerExpiresAt() == basis.answerExpiresAt() ? Content.KEEP : Content.SHORTEN;
    }

    /** How many bytes of answer {@link #change} has to write. */
    static int work(@Nullable Operation basis, Operation next) {
        Response answer = next.answer();
        return answer == null || content(basis, next) != Content.REPLACE ? 0 : answer.body().length;
    }

    /** The change as a full store takes it. Only its bytes lack a new, large answer, so its caller still gets that. */
    ConditionalWrite forFullStore(ConditionalWrite change) {
        Operation basis = change.basis();
        StoredRecord stored = change.stored();
        if ((basis == null || basis.answer() == null)
                && change.next().status() instanceof Status.Completed done
                && done.answer() != null
                && done.answer().body().length > LargeAnswers.LEAST_BYTES) {
            warn.accept("The ledger is full, so large answers are not stored and cannot be replayed.");
            stored = encode(change.next().withStatus(done.withoutAnswer()), stored.etag(), stored.requests());
        }
        return change.intoReserve(stored);
    }

    /** The parts that this process would have to read to make the change, but cannot. */
    public static @Nullable EncryptedFields inTheWayOf(ConditionalWrite change) {
        Operation basis = change.basis();
        return basis != null && basis.isUnreadable() && needsContent(basis, change) ? basis.locked() : null;
    }

    /** Leases may lapse, intents be withdrawn and unknowns be resolved, but nothing is sent, approved or discarded. */
    private static boolean needsContent(Operation basis, ConditionalWrite change) {
        Operation next = change.next();
        if (change.kind() != Kind.SWAP || change.compacts()) {
            return false;
        }
        if (next.state() == State.COMPLETED && next.revision().parameters() != null) {
            // This process made the attempt, and so has all that there is to know.
            return false;
        }
        return change.startsAttempt()
                || !next.revision().isSameAs(basis.revision())
                || consentEnds(next) > consentEnds(basis)
                || (basis.state() == State.COMPLETED && isDecided(basis, next));
    }

    private static long consentEnds(Operation operation) {
        Approval approval = operation.approval();
        return approval == null ? 0 : approval.runsOutAt();
    }

    private static boolean isDecided(Operation basis, Operation next) {
        return next.state() != State.COMPLETED
                || (next.version() != basis.version()
                        && !next.journal().isEmpty()
                        && next.journal().get(next.journal().size() - 1).operator() != null);
    }

    /** A result id is in the index, the API and Semel's own answers, so a key would not keep it secret. */
    private Operation withoutSecretId(@Nullable Operation basis, Operation next) {
        if (next.status() instanceof Status.Completed done
                && done.resultId() != null
                && (basis == null || !done.resultId().equals(basis.resultId()))
                && secrets.isSecretId().test(done.resultId(), done.answer())) {
            return next.withStatus(
                    new Status.Completed(done.evidence(), null, done.answer(), done.replayUntil(), done.location()));
        }
        return next;
    }

    /** Only the bytes lack an answer that is left out, so that the caller who is waiting for it still gets it. */
    public StoredRecord encode(Operation operation, long etag, int requests) {
        Operation kept = operation;
        if (secrets.key() == null
                && operation.status() instanceof Status.Completed done
                && done.answer() != null
                && secrets.holdsSecret().test(done.answer())) {
            warn.accept("An answer on the route " + operation.subject().route()
                    + " may hold a secret, so it is not stored and cannot be replayed; set --ledger-key to keep such"
                    + " answers.");
            kept = operation.withStatus(done.withoutAnswer());
        }
        return RecordEncoder.encode(kept, etag, requests, encryption);
    }
}
