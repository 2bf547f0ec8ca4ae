package dev.semel.operation.parts;

/**
 * The evidence that somebody lacks an operation's answer.
 *
 * @param answers how many callers are owed it
 * @param unreceived how many are being given it, or were when their Semel died
 * @param missedAt when a caller hung up, cancelled or was left in doubt; 0 if none did, or a replay has followed
 * @param burstAt when the latest burst of callers began to be turned away
 * @param burst how many callers that burst has had
 */
public record OwedAnswers(int answers, int unreceived, long missedAt, long burstAt, int burst) {
    public static final OwedAnswers NOTHING = new OwedAnswers(0, 0, 0, 0, 0);

    /** How many callers may lack the answer. A replay leaves this as it is until it is received. */
    public int total() {
        return answers + unreceived;
    }

    public OwedAnswers with(int newAnswers, int newUnreceived, long newMissedAt) {
        return new OwedAnswers(newAnswers, Math.max(0, newUnreceived), newMissedAt, burstAt, burst);
    }

    /** A caller that misses an answer is probably the one that is turned away later, so the two do not add up. */
    public OwedAnswers missed(long now) {
        return with(Math.max(1, answers), unreceived, now);
    }
}
