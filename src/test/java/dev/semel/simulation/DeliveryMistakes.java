package dev.semel.simulation;

import java.util.List;

/** Plausible errors in saving and delivering requests. */
final class DeliveryMistakes {
    static final List<Mistake> ALL = List.of(
            inDelivery(
                    "a denial leaves the request saved",
                    "operation/parts/SavedRequest",
                    "FAILED, DENIED, CANCELLED -> facing(Obstacle.SETTLED, 0); case",
                    "FAILED, CANCELLED -> facing(Obstacle.SETTLED, 0); case DENIED,"),
            inDelivery(
                    "a delivery goes by its routes alone",
                    "operation/DeliveryTransitions",
                    "&& request.isRevisionOf(operation);",
                    ";"),
            inDelivery(
                    "a delivery outlives the record that it claimed",
                    "operation/DeliveryTransitions",
                    "|| !saved.bounds().equals(taken.bounds()) || found.version() != claimed.version()",
                    ""),
            inDelivery(
                    "a loss is looked for only before the reservation",
                    "attempt/Attempt",
                    "saved.predatesLoss(ledger.generation(reserved.id()))",
                    "false"),
            new Mistake(
                    "a saved request outlasts its approval",
                    Plot.DELIVERIES,
                    Invariant.VALID_APPROVAL,
                    "operation/DeliveryTransitions",
                    "Admission.next(trying, request,",
                    "Admission.next(new OperationBuilder(trying, now).approval(trying.approval() == null ? null : new dev.semel.operation.parts.Approval(Long.MAX_VALUE, 2, null, trying.approval().decision(), trying.approval().earlier())).done(), request,"),
            new Mistake(
                    "a new approval waits out the last pause",
                    Plot.DELIVERIES,
                    Invariant.DELIVERED_OR_EXPLAINED,
                    "operation/parts/SavedRequest",
                    "(from == State.IN_FLIGHT || from == State.READY) &&",
                    ""),
            new Mistake(
                    "a process with other routes erases the request",
                    Plot.DELIVERIES,
                    Invariant.DELIVERED_OR_EXPLAINED,
                    "operation/parts/Obstacle",
                    "this != NO_ROUTE &&",
                    ""));

    private DeliveryMistakes() {}

    private static Mistake inDelivery(String name, String file, String right, String wrong) {
        return new Mistake(name, Plot.DELIVERIES, Invariant.ONLY_WHAT_WAS_SAVED, file, right, wrong);
    }
}
