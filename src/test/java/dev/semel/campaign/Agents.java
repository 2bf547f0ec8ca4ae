package dev.semel.campaign;

import dev.semel.harness.Agent;
import dev.semel.harness.Connection;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.Stream;

/** Clients that repeat a write, whatever they are told, until they have its result or hear that Semel will send it. */
final class Agents implements AutoCloseable {
    private static final int AT_ONCE = 32;
    private static final int HANG_UP_PERCENT = 1;
    private static final long LONGEST_PAUSE = 1_000;
    private static final String LEFT_TO_SEMEL = "";

    private final Shop shop;
    private final List<Agent> doors;
    private final ScheduledExecutorService workers = new ScheduledThreadPoolExecutor(AT_ONCE);
    private final Map<Thread, Connection> connections = new ConcurrentHashMap<>();
    private final Map<Integer, Set<String>> results = new ConcurrentHashMap<>();
    private final AtomicInteger answered = new AtomicInteger();
    private final AtomicInteger requests = new AtomicInteger();
    private final Set<Integer> settledByHand = ConcurrentHashMap.newKeySet();
    private final ReadWriteLock running = new ReentrantReadWriteLock(true);
    private final Map<Integer, Long> leftAt = new ConcurrentHashMap<>();
    private final Set<Integer> asking = ConcurrentHashMap.newKeySet();
    private volatile boolean staying;
    private int deliveries;

    /** Each new connection goes through any of the doors. */
    Agents(Shop shop, List<Agent> doors) {
        this.shop = shop;
        this.doors = doors;
    }

    void deliver(int intent) {
        deliveries++;
        workers.execute(() -> pursue(intent, 20));
    }

    /** How many deliveries have their result. */
    int answered() {
        return answered.get();
    }

    /** Waits for that many, for as long as results keep coming. */
    void awaitAnswered(int wanted) {
        int seen = -1;
        long hopefulUntil = 0;
        do {
            if (answered() > seen) {
                seen = answered();
                hopefulUntil = System.nanoTime() + Patience.LIMIT.toNanos();
            }
            Patience.sleep(2);
        } while (seen < wanted && System.nanoTime() - hopefulUntil < 0);
    }

    /** Waits for every result, and gives how many deliveries are left without one. */
    int awaitResults() {
        awaitAnswered(deliveries);
        return deliveries - answered();
    }

    /** Every id that any delivery of the intent was given. */
    Set<String> resultsOf(int intent) {
        return results.getOrDefault(intent, Set.of());
    }

    /** The orders whose agents have left them to Semel, and that the shop does not have. */
    List<Integer> undelivered() {
        return leftAt.keySet().stream()
                .filter(intent -> shop.idsOf(intent).isEmpty())
                .toList();
    }

    /** The intents that an agent or Semel has yet to finish. */
    List<Integer> unfinished() {
        return Stream.concat(asking.stream(), undelivered().stream()).toList();
    }

    /** How many orders came to the shop as a request that was written before its agent left. */
    int deliveredBySemel() {
        return (int) leftAt.entrySet().stream()
                .filter(left -> shop.writtenAt(left.getKey()) <= left.getValue())
                .count();
    }

    /** From now on, agents wait for an approval. */
    void stay() {
        staying = true;
    }

    int requests() {
        return requests.get();
    }

    /** Stops the agents for as long as {@code work} takes. */
    void whileStopped(Runnable work) {
        running.writeLock().lock();
        try {
            work.run();
        } finally {
            running.writeLock().unlock();
        }
    }

    /** From now on, the intent's result is what an operator found at the shop, and it is not asked for again. */
    void settleByHand(int intent) {
        settledByHand.add(intent);
    }

    int settledByHand() {
        return settledByHand.size();
    }

    private void pursue(int intent, long pause) {
        String id;
        asking.add(intent);
        running.readLock().lock();
        try {
            id = settledByHand.contains(intent) ? shop.idsOf(intent).get(0) : ask(intent);
        } finally {
            running.readLock().unlock();
        }
        if (id == null) {
            workers.schedule(() -> pursue(intent, Math.min(LONGEST_PAUSE, 2 * pause)), pause, TimeUnit.MILLISECONDS);
            return;
        }
        asking.remove(intent);
        if (id.equals(LEFT_TO_SEMEL)) {
            leftAt.put(intent, System.currentTimeMillis());
            answered.incrementAndGet();
        } else {
            results.computeIfAbsent(intent, first -> ConcurrentHashMap.newKeySet())
                    .add(id);
            answered.incrementAndGet();
        }
    }

    /** Gives the result's id, or null without one. */
    private String ask(int intent) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        try {
            Connection connection = connections.computeIfAbsent(
                    Thread.currentThread(),
                    first -> doors.get(random.nextInt(doors.size())).connect());
            connection.write(shop.order(intent));
            requests.incrementAndGet();
            if (random.nextInt(100) >= HANG_UP_PERCENT) {
                return idIn(connection.read());
            }
            Patience.sleep(random.nextInt(4));
            return hangUp();
        } catch (UncheckedIOException cut) {
            return hangUp();
        }
    }

    private String idIn(Reply reply) {
        if (!staying
                && reply.status() == 428
                && reply.json().path("delivery").asText().equals("pending")) {
            return LEFT_TO_SEMEL;
        }
        if ("already_completed".equals(reply.error())) {
            return reply.json().path("result_id").asText();
        }
        return reply.status() / 100 == 2 ? reply.json().path("id").asText() : null;
    }

    private String hangUp() {
        Connection connection = connections.remove(Thread.currentThread());
        if (connection != null) {
            connection.close();
        }
        return null;
    }

    @Override
    public void close() {
        workers.shutdownNow();
        connections.values().forEach(Connection::close);
    }
}
