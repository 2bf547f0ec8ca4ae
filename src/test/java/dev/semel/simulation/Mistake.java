package dev.semel.simulation;

import static dev.semel.simulation.Invariant.ASKED_ONCE;
import static dev.semel.simulation.Invariant.FRESH_ANSWER;
import static dev.semel.simulation.Invariant.HELD_ON_EVIDENCE;
import static dev.semel.simulation.Invariant.NOTHING_SWALLOWED;
import static dev.semel.simulation.Invariant.NO_FALSE_REFUSAL;
import static dev.semel.simulation.Invariant.ONE_EFFECT;
import static dev.semel.simulation.Invariant.OWN_ANSWER;
import static dev.semel.simulation.Invariant.SETTLED_OR_LISTED;
import static dev.semel.simulation.Invariant.TRUE_SUCCESS;
import static dev.semel.simulation.Invariant.VALID_APPROVAL;
import static dev.semel.simulation.Plot.CHANGED_PARAMETERS;
import static dev.semel.simulation.Plot.CLOCKS;
import static dev.semel.simulation.Plot.CORRECTIONS;
import static dev.semel.simulation.Plot.EDITED_ROUTES;
import static dev.semel.simulation.Plot.EXPIRING_KEYS;
import static dev.semel.simulation.Plot.NO_KEYS;
import static dev.semel.simulation.Plot.REDIRECTS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A plausible error, as one edit to the real source.
 *
 * @param plot that of the schedules which must catch it
 * @param right a text that occurs once in the file, however its lines are broken
 */
record Mistake(String name, Plot plot, Invariant breaks, String file, String right, String wrong) {
    private static final List<Mistake> GENERAL = List.of(
            secondEffect(
                    "a lapsed lease becomes ready",
                    "operation/AttemptTransitions",
                    "new Outcome.Lost(UnknownCause.LEASE_LAPSED, UnknownCause.LEASE_LAPSED.code())",
                    "new Outcome.Unsent(\"\")"),
            secondEffect(
                    "a refused resend becomes failed",
                    "operation/AttemptTransitions",
                    "before == null ? first(",
                    "before == null || outcome instanceof Outcome.Refused ? first("),
            secondEffect(
                    "a resend is not recorded",
                    "reconcile/Resends",
                    "attempts.recorder().reserve(unknown, attempt)",
                    "Future.succeededFuture(new Ledger.Written(true, attempt))"),
            new Mistake(
                    "a resend can land after valid-for",
                    EXPIRING_KEYS,
                    ONE_EFFECT,
                    "operation/ReconcileTransitions",
                    "now + rules.timeout() >=",
                    "now >="),
            secondEffect(
                    "an empty look-up is taken as proof",
                    "operation/ReconcileTransitions",
                    "beganAt >= provenFrom",
                    "true"),
            secondEffect(
                    "a look-up's verdict ignores the version",
                    "reconcile/LookUps",
                    "ReconcileTransitions.conclude(current, claimed,",
                    "ReconcileTransitions.conclude(claimed, claimed,"),
            secondEffect(
                    "an operator's verdict ignores the version",
                    "operation/OperatorTransitions",
                    "current.version() != version || !(",
                    "!("),
            secondEffect(
                    "an old attempt's write ignores the version",
                    "operation/AttemptTransitions",
                    "latest && current.status() instanceof Status.InFlight",
                    "current.status() instanceof Status.InFlight"),
            secondEffect(
                    "a request is sent for a caller that has left",
                    "gate/CallerAttempt",
                    "caller.confirmPresent()",
                    "true"),
            keyed(
                    "changed parameters get the replay",
                    TRUE_SUCCESS,
                    "operation/Admission",
                    "return Reason.PARAMETERS_CHANGED;",
                    ""),
            keyed(
                    "one person gives both approvals",
                    VALID_APPROVAL,
                    "operation/OperatorTransitions",
                    " || first.token().equals(token)",
                    ""),
            keyed(
                    "an approval never expires",
                    VALID_APPROVAL,
                    "operation/parts/Approval",
                    "&& now < expiresAt()",
                    "&& decision.granted()"),
            keyed(
                    "a reservation whose reply was lost is not taken back",
                    SETTLED_OR_LISTED,
                    "attempt/Recorder",
                    "unavailable.mayHaveRun()) { retryQueue.add(",
                    "false) { retryQueue.add("),
            keyed(
                    "a longer deadline is not recorded",
                    NO_FALSE_REFUSAL,
                    "operation/AttemptTransitions",
                    "sends.deadline() < deadline",
                    "false"),
            secondEffect(
                    "a resend overlaps a provider without locks",
                    "operation/ReconcileTransitions",
                    "rules.keyLocks() ||",
                    "true ||"),
            new Mistake(
                    "an edit of the routes hides an operation",
                    EDITED_ROUTES,
                    ONE_EFFECT,
                    "operation/Aliases",
                    "request.isSameUnderOtherRules(earlier)",
                    "false"),
            new Mistake(
                    "an edit of the routes changes the same bytes",
                    EDITED_ROUTES,
                    NO_FALSE_REFUSAL,
                    "operation/Proposal",
                    "isSameUnderOtherRules(operation)",
                    "false"),
            new Mistake(
                    "a released record hides one from before an edit",
                    EDITED_ROUTES,
                    ONE_EFFECT,
                    "gate/Reservation",
                    "&& related.mayHaveEffect()",
                    "&& false"),
            new Mistake(
                    "a redirect proves an effect",
                    REDIRECTS,
                    TRUE_SUCCESS,
                    "operation/parts/Evidence",
                    "this != REDIRECT &&",
                    ""),
            new Mistake(
                    "any change after a redirect is sent",
                    REDIRECTS,
                    ONE_EFFECT,
                    "operation/Redirects",
                    "isFollowedBy(redirected, request)",
                    "true"),
            new Mistake(
                    "a correction ignores the version",
                    CORRECTIONS,
                    ONE_EFFECT,
                    "operation/OperatorTransitions",
                    "current.version() != version || current.state() != State.COMPLETED",
                    "current.state() != State.COMPLETED"),
            withoutKey(
                    "a receipt is not recorded",
                    NOTHING_SWALLOWED,
                    "gate/ReceiptTracker",
                    "if (awaited) { recorder.markReceived(seen);",
                    "if (awaited) {"),
            withoutKey(
                    "a repeat does not wait for the mark of receipt",
                    NOTHING_SWALLOWED,
                    "gate/Reservation",
                    "RECEIPT_MILLIS = 1_000",
                    "RECEIPT_MILLIS = 0"),
            withoutKey(
                    "an old reading shows that the mark is missing",
                    NOTHING_SWALLOWED,
                    "gate/Reservation",
                    "ledger.find(found.id())",
                    "Future.succeededFuture(java.util.Optional.of(found))"),
            withoutKey(
                    "a replay pays no debt",
                    NOTHING_SWALLOWED,
                    "operation/NoKeyRule",
                    "owed.answers() - 1",
                    "owed.answers()"),
            withoutKey(
                    "the debt of a 409 never expires",
                    NOTHING_SWALLOWED,
                    "operation/NoKeyRule",
                    "completed.since() + AFTER_TURNING_AWAY",
                    "RecordSettings.FOREVER"),
            withoutKey(
                    "an overlap is taken for a retry",
                    NOTHING_SWALLOWED,
                    "operation/Admission",
                    "NoKeyRule.overlaps(found, arrival)",
                    "false"),
            withoutKey(
                    "a PATCH voids nothing",
                    NOTHING_SWALLOWED,
                    "operation/Overwrite",
                    "method.equals(\"PATCH\") ||",
                    ""),
            withoutKey(
                    "a PUT that passes voids nothing",
                    NOTHING_SWALLOWED,
                    "gate/Gate",
                    "!Overwrite.isMethod(head.method())",
                    "true"),
            withoutKey(
                    "a result is stored as received",
                    ONE_EFFECT,
                    "operation/NoKeyRule",
                    "owed.with(owed.answers(), 1, 0)",
                    "owed"),
            withoutKey(
                    "a cancellation is ignored",
                    ONE_EFFECT,
                    "gate/Gate",
                    "cancellations.cancel(callId)",
                    "Future.succeededFuture()"),
            withoutKey(
                    "a crowd is owed one answer",
                    ONE_EFFECT,
                    "operation/NoKeyRule",
                    "Math.max(owed.answers(), burst)",
                    "1"),
            withoutKey(
                    "a routine never ends",
                    ONE_EFFECT,
                    "operation/parts/RoutineCounter",
                    "return time < until;",
                    "return until != 0;"),
            withoutKey(
                    "a rewording goes out unasked",
                    ONE_EFFECT,
                    "operation/PossibleRetries",
                    "REWORDING = 120_000",
                    "REWORDING = 0"),
            withoutKey(
                    "nothing becomes routine",
                    HELD_ON_EVIDENCE,
                    "operation/parts/RoutineCounter",
                    "RECEIPTS = 10",
                    "RECEIPTS = 1_000"),
            withoutKey(
                    "an unknown holds for ever",
                    HELD_ON_EVIDENCE,
                    "operation/NoKeyRule",
                    "return doubt == null ||",
                    "return true ||"),
            withoutKey(
                    "another figure is taken for a rewording",
                    HELD_ON_EVIDENCE,
                    "operation/PossibleRetries",
                    "&& ours.hasFiguresLike(theirs)",
                    ""),
            withoutKey(
                    "questions have no limit",
                    ASKED_ONCE,
                    "operation/PossibleRetries",
                    "MOST_QUESTIONS = 3",
                    "MOST_QUESTIONS = 30"),
            withoutKey(
                    "a question is not remembered",
                    ASKED_ONCE,
                    "operation/PossibleRetries",
                    "noneMatch(earlier -> earlier.asked().contains(request.slot()))",
                    "noneMatch(earlier -> false)"),
            withoutKey(
                    "a question names another caller's operation",
                    OWN_ANSWER,
                    "gate/CallerResults",
                    "write.proposal().hasCallerOf(resembled) ? resembled : null",
                    "resembled"),
            inEvent("a later run rewords unasked", ONE_EFFECT, "(sameParameters || reworded)", "sameParameters"),
            new Mistake(
                    "a state is replayed over a later one",
                    Plot.EVENTS,
                    FRESH_ANSWER,
                    "operation/Overwrite",
                    "|| replaces(earlier)",
                    ""),
            inEvent("a poll is replayed for ever", FRESH_ANSWER, "MOST_REPLAYS = 3", "MOST_REPLAYS = 300"),
            inEvent(
                    "an old result completes a state that is set again",
                    TRUE_SUCCESS,
                    "&& !attempt.journal().contains(entry)",
                    "&& false"),
            new Mistake(
                    "a jump forward proves absence",
                    CLOCKS,
                    ONE_EFFECT,
                    "reconcile/LookUps",
                    "ledger.earliest(claimed.sends().sentAt())",
                    "ledger.now()"),
            new Mistake(
                    "a jump back renews a provider key",
                    CLOCKS,
                    ONE_EFFECT,
                    "reconcile/Resends",
                    "|| !isSafeWhateverTheClockDid(unknown, request)",
                    ""),
            new Mistake(
                    "a jump back renews an approval",
                    CLOCKS,
                    VALID_APPROVAL,
                    "attempt/Attempt",
                    "approval == null ? null : approval.decision()",
                    "null"),
            new Mistake(
                    "a sidecar that was suspended trusts its own clock",
                    CLOCKS,
                    ONE_EFFECT,
                    "attempt/Attempt",
                    // The check of the pauses that follows would notice the suspension too.
                    "if (timeLeft() <= 0) { return false; } withheld = obstacle(); return withheld == null;",
                    "return reserved.sends().deadline() > ledger.now();"));

    static final List<Mistake> ALL = Stream.of(GENERAL, DeliveryMistakes.ALL, CheckMistakes.ALL)
            .flatMap(List::stream)
            .toList();

    private static Mistake secondEffect(String name, String file, String right, String wrong) {
        return keyed(name, ONE_EFFECT, file, right, wrong);
    }

    private static Mistake keyed(String name, Invariant breaks, String file, String right, String wrong) {
        return new Mistake(name, CHANGED_PARAMETERS, breaks, file, right, wrong);
    }

    private static Mistake withoutKey(String name, Invariant breaks, String file, String right, String wrong) {
        return new Mistake(name, NO_KEYS, breaks, file, right, wrong);
    }

    private static Mistake inEvent(String name, Invariant breaks, String right, String wrong) {
        return new Mistake(name, Plot.EVENTS, breaks, "operation/EventRule", right, wrong);
    }

    Path source() {
        return Path.of("src/main/java/dev/semel", file + ".java");
    }

    String mistakenSource() throws IOException {
        String text = Files.readString(source());
        String anyLayout = Arrays.stream(right.split(" |(?=\\.)|(?<=\\()"))
                .map(Pattern::quote)
                .collect(Collectors.joining("\\s*"));
        List<MatchResult> places =
                Pattern.compile(anyLayout).matcher(text).results().toList();
        if (places.size() != 1) {
            throw new IllegalStateException("'%s' occurs %d times in %s, so Mistake.ALL must follow the source."
                    .formatted(right, places.size(), source()));
        }
        return text.substring(0, places.get(0).start())
                + wrong
                + text.substring(places.get(0).end());
    }

    @Override
    public String toString() {
        return name;
    }
}
