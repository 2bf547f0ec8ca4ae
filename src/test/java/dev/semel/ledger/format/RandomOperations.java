package dev.semel.ledger.format;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.Aliases.Alias;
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
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.TraceLink;
import dev.semel.operation.parts.UnknownCause;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Operations with every field drawn at random, edge values often, whether or not a transition could give them. */
final class RandomOperations {
    private static final List<String> PIECES = List.of("", "a", "\0", "é", "注文", "😀", "\r\n", "x".repeat(127));
    private static final List<Long> EDGES = List.of(0L, 1L, 127L, 128L, 1L << 47, Long.MAX_VALUE);

    private final Random random;

    RandomOperations(long seed) {
        random = new Random(seed);
    }

    private Subject.InEvent event() {
        return new Subject.InEvent(
                text(),
                flag(),
                text(),
                text(),
                text(),
                text(),
                any(List.of(Subject.Change.values())),
                several(this::text),
                flag() ? new Subject.Toggle(text(), flag()) : null,
                several(this::text),
                several(this::number));
    }

    private TraceLink trace() {
        HexFormat hex = HexFormat.of();
        return new TraceLink(
                hex.toHexDigits(random.nextLong()) + hex.toHexDigits(random.nextLong()),
                hex.toHexDigits(random.nextLong()));
    }

    Operation next() {
        return new Operation(
                id(),
                new Subject(
                        text(),
                        flag(),
                        new Destination(text(), count()),
                        maybe(this::text),
                        maybe(this::text),
                        maybe(this::event),
                        maybe(this::trace)),
                maybe(this::id),
                new Revision(
                        text(),
                        text(),
                        text(),
                        text(),
                        text(),
                        maybe(this::text),
                        maybe(this::text),
                        maybe(this::bytes),
                        new RequestHashes(text(), text(), text(), text(), several(this::text), text(), text()),
                        maybe(() -> new Reading(number(), flag(), text(), 200, bytes()))),
                new RecordSettings(number(), number(), number(), number(), flag(), flag() ? text() : "")
                        .withKeepRecord(number()),
                status(),
                number(),
                number(),
                number(),
                new AttemptHistory(
                        count(),
                        count(),
                        random.nextLong(),
                        number(),
                        number(),
                        maybe(() -> new AttemptHistory.ProviderKey(text(), number(), flag()))),
                maybe(() -> new Approval(
                        number(),
                        2,
                        maybe(() -> new Approval.First(text(), text(), number())),
                        maybe(() -> new Approval.Decision(flag(), text(), text(), number())),
                        new EarlierRevisions(
                                several(this::bytes),
                                several(() -> new EarlierRevisions.Denial(text(), text(), number()))))),
                Set.copyOf(several(() -> any(List.of(Flag.values())))),
                maybe(() -> new PendingWebhook(List.of(notice(), notice()), number(), count())),
                null,
                new OwedAnswers(count(), count(), number(), number(), count()),
                new RoutineCounter(several(this::number), number()),
                several(this::text),
                several(() -> new Alias(text(), flag(), text())),
                several(() -> new JournalEntry(
                        number(), any(List.of(JournalEntry.Kind.values())), maybe(this::text), text())),
                random.nextLong(),
                count(),
                null);
    }

    private Notice notice() {
        return new Notice(
                any(List.of(Notice.Type.values())),
                number(),
                number(),
                any(List.of(State.values())),
                text(),
                maybe(this::text));
    }

    private Status status() {
        return switch (any(List.of(State.values()))) {
            case AWAITING_APPROVAL -> new Status.AwaitingApproval();
            case DENIED -> new Status.Denied();
            case CANCELLED -> new Status.Cancelled();
            case READY -> new Status.Ready(number());
            case IN_FLIGHT -> new Status.InFlight(maybe(this::unknown));
            case COMPLETED ->
                new Status.Completed(
                        any(List.of(Evidence.values())),
                        maybe(this::text),
                        maybe(this::answer),
                        number(),
                        maybe(this::text));
            case FAILED -> new Status.Failed();
            case UNKNOWN -> unknown();
        };
    }

    private Status.Unknown unknown() {
        return new Status.Unknown(any(List.of(UnknownCause.values())), number(), count(), number(), number());
    }

    private Response answer() {
        String[] fields =
                Stream.generate(this::text).limit(2L * random.nextInt(4)).toArray(String[]::new);
        return new Response(count(), text(), Headers.of(fields), bytes());
    }

    private OperationId id() {
        return new OperationId(hex() + hex(), flag() ? hex() : "");
    }

    private String hex() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }

    private String text() {
        return String.join("", several(() -> any(PIECES)));
    }

    private byte[] bytes() {
        byte[] bytes = new byte[any(List.of(0, 1, 126, 127, 300))];
        random.nextBytes(bytes);
        return bytes;
    }

    private long number() {
        return flag() ? any(EDGES) : random.nextLong() >> random.nextInt(64);
    }

    private int count() {
        return (int) (number() & Integer.MAX_VALUE);
    }

    private boolean flag() {
        return random.nextBoolean();
    }

    private <T> T maybe(Supplier<T> value) {
        return flag() ? value.get() : null;
    }

    private <T> List<T> several(Supplier<T> value) {
        return Stream.generate(value).limit(random.nextInt(4)).toList();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
