package dev.semel.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Reason;
import dev.semel.operation.parts.State;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The dashboard sorts decisions and states by what they mean, so a new one needs a place there. */
class PanelsTest {
    @Test
    void everyDecisionIsOnOnePanel() {
        assertThat(selected("semel_requests_total", "decision"))
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(Reason.values()).map(Reason::code).toList());
    }

    @Test
    void everyStateIsOnOnePanel() {
        assertThat(selected("semel_writes_total", "state"))
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(State.values()).map(State::code).toList());
    }

    private static List<String> selected(String metric, String label) {
        Pattern selector = Pattern.compile(metric + "\\{[^}]*" + label + "=~\"([^\"]+)\"");
        return Dashboard.queries().stream()
                .flatMap(query -> selector.matcher(query).results().limit(1))
                .flatMap(match -> Arrays.stream(match.group(1).split("\\|")))
                .toList();
    }
}
