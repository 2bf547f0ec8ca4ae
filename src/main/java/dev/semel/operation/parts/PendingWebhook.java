package dev.semel.operation.parts;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The webhooks that an operation is owed. They go one at a time, so that they keep their order.
 *
 * @param notices oldest first, and never empty
 * @param dueAt when the next try of the first is due
 * @param tries how many the first has had
 */
public record PendingWebhook(List<Notice> notices, long dueAt, int tries) {
    /** For how long one process has a try to itself. */
    public static final long CLAIM = 30_000;

    /** An older notice is not sent: three days. */
    public static final long GIVE_UP_AFTER = 3 * 24 * 3_600_000L;

    private static final int MOST_NOTICES = 16;

    public static PendingWebhook of(Notice notice) {
        return new PendingWebhook(List.of(notice), notice.at(), 0);
    }

    public Notice first() {
        return notices.get(0);
    }

    public long givenUpAt() {
        return notices.get(notices.size() - 1).at() + GIVE_UP_AFTER;
    }

    /** News cuts a pause short, but not a try that may be under way. */
    public PendingWebhook plus(Notice notice) {
        List<Notice> more = new ArrayList<>(notices);
        if (more.size() >= MOST_NOTICES) {
            more.remove(leastNeeded());
        }
        more.add(notice);
        return new PendingWebhook(List.copyOf(more), Math.min(dueAt, notice.at() + (tries == 0 ? 0 : CLAIM)), tries);
    }

    /** An agent that keeps revising must not push a decision out. The first may be on its way, so it stays. */
    private int leastNeeded() {
        for (int i = 1; i < notices.size(); i++) {
            if (notices.get(i).type().asks()) {
                return i;
            }
        }
        return 1;
    }

    /** What is left once the first is done with. */
    public @Nullable PendingWebhook rest(long now) {
        return notices.size() == 1 ? null : new PendingWebhook(List.copyOf(notices.subList(1, notices.size())), now, 0);
    }

    public PendingWebhook putOffTo(long time) {
        return new PendingWebhook(notices, time, tries);
    }

    /** Keeps other processes off it during one try. If this one dies, it falls due again. */
    public PendingWebhook claimed(long now) {
        return new PendingWebhook(notices, now + CLAIM, tries + 1);
    }
}
