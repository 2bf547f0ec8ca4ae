package dev.semel.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.ledger.Ledger;
import dev.semel.operation.parts.State;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LedgerGaugesTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void aLedgerThatCannotBeReadIsNotAnEmptyOne() {
        LedgerGauges gauges = new LedgerGauges();
        gauges.register(registry);

        gauges.census(Map.of(State.UNKNOWN, new Ledger.Tally(3, 500), State.IN_FLIGHT, new Ledger.Tally(0, 0)), 2000);
        assertThat(gauge("semel.open.operations", "unknown")).isEqualTo(3);
        assertThat(gauge("semel.oldest.open.seconds", "unknown")).isEqualTo(1.5);
        assertThat(gauge("semel.open.operations", "ready")).isZero();
        assertThat(gauge("semel.oldest.open.seconds", "in_flight")).isZero();
        gauges.census(null, 3000);
        assertThat(gauge("semel.open.operations", "ready")).isNaN();
    }

    private double gauge(String name, String state) {
        return registry.get(name).tag("state", state).gauge().value();
    }
}
