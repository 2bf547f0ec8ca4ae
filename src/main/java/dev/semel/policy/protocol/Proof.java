package dev.semel.policy.protocol;

import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.State;

/**
 * What an answer proves when no rule of its route says otherwise.
 *
 * @param evidence how firm a {@code completed} is
 * @param relayed whether the caller of an {@code unknown} is given the answer, because its client can read it
 * @param remark a fixed phrase for the journal, after the status; or empty
 */
public record Proof(State state, Evidence evidence, boolean relayed, String remark) {
    static final Proof APPLIED = new Proof(State.COMPLETED, Evidence.ANSWER, false, "");
    static final Proof REDIRECTED = new Proof(State.COMPLETED, Evidence.REDIRECT, false, "");
    static final Proof ACCEPTED = new Proof(State.COMPLETED, Evidence.ACCEPTED, false, "");
    static final Proof REFUSED = new Proof(State.FAILED, Evidence.ANSWER, false, "");
    static final Proof TRY_LATER = new Proof(State.READY, Evidence.ANSWER, false, "");
    public static final Proof NOTHING = new Proof(State.UNKNOWN, Evidence.ANSWER, false, "");

    /** An error of the client's own protocol that may have come after the effect. */
    public static final Proof DOUBT = new Proof(State.UNKNOWN, Evidence.ANSWER, true, "");

    Proof with(String phrase) {
        return new Proof(state, evidence, relayed, " " + phrase);
    }

    /** What is left of a status's proof in a protocol whose errors are in the body, if that cannot be read. */
    public Proof unread() {
        return equals(APPLIED) ? ACCEPTED.with("with a body that cannot be read") : this;
    }

    /** What two parts of one answer prove together. If one took effect, sending the whole again would repeat it. */
    Proof and(Proof other) {
        return weight() >= other.weight() ? this : other;
    }

    private int weight() {
        return switch (state) {
            case COMPLETED -> evidence == Evidence.ANSWER ? 4 : 3;
            case UNKNOWN -> 2;
            case FAILED -> 1;
            default -> 0;
        };
    }
}
