package dev.semel.console;

import dev.semel.http.Destination;
import dev.semel.http.Text;
import dev.semel.operation.ApprovalTransitions;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.EventRule;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.EarlierRevisions;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Reading;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.util.List;
import java.util.Optional;

/** Where an operation stands, in a few plain sentences that begin with its title. */
final class Explanation {
    private static final int MAX_TITLE = 300;

    private Explanation() {}

    static String title(Operation operation) {
        Revision revision = operation.revision();
        String summary = revision.summary();
        if (summary != null && !summary.isBlank()) {
            return Text.shortened(summary, MAX_TITLE);
        }
        if (operation.isCompact()) {
            return "An old operation";
        }
        return revision.method().isEmpty()
                ? "A withdrawn intent"
                : Text.shortened(revision.method() + " " + revision.path(), MAX_TITLE);
    }

    /** The host, with its port only if that is unusual. */
    static String target(Operation operation) {
        if (operation.isCompact()) {
            return "its target";
        }
        Destination destination = operation.subject().destination();
        return destination.port() == Destination.usualPort(operation.subject().tls())
                ? destination.host()
                : destination.authority();
    }

    static String of(Operation operation, LocalClock clock) {
        String target = target(operation);
        String since = clock.at(operation.since());
        String standing =
                switch (operation.state()) {
                    case AWAITING_APPROVAL ->
                        " needs approval before it goes to " + target + ". " + approvalSoFar(operation, clock)
                                + (operation.sends().total() == 0
                                        ? "Nothing has been sent."
                                        : "No earlier attempt took effect.");
                    case DENIED ->
                        " was denied" + decider(operation) + " " + since
                                + (operation.isOnlyHistory(clock.now())
                                        ? ". It has no key, so an identical request now asks anew."
                                        : ". It will not go to " + target + " unless it is approved.");
                    case CANCELLED ->
                        (operation.has(Flag.SUPERSEDED) ? " was replaced by a newer intent " : " was cancelled ")
                                + since + ". It had no effect and will not be sent.";
                    case READY -> ready(operation, clock);
                    case IN_FLIGHT ->
                        " was sent to " + target + " "
                                + clock.at(operation.sends().sentAt()) + ". The answer has not come yet.";
                    case FAILED -> failed(operation, since);
                    case COMPLETED -> completed(operation, (Status.Completed) operation.status(), clock);
                    case UNKNOWN -> unknown(operation, (Status.Unknown) operation.status(), clock);
                };
        return title(operation)
                + standing
                + earlierDenial(operation)
                        .map(denial ->
                                " Exactly this was denied by " + denial.operator() + " " + clock.at(denial.at()) + ".")
                        .orElse("")
                + DeliveryView.explanation(operation, clock)
                + withoutKey(operation, clock)
                + inEvent(operation)
                + doubts(operation)
                + (operation.isCompact()
                        ? " Its record is compact: after keep-record, only what decides a repeat is kept."
                        : "")
                + missingKey(operation);
    }

    /** The denial of the very revision that awaits approval again, after others have come between. */
    static Optional<EarlierRevisions.Denial> earlierDenial(Operation operation) {
        Approval approval = operation.approval();
        return approval == null || operation.state() != State.AWAITING_APPROVAL
                ? Optional.empty()
                : approval.earlier().denialOf(operation.revision());
    }

    private static String approvalSoFar(Operation waiting, LocalClock clock) {
        Approval approval = waiting.approval();
        Approval.First first = approval == null ? null : approval.first();
        if (approval != null && first != null) {
            return first.operator() + " has approved. A second operator must approve before that runs out "
                    + clock.at(approval.runsOutAt()) + ". ";
        }
        return (ApprovalTransitions.isBackAfterExpiry(waiting) ? "An earlier approval ran out. " : "")
                + (approval != null && approval.approvers() > 1 ? "Two named operators must approve. " : "")
                + (waiting.endsWith(JournalEntry.Kind.UNDECIDED)
                        ? "Unless somebody decides, it is forgotten " + clock.at(waiting.expiresAt()) + ". "
                        : "");
    }

    private static String decider(Operation operation) {
        Approval approval = operation.approval();
        Approval.Decision decision = approval == null ? null : approval.decision();
        Approval.First first = approval == null ? null : approval.first();
        return decision == null ? "" : " by " + (first == null ? "" : first.operator() + " and ") + decision.operator();
    }

    private static String failed(Operation operation, String since) {
        Reading reading = operation.revision().reading();
        if (reading == null || reading.holds()) {
            return " was refused by " + target(operation) + " " + since
                    + ". It had no effect, and is sent again if the agent repeats it.";
        }
        return " was not sent to " + target(operation) + ", because its precondition did not hold " + since
                + ". That is read again if the agent repeats it."
                + (operation.approval() == null ? "" : " It then needs a new approval.");
    }

    private static String ready(Operation operation, LocalClock clock) {
        boolean delivered = DeliveryTransitions.isPending(operation);
        Approval approval = operation.approval();
        if (approval != null && approval.expiresAt() != 0) {
            String approved = " was approved" + decider(operation);
            if (!approval.covers(operation.revision(), clock.now())) {
                return approved + ", but the approval ran out " + clock.at(approval.expiresAt())
                        + ". It needs a new one.";
            }
            String expiry = approval.expiresAt() == RecordSettings.FOREVER
                    ? ""
                    : " The approval runs out " + clock.at(approval.expiresAt()) + ".";
            return approved + ". It goes to " + target(operation)
                    + (delivered ? " without the agent." : " with the agent's next request.") + expiry;
        }
        String delay = operation.nextAttemptAt() > clock.now()
                ? " The next try is allowed " + clock.at(operation.nextAttemptAt()) + "."
                : "";
        List<JournalEntry> journal = operation.journal();
        String why = operation.endsWith(JournalEntry.Kind.NOT_SENT)
                ? " What held it up: " + journal.get(journal.size() - 1).detail() + "."
                : "";
        return " has had no effect at " + target(operation) + " so far. "
                + (delivered ? "Semel sends it by itself." : "It can be sent when the agent repeats it.") + why + delay;
    }

    private static String completed(Operation operation, Status.Completed completed, LocalClock clock) {
        String when = clock.at(operation.since());
        String target = target(operation);
        String effect = " took effect at " + target + ". ";
        return switch (completed.evidence()) {
            case ANSWER -> effect + "The target confirmed it " + when + ".";
            case PROVIDER_KEY -> effect + "A resend under the same provider key confirmed it " + when + ".";
            case LOOKUP -> effect + "A look-up found it " + when + ".";
            case OPERATOR -> effect + "An operator confirmed it " + when + ".";
            case REDIRECT ->
                " was redirected by " + target + " " + when + ". A redirect does not show whether the target acted.";
            case ACCEPTED -> " was accepted by " + target + " " + when + ". Its answer does not show the result.";
        };
    }

    /** Without a key, what becomes of an identical request depends on who may lack the answer. */
    private static String withoutKey(Operation operation, LocalClock clock) {
        if (operation.keyed() || (operation.state() != State.UNKNOWN && operation.state() != State.COMPLETED)) {
            return "";
        }
        if (!NoKeyRule.holds(operation, clock.now())) {
            return " It has no key, so an identical request is now sent as new work.";
        }
        if (operation.state() == State.UNKNOWN) {
            return " It has no key, so an identical request is held back only for a time.";
        }
        return operation.owed().answers() > 0
                ? " The agent may lack the answer, so its next identical request is not sent again."
                        + endOfDebt(operation, clock)
                : "";
    }

    private static String inEvent(Operation operation) {
        if (operation.state() != State.COMPLETED) {
            return "";
        }
        if (operation.has(Flag.REVERSED)) {
            return " A later write of its event may have undone it, so a repeat is "
                    + (operation.has(Flag.REPLACED) ? "neither replayed nor sent." : "replayed only to a new run.");
        }
        if (operation.has(Flag.REPLACED)) {
            return " A later write of its event changed the same thing, so a repeat is "
                    + (operation.has(Flag.UNDONE) ? "sent again." : "neither replayed nor sent.");
        }
        return EventRule.isPolled(operation)
                ? " Its event kept repeating it, and was refused. If it is a read or a poll, give it a route with action: pass."
                : "";
    }

    private static String endOfDebt(Operation completed, LocalClock clock) {
        long until = NoKeyRule.owedUntil(completed);
        return until == RecordSettings.FOREVER || until <= clock.now() ? "" : " That ends " + clock.at(until) + ".";
    }

    private static String unknown(Operation operation, Status.Unknown unknown, LocalClock clock) {
        String silence =
                switch (unknown.cause()) {
                    case REDIRECTED ->
                        "The target redirected it, which does not show whether it acted, and the agent has come back"
                                + " for more than that redirect.";
                    case INCONCLUSIVE_ANSWER -> "The answer did not say whether it took effect.";
                    case DRILL -> "A drill dropped the answer on purpose.";
                    case CONNECTION_LOST, TIMEOUT, LEASE_LAPSED -> "No confirmation came back.";
                };
        List<JournalEntry> journal = operation.journal();
        int attempt = journal.size() - 1;
        while (attempt > 0 && journal.get(attempt).kind() != JournalEntry.Kind.ATTEMPT) {
            attempt--;
        }
        boolean resent = operation.sends().providerKey() != null
                && journal.stream()
                        .skip(Math.max(0, attempt))
                        .anyMatch(event -> event.kind() == JournalEntry.Kind.RESEND);
        long sentAt = resent ? journal.get(attempt).at() : operation.sends().sentAt();
        return " was sent to " + target(operation) + " " + clock.at(sentAt) + ". " + silence
                + (resent
                        ? " Resending it under the same provider key has not settled it."
                        : " It has not been sent again.")
                + (hasOutlivedApproval(operation, clock.now())
                        ? " Its approval has run out, so Semel no longer resends it."
                        : "");
    }

    /** Whether an unknown has a provider key, and lacks the valid approval that a resend under it needs. */
    static boolean hasOutlivedApproval(Operation unknown, long now) {
        Approval approval = unknown.approval();
        return unknown.sends().providerKey() != null && approval != null && !approval.covers(unknown.revision(), now);
    }

    private static String missingKey(Operation operation) {
        EncryptedFields locked = operation.locked();
        return locked != null && locked.essential() ? " " + locked.sentence() : "";
    }

    private static String doubts(Operation operation) {
        if (operation.has(Flag.DUPLICATES)) {
            return " It may have taken effect more than once.";
        }
        return operation.repeatOf() == null || operation.isRoutine()
                ? ""
                : " It looked like an earlier operation, so it may be a duplicate.";
    }
}
