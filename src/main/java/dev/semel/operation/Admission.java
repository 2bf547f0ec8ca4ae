package dev.semel.operation;

import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.OwedAnswers;
import dev.semel.operation.parts.RoutineCounter;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What to do with a request, given its slot's record.
 *
 * @param reason {@link Reason#FORWARDED} to send it, {@link Reason#REPLAYED} to replay, otherwise why it is held
 * @param operation the record as it must stand before that is done
 * @param changed whether the ledger has yet to store that record
 * @param overlap whether a request without a key met an identical one so soon that it is probably a second action
 * @param before if it begins an attempt or asks for approval, the record as it would stand without that step
 */
public record Admission(
        Reason reason,
        Operation operation,
        boolean changed,
        boolean overlap,
        @Nullable Operation before) {
    Admission(Reason reason, Operation operation, boolean changed, boolean overlap) {
        this(reason, operation, changed, overlap, null);
    }

    Admission(Reason reason, Operation operation, boolean changed) {
        this(reason, operation, changed, false);
    }

    /** For a request whose slot is empty. */
    public static Admission first(Proposal proposal, Arrival arrival, long now, RandomGenerator random) {
        return sendOrHold(open(proposal, arrival.resembles(), now, random), proposal, now, random);
    }

    /** For a request that meets {@code found}: its slot's record, or one that it continues from another slot. */
    public static Admission next(
            Operation found, Proposal proposal, Arrival arrival, long now, RandomGenerator random) {
        if (!proposal.keyed() && !arrival.isBoundTo(found) && !NoKeyRule.holds(found, arrival.at())) {
            return sendOrHold(succeed(found, proposal, arrival, now, random), proposal, now, random);
        }
        Operation seen = Aliases.bind(found, proposal, now).orElse(found);
        if (proposal.keyed() && Redirects.isRedirected(seen)) {
            seen = Redirects.metBy(seen, proposal, now);
        }
        seen = EventRule.reopen(seen, proposal, arrival, now).orElse(seen);
        Admission admission = seen.state().mayHaveEffect()
                ? repeat(AttemptTransitions.lapse(seen, now).orElse(seen), proposal, arrival, now)
                : resume(seen, proposal, now, random);
        return new Admission(
                admission.reason,
                admission.operation,
                !admission.operation.equals(found),
                admission.overlap,
                admission.before);
    }

    private static Operation open(Proposal proposal, @Nullable OperationId repeatOf, long now, RandomGenerator random) {
        String generation = proposal.keyed() ? "" : HexFormat.of().toHexDigits(random.nextLong());
        OperationId id = new OperationId(proposal.slot(), generation);
        return OperationBuilder.blank(id, proposal.subject(), repeatOf, proposal.revision(), proposal.terms(), now);
    }

    /** New work, which takes over the slot of an identical operation. */
    private static Operation succeed(
            Operation found, Proposal proposal, Arrival arrival, long now, RandomGenerator random) {
        RoutineCounter routine = NoKeyRule.mayBecomeRoutine(proposal.subject(), proposal.terms())
                ? found.routine()
                : RoutineCounter.NONE;
        boolean resembles = arrival.resembles() != null && !routine.holdsAt(now);
        // An operator who marked a false block has said that this is no duplicate, and history is too old to tell.
        OperationId identical = found.has(Flag.FALSE_BLOCK) || found.isOnlyHistory(arrival.at()) ? null : found.id();
        return new OperationBuilder(open(proposal, resembles ? arrival.resembles() : identical, now, random), now)
                .routine(routine)
                .done();
    }

    /** For an operation that may have had an effect. */
    private static Admission repeat(Operation found, Proposal proposal, Arrival arrival, long now) {
        Reason reason = reasonForRepeat(found, proposal);
        if (reason == Reason.REPLAYED || reason == Reason.ALREADY_COMPLETED) {
            return EventRule.replay(reason, NoKeyRule.replay(found, now), proposal, arrival, now);
        }
        if (reason != Reason.IN_FLIGHT || proposal.keyed() || arrival.isBoundTo(found)) {
            return new Admission(reason, found, false);
        }
        return NoKeyRule.overlaps(found, arrival)
                ? new Admission(reason, found, false, true)
                : new Admission(reason, NoKeyRule.turnAway(found, arrival, now), true);
    }

    private static Reason reasonForRepeat(Operation found, Proposal proposal) {
        if (found.status() instanceof Status.Unknown unknown && unknown.cause() == UnknownCause.REDIRECTED) {
            return Reason.OUTCOME_UNKNOWN;
        }
        // The credential comes first, so that another tenant learns nothing about the parameters.
        if (!proposal.hasCallerOf(found) || EventRule.differsInHeaders(found, proposal)) {
            return Reason.CREDENTIAL_CHANGED;
        }
        if (!proposal.hasParametersOf(found)) {
            return Reason.PARAMETERS_CHANGED;
        }
        if (found.status() instanceof Status.Completed completed) {
            return completed.answer() == null ? Reason.ALREADY_COMPLETED : Reason.REPLAYED;
        }
        return found.state() == State.IN_FLIGHT ? Reason.IN_FLIGHT : Reason.OUTCOME_UNKNOWN;
    }

    /** For an operation that has had no effect. */
    private static Admission resume(Operation found, Proposal proposal, long now, RandomGenerator random) {
        if (found.state() == State.CANCELLED) {
            return new Admission(Reason.CANCELLED, found, false);
        }
        if (!proposal.isRevisionOf(found)) {
            return sendOrHold(revise(found, proposal, now), proposal, now, random);
        }
        if (found.isCompact()) {
            return sendOrHold(madeWhole(found, proposal, now), proposal, now, random);
        }
        return switch (found.state()) {
            case AWAITING_APPROVAL ->
                needsOtherApprovers(found, proposal)
                        ? askForApproval(found, proposal, now)
                        : new Admission(Reason.APPROVAL_REQUIRED, found, false);
            case DENIED -> new Admission(Reason.APPROVAL_DENIED, found, false);
            default ->
                sendOrHold(found.isKeptForItsDecision(now) ? countedAfresh(found, now) : found, proposal, now, random);
        };
    }

    private static Operation madeWhole(Operation compact, Proposal proposal, long now) {
        return new OperationBuilder(compact, now)
                .adopt(proposal.subject(), proposal.revision(), proposal.terms())
                .done();
    }

    /** The memory of a decision must not make a limit on sends last longer. */
    private static Operation countedAfresh(Operation found, long now) {
        return new OperationBuilder(found, now)
                .sends(found.sends().countedAfresh())
                .done();
    }

    private static Operation revise(Operation found, Proposal proposal, long now) {
        Approval approval = found.approval();
        return new OperationBuilder(found, now)
                .adopt(proposal.subject(), proposal.revision(), proposal.terms())
                .approval(
                        approval == null
                                ? null
                                : new Approval(
                                        approval.lasts(),
                                        approval.approvers(),
                                        null,
                                        null,
                                        approval.earlier().plus(found.revision(), approval.decision())))
                .aliases(Aliases.revised(found, proposal))
                .sends(found.sends().countedAfresh())
                .adjust(new Status.Ready(found.nextAttemptAt()))
                .newVersion()
                .log(JournalEntry.Kind.REVISED, proposal.revision().digest())
                .done();
    }

    private static Admission sendOrHold(Operation operation, Proposal proposal, long now, RandomGenerator random) {
        Approval approval = operation.approval();
        boolean lacksConsent =
                approval == null ? proposal.needsApproval() : !approval.covers(operation.revision(), now);
        if (lacksConsent || needsOtherApprovers(operation, proposal)) {
            return askForApproval(operation, proposal, now);
        }
        if (operation.sends().ofRevision() >= proposal.sendLimit()) {
            return new Admission(Reason.ATTEMPTS_EXHAUSTED, operation, false);
        }
        // Without a key or a route, whether to heed Retry-After is for the client to decide.
        if (now < operation.nextAttemptAt()
                && (proposal.keyed() || !proposal.subject().route().equals(Subject.UNMATCHED))) {
            return new Admission(Reason.NOT_SENT, operation, false);
        }
        AttemptHistory.ProviderKey key = providerKey(operation.sends().providerKey(), proposal, now, random);

        Operation reserved = new OperationBuilder(operation, now)
                .adopt(proposal.subject(), proposal.revision(), proposal.terms())
                .sends(operation.sends().plusOne(random.nextLong(), now, proposal.timeout(), key))
                .owed(OwedAnswers.NOTHING)
                .mark(Flag.OVERTAKEN, false)
                .mark(Flag.REPLACED, false)
                .mark(Flag.UNDONE, false)
                .mark(Flag.REVERSED, false)
                .asked(List.of())
                .routine(operation.routine().continued(now))
                .enter(new Status.InFlight(null))
                .log(JournalEntry.Kind.ATTEMPT, "")
                .done();
        return new Admission(Reason.FORWARDED, reserved, true, false, operation);
    }

    /** Operators have their rights by route, so a write that an edit has moved to another is put before those of that. */
    private static boolean needsOtherApprovers(Operation operation, Proposal proposal) {
        Approval approval = operation.approval();
        return approval != null
                && (approval.approvers() < proposal.approvers()
                        || !operation
                                .subject()
                                .route()
                                .equals(proposal.subject().route()));
    }

    private static Admission askForApproval(Operation operation, Proposal proposal, long now) {
        Operation routed = new OperationBuilder(operation, now)
                .adopt(
                        operation.subject().withRoute(proposal.subject().route()),
                        operation.revision(),
                        operation.terms())
                .done();
        Operation waiting = ApprovalTransitions.ask(routed, proposal.approvalLasts(), proposal.approvers(), now);
        return new Admission(Reason.APPROVAL_REQUIRED, waiting, true, false, operation);
    }

    private static AttemptHistory.@Nullable ProviderKey providerKey(
            AttemptHistory.@Nullable ProviderKey last, Proposal proposal, long now, RandomGenerator random) {
        if (proposal.providerKeyLasts() == 0) {
            return null;
        }
        String value = proposal.clientKey();
        if (value == null) {
            value = last != null && !last.retired() ? last.value() : randomKey(proposal.providerKeyLength(), random);
        }
        // The target's memory of a key starts when it first sees it, whatever became of that attempt.
        return new AttemptHistory.ProviderKey(
                value, last != null && last.value().equals(value) ? last.firstSentAt() : now, false);
    }

    private static String randomKey(int length, RandomGenerator random) {
        if (length > 0) {
            HexFormat hex = HexFormat.of();
            return (hex.toHexDigits(random.nextLong()) + hex.toHexDigits(random.nextLong())).substring(0, length);
        }
        long version4 = (random.nextLong() & ~0xf000L) | 0x4000L;
        long variant1 = (random.nextLong() >>> 2) | Long.MIN_VALUE;
        return new UUID(version4, variant1).toString();
    }
}
