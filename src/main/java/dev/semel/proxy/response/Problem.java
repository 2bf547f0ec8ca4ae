package dev.semel.proxy.response;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.gate.CallerResult;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.upstream.ConnectFailure;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One of Semel's own answers.
 *
 * @param cause what the log says beside the reason
 * @param detail what a language model is told: what happened, and what to do
 * @param retrySeconds when the same request is worth sending again; 0 if it is not
 * @param upstream the target's answer that proved nothing
 */
public record Problem(
        Reason reason,
        int status,
        String cause,
        String detail,
        @Nullable Operation operation,
        long retrySeconds,
        @Nullable Response upstream) {
    private static final int QUOTED_BYTES = 512;
    private static final String PROBLEM_JSON = "application/problem+json";

    /** For a request that never reached the ledger. {@code sentence} names the cause. */
    public static Problem refusal(Reason reason, String sentence) {
        return new Problem(reason, statusOf(reason), sentence, ErrorMessages.refusal(sentence), null, 0, null);
    }

    public static Problem ownPort() {
        return refusal(Reason.DESTINATION_DENIED, "Semel does not forward requests to its own ports.");
    }

    public static Problem noRoom() {
        return held(new CallerResult.Held(
                Reason.OVERLOADED, null, "other requests fill the memory set aside (--max-buffered)", 0));
    }

    public static Problem paused() {
        return held(new CallerResult.Held(Reason.PAUSED, null, "", 0));
    }

    /** For what is not a protected write. */
    public static Problem plain(Reason reason, String sentence) {
        return new Problem(reason, statusOf(reason), sentence, sentence, null, 0, null);
    }

    /** For passed traffic or a tunnel that got no connection. */
    public static Problem unreachable(Throwable failure) {
        ConnectFailure unreachable = ConnectFailure.from(failure);
        return unreachable.isOwnPort()
                ? ownPort()
                : plain(Reason.UPSTREAM_FAILED, "The request was not sent: " + unreachable.why() + ".");
    }

    public static Problem held(CallerResult.Held held) {
        long retry = held.retryInMillis() == CallerResult.Held.NO_RETRY
                ? 0
                : switch (held.reason()) {
                    case IN_FLIGHT, NOT_SENT, PAUSED, LEDGER_UNAVAILABLE, OVERLOADED ->
                        Math.max(1, (held.retryInMillis() + 999) / 1000);
                    case OUTCOME_UNKNOWN -> secondsToNextCheck(held.operation());
                    default -> 0;
                };
        Reason reason = held.reason();
        return new Problem(
                reason, statusOf(reason), held.cause(), ErrorMessages.held(held), held.operation(), retry, null);
    }

    public static Problem lost(CallerResult.Lost lost) {
        return new Problem(
                Reason.OUTCOME_UNKNOWN,
                lost.cause() == UnknownCause.TIMEOUT ? 504 : 502,
                lost.cause().code(),
                ErrorMessages.lost(lost),
                lost.operation(),
                secondsToNextCheck(lost.operation()),
                lost.upstream());
    }

    /** A repeat runs the route's resend or look-up. Without either, it can only be told the same again. */
    private static long secondsToNextCheck(@Nullable Operation unknown) {
        return unknown != null && unknown.terms().reconcilable() ? 1 : 0;
    }

    private static int statusOf(Reason reason) {
        return switch (reason) {
            case KEY_REQUIRED, KEY_INVALID, BAD_REQUEST -> 400;
            case APPROVAL_DENIED, DESTINATION_DENIED -> 403;
            case NOT_FOUND -> 404;
            case PRECONDITION_FAILED -> 412;
            case TOO_LARGE -> 413;
            case PARAMETERS_CHANGED -> 422;
            case APPROVAL_REQUIRED -> 428;
            case UPSTREAM_FAILED -> 502;
            case NOT_SENT, PAUSED, LEDGER_UNAVAILABLE, OVERLOADED -> 503;
            default -> 409;
        };
    }

    Problem withStatus(int changed) {
        return new Problem(reason, changed, cause, detail, operation, retrySeconds, upstream);
    }

    /** The code is in the reason phrase because some clients show nothing else. */
    public Response answer(Headers request) {
        boolean asksForProblem = request.all("Accept").stream()
                .anyMatch(accept -> accept.toLowerCase(Locale.ROOT).contains(PROBLEM_JSON));
        Headers headers = Headers.of(
                "Content-Type",
                asksForProblem ? PROBLEM_JSON : "application/json",
                "Cache-Control",
                "no-store",
                "Semel-Error",
                reason.code());
        // Whether passed traffic is safe to repeat is for its client to know.
        if (reason != Reason.UPSTREAM_FAILED) {
            String retry = Boolean.toString(retrySeconds > 0);
            headers = headers.plus("x-should-retry", retry).plus("Stripe-Should-Retry", retry);
        }
        if (retrySeconds > 0) {
            headers = headers.plus("Retry-After", Long.toString(retrySeconds));
        }
        return new Response(
                status,
                "Semel: " + reason.code(),
                operation == null ? headers : ResponseHeaders.naming(operation, headers),
                document().toString().getBytes(StandardCharsets.UTF_8));
    }

    /** What any caller may know of an operation. */
    public static ObjectNode describe(Operation operation, ObjectNode into) {
        into.put("operation_id", operation.id().toString())
                .put("state", operation.state().code())
                .put("attempts", operation.requests());
        if (operation.nextAttemptAt() > 0) {
            into.put(
                    "next_attempt_at",
                    Instant.ofEpochMilli(operation.nextAttemptAt()).toString());
        }
        SavedRequest saved = operation.saved();
        if (saved != null && !operation.state().mayHaveEffect()) {
            into.put("delivery", saved.status());
            if (saved.obstacle() == null) {
                into.put(
                        "deliver_until",
                        Instant.ofEpochMilli(saved.bounds().expiresAt()).toString());
            }
        }
        return into;
    }

    private ObjectNode document() {
        String code = reason.code();
        ObjectNode document = JsonNodeFactory.instance
                .objectNode()
                .put("type", "urn:semel:" + code)
                .put(
                        "title",
                        Character.toUpperCase(code.charAt(0))
                                + code.substring(1).replace('_', ' '))
                .put("status", status)
                .put("detail", detail)
                .put("code", code);
        if (operation != null) {
            describe(operation, document);
            if (reason == Reason.ALREADY_COMPLETED
                    || (reason == Reason.POSSIBLE_RETRY && operation.subject().event() != null)) {
                document.put("result_id", operation.resultId());
            }
        }
        if (upstream != null) {
            byte[] body = ResponseHeaders.decodedFor(upstream, Headers.NONE).body();
            document.put("upstream_status", upstream.status())
                    .put(
                            "upstream_body",
                            new String(body, 0, Math.min(body.length, QUOTED_BYTES), StandardCharsets.UTF_8));
        }
        // SDKs look in one of these two places, and one takes an answer without an error object for success.
        document.put("message", detail)
                .putObject("error")
                .put("type", "semel_error")
                .put("code", code)
                .put("message", detail);
        return document;
    }
}
