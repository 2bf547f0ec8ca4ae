package dev.semel.console;

import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.Flag;
import dev.semel.operation.parts.State;
import dev.semel.policy.Operator.Right;
import java.util.List;
import java.util.Optional;

/** A decision with its outcome: who may take it, what it needs and which transition it is. */
enum Choice {
    APPROVE,
    DENY,
    RECONCILE,
    COMPLETED,
    NOT_APPLIED,
    FALSE_BLOCK,
    CANCEL;

    Decision decision() {
        return this == COMPLETED || this == NOT_APPLIED ? Decision.RESOLVE : Decision.valueOf(name());
    }

    /** The members that its body must have, besides the outcome. */
    List<String> required() {
        return switch (this) {
            case APPROVE, DENY -> List.of("revision");
            case COMPLETED -> List.of("version", "result_id", "note");
            case NOT_APPLIED -> List.of("version", "note");
            case RECONCILE, FALSE_BLOCK, CANCEL -> List.of();
        };
    }

    /** Whatever can lead to another send needs the right to approve. Cancelling never can, so either right will do. */
    List<Right> rightsLacking(Grant grant) {
        List<Right> needed =
                switch (this) {
                    case APPROVE, DENY -> List.of(Right.APPROVE);
                    case RECONCILE, COMPLETED -> List.of(Right.RESOLVE);
                    case NOT_APPLIED, FALSE_BLOCK -> List.of(Right.RESOLVE, Right.APPROVE);
                    case CANCEL -> List.of(grant.can(Right.RESOLVE) ? Right.RESOLVE : Right.APPROVE);
                };
        return needed.stream().filter(right -> !grant.can(right)).toList();
    }

    /** The operation after this choice, or nothing if its state does not allow it. */
    Optional<Operation> apply(Operation current, String resultId, OperatorTransitions.By by) {
        String revision = current.revision().digest();
        boolean completed = current.state() == State.COMPLETED;
        return switch (this) {
            case APPROVE -> OperatorTransitions.approve(current, revision, by);
            case DENY -> OperatorTransitions.deny(current, revision, by);
            case RECONCILE ->
                current.terms().reconcilable() ? OperatorTransitions.requestReconcile(current, by) : Optional.empty();
            case COMPLETED ->
                completed
                        ? correctResult(current, resultId, by)
                        : OperatorTransitions.resolveCompleted(current, current.version(), resultId, by);
            case NOT_APPLIED ->
                completed
                        ? OperatorTransitions.correct(current, current.version(), null, by)
                        : OperatorTransitions.resolveNotApplied(current, current.version(), by);
            case FALSE_BLOCK -> OperatorTransitions.falseBlock(current, by);
            case CANCEL -> OperatorTransitions.cancel(current, by);
        };
    }

    /** A correction drops the stored answer, so one that would change nothing else is refused. */
    private static Optional<Operation> correctResult(Operation completed, String resultId, OperatorTransitions.By by) {
        return completed.tookEffect() && resultId.equals(completed.resultId())
                ? Optional.empty()
                : OperatorTransitions.correct(completed, completed.version(), resultId, by);
    }

    private static String whyNotApproved(Operation current) {
        Approval approval = current.approval();
        if (approval == null || (current.state() != State.AWAITING_APPROVAL && current.state() != State.DENIED)) {
            return "Only one that awaits approval or was denied can be approved.";
        }
        String tooOld = "Without a key, a denial can be overturned only for keep-answer.";
        if (approval.approvers() == 1) {
            return tooOld;
        }
        Approval.First first = approval.first();
        return "It needs two named operators, each with a token of their own, so admin does not count."
                + (first == null ? "" : " " + first.operator() + " has approved already.")
                + (current.state() == State.DENIED && !current.keyed() ? " " + tooOld : "");
    }

    /** Why {@link #apply} gave nothing. */
    String whyNot(Operation current) {
        String state = "The operation is " + current.state().code() + ". ";
        return switch (this) {
            case APPROVE -> state + whyNotApproved(current);
            case DENY -> state + "Only one that awaits approval can be denied; cancel withdraws an approval.";
            case RECONCILE ->
                current.state() == State.UNKNOWN
                        ? "Its route has no look-up or provider key. Check at the target, then resolve it."
                        : state + "Only an unknown is reconciled.";
            case COMPLETED, NOT_APPLIED ->
                state
                        + (current.state() == State.COMPLETED
                                ? "It has that result id already."
                                : "There is no outcome to resolve.");
            case FALSE_BLOCK ->
                current.has(Flag.FALSE_BLOCK)
                        ? "It is marked as a false block already."
                        : "No repeat of it was held back.";
            case CANCEL -> state + "Only one that is still open and has had no effect can be cancelled.";
        };
    }
}
