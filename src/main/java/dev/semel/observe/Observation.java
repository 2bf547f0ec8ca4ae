package dev.semel.observe;

import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.route.RequestSketch;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One observed write; a retry has its own. It is stored as a closed operation, whose secrets and lifetimes are handled as
 * any other's, and whose journal holds the {@link Finding}.
 */
public record Observation(Operation stored) {
    private static final String NOTHING = "-";

    /**
     * What became of an observed write.
     *
     * @param would {@link Reason#FORWARDED}, {@link Reason#REPLAYED}, or the error that protection would have given
     * @param operation what the write would have belonged to, which its retries share; null if it would have named none
     * @param status the target's; 0 if no whole answer came
     * @param state the state in which the write's own answer would have left an operation; null if that was not judged
     * @param missed whether its caller left without the answer
     * @param earlierResultId that of the write that it duplicates
     */
    public record Finding(
            Reason would,
            @Nullable OperationId operation,
            int status,
            @Nullable State state,
            boolean missed,
            Duplicate duplicate,
            @Nullable String earlierResultId) {
        private List<String> words() {
            return List.of(
                    would.name(),
                    Objects.toString(operation, NOTHING),
                    Integer.toString(status),
                    state == null ? NOTHING : state.name(),
                    Boolean.toString(missed),
                    duplicate.name(),
                    Objects.toString(earlierResultId, ""));
        }

        private static Finding of(List<String> words) {
            return new Finding(
                    Reason.valueOf(words.get(0)),
                    OperationId.parse(words.get(1)).orElse(null),
                    Integer.parseInt(words.get(2)),
                    words.get(3).equals(NOTHING) ? null : State.valueOf(words.get(3)),
                    Boolean.parseBoolean(words.get(4)),
                    Duplicate.valueOf(words.get(5)),
                    words.get(6).isEmpty() ? null : words.get(6));
        }
    }

    /** {@code result} is null unless the target took the write. */
    public static Observation of(
            RequestSketch request, long at, Finding finding, Outcome.@Nullable Applied result, RandomGenerator random) {
        HexFormat hex = HexFormat.of();
        return new Observation(closed(
                hex.toHexDigits(random.nextLong()) + hex.toHexDigits(random.nextLong()),
                request,
                result == null
                        ? new Status.Completed(Evidence.ANSWER, null, null, 0)
                        : new Status.Completed(result.evidence(), result.resultId(), result.answer(), 0),
                at,
                finding.duplicate() == Duplicate.NONE ? Set.of() : Set.of(Flag.DUPLICATES),
                List.of(new JournalEntry(at, JournalEntry.Kind.ATTEMPT, null, String.join(" ", finding.words())))));
    }

    /** Without the request's hashes, no rule ever finds such a record. */
    static Operation closed(
            String slot, RequestSketch request, Status status, long at, Set<Flag> marks, List<JournalEntry> journal) {
        Revision asked = request.revision();
        long keepAnswer = Math.min(request.terms().keepAnswer(), RecordSettings.OBSERVED_FOR);
        return new Operation(
                new OperationId(slot, ""),
                request.subject(),
                null,
                new Revision(
                        asked.digest(),
                        asked.fingerprint(),
                        asked.credential(),
                        asked.method(),
                        asked.path(),
                        asked.summary(),
                        null,
                        asked.parameters(),
                        RequestHashes.NONE),
                new RecordSettings(keepAnswer, RecordSettings.OBSERVED_FOR, 0, 0, false, ""),
                status,
                at,
                at,
                at,
                AttemptHistory.NONE,
                null,
                marks,
                null,
                null,
                OwedAnswers.NOTHING,
                RoutineCounter.NONE,
                List.of(),
                List.of(),
                journal,
                0,
                1,
                null);
    }

    public Finding finding() {
        return Finding.of(List.of(stored.journal().get(0).detail().split(" ", 7)));
    }

    /** When the request arrived. */
    public long at() {
        return stored.createdAt();
    }

    /** Its route, destination, key and event. */
    public Subject subject() {
        return stored.subject();
    }

    /** Its method, masked path, fingerprint and masked parameters, which last for the route's {@code keep-answer}. */
    public Revision request() {
        return stored.revision();
    }

    /** The answer of a write that took effect, if it may be kept and has not expired. */
    public @Nullable Response answer() {
        return stored.answer();
    }

    public @Nullable String resultId() {
        return stored.resultId();
    }
}
