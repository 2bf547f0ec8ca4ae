package dev.semel.reconcile;

import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.runtime.LruMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests that the ledger holds for unknowns, with which any process can check them, even after a restart. */
final class SavedRequests {
    private static final int MOST_RESTING = 10_000;
    private static final long REST_MILLIS = 30_000;

    private final Ledger ledger;
    private final Map<OperationId, Long> restingSince = LruMap.map(MOST_RESTING);

    SavedRequests(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Null unless one is saved that may still be used. */
    @Nullable
    Request of(Operation unknown) {
        SavedRequest saved = unknown.saved();
        return saved == null
                        || saved.endAt(ledger.latest(saved.bounds().savedAt()), ledger.generation(unknown.id())) != null
                ? null
                : saved.request();
    }

    /** Only routing the request shows whether it allows a check, so one that did not is left alone for a while. */
    boolean mayAllowCheck(Operation unknown) {
        Long since = restingSince.get(unknown.id());
        return of(unknown) != null && (since == null || Math.abs(ledger.now() - since) >= REST_MILLIS);
    }

    void checked(Operation before, Operation after) {
        if (before.saved() != null && before.etag() == after.etag()) {
            restingSince.put(before.id(), ledger.now());
        }
    }
}
