package dev.semel.operation.parts;

/** Facts about an operation that outlive its states. */
public enum Flag {
    /** A later write to the same URL has made its answer stale, so nobody is owed that. */
    OVERTAKEN,
    /** A later write of its event has changed what it set, so it is not replayed. */
    REPLACED,
    /** It is replaced, and a repeat is sent to set that again. */
    UNDONE,
    /** A later write of its event may have done the opposite, so only a run that has yet to ask is replayed to. */
    REVERSED,
    /** There is evidence of more than one effect. */
    DUPLICATES,
    /** An operator said that a suppressed repeat was new work. */
    FALSE_BLOCK,
    /** A newer intent withdrew this one while it may have had an effect. */
    SUPERSEDED
}
