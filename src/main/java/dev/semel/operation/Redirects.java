package dev.semel.operation;

import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import java.nio.charset.StandardCharsets;

/** A 301 or 302 may follow an effect, or stand in its place. It is replayed as it was, and proves neither. */
final class Redirects {
    private Redirects() {}

    static boolean isRedirected(Operation operation) {
        return operation.status() instanceof Status.Completed completed && completed.evidence() == Evidence.REDIRECT;
    }

    /** What a further request under its key makes of it. One that only adds a slash has the same fingerprint. */
    static Operation metBy(Operation redirected, Proposal request, long now) {
        if (isFollowedBy(redirected, request)) {
            return followed(redirected, now);
        }
        return isReplayedTo(redirected, request) ? redirected : doubted(redirected, now);
    }

    /** Whether the request goes where the target sent the first one. */
    private static boolean isFollowedBy(Operation redirected, Proposal request) {
        String url = request.revision().hashes().url();
        return redirected.status() instanceof Status.Completed completed
                && url.equals(completed.location())
                && !url.equals(redirected.revision().hashes().url());
    }

    private static Operation followed(Operation redirected, long now) {
        return new OperationBuilder(redirected, now)
                .log(JournalEntry.Kind.REDIRECT_FOLLOWED, "")
                .enterUnlessSuperseded(new Status.Ready(0))
                .done();
    }

    /** Whether the request has just followed the redirect with the same method and body, and so is the same write. */
    static boolean isMovedBy(Operation followed, Proposal request) {
        if (!followed.endsWith(JournalEntry.Kind.REDIRECT_FOLLOWED)) {
            return false;
        }
        String body = wholeBody(followed.revision());
        return !body.isEmpty()
                && body.equals(wholeBody(request.revision()))
                && followed.revision().method().equals(request.revision().method());
    }

    /** Every hash covers the path, so the recorded body, which comes last, must do. Empty if it hides anything. */
    private static String wholeBody(Revision revision) {
        byte[] parameters = revision.parameters();
        String json = parameters == null ? "" : new String(parameters, StandardCharsets.ISO_8859_1);
        int start = json.indexOf("\"body\":");
        return start < 0 || json.startsWith("{\"truncated\"") || json.indexOf("[redacted]", start) >= 0
                ? ""
                : json.substring(start);
    }

    /** A new cookie counts as a change, because the redirect may have led to a login page. */
    private static boolean isReplayedTo(Operation redirected, Proposal request) {
        return redirected.status() instanceof Status.Completed completed
                && completed.answer() != null
                && request.repeats(redirected)
                && request.hasContextOf(redirected);
    }

    /** The redirect is of no use to this caller, and nothing else is known. */
    private static Operation doubted(Operation redirected, long now) {
        return AttemptTransitions.unknown(
                        new OperationBuilder(redirected, now),
                        redirected,
                        UnknownCause.REDIRECTED,
                        UnknownCause.REDIRECTED.code(),
                        now)
                .done();
    }
}
