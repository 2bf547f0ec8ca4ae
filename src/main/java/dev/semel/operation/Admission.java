package dev.semel.operation;

import java.util.HexFormat;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What to do with a request, given its slot's record.
 *
 * @param reason {@link Reason#FORWARDED} to send it, {@link Reason#REPLAYED} to replay, otherwise why it is held
 * @param operation the record as it must stand before that is done
 * @param changed whether the ledger has yet to store that record
 */
public record Admission(Reason reason, Operation operation, boolean changed) {

    /** For a request whose slot is empty. */
    public static Admission first(Proposal proposal, long now, RandomGenerator random) {
        return sendOrHold(open(proposal, null, now, random), proposal, now, random);
    }

    /**
     * For a request whose slot holds {@code found}.
     *
     * @param retryOf the operation that this request has already been seen to repeat, if any
     */
    public static Admission next(
            Operation found,
            Proposal proposal,
            long arrivedAt,
            @Nullable OperationId retryOf,
            long now,
            RandomGenerator random) {
        if (isClosed(found, arrivedAt) && !found.id().equals(retryOf)) {
            return sendOrHold(open(proposal, found.id(), now, random), proposal, now, random);
        }
        if (found.state().mayHaveEffect()) {
            return repeat(found, proposal, now);
        }
        if (found.state() == State.CANCELLED) {
            return new Admission(Reason.CANCELLED, found, false);
        }
        if (!found.revision().isSameAs(proposal.revision())) {
            return sendOrHold(revise(found, proposal, now), proposal, now, random)
                    .asChanged();
        }
        return switch (found.state()) {
            case AWAITING_APPROVAL -> new Admission(Reason.APPROVAL_REQUIRED, found, false);
            case DENIED -> new Admission(Reason.APPROVAL_DENIED, found, false);
            default -> sendOrHold(found, proposal, now, random);
        };
    }

    /** Only an operation without a key closes: looking alike is then no longer a reason to hold a request. */
    private static boolean isClosed(Operation found, long arrivedAt) {
        return !found.id().keyed()
                && (found.has(Mark.FALSE_BLOCK)
                        || (found.status() instanceof Status.Completed completed
                                && arrivedAt >= completed.replayUntil()));
    }

    private static Operation open(Proposal proposal, @Nullable OperationId repeatOf, long now, RandomGenerator random) {
        String generation = proposal.keyed() ? "" : HexFormat.of().toHexDigits(random.nextLong());
        OperationId id = new OperationId(proposal.slot(), generation);
        return Draft.blank(id, proposal.subject(), repeatOf, proposal.revision(), proposal.terms(), now);
    }

    private static Admission repeat(Operation found, Proposal proposal, long now) {
        Operation seen = Closing.noteTwin(Settling.lapse(found, now).orElse(found), now);
        return new Admission(reasonForRepeat(seen, proposal), seen, !seen.equals(found));
    }

    private static Reason reasonForRepeat(Operation found, Proposal proposal) {
        // The credential comes first, so that another tenant learns nothing about the parameters.
        if (proposal.subject().account() == null
                && !found.revision().credential().equals(proposal.revision().credential())) {
            return Reason.CREDENTIAL_CHANGED;
        }
        if (!found.revision().fingerprint().equals(proposal.revision().fingerprint())) {
            return Reason.PARAMETERS_CHANGED;
        }
        if (found.status() instanceof Status.Completed completed) {
            return completed.answer() == null ? Reason.ALREADY_COMPLETED : Reason.REPLAYED;
        }
        return found.state() == State.IN_FLIGHT ? Reason.IN_FLIGHT : Reason.OUTCOME_UNKNOWN;
    }

    private static Operation revise(Operation found, Proposal proposal, long now) {
        Approval approval = found.approval();
        return new Draft(found, now)
                .adopt(proposal.subject(), proposal.revision(), proposal.terms())
                .approval(
                        approval == null
                                ? null
                                : new Approval(
                                        approval.lasts(), null, found.revision().parameters()))
                .sends(found.sends().countedAfresh())
                .adjust(new Status.Ready(found.nextAttemptAt()))
                .newVersion()
                .log(Event.Kind.REVISED, proposal.revision().digest())
                .done();
    }

    private static Admission sendOrHold(Operation operation, Proposal proposal, long now, RandomGenerator random) {
        Approval approval = operation.approval();
        if (approval == null ? proposal.needsApproval() : !approval.covers(operation.revision(), now)) {
            return askForApproval(operation, proposal, now);
        }
        if (operation.sends().ofRevision() >= proposal.sendLimit()) {
            return new Admission(Reason.ATTEMPTS_EXHAUSTED, operation, false);
        }
        if (now < operation.nextAttemptAt()) {
            return new Admission(Reason.NOT_SENT, operation, false);
        }
        Sends.ProviderKey key = providerKey(operation.sends().providerKey(), proposal, now, random);
        boolean twinMayReturn = now - operation.since() < operation.terms().missedWindow();
        Operation reserved = new Draft(operation, now)
                .adopt(proposal.subject(), proposal.revision(), proposal.terms())
                .sends(operation.sends().plusOne(random.nextLong(), now, proposal.timeout(), key))
                .mark(Mark.MISSED, operation.has(Mark.MISSED) && twinMayReturn)
                .enter(new Status.InFlight(null))
                .log(Event.Kind.ATTEMPT, "")
                .done();
        return new Admission(Reason.FORWARDED, reserved, true);
    }

    private static Admission askForApproval(Operation operation, Proposal proposal, long now) {
        Approval old = operation.approval();
        Operation waiting = new Draft(operation, now)
                .approval(new Approval(proposal.approvalLasts(), null, old == null ? null : old.previousParameters()))
                .enter(new Status.AwaitingApproval())
                .log(Event.Kind.APPROVAL_REQUIRED, old != null && old.expiresAt() != 0 ? "the approval expired" : "")
                .done();
        return new Admission(Reason.APPROVAL_REQUIRED, waiting, true);
    }

    private static Sends.@Nullable ProviderKey providerKey(
            Sends.@Nullable ProviderKey last, Proposal proposal, long now, RandomGenerator random) {
        if (proposal.providerKeyLasts() == 0) {
            return null;
        }
        String value = proposal.clientKey();
        if (value == null) {
            value = last != null && !last.retired() ? last.value() : randomUuid(random);
        }
        // The target's memory of a key starts when it first sees it, whatever became of that attempt.
        return new Sends.ProviderKey(
                value, last != null && last.value().equals(value) ? last.firstSentAt() : now, false);
    }

    private static String randomUuid(RandomGenerator random) {
        long version4 = (random.nextLong() & ~0xf000L) | 0x4000L;
        long variant1 = (random.nextLong() >>> 2) | Long.MIN_VALUE;
        return new UUID(version4, variant1).toString();
    }

    private Admission asChanged() {
        return new Admission(reason, operation, true);
    }
}
