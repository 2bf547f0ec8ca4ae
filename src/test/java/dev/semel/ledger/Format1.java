package dev.semel.ledger;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Notice;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.PendingWebhook;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the files in {@code src/test/resources/ledger/format-1} hold. Names are spelt out here, so that renaming a
 * constant that is stored fails a test.
 */
final class Format1 {
    static final String NAMESPACE = "shop eu";

    private static final long AT = 1_767_225_600_000L;
    private static final long MILLENNIUM = 1000 * 365 * 24 * Sample.HOUR;
    private static final String KINDS = """
            ATTEMPT REPEAT RESEND COMPLETED NOT_SENT TRY_LATER REFUSED UNKNOWN LOOKUP ABSENT LATE_ANSWER DUPLICATE
            REVISED APPROVAL_REQUIRED APPROVED DENIED CANCELLED SUPERSEDED RESOLVED_COMPLETED RESOLVED_NOT_APPLIED
            RECONCILE_REQUESTED FALSE_BLOCK""";

    private Format1() {}

    /** In the order of their {@code since}. The last took over the slot of the one before it. */
    static List<Operation> operations() {
        Response answer = new Response(201, "Created", Headers.of("Location", "/orders/1"), new byte[] {0, -1, 10});
        List<Status> statuses = new ArrayList<>(List.of(
                new Status.AwaitingApproval(),
                new Status.Denied(),
                new Status.Cancelled(),
                new Status.Ready(AT + 500),
                new Status.Failed(),
                new Status.InFlight(null),
                new Status.InFlight(unknown("TIMEOUT"))));
        words("CONNECTION_LOST INCONCLUSIVE_ANSWER LEASE_LAPSED DRILL").forEach(cause -> statuses.add(unknown(cause)));
        statuses.add(new Status.Completed(Evidence.valueOf("OPERATOR"), null, null, 0));
        words("PROVIDER_KEY LOOKUP ANSWER ANSWER")
                .forEach(by -> statuses.add(new Status.Completed(Evidence.valueOf(by), "ord_" + by, answer, AT + 9)));
        List<Operation> operations = new ArrayList<>();
        for (int i = 0; i < statuses.size(); i++) {
            boolean keyed = i < statuses.size() - 2;
            String digit = Integer.toHexString(i);
            OperationId id =
                    keyed ? new OperationId(digit.repeat(32), "") : new OperationId("e".repeat(32), digit.repeat(16));
            OperationId repeatOf =
                    i == statuses.size() - 1 ? operations.get(i - 1).id() : null;
            operations.add(
                    i % 2 == 0 ? full(id, statuses.get(i), AT + i) : bare(id, repeatOf, statuses.get(i), AT + i));
        }
        return operations;
    }

    private static Operation full(OperationId id, Status status, long since) {
        State asked = status.state() == State.AWAITING_APPROVAL ? State.AWAITING_APPROVAL : State.UNKNOWN;
        Notice notice = new Notice(Notice.Type.valueOf(asked.name()), AT - 50, AT - 50, asked, "d1", null);
        return new Operation(
                id,
                new Subject(
                        "orders",
                        true,
                        new Destination("crm.example.com", 443),
                        "acme",
                        id.keyed() ? "注文-" + id.slot() : null),
                null,
                new Revision(
                        "d1",
                        "f1",
                        "c1",
                        "POST",
                        "/orders",
                        "An order of 12 €",
                        "v4",
                        Sample.bytes("{\"a\":2}"),
                        RequestHashes.NONE),
                new RecordSettings(MILLENNIUM, 2 * MILLENNIUM, Sample.HOUR, 7, true, RecordSettings.SOME_STAMP),
                status,
                AT - 1,
                since,
                AT + 77,
                new AttemptHistory(3, 2, -5, AT - 20, AT + 900, new AttemptHistory.ProviderKey("key-1", AT - 30, true)),
                new Approval(
                        Sample.HOUR,
                        1,
                        null,
                        new Approval.Decision(true, "d0", "finance", AT - 40),
                        EarlierRevisions.of(Sample.bytes("{\"a\":1}"))),
                Set.copyOf(words("DUPLICATES FALSE_BLOCK SUPERSEDED")
                        .map(Flag::valueOf)
                        .toList()),
                new PendingWebhook(List.of(notice), AT + 60, 4),
                null,
                OwedAnswers.NOTHING,
                RoutineCounter.NONE,
                List.of(),
                List.of(),
                words(KINDS)
                        .map(kind -> new JournalEntry(AT, JournalEntry.Kind.valueOf(kind), "finance", "why"))
                        .toList(),
                0,
                3,
                null);
    }

    private static Operation bare(OperationId id, OperationId repeatOf, Status status, long since) {
        return new Operation(
                id,
                new Subject("unmatched", false, new Destination("::1", 80), null, null),
                repeatOf,
                Revision.NONE,
                new RecordSettings(RecordSettings.FOREVER, RecordSettings.FOREVER, 0, 0, false, ""),
                status,
                since,
                since,
                1,
                new AttemptHistory(0, 0, 0, 0, 0, null),
                null,
                Set.of(),
                null,
                null,
                OwedAnswers.NOTHING,
                RoutineCounter.NONE,
                List.of(),
                List.of(),
                List.of(),
                0,
                0,
                null);
    }

    private static Status.Unknown unknown(String cause) {
        return new Status.Unknown(UnknownCause.valueOf(cause), AT - 10, 2, AT + 300, AT + 400);
    }

    private static Stream<String> words(String text) {
        return Stream.of(text.split("\\s"));
    }
}
