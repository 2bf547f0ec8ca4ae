package dev.semel.ledger.store;

import dev.semel.ledger.Pauses;
import dev.semel.ledger.format.PauseFormat;
import io.vertx.core.Future;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/** Reads and changes the pauses. A store that has forgotten some is given them again, so that no loss lifts a pause. */
final class StoredPauses {
    private final Store store;
    private Pauses newest = Pauses.NONE;
    private byte[] newestBytes = new byte[0];

    StoredPauses(Store store) {
        this.store = store;
    }

    Future<Pauses> read() {
        return stored().map(stored -> newest);
    }

    Future<Pauses> change(UnaryOperator<Pauses> change) {
        return stored().compose(stored -> {
            byte[] next = PauseFormat.encode(change.apply(newest));
            return store.swapPauses(stored, next)
                    .compose(swapped -> swapped ? Future.succeededFuture(learn(next)) : change(change));
        });
    }

    /** Gives the bytes that the store has now. */
    private Future<byte[]> stored() {
        return store.pauses(newestBytes).compose(stored -> {
            learn(stored);
            if (Arrays.equals(stored, newestBytes)) {
                return Future.succeededFuture(stored);
            }
            byte[] remembered = newestBytes;
            return store.swapPauses(stored, remembered)
                    .otherwise(false)
                    .map(restored -> restored ? remembered : stored);
        });
    }

    private Pauses learn(byte[] stored) {
        if (!Arrays.equals(stored, newestBytes)) {
            Pauses read = PauseFormat.decode(stored);
            if (read.version() >= newest.version()) {
                newest = read;
                newestBytes = stored;
            }
        }
        return newest;
    }
}
