package dev.semel.simulation;

import dev.semel.operation.Operation;
import dev.semel.operation.parts.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The referees' notes: every request that arrived, and every attempt that the ledger reserved. */
final class History {
    final List<Exchange> exchanges = new ArrayList<>();
    final List<Work> works = new ArrayList<>();

    private final Clock clock;
    private final Map<AgentRequest, List<Exchange>> byRequest = new HashMap<>();
    private final Map<Long, Work> byToken = new HashMap<>();
    private final List<FakeWrite> writes = new ArrayList<>();
    private int numbers;

    History(Clock clock) {
        this.clock = clock;
    }

    int nextNumber() {
        return ++numbers;
    }

    /** What finds a write again from its bare request. */
    String numberOf(FakeWrite write) {
        if (!writes.contains(write)) {
            writes.add(write);
        }
        return String.valueOf(writes.indexOf(write));
    }

    FakeWrite numbered(String number) {
        return writes.get(Integer.parseInt(number));
    }

    void arrived(Exchange exchange) {
        exchange.arrivedAt = clock.now();
        exchanges.add(exchange);
        byRequest.computeIfAbsent(exchange.request, first -> new ArrayList<>()).add(exchange);
    }

    /** A sidecar means to reserve this attempt, which the ledger may yet refuse. */
    void proposed(Exchange exchange, Operation attempt) {
        if (!attempt.isBeingResent()) {
            byToken.putIfAbsent(attempt.sends().token(), new Work(exchange, clock.now()));
        }
    }

    /** Gives the attempt if this change reserves it. */
    Work reservedBy(Operation before, Operation after) {
        boolean another =
                before == null || before.sends().token() != after.sends().token();
        return another && after.state() == State.IN_FLIGHT && !after.isBeingResent() ? workOf(after) : null;
    }

    void stored(Operation before, Operation after) {
        if (before != null && before.state() == State.UNKNOWN && after.state().mayHaveEffect()) {
            // A resend goes on with the same work.
            byToken.putIfAbsent(after.sends().token(), workOf(before));
        }
        Work work = workOf(after);
        if (reservedBy(before, after) != null) {
            works.add(work);
        } else if (work != null) {
            work.follow(before, after, clock.now());
        }
    }

    void sending(long token) {
        Work work = byToken.get(token);
        if (work != null) {
            work.sentAt = Math.min(work.sentAt, clock.now());
        }
    }

    /** Null if the operation has had no attempt. */
    Work workOf(Operation operation) {
        return operation == null ? null : byToken.get(operation.sends().token());
    }

    List<Exchange> identicalTo(AgentRequest request) {
        return byRequest.getOrDefault(request, List.of());
    }

    /** Null if there is none. */
    Work latest(AgentRequest request) {
        for (int i = works.size() - 1; i >= 0; i--) {
            if (works.get(i).request().equals(request)) {
                return works.get(i);
            }
        }
        return null;
    }

    boolean isAbout(Exchange exchange, Work work) {
        return exchange.verdict != null && workOf(exchange.verdict.operation()) == work;
    }
}
