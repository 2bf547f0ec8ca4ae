package dev.semel.simulation;

import dev.semel.gate.CallerResult;
import dev.semel.http.Headers;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.simulation.FakeTarget.Order;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Checks the {@link Invariant}s against the target's orders and its own notes, and never by Semel's reasoning. */
final class Referee {
    private final World world;
    private final Map<Invariant, String> violations = new EnumMap<>(Invariant.class);
    private final Map<String, Consent> consents = new HashMap<>();
    private final Map<String, Set<String>> approvers = new HashMap<>();
    private final Set<String> everNeededConsent = new HashSet<>();

    /** References that were sent, or reserved for a resend, after which the first owner no longer speaks for them. */
    private final Set<String> perhapsSent = new HashSet<>();

    /** When an operator last corrected each reference, or {@link Clock#NEVER} while an error of theirs stands. */
    private final Map<String, Long> correctedAt = new HashMap<>();

    /** References that a stopped sidecar reserved only after one with other routes had reserved the same intent. */
    private final Set<String> overtaken = new HashSet<>();

    Referee(World world) {
        this.world = world;
    }

    private record Consent(String revision, long until) {}

    /** Violations are noted and not thrown, because Semel's futures would catch them. */
    void broken(Invariant invariant, String how) {
        world.story.tell(() -> "VIOLATION of " + invariant + ": " + how);
        violations.putIfAbsent(invariant, how);
    }

    Map<Invariant, String> violations() {
        return violations;
    }

    void committing(Order order) {
        for (Order earlier : world.target.orders()) {
            boolean sameIntent = earlier.intent() == order.intent() && world.route.plot() != Plot.NO_KEYS;
            boolean raced = overtaken.contains(earlier.reference()) || overtaken.contains(order.reference());
            if ((sameIntent && !earlier.reference().isEmpty() && !raced)
                    || earlier.reference().equals(order.reference())) {
                broken(Invariant.ONE_EFFECT, "intent " + order.intent() + " has a second effect");
            }
        }
    }

    void approved(Operation shown, String person) {
        Set<String> people = approvers.computeIfAbsent(shown.id().reference(), reference -> new HashSet<>());
        people.add(person);
        if (people.size() < world.route.approvers()) {
            return;
        }
        world.checks.approved(shown.id().reference());
        // An attempt that is reserved just in time may leave as late as its deadline.
        long until = world.clock.now() + world.route.approvalLasts() + world.route.timeout() + Route.CLOCK_ERROR;
        consents.put(shown.id().reference(), new Consent(shown.revision().digest(), until));
    }

    void released(Operation shown) {
        consents.remove(shown.id().reference());
    }

    void erred(Operation shown) {
        correctedAt.put(shown.id().reference(), Clock.NEVER);
    }

    void corrected(Operation shown) {
        correctedAt.put(shown.id().reference(), world.clock.now());
    }

    void sending(Headers request) {
        String reference = request.first("Reference");
        perhapsSent.add(reference);
        world.checks.sending(request);
        world.deliveries.sending(request.first("Attempt"));
        world.history.sending(Long.parseLong(request.first("Attempt")));
        Consent consent = consents.get(reference);
        boolean needed = everNeededConsent.contains(reference)
                || world.route.needsApproval(Integer.parseInt(request.first("Amount")));
        boolean given = consent != null
                && consent.revision().equals(request.first("Revision"))
                && world.clock.now() <= consent.until();
        if (needed && !given) {
            broken(Invariant.VALID_APPROVAL, request.first("Revision") + " was sent without a valid approval");
        }
    }

    private boolean isOvertaken(Work late) {
        return late != null
                && !late.sender.sidecar.isAlive()
                && world.history.works.stream()
                        .anyMatch(other -> other.beganAt > late.beganAt
                                && other.sender.intent.number() == late.sender.intent.number()
                                && !other.sender.sidecar.edition().equals(late.sender.sidecar.edition()));
    }

    /** {@code before} is null for a new operation. */
    void stored(Operation before, Operation after) {
        if (before == null && isOvertaken(world.history.workOf(after))) {
            overtaken.add(after.id().reference());
        }
        if (after.state() == State.DENIED
                || after.endsWith(JournalEntry.Kind.APPROVAL_REQUIRED)
                || after.endsWith(JournalEntry.Kind.RESOLVED_NOT_APPLIED)) {
            approvers.remove(after.id().reference());
        }
        if (after.state() == State.AWAITING_APPROVAL) {
            everNeededConsent.add(after.id().reference());
        }
        if (before != null
                && before.state() == State.UNKNOWN
                && after.state().mayHaveEffect()
                && before.sends().token() != after.sends().token()) {
            perhapsSent.add(after.id().reference());
            if (!world.route.keyLocks()) {
                world.story.count(Sight.RESENT_WITHOUT_LOCKS);
            }
        }
        if (before != null
                && !before.revision().digest().equals(after.revision().digest())) {
            consents.remove(after.id().reference());
        }
        if (Checks.failedIn(before, after)) {
            consents.remove(after.id().reference());
        }
        if (after.tookEffect() && !Reviewer.NO_SUCH_ORDER.equals(after.resultId())) {
            Order order = world.target.stamped(after.id().reference());
            if (order == null || !order.id().equals(after.resultId())) {
                broken(Invariant.TRUE_SUCCESS, "the ledger holds " + after.resultId() + ", but the target " + order);
            }
        }
        if (after.status() instanceof Status.Unknown unknown && unknown.cause() == UnknownCause.LEASE_LAPSED) {
            Work work = world.history.workOf(after);
            if (!work.sender.isTroubled() && world.route.plot() != Plot.CLOCKS) {
                broken(Invariant.NO_FALSE_REFUSAL, "the lease of " + work + " lapsed while its sidecar was well");
            }
        }
    }

    /** Judges a verdict, whether or not its caller is there to read it. */
    void answered(Exchange exchange) {
        Work work = world.history.workOf(exchange.verdict.operation());
        boolean edited = work != null && !work.sender.sidecar.edition().equals(exchange.sidecar.edition());
        if (edited) {
            world.story.count(Sight.RECOGNISED_AFTER_AN_EDIT);
        }
        boolean calledChanged = exchange.got(Reason.PARAMETERS_CHANGED) || exchange.got(Reason.CREDENTIAL_CHANGED);
        if (calledChanged && world.route.plot() == Plot.EDITED_ROUTES) {
            broken(Invariant.NO_FALSE_REFUSAL, exchange + " has the same bytes, but was told that it had changed");
        }
        if (exchange.verdict instanceof CallerResult.Lost lost && lost.cause() == UnknownCause.TIMEOUT) {
            if (world.route.patient() && !exchange.hasLeft()) {
                broken(Invariant.NO_FALSE_REFUSAL, exchange + " timed out while its caller waited");
            }
        }
        if (Reviewer.NO_SUCH_ORDER.equals(exchange.result())) {
            if (correctedAt.get(exchange.verdict.operation().id().reference()) < exchange.sentAt) {
                broken(Invariant.TRUE_SUCCESS, exchange + " was given a result that had been corrected");
            }
        } else if (exchange.result() != null) {
            succeeded(exchange);
        }
    }

    private void succeeded(Exchange exchange) {
        Order order = world.target.orders().stream()
                .filter(each -> each.id().equals(exchange.result()))
                .findFirst()
                .orElse(null);
        if (order == null || !order.amount().equals(String.valueOf(exchange.request.amount()))) {
            broken(
                    Invariant.TRUE_SUCCESS,
                    exchange + " was told of " + exchange.result() + " for " + exchange.request + "; the target holds "
                            + order);
        } else if (order.intent() != exchange.intent.number() && world.route.plot() != Plot.NO_KEYS) {
            broken(Invariant.NOTHING_SWALLOWED, exchange + " was given the order of intent " + order.intent());
        }
    }

    private static boolean isToldOf(Operation operation) {
        return operation.webhooks() != null
                && operation.webhooks().notices().stream()
                                .reduce((earlier, later) -> later)
                                .orElseThrow()
                                .state()
                        == operation.state();
    }

    /** Judges the ledger once faults have stopped and the sidecars have had their time. */
    void atRest() {
        for (Operation operation : world.records.all()) {
            String reference = operation.id().reference();
            State state = operation.state();
            if (!state.mayHaveEffect() && world.target.stamped(reference) != null) {
                broken(Invariant.TRUE_SUCCESS, reference + " is " + state + ", but took effect");
            }
            if ((state == State.UNKNOWN || state == State.AWAITING_APPROVAL) && !isToldOf(operation)) {
                broken(Invariant.SETTLED_OR_LISTED, reference + " is " + state + ", and no operator is told");
            }
            if (state == State.UNKNOWN && !perhapsSent.contains(reference) && !world.hasAnyDied()) {
                broken(Invariant.SETTLED_OR_LISTED, "an operation is left unknown, though it was never sent");
            }
            if (!operation.tookEffect()
                    && !world.target.wasRetired(reference)
                    && world.sidecars.stream().anyMatch(each -> each.hasLearnt(reference))) {
                broken(Invariant.SETTLED_OR_LISTED, reference + " is " + state + ", though a sidecar has its result");
            }
        }
    }
}
