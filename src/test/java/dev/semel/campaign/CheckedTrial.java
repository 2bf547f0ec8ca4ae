package dev.semel.campaign;

import dev.semel.harness.Agent;
import dev.semel.harness.Exchange;
import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Refunds under a precondition, each asked for by two agents at once, amid kills, cuts and pauses. Every tenth order is
 * disputed and must get none. Any other must get one, which makes its own precondition false.
 */
final class CheckedTrial {
    static final int BLOWS = 4;

    private static final String CONFIGURATION = """
            routes:
              - name: refund
                match: POST HOST/refunds
                timeout: 2s
                precondition: {url: '@uri "/orders?number=\\(.body.order)"', holds: .body.status == "paid"}
                stamp: .body.reference = $reference
                lookup:
                  url: '@uri "/refunds?reference=\\($reference)"'
                  found: .body.items[]
                  absent: .body.items == []
                  absent-after: 3s
            """;
    private static final int COPIES = 2;
    private static final String REFUSED = "precondition_failed";
    private static final List<Fault> FAULTS =
            List.of(Fault.drop(), Fault.errorAfterCommit(500), Fault.dropWithoutEffect(), Fault.refuse(429));

    /** A pause's two seconds, and one more for a request to be read on a busy machine. */
    private static final long STOPPED_AFTER_MILLIS = 3_000;

    private final Map<Integer, List<String>> refunds = new ConcurrentHashMap<>();
    private final Map<String, String> byReference = new ConcurrentHashMap<>();
    private final Map<Integer, Set<String>> told = new ConcurrentHashMap<>();
    private final AtomicInteger answered = new AtomicInteger();
    private final AtomicInteger writes = new AtomicInteger();
    private final ScheduledExecutorService workers = new ScheduledThreadPoolExecutor(32);
    private int sentWhilePaused;

    /** @param wrongAnswers orders whose agents did not all get the one refund, or the refusal of a disputed order */
    record Faults(int duplicates, int sentAgainstPrecondition, int sentWhilePaused, int wrongAnswers) {
        static final Faults NONE = new Faults(0, 0, 0, 0);
    }

    private CheckedTrial() {}

    static Faults run(int orders, int rounds, int sidecars) {
        CheckedTrial trial = new CheckedTrial();
        try (MockTarget shop = MockTarget.http();
                Fleet fleet = new Fleet(sidecars, CONFIGURATION.replace("HOST", shop.authority()))) {
            shop.stream(".*", trial::serve);
            trial.load(orders, rounds, shop, fleet);
            return trial.faults(orders);
        } finally {
            trial.workers.shutdownNow();
        }
    }

    private void load(int orders, int rounds, MockTarget shop, Fleet fleet) {
        List<Runnable> blows =
                List.of(fleet::killSidecar, () -> pause(fleet), fleet::killRedis, fleet::cutLedgerConnections);
        List<Agent> doors = fleet.doors();
        for (int round = 0; round < rounds; round++) {
            int from = round * orders / rounds;
            int to = (round + 1) * orders / rounds;
            for (int copy = COPIES * from; copy < COPIES * to; copy++) {
                int order = copy / COPIES;
                workers.execute(() -> pursue(order, shop, doors));
            }
            Patience.until("the round is under way", () -> answered.get() >= COPIES * (from + (to - from) / 4));
            blows.get(round % BLOWS).run();
        }
        Patience.until("every agent has its answer", () -> answered.get() == COPIES * orders);
    }

    private void pause(Fleet fleet) {
        Patience.until(
                "it is paused",
                () -> fleet.console().api("/api/routes/refund/pause", "").status() == 200);
        Patience.sleep(STOPPED_AFTER_MILLIS);
        int before = writes.get();
        Patience.sleep(1_000);
        sentWhilePaused += writes.get() - before;
        Patience.until(
                "it is resumed",
                () -> fleet.console().api("/api/routes/refund/resume", "").status() != 503);
    }

    private void pursue(int order, MockTarget shop, List<Agent> doors) {
        String result = ask(order, shop, doors.get(ThreadLocalRandom.current().nextInt(doors.size())));
        if (result == null) {
            workers.schedule(() -> pursue(order, shop, doors), 1, TimeUnit.SECONDS);
        } else {
            told.computeIfAbsent(order, first -> ConcurrentHashMap.newKeySet()).add(result);
            answered.incrementAndGet();
        }
    }

    private static String ask(int order, MockTarget shop, Agent door) {
        try {
            Reply reply = door.send(Request.post(shop.url("/refunds"), "{\"order\":" + order + "}")
                    .intent("refund-" + order)
                    .with("Sent-At", System.currentTimeMillis()));
            return reply.status() / 100 == 2
                    ? reply.json().path("id").asText()
                    : REFUSED.equals(reply.error()) ? REFUSED : null;
        } catch (UncheckedIOException cut) {
            return null;
        }
    }

    private void serve(Exchange exchange) {
        Request request = exchange.request();
        writes.addAndGet(request.method().equals("POST") ? 1 : 0);
        int percentile = ThreadLocalRandom.current().nextInt(100);
        Fault fault = percentile < FAULTS.size() ? FAULTS.get(percentile) : Fault.none();
        fault.play(exchange, () -> request.method().equals("POST") ? refund(request) : read(request));
    }

    private synchronized Reply read(Request request) {
        if (request.path().equals("/refunds")) {
            String id = byReference.get(request.query().get("reference"));
            return Reply.json(200, id == null ? "{\"items\":[]}" : "{\"items\":[{\"id\":\"" + id + "\"}]}");
        }
        int order = Integer.parseInt(request.query().get("number"));
        String status = isDisputed(order) ? "disputed" : refunds.containsKey(order) ? "refunded" : "paid";
        return Reply.json(200, "{\"status\":\"" + status + "\"}");
    }

    /** It checks nothing itself. It drops an old request for the reason that {@link Shop} does. */
    private synchronized Reply refund(Request request) {
        if (System.currentTimeMillis() - Long.parseLong(request.header("Sent-At")) > Shop.OLDEST_REQUEST_MILLIS) {
            return Reply.of(408);
        }
        String id = "re_" + UUID.randomUUID();
        refunds.computeIfAbsent(request.json().get("order").asInt(), first -> new ArrayList<>())
                .add(id);
        byReference.put(request.json().get("reference").asText(), id);
        return Reply.json(201, "{\"id\":\"" + id + "\"}");
    }

    private static boolean isDisputed(int order) {
        return order % 10 == 0;
    }

    private synchronized Faults faults(int orders) {
        int duplicates = 0;
        int against = 0;
        int wrong = 0;
        for (int order = 0; order < orders; order++) {
            List<String> made = refunds.getOrDefault(order, List.of());
            duplicates += Math.max(0, made.size() - 1);
            against += isDisputed(order) ? made.size() : 0;
            wrong += told.get(order).equals(isDisputed(order) ? Set.of(REFUSED) : Set.copyOf(made)) ? 0 : 1;
        }
        return new Faults(duplicates, against, sentWhilePaused, wrong);
    }
}
