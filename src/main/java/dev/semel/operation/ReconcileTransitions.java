package dev.semel.operation;

import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** The transitions by which evidence settles an unknown. Each gives nothing if the record does not allow it. */
public final class ReconcileTransitions {
    private static final long FIRST_BACK_OFF = 1_000;
    private static final long LONGEST_BACK_OFF = 300_000;
    private static final long LONGEST_IN_AN_OUTAGE = 60_000;

    /** An outage counts for no more checks than this, which is where the pause reaches a minute. */
    private static final int CHECKS_IN_AN_OUTAGE = 7;

    private ReconcileTransitions() {}

    /**
     * What a request's route says about resending it.
     *
     * @param approvers how many people must have consented; 0 if none
     */
    public record ResendRules(long timeout, long keyLasts, boolean keyLocks, int sendLimit, int approvers) {
        public static ResendRules of(Proposal proposal) {
            return new ResendRules(
                    proposal.timeout(),
                    proposal.providerKeyLasts(),
                    proposal.providerKeyLocks(),
                    proposal.sendLimit(),
                    proposal.needsApproval() ? proposal.approvers() : 0);
        }
    }

    /** Reserves a resend of the same revision under the provider key. */
    public static Optional<Operation> resend(Operation current, Proposal proposal, long now, RandomGenerator random) {
        if (!(current.status() instanceof Status.Unknown unknown)
                || !proposal.isRevisionOf(current)
                || !allowsResend(current, ResendRules.of(proposal), now)) {
            return Optional.empty();
        }
        return Optional.of(new OperationBuilder(current, now)
                .sends(current.sends().plusResend((int) random.nextLong(), now, proposal.timeout()))
                .enter(new Status.InFlight(unknown))
                .log(JournalEntry.Kind.RESEND, "")
                .done());
    }

    /** Whether the operation's own request may be resent now. */
    public static boolean allowsResend(Operation current, ResendRules rules, long now) {
        return current.status() instanceof Status.Unknown unknown
                && now >= unknown.claimedUntil()
                && !bringsDeadlineForward(current.sends(), rules, now)
                && !areResendsOver(current, rules, now)
                && (rules.keyLocks() || now >= current.sends().deadline() + AttemptHistory.TRANSIT_MARGIN);
    }

    /** Absence is proved from the last deadline, so a timeout that was lowered must wait for the one before. */
    private static boolean bringsDeadlineForward(AttemptHistory sends, ResendRules rules, long now) {
        return Math.max(now, sends.sentAt()) + rules.timeout() < sends.deadline();
    }

    /**
     * Whether waiting will not allow an unknown's resend. One must land while the provider key still holds. A provider
     * that takes no lock can remember only what has ended, and may remember only a success.
     */
    public static boolean areResendsOver(Operation current, ResendRules rules, long now) {
        if (!(current.status() instanceof Status.Unknown unknown)) {
            return false;
        }
        AttemptHistory sends = current.sends();
        AttemptHistory.ProviderKey key = sends.providerKey();
        Approval approval = current.approval();
        return key == null
                || now + rules.timeout() >= RecordSettings.after(key.firstSentAt(), rules.keyLasts())
                || (!rules.keyLocks() && unknown.cause() == UnknownCause.INCONCLUSIVE_ANSWER)
                || sends.ofRevision() >= rules.sendLimit()
                || rules.approvers() > (approval == null ? 0 : approval.approvers())
                || (approval != null && !approval.covers(current.revision(), now))
                || current.has(Flag.SUPERSEDED)
                || current.has(Flag.DUPLICATES);
    }

    /** Its route had no way to settle it when it was sent, and has been given a look-up since. */
    public static Optional<Operation> gainLookUp(Operation current, long now) {
        if (current.terms().reconcilable() || !Aliases.isOpen(current)) {
            return Optional.empty();
        }
        OperationBuilder draft = new OperationBuilder(current, now)
                .adopt(current.subject(), current.revision(), current.terms().asReconcilable());
        if (current.status() instanceof Status.Unknown unknown) {
            draft.adjust(unknown.withCheck(Math.max(now, unknown.claimedUntil()), unknown.claimedUntil()));
        }
        return Optional.of(draft.done());
    }

    /** Takes the sole right to look the operation up, until {@code until}. */
    public static Optional<Operation> claim(Operation current, long now, long until) {
        if (!(current.status() instanceof Status.Unknown unknown) || now < unknown.claimedUntil()) {
            return Optional.empty();
        }

        return Optional.of(new OperationBuilder(current, now)
                .adjust(unknown.withCheck(until, until))
                .done());
    }

    /** Applies what a look-up found, but only to the version that was {@code claimed} before it began. */
    public static Optional<Operation> conclude(
            Operation current, Operation claimed, long beganAt, LookUpResult finding, long now) {
        if (current.version() != claimed.version() || !(current.status() instanceof Status.Unknown unknown)) {
            return Optional.empty();
        }
        OperationBuilder draft = new OperationBuilder(current, now);
        if (finding instanceof LookUpResult.One one) {
            Outcome.Applied found = new Outcome.Applied(one.answer(), one.resultId(), "found", Evidence.LOOKUP, null);
            AttemptTransitions.complete(
                    draft.log(JournalEntry.Kind.LOOKUP, found.detail()), current, found, false, now);
        } else if (finding instanceof LookUpResult.Several several) {
            draft.log(JournalEntry.Kind.DUPLICATE, several.count() + " objects found")
                    .mark(Flag.DUPLICATES, true)
                    .adjust(checkedOnceMore(unknown, now));
            if (!current.has(Flag.DUPLICATES)) {
                draft.newVersion();
            }
        } else if (finding instanceof LookUpResult.None none) {
            foundNone(draft, current, unknown, none, beganAt, now);
        } else if (finding instanceof LookUpResult.Inconclusive inconclusive) {
            draft.log(JournalEntry.Kind.LOOKUP, inconclusive.detail()).adjust(checkedOnceMore(unknown, now));
        } else if (finding instanceof LookUpResult.Unavailable away) {
            draft.log(JournalEntry.Kind.LOOKUP, away.detail()).adjust(putOff(unknown, away.retryAt(), now));
        }
        return Optional.of(draft.done());
    }

    private static void foundNone(
            OperationBuilder draft,
            Operation current,
            Status.Unknown unknown,
            LookUpResult.None none,
            long beganAt,
            long now) {
        long provenFrom = RecordSettings.after(current.sends().deadline(), none.provesAbsenceAfter());
        // Objects that were seen once did exist, whatever has become of them.
        if (beganAt >= provenFrom && !current.has(Flag.DUPLICATES)) {
            draft.log(JournalEntry.Kind.ABSENT, "")
                    .sends(current.sends().withKeyRetired())
                    .enterUnlessSuperseded(new Status.Ready(0));
            return;
        }
        Status.Unknown next = checkedOnceMore(unknown, now);
        // After a jump forward, the clock is past the time of the proof although that much time has not gone by.
        long provenAt = provenFrom > now ? provenFrom : now + provenFrom - beganAt;
        long checkAt = provenFrom > beganAt ? Math.min(next.checkAt(), provenAt) : next.checkAt();
        boolean early = none.provesAbsenceAfter() != RecordSettings.FOREVER && beganAt < provenFrom;
        draft.log(
                        JournalEntry.Kind.LOOKUP,
                        "none found: " + none.detail() + (early ? "; too early for that to be proof" : ""))
                .adjust(next.withCheck(checkAt, 0));
    }

    static Status.Unknown checkedOnceMore(Status.Unknown unknown, long now) {
        int checks = unknown.checks() + 1;
        return new Status.Unknown(unknown.cause(), unknown.since(), checks, now + backOff(checks - 1), 0);
    }

    /** After a check that the target could not serve. The pause stays short, so that it ends soon after the outage. */
    static Status.Unknown putOff(Status.Unknown unknown, long retryAt, long now) {
        int checks = unknown.checks() < CHECKS_IN_AN_OUTAGE ? unknown.checks() + 1 : unknown.checks();
        long checkAt = Math.max(retryAt, now + Math.min(LONGEST_IN_AN_OUTAGE, backOff(checks - 1)));
        return new Status.Unknown(unknown.cause(), unknown.since(), checks, checkAt, 0);
    }

    /** Whether it has been checked in vain more often than an outage explains. */
    public static boolean isStubborn(Operation operation) {
        return operation.status() instanceof Status.Unknown unknown && unknown.checks() > CHECKS_IN_AN_OUTAGE;
    }

    static long backOff(int checks) {
        return Math.min(LONGEST_BACK_OFF, FIRST_BACK_OFF << Math.min(checks, 20));
    }
}
