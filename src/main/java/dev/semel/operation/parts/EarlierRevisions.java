package dev.semel.operation.parts;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an approver must know of the revisions before the current one, any of which may be the last that they saw.
 *
 * @param parameters oldest first: those of the previous revision and, as far as there is room, the first and the latest
 * @param denials the latest revisions that were denied
 */
public record EarlierRevisions(List<byte[]> parameters, List<Denial> denials) {
    public static final EarlierRevisions NONE = new EarlierRevisions(List.of(), List.of());

    static final int MOST_KEPT = 8;
    static final int MOST_OLDER_BYTES = 64 << 10;
    private static final int MOST_DENIALS = 32;

    /** Who refused the revision with this digest, and when. */
    public record Denial(String revision, String operator, long at) {}

    /** The previous revision alone, as records of format 1 have it. */
    public static EarlierRevisions of(byte @Nullable [] previous) {
        return previous == null ? NONE : new EarlierRevisions(List.of(previous), List.of());
    }

    public byte @Nullable [] previous() {
        return parameters.isEmpty() ? null : parameters.get(parameters.size() - 1);
    }

    /** The parameters of those before the previous revision. */
    public List<byte[]> older() {
        return parameters.subList(0, Math.max(0, parameters.size() - 1));
    }

    public Optional<Denial> denialOf(Revision revision) {
        return denials.stream()
                .filter(denial -> denial.revision().equals(revision.digest()))
                .reduce((earlier, later) -> later);
    }

    /** With one more revision, which has just been replaced, and the decision on it. */
    public EarlierRevisions plus(Revision replaced, Approval.@Nullable Decision decision) {
        List<byte[]> kept = new ArrayList<>(parameters);
        while (kept.size() >= MOST_KEPT
                || kept.stream().mapToInt(each -> each.length).sum() > MOST_OLDER_BYTES) {
            kept.remove(Math.min(1, kept.size() - 1));
        }
        if (replaced.parameters() != null) {
            kept.add(replaced.parameters());
        }
        List<Denial> denied = new ArrayList<>(denials);
        if (decision != null && !decision.granted()) {
            denied.add(new Denial(decision.revision(), decision.operator(), decision.at()));
        }
        return new EarlierRevisions(
                List.copyOf(kept),
                List.copyOf(denied.subList(Math.max(0, denied.size() - MOST_DENIALS), denied.size())));
    }
}
