package dev.semel.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.DefaultEventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PaceTest {
    private final DefaultEventLoop loop = new DefaultEventLoop();
    private final Pace pace = new Pace(loop);

    @AfterEach
    void stop() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    @Test
    void aLoneWriteTakesItsStepAtOnce() {
        pace.begin();

        assertThat(turnWithAStep()).containsExactly("step", "rest of the turn");
    }

    @Test
    void overlappingWritesTakeTheirStepsAfterTheTurnUntilOneIsLeft() {
        pace.begin();
        pace.begin();
        assertThat(turnWithAStep()).containsExactly("rest of the turn", "step");

        pace.end();
        assertThat(turnWithAStep()).containsExactly("step", "rest of the turn");
    }

    private List<String> turnWithAStep() {
        List<String> order = new ArrayList<>();
        loop.submit(() -> {
                    pace.step(() -> order.add("step"));
                    order.add("rest of the turn");
                })
                .syncUninterruptibly();
        return loop.submit(() -> order).syncUninterruptibly().getNow();
    }
}
