package dev.semel.outage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.UnknownCause;
import dev.semel.outage.Outages.Outage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutagesTest {
    private static final long QUIET = Outages.QUIET;

    private static Outage one(String route, UnknownCause cause, long since) {
        return new Outage(route, cause, since, since, 1, 1, 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aQuietTimeAnotherRouteOrAnotherCauseMakesAnotherGroupInAnyOrder(int seed) {
        List<Outage> apart = List.of(
                one("pay", UnknownCause.DRILL, 1),
                one("order", UnknownCause.TIMEOUT, 2),
                one("pay", UnknownCause.TIMEOUT, 10 * QUIET + 1));
        List<Outage> unknowns = new ArrayList<>(apart);
        LongStream.range(0, 10).forEach(i -> unknowns.add(one("pay", UnknownCause.TIMEOUT, i * QUIET)));
        Collections.shuffle(unknowns, new Random(seed));
        Outages outages = new Outages();

        unknowns.forEach(outages::add);

        assertThat(outages.all().get(0)).isEqualTo(new Outage("pay", UnknownCause.TIMEOUT, 0, 9 * QUIET, 10, 10, 0));
        assertThat(outages.all().subList(1, 4)).isEqualTo(apart);
    }
}
