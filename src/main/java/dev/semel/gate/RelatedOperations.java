package dev.semel.gate;

import dev.semel.ledger.Ledger;
import dev.semel.operation.Aliases;
import dev.semel.operation.EventRule;
import dev.semel.operation.IndexTag;
import dev.semel.operation.Operation;
import dev.semel.operation.Overwrite;
import dev.semel.operation.PossibleRetries;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.Obstacle;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operations of other slots that bear on a request.
 *
 * @param all the latest first
 * @param continued the one that it repeats, although routes or the stored format have changed since
 * @param resembled those in doubt that it may be a changed retry of, the latest first
 * @param stale those whose answers it would make stale
 */
record RelatedOperations(
        List<Operation> all, @Nullable Operation continued, List<Operation> resembled, List<Operation> stale) {
    static final RelatedOperations NONE = new RelatedOperations(List.of(), null, List.of(), List.of());

    static Future<RelatedOperations> find(Ledger ledger, Proposal request, long arrivedAt) {
        List<String> tags = new ArrayList<>(IndexTag.soughtBy(request));
        tags.addAll(overwriteBy(request).tags());
        Future<List<Operation>> tagged = ledger.tagged(tags, request.slot());
        Future<List<Operation>> former = ledger.occupants(request.otherSlots());
        return tagged.compose(byTag -> former.map(bySlot -> byTag.isEmpty() && bySlot.isEmpty()
                ? NONE
                : classify(
                        Stream.concat(byTag.stream(), bySlot.stream())
                                .filter(found -> !found.id().slot().equals(request.slot()))
                                .sorted(Comparator.comparingLong(Operation::createdAt)
                                        .reversed())
                                .toList(),
                        request,
                        earlier -> ledger.asSeenFrom(earlier.since(), arrivedAt))));
    }

    /** Whether the request repeats an operation of another slot that may have had an effect. */
    boolean mayHaveEffect() {
        return continued != null && continued.state().mayHaveEffect();
    }

    /** Why the request that was saved on {@code waiting} must not go out with nobody to ask, if it must not. */
    @Nullable
    Obstacle obstacleTo(Proposal request, Operation waiting) {
        if (all.stream().anyMatch(other -> EventRule.forestalls(other, waiting, request))) {
            return Obstacle.SIMILAR_WRITE;
        }
        return mayHaveEffect() ? Obstacle.ROUTE_CHANGED : null;
    }

    private static Overwrite overwriteBy(Proposal request) {
        return Overwrite.by(request.subject(), request.revision(), List.of());
    }

    private static RelatedOperations classify(List<Operation> found, Proposal request, ToLongFunction<Operation> at) {
        return new RelatedOperations(
                found,
                found.stream()
                        .filter(earlier -> Aliases.continues(request, earlier, at.applyAsLong(earlier)))
                        .max(Comparator.comparing(
                                        (Operation earlier) -> earlier.state().mayHaveEffect())
                                .thenComparing(request::hasCallerOf)
                                .thenComparing(request::hasParametersOf))
                        .orElse(null),
                PossibleRetries.subjectsOfQuestion(
                        request,
                        found.stream()
                                .filter(earlier ->
                                        PossibleRetries.mayBeRetryOf(request, earlier, at.applyAsLong(earlier)))
                                .toList()),
                found.stream().filter(overwriteBy(request)::makesStale).toList());
    }
}
