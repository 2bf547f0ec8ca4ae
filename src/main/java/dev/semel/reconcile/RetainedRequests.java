package dev.semel.reconcile;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.LaunchEvent;
import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.ReconcileTransitions;
import dev.semel.operation.ReconcileTransitions.ResendRules;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.route.Write;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The requests of unknowns, for resends and look-ups. They live only here, in memory, and not for long. Each is kept as
 * text and routed again when it is needed, because a routed request takes several times the room.
 */
final class RetainedRequests {
    /** What an entry costs beside its text. */
    private static final int OVERHEAD = 350;

    private static final int LINES_BEFORE_HEADERS = 6;

    private final long mostBytes;
    private final Map<OperationId, Retained> oldestFirst = new LinkedHashMap<>();
    private long bytes;

    /**
     * @param head the operation's revision and each part of the request's head, on a line of its own
     * @param rules null if the request differs from the operation's in an ignored field, and so cannot be resent
     */
    private record Retained(
            String head,
            byte[] body,
            @Nullable LaunchEvent launch,
            @Nullable ResendRules rules,
            boolean looksUp,
            long at) {
        long size() {
            return (long) OVERHEAD
                    + head.length()
                    + body.length
                    + (launch == null ? 0 : launch.name().length());
        }
    }

    RetainedRequests(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Keeps a request of the operation. One that differs in an ignored field does not replace an earlier one. */
    void keep(Operation operation, Write request, long now) {
        Retained earlier = retainedFor(operation);
        boolean exact = request.isRevisionOf(operation);
        Retained kept = earlier != null && !exact
                ? new Retained(
                        earlier.head(), earlier.body(), earlier.launch(), earlier.rules(), earlier.looksUp(), now)
                : new Retained(
                        head(operation, request.call()),
                        request.call().body(),
                        request.call().launch(),
                        exact ? ResendRules.of(request.proposal()) : null,
                        request.lookUp().isPresent(),
                        now);
        forget(operation.id());
        // One body must not push all the others out.
        if (kept.body().length <= mostBytes / 4) {
            oldestFirst.put(operation.id(), kept);
            bytes += kept.size();
        }
        while (bytes > mostBytes) {
            forget(oldestFirst.keySet().iterator().next());
        }
    }

    void forget(OperationId id) {
        Retained retained = oldestFirst.remove(id);
        bytes -= retained == null ? 0 : retained.size();
    }

    void forgetBefore(long time) {
        while (!oldestFirst.isEmpty() && oldestFirst.values().iterator().next().at() < time) {
            forget(oldestFirst.keySet().iterator().next());
        }
    }

    /** Whether it has a request with which the operation can be resent or looked up now. */
    boolean canCheck(Operation unknown, long now) {
        Retained retained = retainedFor(unknown);
        if (retained == null) {
            return false;
        }
        ResendRules rules = retained.rules();
        return retained.looksUp() || (rules != null && ReconcileTransitions.allowsResend(unknown, rules, now));
    }

    @Nullable
    Request request(Operation operation) {
        Retained retained = retainedFor(operation);
        if (retained == null) {
            return null;
        }
        String[] lines = retained.head().split("\n", -1);
        return new Request(
                lines[1],
                Boolean.parseBoolean(lines[2]),
                new Destination(lines[3], Integer.parseInt(lines[4])),
                lines[5],
                Headers.of(Arrays.copyOfRange(lines, LINES_BEFORE_HEADERS, lines.length)),
                retained.body(),
                retained.launch());
    }

    /** No part of a head that was read from HTTP holds a line break. */
    private static String head(Operation operation, Request call) {
        StringJoiner lines = new StringJoiner("\n")
                .add(operation.revision().digest())
                .add(call.method())
                .add(Boolean.toString(call.tls()))
                .add(call.destination().host())
                .add(Integer.toString(call.destination().port()))
                .add(call.target());
        for (int i = 0; i < call.headers().size(); i++) {
            lines.add(call.headers().name(i)).add(call.headers().value(i));
        }
        return lines.toString();
    }

    /** What was kept before the operation was released and revised may be another tenant's. */
    private @Nullable Retained retainedFor(Operation operation) {
        Retained retained = oldestFirst.get(operation.id());
        return retained != null
                        && retained.head().startsWith(operation.revision().digest() + "\n")
                ? retained
                : null;
    }
}
