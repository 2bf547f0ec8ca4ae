package dev.semel.campaign;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Exchange;
import dev.semel.harness.Fault;
import dev.semel.harness.Message;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** The target. It loses some of its answers, and keeps the objects by which the campaign is judged. */
final class Shop implements AutoCloseable {
    /**
     * The shop drops an older request unless a key protects it. That makes {@code absent-after} and the operator's
     * {@code not_applied} true, however overloaded the machine is.
     */
    static final long OLDEST_REQUEST_MILLIS = 4_000;

    private static final List<Fault> LOST_ANSWERS =
            List.of(Fault.drop(), Fault.halfBody(), Fault.errorAfterCommit(500));
    private static final List<Fault> WITHOUT_EFFECT = List.of(Fault.dropWithoutEffect(), Fault.refuse(429));

    private final MockTarget server = MockTarget.http();
    private final Map<Integer, List<ObjectNode>> byIntent = new HashMap<>();
    private final Map<String, List<ObjectNode>> byReference = new HashMap<>();
    private final Map<String, ObjectNode> byKey = new HashMap<>();
    private final AtomicInteger lostAnswers = new AtomicInteger();
    private final NavigableMap<Long, Integer> intentsByTime = new TreeMap<>();
    private final Set<Integer> approved = new HashSet<>();
    private final Map<Integer, Long> writtenAt = new HashMap<>();
    private int unapproved;
    private int objects;

    Shop() {
        server.stream("POST /.*", this::write);
        server.stream("GET /.*", exchange -> exchange.reply(search(exchange.request())));
    }

    String configuration() {
        String routes = """
                - name: searchable
                  match: POST HOST/searchable
                  stamp: .body.reference = $reference
                  lookup:
                    url: '@uri "/searchable?reference=\\($reference)"'
                    found: .body.items[]
                    absent: .body.items == []
                    absent-after: 3s
                - name: idempotent
                  match: POST HOST/idempotent
                  provider-key: {header: Idempotency-Key, valid-for: 23h}
                - name: plain
                  match: POST HOST/plain
                """.replace("HOST", server.authority());
        String large = routes.replaceAll(
                "name: (.*)", "name: large-$1\n  when: .body.total > 1000\n  approval: required\n  deliver: true");
        return "defaults: {timeout: 2s}\nroutes:\n" + large + routes;
    }

    int port() {
        return server.port();
    }

    /** Such an order needs approval, which comes after its agent has gone. */
    static boolean isLarge(int intent) {
        return intent % 20 == 7;
    }

    synchronized void expectApproved(int intent) {
        approved.add(intent);
    }

    /** How many large orders arrived before the operator had approved them. */
    synchronized int unapproved() {
        return unapproved;
    }

    /** When its agent wrote the latest request that arrived for a large order. */
    synchronized long writtenAt(int intent) {
        return writtenAt.getOrDefault(intent, Long.MAX_VALUE);
    }

    Request order(int intent) {
        return Request.post(
                        server.url("/" + Endpoint.of(intent).route()),
                        "{\"intent\":" + intent + ",\"total\":" + (isLarge(intent) ? 4800 : 149.9) + "}")
                .key("intent-" + intent)
                .with("Sent-At", System.currentTimeMillis());
    }

    synchronized List<String> idsOf(int intent) {
        return byIntent.getOrDefault(intent, List.of()).stream()
                .map(object -> object.get("id").asText())
                .toList();
    }

    /** The intents of the objects that were made since then, by {@link System#nanoTime}. */
    synchronized List<Integer> intentsSince(long nanos) {
        return List.copyOf(intentsByTime.tailMap(nanos).values());
    }

    int lostAnswers() {
        return lostAnswers.get();
    }

    void cutConnections() {
        server.listener().hangUp();
    }

    private void write(Exchange exchange) {
        Request request = exchange.request();
        int percentile = ThreadLocalRandom.current().nextInt(100);
        Fault fault = Fault.none();
        if (percentile < LOST_ANSWERS.size()) {
            lostAnswers.incrementAndGet();
            fault = LOST_ANSWERS.get(percentile);
        } else if (percentile < LOST_ANSWERS.size() + WITHOUT_EFFECT.size()) {
            fault = WITHOUT_EFFECT.get(percentile - LOST_ANSWERS.size());
        }
        fault.play(exchange, () -> {
            Reply reply = commit(request);
            // A kill is then likely to fall between an effect and its record.
            Patience.sleep(2);
            return reply;
        });
    }

    private synchronized Reply commit(Request request) {
        JsonNode fields = request.json();
        int intent = fields.get("intent").asInt();
        long sentAt = Long.parseLong(request.header("Sent-At"));
        if (isLarge(intent)) {
            unapproved += approved.contains(intent) ? 0 : 1;
            writtenAt.put(intent, sentAt);
        }
        if (Endpoint.of(intent) == Endpoint.IDEMPOTENT) {
            return Reply.json(201, byKey.computeIfAbsent(request.header("Idempotency-Key"), key -> create(fields)));
        }
        // A saved request is old by design, so a large order has only the machine's promptness to rely on.
        boolean stale = !isLarge(intent) && System.currentTimeMillis() - sentAt > OLDEST_REQUEST_MILLIS;
        return stale ? Reply.of(408) : Reply.json(201, create(fields));
    }

    private ObjectNode create(JsonNode fields) {
        ObjectNode object = fields.<ObjectNode>deepCopy().put("id", "ord_" + ++objects);
        intentsByTime.put(System.nanoTime(), fields.get("intent").asInt());
        byIntent.computeIfAbsent(fields.get("intent").asInt(), first -> new ArrayList<>())
                .add(object);
        byReference
                .computeIfAbsent(fields.path("reference").asText(), first -> new ArrayList<>())
                .add(object);
        return object;
    }

    private synchronized Reply search(Request request) {
        ArrayNode items = Message.JSON.createArrayNode();
        items.addAll(byReference.getOrDefault(request.query().get("reference"), List.of()));
        return Reply.json(200, Message.JSON.createObjectNode().set("items", items));
    }

    @Override
    public void close() {
        server.close();
    }
}
