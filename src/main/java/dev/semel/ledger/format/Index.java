package dev.semel.ledger.format;

import dev.semel.ledger.Ledger;
import dev.semel.operation.ApprovalTransitions;
import dev.semel.operation.Compaction;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.IndexTag;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which lists an operation is in. Every topic is split by state and route, so any filter is a few ranges of the index,
 * however many operations there are. Texts appear only as hashes; a collision costs one wasted read.
 */
public final class Index {
    public static final long ALL = topic('a');
    public static final long POSSIBLE_DUPLICATES = topic('d');
    public static final long SUPPRESSED = topic('s');
    public static final long APPROVED_UNSENT = topic('p');
    /** Operations that wait for something, by their expiry, so that the live ones can be counted. */
    static final long WAITING = topic('w');

    /** The states that wait for something. Operations in flight are counted by their leases, the rest in {@link #WAITING}. */
    public static final List<State> WAITING_STATES =
            List.of(State.AWAITING_APPROVAL, State.READY, State.UNKNOWN, State.IN_FLIGHT);

    private static final Set<Ledger.Queue> QUEUES_BUT_LEASES = EnumSet.complementOf(EnumSet.of(Ledger.Queue.LEASES));
    private static final int HASH_BITS = 40;
    private static final int ROUTE_BITS = 24;

    private Index() {}

    public static long queue(Ledger.Queue queue) {
        return topic(
                switch (queue) {
                    case LEASES -> 'L';
                    case CHECKS -> 'C';
                    case DELIVERIES -> 'D';
                    case APPROVALS -> 'P';
                    case COMPACTIONS -> 'K';
                    case NOTICES -> 'A';
                    case UNKNOWN_NOTICES -> 'U';
                });
    }

    public static long account(String account) {
        return topic('c') | hash(account, HASH_BITS);
    }

    /** The deliveries that have stopped. Each account has a list too, so that its operators' count reads no record. */
    public static long stopped(@Nullable String account) {
        return account == null ? topic('x') : topic('y') | hash(account, HASH_BITS);
    }

    public static long intent(String intent) {
        return topic('i') | hash(intent, HASH_BITS);
    }

    public static long event(String event) {
        return topic('v') | hash(event, HASH_BITS);
    }

    /** Whether a lease with this topic may be in the event. One that has an intent has no room for its event. */
    public static boolean mayBeInEvent(long leaseTopic, String event) {
        return leaseTopic == event(event) || leaseTopic >>> HASH_BITS == 'i';
    }

    public static long result(String resultId) {
        return topic('r') | hash(resultId, HASH_BITS);
    }

    public static long tag(String name) {
        return topic('t') | hash(name, HASH_BITS);
    }

    public static List<IndexEntry> entriesOf(Operation operation) {
        List<IndexEntry> entries = new ArrayList<>();
        Subject subject = operation.subject();
        String intent = subject.intent();
        String event = subject.eventName();
        byte[] name = IndexEntry.name(operation.id(), operation.expiresAt());
        long since = operation.since();
        int list = stateAndRoute(operation.state(), subject.route());
        for (IndexTag tag : IndexTag.of(operation)) {
            long until = Math.min(tag.until(), operation.expiresAt());
            entries.add(IndexEntry.of(tag(tag.name()), 0, until, IndexEntry.name(operation.id(), until)));
        }
        if (operation.terms().observed() || Compaction.isBare(operation)) {
            // Only related requests may find it. It is in no list, and nothing falls due for it.
            return entries;
        }
        if ((operation.repeatOf() != null && !operation.isRoutine()) || operation.has(Flag.DUPLICATES)) {
            entries.add(IndexEntry.of(POSSIBLE_DUPLICATES, list, since, name));
        }
        for (Ledger.Queue queue : QUEUES_BUT_LEASES) {
            OptionalLong time = dueAt(operation, queue);
            if (time.isPresent()) {
                entries.add(IndexEntry.of(queue(queue), 0, time.getAsLong(), name));
            }
        }
        if (operation.state() == State.IN_FLIGHT) {
            long end = operation.sends().leaseEnd();
            long topic = intent != null ? intent(intent) : event != null ? event(event) : 0;
            entries.add(IndexEntry.lease(queue(Ledger.Queue.LEASES), end, name, since, topic));
            return entries;
        }
        entries.add(IndexEntry.of(ALL, list, since, name));
        if (intent != null) {
            entries.add(IndexEntry.of(intent(intent), list, since, name));
        }
        if (event != null) {
            entries.add(IndexEntry.of(event(event), list, since, name));
        }
        String account = subject.account();
        if (account != null) {
            entries.add(IndexEntry.of(account(account), list, since, name));
        }
        String resultId = operation.resultId();
        if (resultId != null) {
            entries.add(IndexEntry.of(result(resultId), list, since, name));
        }
        if (WAITING_STATES.contains(operation.state())) {
            entries.add(IndexEntry.of(WAITING, code(operation.state()) << ROUTE_BITS, operation.expiresAt(), name));
        }
        if (operation.isApprovedUnsent()) {
            entries.add(IndexEntry.of(APPROVED_UNSENT, list, since, name));
        }
        if (operation.hasStoppedDelivery()) {
            entries.add(IndexEntry.of(stopped(null), list, since, name));
            if (account != null) {
                entries.add(IndexEntry.of(stopped(account), list, since, name));
            }
        }
        return entries;
    }

    /** Its list ignores state and route, which may change while the entry stays. */
    public static IndexEntry suppressed(OperationId id, long at, long expiresAt) {
        return IndexEntry.of(SUPPRESSED, 0, at, IndexEntry.name(id, expiresAt));
    }

    public static OptionalLong dueAt(Operation operation, Ledger.Queue queue) {
        PendingWebhook webhook = operation.webhooks();
        OptionalLong webhookDue = webhook == null ? OptionalLong.empty() : OptionalLong.of(webhook.dueAt());
        return switch (queue) {
            case LEASES ->
                operation.state() == State.IN_FLIGHT
                        ? OptionalLong.of(operation.sends().leaseEnd())
                        : OptionalLong.empty();
            case CHECKS ->
                operation.status() instanceof Status.Unknown unknown && unknown.checkAt() != 0
                        ? OptionalLong.of(unknown.checkAt())
                        : OptionalLong.empty();
            case APPROVALS -> unlessNever(ApprovalTransitions.dueAt(operation));
            case COMPACTIONS -> unlessNever(Compaction.dueAt(operation));
            case DELIVERIES -> DeliveryTransitions.dueAt(operation);
            case NOTICES -> operation.doubt() == null ? webhookDue : OptionalLong.empty();
            case UNKNOWN_NOTICES -> operation.state() == State.UNKNOWN ? webhookDue : OptionalLong.empty();
        };
    }

    private static OptionalLong unlessNever(long time) {
        return time == RecordSettings.FOREVER ? OptionalLong.empty() : OptionalLong.of(time);
    }

    /** What the lists of a topic begin with, for the given states and routes; an empty set means all. */
    public static List<byte[]> prefixes(long topic, Set<State> states, Set<String> routes) {
        if (states.isEmpty() && routes.isEmpty()) {
            return List.of(prefix(topic, 0, 0));
        }
        List<byte[]> prefixes = new ArrayList<>();
        for (State state : states.isEmpty() ? EnumSet.allOf(State.class) : states) {
            if (routes.isEmpty()) {
                prefixes.add(prefix(topic, code(state), 1));
            }
            routes.forEach(route -> prefixes.add(prefix(topic, stateAndRoute(state, route), Integer.BYTES)));
        }
        return prefixes;
    }

    /** The only list of a topic that is not split. */
    public static byte[] wholeList(long topic) {
        return prefix(topic, 0, Integer.BYTES);
    }

    /** Where the live operations of one of the {@link #WAITING_STATES} begin. They fill the rest of that list. */
    public static byte[] firstLive(State state, long now) {
        return state == State.IN_FLIGHT
                ? wholeList(queue(Ledger.Queue.LEASES))
                : IndexEntry.of(WAITING, code(state) << ROUTE_BITS, now, new byte[0])
                        .bytes();
    }

    /** Where the entries of a queue begin that fall due after this time. */
    public static byte[] firstAfter(Ledger.Queue queue, long time) {
        return IndexEntry.of(queue(queue), 0, time + 1, new byte[0]).bytes();
    }

    private static byte[] prefix(long topic, int rest, int restLength) {
        return new FieldWriter(IndexEntry.TOPIC_LENGTH + restLength)
                .fixed(topic, IndexEntry.TOPIC_LENGTH)
                .fixed(rest, restLength)
                .done();
    }

    private static long topic(char kind) {
        return (long) kind << HASH_BITS;
    }

    private static int stateAndRoute(State state, String route) {
        return code(state) << ROUTE_BITS | (int) hash(route, ROUTE_BITS);
    }

    private static int code(State state) {
        return switch (state) {
            case AWAITING_APPROVAL -> 1;
            case DENIED -> 2;
            case CANCELLED -> 3;
            case READY -> 4;
            case IN_FLIGHT -> 5;
            case COMPLETED -> 6;
            case FAILED -> 7;
            case UNKNOWN -> 8;
        };
    }

    /** FNV-1a, folded. It hashes the bytes as stored, so that a text gives the same list after it is read back. */
    private static long hash(String text, int bits) {
        long hash = 0xcbf29ce484222325L;
        for (byte next : text.getBytes(StandardCharsets.UTF_8)) {
            hash = (hash ^ (next & 0xff)) * 0x100000001b3L;
        }
        return (hash ^ hash >>> bits) & ((1L << bits) - 1);
    }
}
