package dev.semel.simulation;

/** Situations that are counted, so that a batch which never meets one does not pass for proof. */
enum Sight {
    /** The price of the rule: new work got an answer that was owed to an identical request. */
    DEBT_PAID_TO_ANOTHER_INTENT,
    OVERLAP,
    /** A precondition was false because a copy of the same write had just been sent. */
    READ_ITS_OWN_EFFECT,
    ROUTINE,
    UNKNOWN_OUTLASTED,
    SENT_BESIDE_DOUBT,
    ATTEMPT_PROLONGED,
    RECOGNISED_AFTER_AN_EDIT,
    RESENT_WITHOUT_LOCKS,
    DELIVERED_AFTER_APPROVAL,
    DELIVERED_AFTER_NOT_APPLIED
}
