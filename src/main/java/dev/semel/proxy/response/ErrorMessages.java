package dev.semel.proxy.response;

import dev.semel.gate.CallerResult;
import dev.semel.http.Response;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Approval;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.protocol.Mcp;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The {@code detail} of Semel's answers. A language model reads it, so none of it suggests a way round. */
final class ErrorMessages {
    private static final String KEEP_THE_KEY = " Do not reword it or use a new key;";

    private static final String OTHER_CREDENTIAL_IN_EVENT = " If tokens change between the runs of an event, or it has"
            + " several users, the operator can give the route an account.";

    private static final String NO_NEED_TO_REPEAT =
            " You need not repeat it, and must not do it another way. Tell the user that it is waiting. An unchanged repeat is safe, and gets the result once there is one.";

    private static final String ONLY_IN_SESSION =
            " That works only while this MCP session stays open, so in a later session repeat it unchanged, which is safe. Do not do it another way. Tell the user that it is waiting.";

    private ErrorMessages() {}

    static String refusal(String sentence) {
        return sentence.toLowerCase(Locale.ROOT).contains("sent") ? sentence : sentence + " The request was not sent.";
    }

    static String lost(CallerResult.Lost lost) {
        Response upstream = lost.upstream();
        String fate = upstream == null
                ? "no confirmation came back"
                : "the target's answer (" + upstream.status() + ") does not show whether it worked";
        return "The request was sent, " + fate + ", and " + unknown(lost.operation(), true);
    }

    static String held(CallerResult.Held held) {
        Operation operation = held.operation();
        String cause = held.cause().isEmpty() ? "" : ": " + held.cause().replaceFirst("\\.$", "");
        boolean delivered = operation != null && DeliveryTransitions.isPending(operation);
        return switch (held.reason()) {
            case IN_FLIGHT ->
                held.retryInMillis() == CallerResult.Held.NO_RETRY
                        ? "An identical request was sent a moment ago and is still running, so this one was not sent. If"
                                + " this is a second action, send it again afterwards. If not, do nothing."
                        : "The same request was sent already and its answer has not come yet, so this one was not sent."
                                + KEEP_THE_KEY + " repeat it unchanged in a moment to get that answer.";
            case POSSIBLE_RETRY ->
                "This request was not sent, because it may be a retry" + cause + resultOf(operation)
                        + ", and its sender may not know that. If this is that same action, do not send it again: check"
                        + " the result, or tell the user. If it is a separate action, send it again unchanged, and it will go out.";
            case OUTCOME_UNKNOWN ->
                (wasRedirected(operation)
                                ? "An earlier request with this key was redirected, which does not show whether it worked, and "
                                : "The request was sent, no confirmation came back, and ")
                        + unknown(operation, held.retryInMillis() != CallerResult.Held.NO_RETRY);
            case ALREADY_COMPLETED ->
                cause.isEmpty()
                        ? alreadyCompleted(operation)
                        : "The target received this request earlier" + resultOf(operation)
                                + ". It was not sent again, and its answer is not replayed" + cause
                                + ". Look at the target for the present state, or tell the user.";
            case PARAMETERS_CHANGED ->
                held.cause().isEmpty() ? parametersChanged(operation) : keyTaken(held.cause(), operation);
            case CREDENTIAL_CHANGED ->
                "This operation was sent already under another credential or session, so this request was not sent and cannot be"
                        + " shown the result." + KEEP_THE_KEY + " tell the user that an operator should check it."
                        + (operation != null && operation.subject().isNamedByEvent() ? OTHER_CREDENTIAL_IN_EVENT : "");
            case CANCELLED ->
                "This operation was cancelled, by an operator or by a newer intent, and was not sent. Do not repeat it.";
            case APPROVAL_REQUIRED ->
                "This request needs " + approvalOf(operation)
                        + (delivered
                                ? " and was not sent yet. It is saved, and will be sent once it is approved."
                                        + afterSaving(operation)
                                : " and was not sent. Tell the user that it is waiting, and repeat it unchanged once it is approved; any change needs a new approval.");
            case APPROVAL_DENIED ->
                "An operator denied this request, and it was not sent. Do not repeat it or work round it; tell the"
                        + " user.";
            case ATTEMPTS_EXHAUSTED ->
                "This request has been tried as often as its route allows, without effect, and was not sent again."
                        + KEEP_THE_KEY + " tell the user that an operator must release it.";
            case NOT_SENT ->
                delivered
                        ? "This request has had no effect yet" + cause
                                + ". It is saved, and will be sent as soon as it can be." + afterSaving(operation)
                        : "This request was not sent"
                                + (cause.isEmpty() ? ", because the target asked for a pause" : cause)
                                + ". The operation has had no effect so far. Repeat it unchanged later.";
            case PRECONDITION_FAILED ->
                "This request was not sent, because the target is not in the state that its route requires. The"
                        + " operation has had no effect"
                        + (operation != null && operation.approval() != null ? ", and needs a new approval" : "")
                        + ". Do not work round it: read the target's present state, and tell the user.";
            case PAUSED ->
                "This request was not sent, because an operator has paused such writes."
                        + (delivered
                                ? " It is saved, and will be sent once they are resumed." + afterSaving(operation)
                                : KEEP_THE_KEY + " tell the user, and repeat it unchanged once they are resumed.");
            case LEDGER_UNAVAILABLE, OVERLOADED ->
                "This request was not sent, though an earlier one may have been" + cause + "." + KEEP_THE_KEY
                        + " repeat it unchanged later.";
            default -> refusal(held.cause());
        };
    }

    private static String afterSaving(@Nullable Operation operation) {
        SavedRequest saved = operation == null ? null : operation.saved();
        return saved != null && Mcp.needsItsSession(saved.request()) ? ONLY_IN_SESSION : NO_NEED_TO_REPEAT;
    }

    private static String approvalOf(@Nullable Operation operation) {
        Approval approval = operation == null ? null : operation.approval();
        if (approval == null || approval.approvers() == 1) {
            return "a person's approval";
        }
        return "two people's approval, has " + (approval.first() == null ? "none" : "one") + " so far,";
    }

    private static String unknown(@Nullable Operation operation, boolean mayRetry) {
        boolean resent = operation != null
                && operation.journal().stream().anyMatch(event -> event.kind() == JournalEntry.Kind.RESEND);
        return (resent ? "asking again under the provider's key did not settle it." : "it was not sent again.")
                + " It may have taken effect." + KEEP_THE_KEY
                + (mayRetry && operation != null && operation.terms().reconcilable()
                        ? " repeat it unchanged in a moment, by when the result may be known, or tell the user."
                        : " look at the target to see whether it did, or tell the user that somebody must.");
    }

    private static boolean wasRedirected(@Nullable Operation operation) {
        return operation != null
                && operation.status() instanceof Status.Unknown unknown
                && unknown.cause() == UnknownCause.REDIRECTED;
    }

    private static String resultOf(@Nullable Operation operation) {
        return operation == null || operation.resultId() == null ? "" : ", with the result id " + operation.resultId();
    }

    /** The cause names the request that has the key. */
    private static String keyTaken(String cause, @Nullable Operation operation) {
        if (operation != null
                && operation.journal().stream()
                        .anyMatch(event -> event.kind() == JournalEntry.Kind.REDIRECT_FOLLOWED)) {
            return "This request was not sent, because an earlier one with its key followed a redirect to "
                    + operation.revision().path() + ", and " + (operation.tookEffect() ? "took" : "may have taken")
                    + " effect there." + KEEP_THE_KEY + " repeat that request to get its result, or tell the user.";
        }
        return "This request was not sent and has had no effect, because " + cause
                + ". A key names one request. If this is a separate action, send it with a key of its own."
                + " To cover every write of one job with one name, make that name its event, with Semel-Event or"
                + " semel run --event.";
    }

    private static String alreadyCompleted(@Nullable Operation operation) {
        if (operation != null && !operation.tookEffect()) {
            return "The target received this operation earlier, and its answer did not show the result. It was not sent again."
                    + KEEP_THE_KEY + " look at the target for the result, or tell the user.";
        }
        return "This operation took effect earlier" + resultOf(operation)
                + ". Its answer is not kept, and it was not sent again. Treat it as done.";
    }

    private static String parametersChanged(@Nullable Operation operation) {
        if (operation == null || !operation.state().mayHaveEffect()) {
            return "A later request changed this operation's parameters while this one waited, so this one was not"
                    + " sent. Do not repeat it.";
        }
        String fate = operation.tookEffect() ? "took effect" : "may have taken effect";
        return "This operation was sent already with other parameters and " + fate + ", so this request was not sent."
                + " Repeat the original request to get its result, and tell the user if that result needs changing.";
    }
}
