package dev.semel.gate;

import dev.semel.runtime.Timers;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The JSON-RPC calls that a client may still cancel, which says that it will not read their answers. */
final class Cancellations {
    /** A cancellation comes on another connection, and can cross the answer. */
    private static final long CROSSING_MILLIS = 1_000;

    private final Timers timers;
    private final Map<String, Map<ReceiptTracker, Promise<Void>>> running = new HashMap<>();
    private final Map<String, ReceiptTracker> justAnswered = new HashMap<>();

    Cancellations(Timers timers) {
        this.timers = timers;
    }

    void begin(String callId, ReceiptTracker receipt) {
        running.computeIfAbsent(callId, id -> new LinkedHashMap<>()).put(receipt, Promise.promise());
    }

    void end(String callId, ReceiptTracker receipt) {
        Map<ReceiptTracker, Promise<Void>> calls = running.getOrDefault(callId, new HashMap<>());
        Promise<Void> ended = calls.remove(receipt);
        if (calls.isEmpty()) {
            running.remove(callId);
        }
        if (ended != null) {
            ended.complete();
        }
        justAnswered.put(callId, receipt);
        timers.after(CROSSING_MILLIS, () -> justAnswered.remove(callId, receipt));
    }

    /** Clients without a session may share an id, and then any of their calls may be the one. Completes when they have ended. */
    Future<?> cancel(String callId) {
        Map<ReceiptTracker, Promise<Void>> calls = Map.copyOf(running.getOrDefault(callId, Map.of()));
        ReceiptTracker crossed = justAnswered.get(callId);
        calls.keySet().forEach(ReceiptTracker::missed);
        if (calls.isEmpty() && crossed != null) {
            crossed.missed();
        }
        return Future.all(calls.values().stream().map(Promise::future).toList());
    }
}
