package dev.semel.simulation;

import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Response;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A service that stores orders. It honours provider keys for a while, and its search lags. */
final class FakeTarget {
    private final World world;
    private final List<Order> orders = new ArrayList<>();
    private final Map<String, KeyMemory> keys = new HashMap<>();
    private final List<String> landing = new ArrayList<>();
    private final List<String> retired = new ArrayList<>();

    FakeTarget(World world) {
        this.world = world;
    }

    /** An effect. */
    record Order(String id, int intent, String reference, String amount, long visibleAt) {
        @Override
        public String toString() {
            return id + " of " + amount;
        }
    }

    private record KeyMemory(long until, Order order, long runsUntil) {}

    /** Takes a request whose last byte has just left. */
    void receive(Request call, Consumer<Response> answer) {
        String reference = call.headers().first("Reference");
        long transit = world.weather.delay(Fault.REQUEST_SLOW, world.route.landing());
        if (call.method().equals("GET")) {
            world.clock.message(
                    transit,
                    () -> answer.accept(
                            call.target().equals(Checks.PATH)
                                    ? world.checks.serve(call.headers())
                                    : search(reference)));
            return;
        }
        landing.add(reference);
        world.clock.message(transit, () -> {
            landing.remove(reference);
            answer.accept(place(call.headers()));
        });
    }

    List<Order> orders() {
        return orders;
    }

    /** The first order with this reference, or null. */
    Order stamped(String reference) {
        for (Order order : orders) {
            if (order.reference().equals(reference)) {
                return order;
            }
        }
        return null;
    }

    /** Takes the reference off the orders so far, because it is about to be used for another. */
    void retire(String reference) {
        retired.add(reference);
        orders.replaceAll(order -> order.reference().equals(reference)
                ? new Order(order.id(), order.intent(), "", order.amount(), order.visibleAt())
                : order);
    }

    boolean wasRetired(String reference) {
        return retired.contains(reference);
    }

    boolean isLanding(String reference) {
        return landing.contains(reference);
    }

    private Response search(String reference) {
        if (world.weather.strikes(Fault.LOOK_UP_FAILS)) {
            return answer(401, Headers.NONE);
        }
        Headers found = Headers.NONE;
        for (Order order : orders) {
            if (order.reference().equals(reference) && order.visibleAt() <= world.clock.now()) {
                found = found.plus("Order", order.id());
            }
        }
        return answer(200, found);
    }

    private Response place(Headers request) {
        String key = request.first("Key");
        KeyMemory memory = keys.get(key);
        if (memory == null || memory.until() < world.clock.now()) {
            memory = new KeyMemory(world.clock.now() + world.route.keyRemembered(), null, 0);
            keys.put(key, memory);
        }
        // As at a real gateway, these come before any look at the key.
        if (world.route.delivery() != null && world.weather.strikes(Fault.TOKEN_REFUSED)) {
            world.deliveries.tokenRefused(request.first("Reference"));
            return answer(401, Headers.NONE);
        }
        if (world.weather.strikes(Fault.TARGET_REFUSES)) {
            return answer(400, Headers.NONE);
        }
        if (world.weather.strikes(Fault.TARGET_THROTTLES)) {
            return answer(429, Headers.NONE);
        }
        if (world.weather.strikes(Fault.TARGET_FAILS_BEFORE_COMMIT)) {
            return answer(500, Headers.NONE);
        }
        boolean redirects = request.first("Keyed").equals("true") && world.weather.strikes(Fault.TARGET_REDIRECTS);
        if (redirects && world.random.nextInt(3) > 0) {
            boolean moves = request.first("Path").equals(AgentRequest.ORDERS) && world.random.nextBoolean();
            return answer(moves ? 301 : 302, Headers.of("Location", moves ? AgentRequest.MOVED : "/login"));
        }
        Order order = memory.order();
        if (key.isEmpty() || order == null || world.clock.now() < memory.runsUntil()) {
            order = commit(request);
            long runs = world.route.keyLocks() ? 0 : world.weather.delay(Fault.TARGET_RUNS_ON, Route.LONGEST_RUN);
            keys.put(key, new KeyMemory(memory.until(), order, world.clock.now() + runs));
        }
        if (redirects) {
            boolean backToTheForm = request.first("Path").equals(AgentRequest.ORDERS) && world.random.nextBoolean();
            return answer(302, Headers.of("Location", backToTheForm ? AgentRequest.ORDERS : "/thanks"));
        }
        return world.weather.strikes(Fault.TARGET_FAILS_AFTER_COMMIT)
                ? answer(500, Headers.NONE)
                : answer(201, Headers.of("Order", order.id()));
    }

    private Order commit(Headers request) {
        Order order = new Order(
                "order-" + orders.size(),
                Integer.parseInt(request.first("Intent")),
                request.first("Reference"),
                request.first("Amount"),
                world.clock.now() + world.weather.delay(Fault.LOOK_UP_LAGS, world.route.lag()));
        world.story.tell(() -> "target commits " + order.id() + " for intent " + order.intent());
        world.referee.committing(order);
        orders.add(order);
        return order;
    }

    private static Response answer(int status, Headers headers) {
        return new Response(status, "", headers, FakeWrite.EMPTY);
    }
}
