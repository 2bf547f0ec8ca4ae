package dev.semel.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadSizesTest {
    private final Queue<Runnable> endOfTurn = new ArrayDeque<>();

    @Test
    void manyBusySocketsShareOneTurnAndALoneOneGetsItsSizeBack() {
        ReadSizes sizes = new ReadSizes(endOfTurn::add, () -> 400);

        turn(sizes, 200);
        assertThat(turn(sizes, 200)).isEqualTo(200 * 4096);
        turn(sizes, 1);
        assertThat(turn(sizes, 1)).isEqualTo((8 << 20) / 400);
    }

    @Test
    void idleSocketsLeaveADownloadWholeRecords() {
        assertThat(turn(new ReadSizes(endOfTurn::add, () -> 4000), 1)).isEqualTo(16 << 10);
    }

    /** Gives what so many sockets may read together. */
    private int turn(ReadSizes sizes, int busy) {
        int bytes = IntStream.range(0, busy).map(socket -> sizes.nextShare()).sum();
        endOfTurn.remove().run();
        assertThat(endOfTurn).isEmpty();
        return bytes;
    }
}
