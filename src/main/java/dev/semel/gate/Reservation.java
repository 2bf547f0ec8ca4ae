package dev.semel.gate;

import dev.semel.http.Request;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.operation.Admission;
import dev.semel.operation.Aliases;
import dev.semel.operation.Arrival;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.Overwrite;
import dev.semel.operation.PossibleRetries;
import dev.semel.operation.Proposal;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import dev.semel.policy.route.DeliverySettings;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.telemetry.TraceSpan;
import io.vertx.core.Future;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Reserves one request's operation in the ledger, or learns why it must not be sent. {@link Admission} has the rules. */
final class Reservation {
    /** How long an identical request waits to learn that the answer before it was received. */
    private static final long RECEIPT_MILLIS = 1_000;

    private final GateServices services;
    private final Ledger ledger;
    private final Write write;
    private final Caller caller;
    private final TraceSpan span;
    private final Proposal proposal;
    private final RepeatableRandom random;
    private final SendChecks checks;
    private Arrival arrival;
    private RelatedOperations related = RelatedOperations.NONE;
    private long receiptDueAt;
    private boolean receiptOverdue;
    private boolean repeat;
    private boolean counted;
    private boolean renamed;
    private boolean tookAnswer;

    Reservation(GateServices services, Write write, Caller caller, TraceSpan span) {
        this.services = services;
        this.write = write;
        this.caller = caller;
        this.span = span;
        random = new RepeatableRandom(services.random());
        checks = new SendChecks(services, write, caller);
        ledger = services.ledger();
        Operation saved = caller.delivers();
        proposal = write.proposal()
                .tracedAs(saved == null ? span.link() : saved.subject().trace());
        arrival = new Arrival(caller.arrivedAt(), write.waitMillis() > 0, null, null, caller.turnedAwayFrom());
    }

    /** A decision that the ledger holds. */
    sealed interface Result {
        Operation operation();
    }

    /** The operation is in flight, and this request is the one to send. */
    record Reserved(Operation operation, Request outgoing) implements Result {}

    /** The record answers the request, with a replay or a refusal. */
    record Held(Operation operation, Reason reason) implements Result {}

    /** An identical request without a key began a moment ago. */
    record Overlapping(Operation operation) implements Result {}

    /** The request resembles this operation, which is in doubt. */
    record PossibleRetry(Operation operation) implements Result {}

    SendChecks checks() {
        return checks;
    }

    /** Reads the precondition. That takes time, in which other operations may have come to bear on the request. */
    Future<?> readPrecondition(Operation unsent) {
        return span.step("precondition")
                .until(checks.read(unsent))
                .compose(read -> RelatedOperations.find(ledger, proposal, arrival.at()))
                .andThen(found -> related = found.succeeded() ? found.result() : related);
    }

    /** Whether its replay took an answer that was owed. */
    boolean tookAnswer() {
        return tookAnswer;
    }

    /** Whether the operation was there before this request. */
    boolean isRepeat() {
        return repeat;
    }

    /**
     * Fails with {@link LedgerUnavailable} or {@link UnusableRequest}.
     *
     * @param seen the record as this request last saw it; null the first time
     * @param renamed whether its retries now go by another name, so that it may be answered but not sent
     */
    Future<Result> reserve(@Nullable Operation seen, boolean renamed) {
        this.renamed = renamed;
        return span.step("ledger reserve")
                .until(Future.succeededFuture().compose(begun -> seen == null ? enter() : reenter(seen)));
    }

    private Future<Result> enter() {
        Operation claimed = caller.delivers();
        if (claimed != null) {
            return catchUp()
                    .compose(nothing -> RelatedOperations.find(ledger, proposal, arrival.at()))
                    .compose(found -> {
                        related = found;
                        return reenter(claimed);
                    });
        }
        Write.Superseded older = write.supersedes();
        Future<Void> caughtUp = older == null
                ? catchUp()
                : new Withdrawal(ledger, proposal, older).run().compose(withdrawn -> catchUp());
        return caughtUp.compose(nothing -> lookAround());
    }

    private Future<Result> lookAround() {
        return RelatedOperations.find(ledger, proposal, arrival.at()).compose(this::enterBeside);
    }

    /** From now on this request is the operation's, and cannot turn into new work. */
    void bindTo(Operation operation) {
        arrival = arrival.isBoundTo(operation) ? arrival : arrival.bound(operation.id());
    }

    /** Its attempt had no effect, so a request that takes the record over meanwhile is not doing its work. */
    void unbind() {
        arrival = arrival.bound(null);
    }

    /** Nearly always nothing is related, and the slot is reserved unseen. */
    private Future<Result> enterBeside(RelatedOperations found) {
        related = found;
        Operation continued = found.continued();
        if (continued == null && found.resembled().isEmpty()) {
            return enterEmptySlot();
        }
        if (!found.resembled().isEmpty()) {
            arrival = arrival.resembling(found.resembled().get(0).id());
        }
        return ledger.occupants(List.of(proposal.slot())).compose(own -> {
            if (continued != null && own.stream().noneMatch(this::comesFirst)) {
                return reenter(continued);
            }
            return own.isEmpty() ? decide(null, first()) : enterEmptySlot();
        });
    }

    /** Whether the slot's own operation is the one to answer from, although another is continued too. */
    private boolean comesFirst(Operation own) {
        return own.state().mayHaveEffect()
                && (proposal.keyed() || NoKeyRule.holds(own, arrivalFor(own).at()));
    }

    /** A jump of the clock must neither end an operation's window early nor open it again. */
    private Arrival arrivalFor(Operation found) {
        return arrival.seenAt(ledger.asSeenFrom(found.since(), arrival.at()));
    }

    private Future<Void> catchUp() {
        return services.retryQueue().catchUp(proposal.slot());
    }

    /** Decides anew, on a later reading of the record. */
    private Future<Result> reenter(Operation found) {
        if (caller.delivers() != null) {
            Admission saved = admission(found, random.fresh());
            return saved.changed() ? checkAndStore(found, saved) : Future.succeededFuture(unsent(saved, found));
        }
        boolean bound = arrival.isBoundTo(found);
        if (!bound
                && !found.id().slot().equals(proposal.slot())
                && !Aliases.continues(proposal, found, arrivalFor(found).at())) {
            return enterEmptySlot();
        }
        // After an edit of the routes one write can have two records, and either may have had the effect.
        if (!found.state().mayHaveEffect() && related.mayHaveEffect()) {
            return lookAround();
        }
        if (!bound
                && !proposal.keyed()
                && !receiptOverdue
                && NoKeyRule.awaitsReceipt(found, arrivalFor(found).at())) {
            return awaitReceipt(found);
        }
        Admission admission = admission(found, random.fresh());
        if (admission.operation().id().equals(found.id())) {
            noteRepeat(found);
            EncryptedFields locked = found.locked();
            if (locked != null && locked.essential()) {
                return Future.failedFuture(new LedgerUnavailable(locked.sentence(), false));
            }
        }
        return admission.changed() ? decide(found, admission) : Future.succeededFuture(unsent(admission, found));
    }

    /**
     * Only a reading that begins after the wait shows that the mark is missing. An older one, which is all that a process
     * has if it was frozen or cut off meanwhile, would replay an answer that was received long ago.
     */
    private Future<Result> awaitReceipt(Operation found) {
        receiptDueAt = hasWaited() ? receiptDueAt : ledger.now() + RECEIPT_MILLIS;
        if (ledger.now() < receiptDueAt) {
            return OperationPoller.awaitChange(services, found, receiptDueAt, () -> true)
                    .compose(this::reenter);
        }
        receiptOverdue = true;
        return ledger.find(found.id())
                .compose(current -> current.map(this::reenter).orElseGet(this::enterEmptySlot));
    }

    private static Result unsent(Admission admission, Operation current) {
        return admission.overlap() ? new Overlapping(current) : new Held(current, admission.reason());
    }

    /** Whether time went by in waiting for another caller's receipt. */
    boolean hasWaited() {
        return receiptDueAt != 0;
    }

    private Future<Result> decide(@Nullable Operation found, Admission admission) {
        Operation next = admission.operation();
        boolean newWork = admission.reason() == Reason.FORWARDED
                && (found == null || !found.id().equals(next.id()));
        List<Operation> resembled = related.resembled();
        if (!newWork || next.isRoutine() || !PossibleRetries.needsQuestion(proposal, resembled)) {
            return checkAndStore(found, admission);
        }
        List<Future<Ledger.Written>> questions = resembled.stream()
                .map(earlier -> ledger.update(earlier, current -> PossibleRetries.ask(current, proposal, ledger.now())))
                .toList();
        // Other requests may have used the questions up meanwhile.
        return Future.all(questions)
                .compose(asked -> questions.stream()
                                .anyMatch(question -> isAsked(question.result().current()))
                        ? Future.succeededFuture(new PossibleRetry(resembled.get(0)))
                        : checkAndStore(found, admission));
    }

    private boolean isAsked(@Nullable Operation resembled) {
        return resembled != null && resembled.asked().contains(proposal.slot());
    }

    private void noteRepeat(Operation found) {
        if (!counted) {
            counted = true;
            repeat = true;
            span.repeats(found);
            services.telemetry().retried(proposal.subject().route());
        }
    }

    private Future<Result> enterEmptySlot() {
        Operation claimed = caller.delivers();
        return claimed == null
                ? checkAndStore(null, first())
                : Future.succeededFuture(new Held(claimed, Reason.NOT_SENT));
    }

    private Admission first() {
        return admission(null, random.fresh());
    }

    private Admission admission(@Nullable Operation found, RandomGenerator numbers) {
        long now = ledger.now();
        Operation claimed = caller.delivers();
        if (claimed != null && found != null) {
            return DeliveryTransitions.admit(
                    found, claimed, proposal, related.obstacleTo(proposal, found), now, numbers);
        }
        Admission decided = found == null
                ? Admission.first(proposal, arrival, now, numbers)
                : Admission.next(found, proposal, arrivalFor(found), now, numbers);
        DeliverySettings delivery = write.delivery();
        SavedRequest offered = delivery == null
                ? null
                : delivery.save(
                        write.call(), now, ledger.generation(decided.operation().id()));
        return DeliveryTransitions.save(decided, proposal, offered, now);
    }

    /** Stamps first, so that a request that cannot be stamped leaves no trace. */
    private Future<Result> checkAndStore(@Nullable Operation found, Admission unchecked) {
        Admission admission = checks.applyTo(found, unchecked);
        if (admission.reason() != Reason.FORWARDED) {
            return found == null || admission.changed()
                    ? store(found, admission, null)
                    : Future.succeededFuture(unsent(admission, found));
        }
        if (renamed) {
            return Future.failedFuture(new Handover.TurnedAway());
        }
        Operation stamped = admission.operation();
        Future<Request> stamping = services.offloader().call(() -> write.outgoing(stamped), caller::isPresent);
        if (stamping.isComplete()) {
            return stamping.compose(outgoing -> store(found, admission, outgoing));
        }
        // The time that it waited must neither come off its timeout nor outlast an approval.
        return stamping.compose(outgoing -> {
            Admission later = checks.applyTo(found, admission(found, random.again()));
            if (found == null) {
                return store(null, later, later.reason() == Reason.FORWARDED ? outgoing : null);
            }
            return sendsAlike(later, stamped) ? store(found, later, outgoing) : reenter(found);
        });
    }

    private static boolean sendsAlike(Admission later, Operation stamped) {
        Operation next = later.operation();
        return later.reason() == Reason.FORWARDED
                && next.id().equals(stamped.id())
                && providerKey(next).equals(providerKey(stamped));
    }

    private static String providerKey(Operation operation) {
        AttemptHistory.ProviderKey key = operation.sends().providerKey();
        return key == null ? "" : key.value();
    }

    /** The one write that reserves. Whoever loses it decides again, on the record that won. */
    private Future<Result> store(@Nullable Operation found, Admission admission, @Nullable Request outgoing) {
        Operation next = admission.operation();
        Future<Ledger.Written> writing =
                outgoing != null ? services.recorder().reserve(found, next) : ledger.write(found, next);
        return writing.compose(written -> {
            Operation current = written.current();
            if (current == null) {
                return enterEmptySlot();
            }
            if (!written.stored()) {
                return reenter(current);
            }
            report(found, current);
            if (outgoing == null) {
                tookAnswer = current.state() == State.COMPLETED;
                return isSavedAsOfLoss(current) ? reenter(current) : Future.succeededFuture(unsent(admission, current));
            }
            arrival = arrival.sending(current, proposal.keyed());
            if (related.stale().isEmpty()) {
                return Future.succeededFuture(new Reserved(current, outgoing));
            }
            List<Operation> stale = related.stale().stream()
                    .filter(each -> !each.id().equals(current.id()))
                    .toList();
            Overwrite overwrite = Overwrite.by(current.subject(), current.revision(), current.journal());
            return services.recorder().voidAnswers(stale, overwrite).map(new Reserved(current, outgoing));
        });
    }

    /** This process may have heard of an accepted loss only through the write, and must then save its request again. */
    private boolean isSavedAsOfLoss(Operation stored) {
        SavedRequest saved = stored.saved();
        return caller.delivers() == null
                && saved != null
                && DeliveryTransitions.isPending(stored)
                && saved.predatesLoss(ledger.generation(stored.id()));
    }

    private void report(@Nullable Operation before, Operation after) {
        counted = true;
        if (before == null) {
            return;
        }
        if (!before.id().equals(after.id())) {
            repeat = false;
            if (after.repeatOf() != null) {
                services.telemetry().unkeyedRepeat(proposal.subject().route());
            }
        } else if (before.doubt() == null && after.status() instanceof Status.Unknown unknown) {
            services.telemetry().becameUnknown(after, unknown.cause());
        }
    }
}
