package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.AttemptHistory;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LedgerClockTest {
    private static final long MINUTE = 60_000;
    private static final long START = 1_800_000_000_000L;

    private long steady = 5;
    private long store = START;
    private String held = "";
    private final LedgerClock clock = started("", null);

    @Test
    void betweenReadingsItRunsByTheSteadyClock() {
        steady += 700;

        assertThat(clock.now()).isEqualTo(START + 700);
        assertThat(clock.earliest(START)).isEqualTo(START + 700).isEqualTo(clock.latest(START));
    }

    @Test
    void aSlowReadingIsNoJumpButShortensADeadline() {
        LedgerClock slow = new LedgerClock(() -> steady);
        slow.learn(store, steady - 900);
        assertThat(slow.timeLeft(START, START + 1000)).isEqualTo(100);

        pass(1000);
        slow.learn(store, steady - 1);

        assertThat(slow.toPublish()).isEmpty();
        assertThat(slow.timeLeft(store, store + 1000)).isEqualTo(999);
    }

    @Test
    void aJumpForwardProvesNoTimeButMayHaveBeenReal() {
        pass(MINUTE);
        jump(10 * MINUTE);
        long after = clock.now();
        pass(MINUTE);

        assertThat(clock.now()).isEqualTo(START + 12 * MINUTE);
        assertThat(clock.earliest(START)).isEqualTo(START + 2 * MINUTE);
        assertThat(clock.latest(START)).isEqualTo(START + 12 * MINUTE);
        assertThat(clock.earliest(after)).isEqualTo(clock.now());
        assertThat(clock.keptFrom()).isEqualTo(START + 2 * MINUTE);
        assertThat(clock.earliest(START + 5 * MINUTE)).isEqualTo(START + 6 * MINUTE);
        assertThat(clock.timeLeft(START, START + 5 * MINUTE)).isNegative();
    }

    @Test
    void aJumpBackDoesNotHideASuspension() {
        long[] slept = {0};
        LedgerClock sleeper = new LedgerClock(() -> steady, () -> steady + slept[0]);
        sleeper.learn(START, steady);

        slept[0] = 5 * MINUTE;
        sleeper.learn(START + 5 * MINUTE - 7 * MINUTE, steady);

        assertThat(sleeper.latest(START)).isEqualTo(START + 5 * MINUTE);
        assertThat(sleeper.earliest(START)).isEqualTo(START);
    }

    @Test
    void aJumpBackTakesNoTimeAway() {
        pass(MINUTE);
        jump(-10 * MINUTE);
        long after = clock.now();
        pass(MINUTE);

        assertThat(clock.now()).isEqualTo(START - 8 * MINUTE);
        assertThat(clock.earliest(START)).isEqualTo(START + 2 * MINUTE).isEqualTo(clock.latest(START));
        assertThat(clock.earliest(after)).isEqualTo(clock.now());
        assertThat(clock.timeLeft(START, START + 5 * MINUTE)).isZero();
        assertThat(clock.timeLeft(after, after + 5 * MINUTE)).isEqualTo(4 * MINUTE);
    }

    @Test
    void anotherProcessesTimeThatIsSlightlyAheadIsNotTakenForOneBeforeAJumpBack() {
        jump(-10 * MINUTE);

        assertThat(clock.earliest(clock.now() + 5)).isEqualTo(clock.now());
    }

    @Test
    void aBriefVisitToAnotherCenturyLeavesLaterTimesAlone() {
        long century = 100 * 365 * 24 * Sample.HOUR;
        jump(century);
        pass(MINUTE);
        jump(-century);
        pass(MINUTE);
        long later = clock.now();
        pass(MINUTE);

        assertThat(clock.earliest(later)).isEqualTo(clock.now()).isEqualTo(clock.latest(later));
        assertThat(clock.earliest(START - MINUTE)).isEqualTo(clock.now());
        assertThat(clock.keptFrom()).isEqualTo(clock.now());
    }

    @Test
    void aNewProcessLearnsOfAJumpFromTheStoreOrFromItsHome() {
        LedgerClock.Anchor before = clock.anchor();
        jump(10 * MINUTE);
        pass(MINUTE);

        assertThat(started(clock.toPublish(), null).earliest(START)).isEqualTo(START + MINUTE);
        assertThat(started("", before).earliest(START)).isEqualTo(START + MINUTE);
        assertThat(started(clock.toPublish(), before).earliest(START)).isEqualTo(START + MINUTE);
    }

    @Test
    void aProcessThatSleptThroughJumpsDoesNotReplaceWhatOthersSaw() {
        LedgerClock sleeper = started("", null);
        jump(-10 * MINUTE);
        pass(MINUTE);
        jump(20 * MINUTE);

        sleeper.adopt(clock.toPublish(), null);
        sleeper.learn(store, steady);

        assertThat(sleeper.toPublish()).isEmpty();
        assertThat(sleeper.latest(START)).isEqualTo(clock.latest(START));
    }

    @Test
    void aProcessThatMissedAJumpForwardDoesNotHideTheJumpBackAfterIt() {
        LedgerClock away = started("", null);
        jump(MINUTE / 2);
        look(clock);
        long approved = store;
        pass(1_000);
        store -= MINUTE;

        look(away);
        look(clock);

        assertThat(started(held, null).latest(approved)).isEqualTo(approved + 1_000);
        assertThat(started(held, null).earliest(START)).isLessThanOrEqualTo(START + 1_000);
    }

    @Test
    void aProcessThatWakesAndPublishesFirstDoesNotHideTheTimeThatItSlept() {
        long[] slept = {0};
        LedgerClock sleeper = new LedgerClock(() -> steady - slept[0]);
        look(sleeper, slept[0]);
        pass(MINUTE / 2);
        long approved = store;
        pass(MINUTE / 2);
        slept[0] = MINUTE;
        store -= 3 * MINUTE;

        look(sleeper, slept[0]);
        look(clock);
        look(sleeper, slept[0]);

        assertThat(sleeper.latest(approved)).isEqualTo(approved + MINUTE / 2);
        assertThat(started(held, null).latest(approved)).isEqualTo(approved + MINUTE / 2);
    }

    @Test
    void aJumpForwardIsPublishedAlthoughAnotherProcessHasJustPublishedItsSuspension() {
        long[] slept = {0};
        LedgerClock sleeper = new LedgerClock(() -> steady - slept[0]);
        look(sleeper, slept[0]);
        pass(MINUTE);
        slept[0] = MINUTE;
        look(sleeper, slept[0]);
        long sent = store;
        store += 10 * MINUTE;

        look(clock);

        assertThat(started(held, null).earliest(sent)).isEqualTo(sent);
    }

    @Test
    void aJumpThatManyProcessesSeeCountsOnce() {
        List<LedgerClock> fleet =
                Stream.generate(() -> started("", null)).limit(40).toList();
        store -= 10 * MINUTE;

        for (LedgerClock each : fleet) {
            pass(20);
            look(each);
        }

        LedgerClock later = started(held, null);
        assertThat(later.latest(START)).isEqualTo(START + 800).isEqualTo(later.earliest(START));
        assertThat(held.split(" ")).hasSize(2);
    }

    @Test
    void noNumberOfLaterJumpsHidesAJumpBack() {
        long began = steady;
        for (int i = 0; i < 100; i++) {
            jump(-1_000);
            pass(MINUTE);
            look(clock);
        }

        assertThat(started(held, null).latest(START)).isEqualTo(START + steady - began);
        assertThat(started(held, null).latest(store)).isEqualTo(store);
        assertThat(held.split(" ")).hasSize(64);
    }

    @Test
    void theStoresHighestTimeShowsAJumpBackThatNobodyHasPublished() {
        LedgerClock late = new LedgerClock(() -> steady);

        late.hear("", START - MINUTE, START + MINUTE, steady, null);

        assertThat(late.latest(START)).isEqualTo(START + MINUTE);
        assertThat(SetBacks.parse(late.toPublish()).since(START)).isEqualTo(2 * MINUTE);
    }

    @Test
    void aLeaseLapsesNeitherByAJumpForwardNorLongAfterARenewalThatFollowsOne() {
        AttemptHistory sent = AttemptHistory.NONE.plusOne(1, START, 10_000, null);
        jump(24 * Sample.HOUR);
        AttemptHistory renewed = sent.withDeadline(store + 10_000);

        pass(14_999);
        assertThat(sent.hasLapsed(clock::earliest)).isFalse();
        pass(1);
        assertThat(sent.hasLapsed(clock::earliest)).isTrue();
        assertThat(renewed.hasLapsed(clock::earliest)).isFalse();
        pass(MINUTE);
        assertThat(renewed.hasLapsed(clock::earliest)).isTrue();
    }

    @Test
    void aJumpBackIsForgottenAfterThirtyDays() {
        jump(-365 * 24 * Sample.HOUR);
        look(clock);
        pass(30 * 24 * Sample.HOUR);
        look(clock);

        assertThat(clock.latest(store)).isEqualTo(store);
        assertThat(started(held, null).latest(store)).isEqualTo(store);
    }

    /** Reads the store, and publishes at once what that shows. */
    private void look(LedgerClock process) {
        look(process, 0);
    }

    private void look(LedgerClock process, long slept) {
        process.adopt(held, null);
        process.learn(store, steady - slept);
        held = process.toPublish().isEmpty() ? held : process.toPublish();
        process.adopt(held, null);
    }

    private LedgerClock started(String published, LedgerClock.Anchor left) {
        LedgerClock started = new LedgerClock(() -> steady);
        started.adopt(published, left);
        started.learn(store, steady);
        return started;
    }

    private void pass(long millis) {
        steady += millis;
        store += millis;
        clock.learn(store, steady);
    }

    private void jump(long millis) {
        store += millis;
        clock.learn(store, steady);
    }
}
