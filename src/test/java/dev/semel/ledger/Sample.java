package dev.semel.ledger;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** A request, and the operations that the real transitions make of it. */
public final class Sample {
    static final long HOUR = 3_600_000;
    static final long TIMEOUT = 120_000;

    private final String name;
    private boolean keyed = true;
    private String route = "orders";
    private String account;
    private boolean needsApproval;
    private RecordSettings terms = new RecordSettings(24 * HOUR, 90 * 24 * HOUR, HOUR, 0, true, "");
    private String event;
    private boolean randomKey;
    private byte[] parameters = bytes("{\"body\":{\"total\":1}}");

    private Sample(String name) {
        this.name = name;
    }

    /** One name is one slot, and is the intent. */
    public static Sample named(String name) {
        return new Sample(name);
    }

    Sample unkeyed() {
        keyed = false;
        return this;
    }

    Sample route(String changed) {
        route = changed;
        return this;
    }

    Sample account(String changed) {
        account = changed;
        return this;
    }

    Sample needingApproval() {
        needsApproval = true;
        return this;
    }

    Sample kept(long answer, long key) {
        terms = new RecordSettings(answer, key, 0, 0, true, "");
        return this;
    }

    Sample keepRecord(long millis) {
        terms = terms.withKeepRecord(millis);
        return this;
    }

    Sample event(String changed) {
        event = changed;
        return this;
    }

    /** As an SDK sends it in an event, which then names the write. */
    Sample withRandomKey() {
        randomKey = true;
        account = null;
        return this;
    }

    Sample repeatWindow(long window) {
        terms = new RecordSettings(terms.keepAnswer(), terms.keepKey(), HOUR, window, true, "");
        return this;
    }

    Sample parameters(byte[] changed) {
        parameters = changed;
        return this;
    }

    Proposal proposal() {
        String slot = UUID.nameUUIDFromBytes(bytes(name)).toString().replace("-", "");
        String key = randomKey ? UUID.nameUUIDFromBytes(bytes(slot)).toString() : null;
        RequestHashes hashes = new RequestHashes(slot, slot, "", keyed && !randomKey ? "" : slot, List.of(), slot);
        return new Proposal(
                slot,
                keyed,
                new Subject(
                        route,
                        true,
                        new Destination("crm.example.com", 443),
                        account,
                        keyed && !randomKey ? name : null,
                        event == null
                                ? null
                                : new Subject.InEvent(
                                        event,
                                        randomKey,
                                        "",
                                        "",
                                        "",
                                        slot,
                                        Subject.Change.ACTS,
                                        List.of(),
                                        null,
                                        List.of("run-1"),
                                        List.of())),
                new Revision(
                        slot,
                        slot,
                        slot,
                        "POST",
                        "/orders",
                        null,
                        null,
                        parameters,
                        randomKey ? hashes.withHeaderSlot(key.replace("-", "")) : hashes),
                terms,
                TIMEOUT,
                false,
                Integer.MAX_VALUE,
                needsApproval,
                HOUR,
                1,
                randomKey ? 23 * HOUR : 0,
                true,
                0,
                key,
                "",
                null);
    }

    /** In flight, or awaiting approval. */
    public Operation first(long now) {
        return Admission.first(proposal(), Arrival.at(now), now, ThreadLocalRandom.current())
                .operation();
    }

    /** What this request makes of the slot's occupant. */
    public Operation after(Operation found, long now) {
        return Admission.next(found, proposal(), Arrival.at(now), now, ThreadLocalRandom.current())
                .operation();
    }

    public static Operation completed(Operation attempt, String resultId, long now) {
        Headers headers = Headers.of(
                "Server", "nginx", "Date", "Mon, 05 Jan 2026 10:00:00 GMT", "Content-Type", "application/json");
        byte[] body = bytes("{\"id\":\"" + resultId
                + "\",\"status\":\"open\",\"customer\":\"c-1001\",\"total\":\"149.90\",\"currency\":\"EUR\"}");
        return settled(
                attempt,
                new Outcome.Applied(
                        new Response(201, "Created", headers, body), resultId, "201", Evidence.ANSWER, null),
                now);
    }

    static Operation answered(Operation attempt, byte[] body, long now) {
        return settled(
                attempt,
                new Outcome.Applied(
                        new Response(201, "Created", Headers.NONE, body), "ord_1", "201", Evidence.ANSWER, null),
                now);
    }

    static Operation unknown(Operation attempt, long now) {
        return settled(attempt, new Outcome.Lost(UnknownCause.TIMEOUT, "timeout"), now);
    }

    static Operation settled(Operation attempt, Outcome outcome, long now) {
        return AttemptTransitions.settle(attempt, attempt, outcome, now).orElseThrow();
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
