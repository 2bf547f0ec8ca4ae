package dev.semel.ledger.store;

import dev.semel.ledger.Memo;
import dev.semel.ledger.format.Encryption;
import dev.semel.ledger.format.MemoFormat;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.OperationId;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Writes memos a little late, so that an agent in a loop costs one write a round however fast it goes. */
final class Memos {
    private static final long ROUND = 100;
    private static final long LONGEST_KEPT = 7 * 24 * 3_600_000L;

    /** With these waiting or under way, a slow store makes it drop further ones. */
    private static final int MOST_UNWRITTEN = 128;

    private final Vertx vertx;
    private final Store store;
    private final Encryption encryption;
    private final Map<String, Pending> pending = new HashMap<>();
    private Future<Void> written = Future.succeededFuture();
    private int underWay;

    private record Pending(OperationId id, Memo memo, long expiresAt) {}

    Memos(Vertx vertx, Store store, Encryption encryption) {
        this.vertx = vertx;
        this.store = store;
        this.encryption = encryption;
    }

    void note(Operation operation, Memo memo) {
        long now = store.now();
        long expiresAt =
                Math.min(operation.expiresAt(), now + Math.min(operation.terms().keepAnswer(), LONGEST_KEPT));
        if (expiresAt <= now || pending.size() + underWay >= MOST_UNWRITTEN) {
            return;
        }
        if (pending.isEmpty()) {
            vertx.setTimer(ROUND, fired -> flush());
        }
        pending.put(name(operation.id(), memo.kind()), new Pending(operation.id(), memo, expiresAt));
        if (pending.size() == MOST_UNWRITTEN / 4) {
            flush();
        }
    }

    Future<Optional<Memo>> of(OperationId id, Memo.Kind kind) {
        return flush().compose(flushed -> store.memo(name(id, kind)))
                .map(bytes -> MemoFormat.decode(id, kind, bytes, encryption));
    }

    /** Ends when what was noted so far is written or lost, and never fails. */
    Future<Void> flush() {
        pending.forEach((name, next) -> {
            byte[] bytes = MemoFormat.encode(next.id, next.memo, encryption);
            underWay++;
            Future<Void> put = store.putMemo(name, bytes, next.expiresAt, false)
                    .otherwiseEmpty()
                    .andThen(ended -> underWay--);
            written = written.compose(earlier -> put);
        });
        pending.clear();
        return written;
    }

    private static String name(OperationId id, Memo.Kind kind) {
        return id.slot() + id.generation() + ":" + kind.name().toLowerCase(Locale.ROOT);
    }
}
