package dev.semel.simulation;

/** What must hold in every schedule. */
enum Invariant {
    /**
     * At most one effect per keyed intent. Without a key, no identical request goes out while an earlier one is in
     * flight, unknown or owed, and no changed one goes out unasked.
     */
    ONE_EFFECT,
    /** Neither a caller nor the ledger has a success without its effect, and no record denies an effect. */
    TRUE_SUCCESS,
    /** Whatever needs approval is sent only under a current one for those very parameters. */
    VALID_APPROVAL,
    /** Each first send follows a reading of its own, which held, is fresh, and is later than the approval. */
    CHECKED,
    /** No write leaves later than two seconds into a pause. */
    STOPPED,
    /**
     * Every intent gets a result, and it is its own. The one exception: without a key, an identical request gets an
     * answer that is owed, until that debt is paid, expires or is voided.
     */
    NOTHING_SWALLOWED,
    /** Nobody is shown another caller's operation, or given the answer to another request. */
    OWN_ANSWER,
    /** In an event, no state is replayed over a later one, and no run gets a fourth replay of one write in a minute. */
    FRESH_ANSWER,
    /** Without a key, a request is turned away only beside one that is in flight or in doubt, and never if routine. */
    HELD_ON_EVIDENCE,
    /** A request that was asked about goes out when it comes again, and one operation causes three questions at most. */
    ASKED_ONCE,
    /** The same bytes are never called changed, and a caller that waits is not told of a timeout that nobody set. */
    NO_FALSE_REFUSAL,
    /** Once faults stop, every operation is settled or listed for an operator. */
    SETTLED_OR_LISTED,
    /**
     * By itself Semel sends only the revision that it saved, within its tries and age, and not once that was denied,
     * cancelled or superseded, or a loss was accepted. A request that it may no longer send is erased.
     */
    ONLY_WHAT_WAS_SAVED,
    /** Once faults stop, a saved request is sent with no agent, or its operation gives a true reason why not. */
    DELIVERED_OR_EXPLAINED,
    /** Semel reports no bug of its own and no duplicate. */
    NO_ALARM
}
