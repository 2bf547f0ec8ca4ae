package dev.semel.simulation;

import dev.semel.gate.CallerResult;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.State;

/** An agent that repeats one intent, whatever it is told, until it has a result. It may change it on the way. */
final class FakeAgent {
    private static final int[] AMOUNTS = {50, 500, 900};
    private static final long PATIENCE = 8_000;
    private static final long LONGEST_PAUSE = 5_000;

    private final World world;
    private final Intent intent;
    private AgentRequest request;
    private boolean asking;
    private boolean finished;

    FakeAgent(World world, Intent intent, int amount) {
        this.world = world;
        this.intent = intent;
        request = AgentRequest.of("POST", AgentRequest.ORDERS, intent.number(), amount);
    }

    void askAfter(long millis) {
        world.clock.timer(millis, () -> {
            if (!world.weather.isCalm()) {
                ask();
            }
        });
    }

    /** Asks for what the ledger holds, as an agent would that was told that its parameters had changed. */
    void askAgainInCalm() {
        if (finished || asking) {
            return;
        }
        Operation held = world.records.occupant(world.edition.slotOfKey(intent.number()));
        if (held != null && (held.tookEffect() || held.state() != State.COMPLETED)) {
            world.history.exchanges.stream()
                    .map(exchange -> exchange.request)
                    .filter(earlier -> earlier.content().equals(held.revision().digest()))
                    .findFirst()
                    .ifPresent(earlier -> request = earlier);
        }
        ask();
    }

    boolean isFinished() {
        return finished;
    }

    Intent intent() {
        return intent;
    }

    private void ask() {
        asking = true;
        if (intent.keyed() && world.weather.strikes(Fault.PARAMETERS_CHANGE)) {
            int amount = world.random.nextBoolean() ? AMOUNTS[world.random.nextInt(AMOUNTS.length)] : request.amount();
            request = request.withParameters(request.path(), amount, world.random.nextInt(2));
        }
        long wait = world.weather.isCalm() || world.random.nextInt(4) > 0 ? 0 : 1_500;
        Exchange exchange = new Exchange(world, intent, request, wait);
        new FakeCaller(world, exchange, verdict -> heard(exchange, verdict)).send(clientKey(), PATIENCE);
    }

    private String clientKey() {
        return switch (world.route.clientKey()) {
            case NONE -> null;
            case PER_INTENT -> intent.keyed() ? intent.toString() : null;
            case PER_ATTEMPT -> Long.toHexString(world.random.nextLong());
        };
    }

    private void heard(Exchange exchange, CallerResult verdict) {
        asking = false;
        String location = locationIn(verdict);
        if (AgentRequest.MOVED.equals(location)) {
            request = request.withParameters(location, request.amount(), request.memo());
        } else if (location != null) {
            request = request.withCaller(request.cookie() + 1, request.credential());
        }
        boolean hasResult = exchange.hasReadResult() && !Reviewer.NO_SUCH_ORDER.equals(exchange.result());
        finished = hasResult || (verdict != null && verdict.reason() == Reason.CANCELLED);
        boolean leaves = world.route.delivery() != null && !world.weather.isCalm() && world.random.nextInt(3) > 0;
        if (!finished && !leaves) {
            askAfter(world.random.nextLong(world.random.nextBoolean() ? 50 : LONGEST_PAUSE));
        }
    }

    private static String locationIn(CallerResult verdict) {
        Response answer = verdict instanceof CallerResult.Original original
                ? original.answer()
                : verdict instanceof CallerResult.Replay replay ? replay.answer() : null;
        return answer == null ? null : answer.headers().first("Location");
    }
}
