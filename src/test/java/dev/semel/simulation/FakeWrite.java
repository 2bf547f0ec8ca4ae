package dev.semel.simulation;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.policy.protocol.UrlHash;
import dev.semel.policy.route.DeliverySettings;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.Precondition;
import dev.semel.policy.route.Write;
import dev.semel.request.Credentials;
import dev.semel.runtime.Slice;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** A request as one sidecar's routes would present it. Plain text stands in for hashes, and headers for the body. */
record FakeWrite(World world, Exchange exchange, Proposal proposal) implements Write {
    static final Destination DESTINATION = new Destination("crm.example.com", 443);
    static final String NUMBER = "Number";
    static final byte[] EMPTY = new byte[0];

    private static final Map<String, String> URLS = new ConcurrentHashMap<>();

    static FakeWrite of(World world, Exchange exchange, String clientKey) {
        return of(world, exchange, clientKey, exchange.sidecar.edition());
    }

    static FakeWrite of(World world, Exchange exchange, String clientKey, Edition edition) {
        Route route = world.route;
        AgentRequest request = exchange.request;

        boolean keyed = exchange.intent.keyed() || edition.findsKeys();
        String content = request.content();
        RequestHashes traits = new RequestHashes(
                content,
                edition.rules(),
                request.cookie() == 0 ? "" : "cookie " + request.cookie(),
                keyed && exchange.launch == null ? "" : request.outline(),
                request.figures(),
                url(request.path()));
        Proposal proposal = new Proposal(
                keyed && exchange.launch == null
                        ? edition.slotOfKey(request.subject())
                        : edition.slotWithoutKey(request),
                keyed,
                new Subject(
                        route.routed() ? "orders" : Subject.UNMATCHED,
                        true,
                        DESTINATION,
                        null,
                        keyed ? "key" : null,
                        exchange.launch == null ? null : exchange.launch.traits(request)),
                new Revision(
                        content,
                        edition.fingerprint(request),
                        String.valueOf(request.credential()),
                        request.method(),
                        request.path(),
                        null,
                        null,
                        null,
                        traits),
                route.terms(),
                route.timeout(),
                route.patient(),
                route.sendLimit(),
                route.needsApproval(request.amount()),
                route.approvalLasts(),
                route.approvers(),
                route.keyValidFor(),
                route.keyLocks(),
                0,
                clientKey,
                "",
                null);
        return new FakeWrite(world, exchange, proposal);
    }

    FakeWrite withMemo(int memo) {
        AgentRequest request = exchange.request;
        Exchange other = new Exchange(
                world,
                exchange.intent,
                request.withParameters(request.path(), request.amount(), memo),
                0,
                exchange.sidecar);
        other.saved = exchange.saved;
        return of(world, other, proposal.clientKey());
    }

    @Override
    public String callId() {
        return exchange.intent.keyed() ? null : exchange.toString();
    }

    @Override
    public String identifiedBy() {
        throw new UnsupportedOperationException("Only semel check asks");
    }

    @Override
    public Distinctions distinctions() {
        throw new UnsupportedOperationException("Only semel check asks");
    }

    @Override
    public boolean isJudgedByBody() {
        return false;
    }

    @Override
    public long waitMillis() {
        return exchange.waitMillis;
    }

    @Override
    public Request call() {
        return callOf(exchange.request).withHeaders(Headers.of(NUMBER, world.history.numberOf(this)));
    }

    static Request callOf(AgentRequest request) {
        return new Request(request.method(), true, DESTINATION, request.path(), Headers.NONE, EMPTY);
    }

    private static String url(String path) {
        return URLS.computeIfAbsent(path, first -> UrlHash.hash(DESTINATION, path));
    }

    /** Every third intent's bodies are too large to be stamped and judged on the event loop. */
    private void readBody() {
        Slice.reading(exchange.intent.number() % 3 == 1 ? 1 << 20 : 0);
    }

    @Override
    public Request outgoing(Operation reserved) {
        readBody();
        world.history.proposed(exchange, reserved);
        AttemptHistory.ProviderKey key = reserved.sends().providerKey();
        return call().withHeaders(Headers.of(
                "Reference", reserved.id().reference(),
                "Attempt", String.valueOf(reserved.sends().token()),
                "Resend", String.valueOf(reserved.isBeingResent()),
                "Intent", String.valueOf(exchange.intent.number()),
                "Keyed", String.valueOf(exchange.intent.keyed()),
                "Path", exchange.request.path(),
                "Amount", String.valueOf(exchange.request.amount()),
                "Revision", proposal.revision().digest(),
                "Key", key == null ? "" : key.value()));
    }

    @Override
    public Outcome judge(Response answer, boolean whole, Operation reserved, long now) {
        readBody();
        return switch (answer.status()) {
            case 201 -> new Outcome.Applied(answer, answer.headers().first("Order"), "201", Evidence.ANSWER, null);
            case 301, 302 ->
                new Outcome.Applied(
                        answer,
                        null,
                        "redirect",
                        Evidence.REDIRECT,
                        url(answer.headers().first("Location")));
            case 400 -> new Outcome.Refused("400");
            case 401 -> new Outcome.Refused("401", reserved.isBeingDelivered());
            case 429 -> new Outcome.TryLater(now + 500, "429");
            default -> new Outcome.Lost(UnknownCause.INCONCLUSIVE_ANSWER, "500");
        };
    }

    @Override
    public Superseded supersedes() {
        Intent older = exchange.intent.supersedes();
        return older == null
                ? null
                : new Superseded(exchange.sidecar.edition().slotOfKey(older.number()), "key", List.of());
    }

    @Override
    public DeliverySettings delivery() {
        return world.route.delivery();
    }

    @Override
    public Retry retry() {
        return new Retry(world.route.attempts(), 100);
    }

    @Override
    public ErrorDialect dialect() {
        return ErrorDialect.PLAIN;
    }

    @Override
    public Predicate<byte[]> endOfAnswer() {
        return chunk -> false;
    }

    @Override
    public Optional<LookUp> lookUp() {
        return FakeLookUp.of(world.route);
    }

    @Override
    public Optional<Precondition> precondition() {
        return world.checks.precondition(exchange.intent);
    }

    @Override
    public Credentials credentials() {
        return new Credentials(Headers.NONE, Map.of());
    }
}
