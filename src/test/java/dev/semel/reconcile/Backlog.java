package dev.semel.reconcile;

import dev.semel.background.Rounds;
import dev.semel.gate.GateServices;
import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.ledger.Ledger;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.LookUpResult;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.Write;
import dev.semel.request.Credentials;
import dev.semel.runtime.BodyBuffer;
import dev.semel.runtime.Offloader;
import dev.semel.runtime.Timers;
import dev.semel.telemetry.Telemetry;
import dev.semel.telemetry.Traces;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Many unknowns in a ledger that pages, with sidecars that look them up, in time that only the test moves on. */
final class Backlog implements Timers, LookUp {
    /** Look-ups to this host need a borrowed credential. */
    static final String GUARDED = "guarded";

    private static final long ROUND_TRIP = 50;

    /** What each host answers. A 200 finds the object, and a 204 does not. */
    final Map<String, Supplier<Response>> targets = new HashMap<>();

    final List<Throwable> bugs = new ArrayList<>();
    long now = 1_800_000_000_000L;
    int recordsRead;

    private final SplittableRandom random = new SplittableRandom(1);
    private final NavigableMap<Long, Deque<Runnable>> agenda = new TreeMap<>();
    private final Map<OperationId, Operation> records = new HashMap<>();
    private final NavigableMap<String, Operation> checks = new TreeMap<>();
    private final Map<String, List<Long>> lookUps = new HashMap<>();
    private long etags;

    static Response answer(int status, String... headers) {
        return new Response(status, "", Headers.of(headers), new byte[0]);
    }

    Reconciler startSidecar() {
        GateServices services = GateServices.over(
                fake(Ledger.class, this::ledger),
                (call, millis, listener) -> send(call.destination().host()),
                new Reconciler.Routes(operation -> Optional.of(this), null),
                Limits.DEFAULTS,
                this,
                new Offloader(Runnable::run),
                fake(
                        Telemetry.class,
                        (telemetry, method, arguments) -> method.getName().equals("traces")
                                ? Traces.OFF
                                : method.getName().equals("bug") && bugs.add((Throwable) arguments[0])),
                random);
        new Sweeper(services.ledger(), services.reconciler(), new Rounds(this, services.telemetry(), () -> false))
                .start();
        return services.reconciler();
    }

    void addUnknowns(String host, int count) {
        Subject subject = new Subject("orders", true, new Destination(host, 443), Subject.SINGLE, "key");
        Revision revision = new Revision("d", "f", "c", "POST", "/", null, null, null, RequestHashes.NONE);
        RecordSettings terms = new RecordSettings(1, 1, 1, 0, true, RecordSettings.SOME_STAMP);
        Outcome lost = new Outcome.Lost(UnknownCause.CONNECTION_LOST, "");
        for (int i = 0; i < count; i++) {
            String slot = HexFormat.of().toHexDigits(random.nextLong()).repeat(2);
            Proposal proposal = new Proposal(
                    slot, true, subject, revision, terms, 1_000, false, 1, false, 0, 1, 0, true, 0, null, "", null);
            Operation sent = Admission.first(proposal, new Arrival(now, false, null, null, null), now, random)
                    .operation();
            store(AttemptTransitions.settle(sent, sent, lost, now).orElseThrow());
        }
        now++;
    }

    long unknowns(String host) {
        return records.values().stream()
                .filter(each -> each.state() == State.UNKNOWN
                        && each.subject().destination().host().equals(host))
                .count();
    }

    long unknownsSince(long time) {
        return checks.values().stream().filter(each -> each.since() >= time).count();
    }

    /** When each look-up left for the host. */
    List<Long> lookUps(String host) {
        return lookUps.computeIfAbsent(host, first -> new ArrayList<>());
    }

    void passSeconds(int seconds) {
        long until = now + 1_000L * seconds;
        while (!agenda.isEmpty() && agenda.firstKey() <= until) {
            now = Math.max(now, agenda.firstKey());
            agenda.pollFirstEntry().getValue().forEach(Runnable::run);
        }
        now = until;
    }

    @Override
    public Timer after(long millis, Runnable work) {
        Deque<Runnable> due = agenda.computeIfAbsent(now + millis, time -> new ArrayDeque<>(2));
        due.add(work);
        return () -> due.remove(work);
    }

    private Future<SendResult> send(String host) {
        lookUps(host).add(now);
        Response answer = targets.getOrDefault(host, () -> answer(200)).get();
        return pause(ROUND_TRIP).map(new SendResult.Answered(answer, BodyBuffer.Room.ENOUGH, null));
    }

    private Object ledger(Object ledger, Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            case "now", "earliest" -> now;
            case "find" -> pause(1).map(later -> Optional.of(records.get(arguments[0])));
            case "write" -> pause(1).map(later -> write((Operation) arguments[0], (Operation) arguments[1]));
            case "due" ->
                pause(1).map(later -> arguments[0] == Ledger.Queue.CHECKS
                        ? due((String) arguments[2], (int) arguments[3])
                        : new Ledger.Page(List.of(), null));
            default -> InvocationHandler.invokeDefault(ledger, method, arguments);
        };
    }

    private Ledger.Written write(Operation read, Operation next) {
        Operation standing = records.get(read.id());
        if (standing.etag() != read.etag()) {
            return new Ledger.Written(false, standing);
        }
        checks.remove(position(standing));
        return new Ledger.Written(true, store(next));
    }

    private Operation store(Operation next) {
        Operation stored = next.stored(++etags, 1);
        records.put(stored.id(), stored);
        if (stored.state() == State.UNKNOWN) {
            checks.put(position(stored), stored);
        }
        return stored;
    }

    private Ledger.Page due(String cursor, int limit) {
        List<Operation> items = new ArrayList<>();
        for (Operation each :
                checks.tailMap(cursor == null ? "" : cursor, false).values()) {
            if (each.doubt().checkAt() > now) {
                break;
            }
            if (items.size() == limit) {
                return new Ledger.Page(items, position(items.get(limit - 1)));
            }
            items.add(each);
            recordsRead++;
        }
        return new Ledger.Page(items, null);
    }

    private static String position(Operation operation) {
        return operation.status() instanceof Status.Unknown unknown ? unknown.checkAt() + " " + operation.id() : "";
    }

    @Override
    public long timeout() {
        return 15_000;
    }

    @Override
    public boolean needsCredentials(Operation operation) {
        return operation.subject().destination().host().equals(GUARDED);
    }

    @Override
    public Request call(Operation operation, Write original, Credentials borrowed) {
        return new Request("GET", true, operation.subject().destination(), "/", Headers.NONE, new byte[0]);
    }

    @Override
    public LookUpResult read(Operation operation, Write original, Response answer) {
        return answer.status() == 200
                ? new LookUpResult.One(null, "1")
                : new LookUpResult.None(RecordSettings.FOREVER, "an empty list");
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
