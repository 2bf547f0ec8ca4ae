package dev.semel.gate;

import dev.semel.attempt.Attempt;
import dev.semel.http.Response;
import dev.semel.ledger.Ledger;
import dev.semel.observe.Duplicate;
import dev.semel.observe.Observation;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.NoKeyRule;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Proposal;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.policy.route.RequestSketch;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.telemetry.TraceSpan;
import dev.semel.upstream.BodySink;
import dev.semel.upstream.SendResult;
import io.vertx.core.Future;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes one observed write through the steps of a protected one, on the observations' ledger. It sends nothing. */
final class ObservedFlow {
    private final GateServices services;
    private final Ledger ledger;
    private final Write write;
    private final Observer.Sighting seen;
    private final ReceiptTracker receipt;
    private Reason would = Reason.FORWARDED;
    private boolean sameWork;
    private @Nullable OperationId belongsTo;
    private @Nullable Operation earlier;

    ObservedFlow(GateServices services, Write write, Observer.Sighting seen, ReceiptTracker receipt) {
        this.services = services;
        this.write = write;
        this.seen = seen;
        this.receipt = receipt;
        ledger = services.ledger();
    }

    /** A reservation needs only to know when its caller came. */
    private record Bystander(long arrivedAt) implements Caller {
        @Override
        public boolean isPresent() {
            return true;
        }

        @Override
        public BodySink stream(Response head, Operation operation) {
            throw new IllegalStateException("The gate does not answer an observed write");
        }

        @Override
        public Future<Boolean> answer(CallerResult result) {
            throw new IllegalStateException("The gate does not answer an observed write");
        }
    }

    Future<Observation> run() {
        seen.hangUp().onSuccess(left -> receipt.missed());
        // The judge compares the answer with this request's parameters, whichever operation it meets.
        Operation own = Admission.first(write.proposal(), Arrival.at(seen.at()), seen.at(), services.random())
                .operation();
        Supplier<Future<Attempt.Judged>> judging =
                () -> seen.result().compose(services.attempts().begin(write, own, TraceSpan.NONE)::judge);
        return reserve(seen.at())
                .compose(
                        result -> {
                            note(result);
                            return judging.get()
                                    .compose(judged -> follow(result, judged).map(judged));
                        },
                        failure -> {
                            would = Reason.BAD_REQUEST;
                            return failure instanceof UnusableRequest ? judging.get() : Future.failedFuture(failure);
                        })
                .map(judged -> observation(own, judged));
    }

    private Future<Reservation.Result> reserve(long at) {
        return new Reservation(services, write, new Bystander(at), TraceSpan.NONE)
                .reserve(null, false)
                .andThen(decided -> {
                    if (decided.result() instanceof Reservation.Reserved reserved) {
                        receipt.attempting(reserved.operation());
                    }
                });
    }

    private void note(Reservation.Result result) {
        if (result instanceof Reservation.Held held) {
            would = held.reason();
            sameWork = would.suppressesRepeat()
                    && would != Reason.PARAMETERS_CHANGED
                    && would != Reason.CREDENTIAL_CHANGED;
        } else if (!(result instanceof Reservation.Reserved)) {
            would = result instanceof Reservation.Overlapping ? Reason.IN_FLIGHT : Reason.POSSIBLE_RETRY;
        }
        belongsTo = result.operation().id();
    }

    /** A caller that would have been told to come back is taken to do so, or it would stay owed an answer that it has. */
    private Future<?> follow(Reservation.Result result, Attempt.Judged judged) {
        if (would != Reason.IN_FLIGHT && would != Reason.POSSIBLE_RETRY) {
            return conclude(result, judged);
        }
        return ended(result.operation())
                .map(this::meet)
                .compose(met -> reserve(ledger.now()))
                .compose(again -> conclude(again, judged));
    }

    private Future<Operation> ended(Operation other) {
        long until = other.sends().leaseEnd();
        if (other.state() != State.IN_FLIGHT || ledger.now() >= until) {
            return Future.succeededFuture(other);
        }
        return OperationPoller.awaitChange(services, other, until, () -> true).compose(this::ended);
    }

    /** Keeps the first completed operation that this write is compared with. */
    private Operation meet(Operation other) {
        if (earlier == null && other.state() == State.COMPLETED) {
            earlier = other;
        }
        return other;
    }

    private Future<?> conclude(Reservation.Result result, Attempt.Judged judged) {
        Operation operation = result.operation();
        if (result instanceof Reservation.Reserved) {
            return record(operation, judged);
        }
        meet(operation);
        if (!(result instanceof Reservation.Held held) || !(judged.outcome() instanceof Outcome.Applied applied)) {
            return Future.succeededFuture();
        }
        if (held.reason() == Reason.REPLAYED || held.reason() == Reason.ALREADY_COMPLETED) {
            receipt.answered(new CallerResult.Held(Reason.ALREADY_COMPLETED, operation, "", 0), wasReceived(), true);
        } else if (held.reason() == Reason.OUTCOME_UNKNOWN) {
            return settleUnknown(operation, applied);
        }
        return Future.succeededFuture();
    }

    private Future<?> record(Operation reserved, Attempt.Judged judged) {
        return services.attempts()
                .begin(write, reserved, TraceSpan.NONE)
                .record(judged)
                .compose(recorded -> {
                    if (judged.sent() instanceof SendResult.Answered answered) {
                        receipt.answered(
                                new CallerResult.Original(recorded.operation(), answered.answer(), null),
                                wasReceived(),
                                false);
                    }
                    OperationId resembled = reserved.repeatOf();
                    if (resembled == null || reserved.isRoutine() || earlier != null) {
                        return Future.succeededFuture();
                    }
                    return ledger.find(resembled).map(found -> found.map(this::meet));
                });
    }

    /** This write's effect is certain, so later ones are compared with it, and no longer with the lost one. */
    private Future<?> settleUnknown(Operation unknown, Outcome.Applied applied) {
        long now = ledger.now();
        return ledger.update(
                        unknown,
                        current -> current.state() != State.UNKNOWN
                                ? Optional.empty()
                                : AttemptTransitions.settle(current, current, applied, now)
                                        .map(done -> wasReceived()
                                                ? NoKeyRule.receivedLate(done, done, now)
                                                        .orElse(done)
                                                : done))
                .map(written -> Optional.ofNullable(written.occupant()).map(this::meet));
    }

    private boolean wasReceived() {
        return !receipt.isMissed();
    }

    private Observation observation(Operation own, Attempt.Judged judged) {
        Outcome outcome = judged.outcome();
        Duplicate duplicate = earlier == null ? Duplicate.NONE : Duplicate.of(write, outcome, earlier, sameWork);
        Proposal asked = write.proposal();
        return Observation.of(
                new RequestSketch(asked.subject(), asked.revision(), asked.terms()),
                seen.at(),
                new Observation.Finding(
                        would,
                        belongsTo,
                        Attempt.statusOf(judged.sent()),
                        AttemptTransitions.settle(own, own, outcome, seen.at())
                                .orElse(own)
                                .state(),
                        receipt.isMissed(),
                        duplicate,
                        earlier == null || duplicate == Duplicate.NONE ? null : earlier.resultId()),
                outcome instanceof Outcome.Applied applied ? applied : null,
                services.random());
    }
}
