package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Fault;
import dev.semel.harness.Reply;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** In an outage, somebody changes the stamp or the look-up by which its unknowns are to be settled. */
class EvidenceEditsIT extends Scenario {
    private static final String STAMP = "stamp: .body.external_id = $reference";
    private static final String OTHER_STAMP = "stamp: .body.memo = $reference";
    private static final String BY_REFERENCE = lookUp("$reference");

    private final Path config = Scratch.folder().resolve("semel.yaml");
    private final Semel.Setup setup = Semel.with().flag("--config", config).flag("--home", Scratch.folder());

    @AutoClose
    private Semel semel;

    @Override
    Semel semel() {
        return semel;
    }

    @Test
    void aLookUpThatIsAddedSettlesEarlierUnknownsWithoutTheirAgent() throws IOException {
        start(STAMP);
        String done = lose("done", Fault.drop());
        String undone = lose("undone", Fault.dropWithoutEffect());
        assertThat(semel.api("/api/outages").json().at("/items/0/checkable").asInt())
                .isZero();

        Files.writeString(config, route(STAMP, BY_REFERENCE));

        awaitState(done, "completed");
        awaitState(undone, "ready");
        assertEffects(1);
    }

    @Test
    void aLookUpProvesNoAbsenceOnceTheStampHasMoved() throws IOException {
        start(OTHER_STAMP);
        String operation = lose("moved", Fault.drop());

        start(STAMP, BY_REFERENCE);

        assertStaysUnknown(operation, "moved");
    }

    @Test
    void norOnceItLooksForWhatTheStampOverwrote() throws IOException {
        start(STAMP);
        String operation = lose("removed", Fault.drop());

        start(lookUp("\"its-own\""));

        assertStaysUnknown(operation, "removed");
    }

    @Test
    void aWriteIsNotResentWithAnotherStamp() throws IOException {
        String providerKey = "provider-key: {header: Idempotency-Key, valid-for: 1h}";
        start(OTHER_STAMP, providerKey);
        target.on("POST /orders", request -> Reply.of(500));
        String operation = send(unkeyed("/orders").intent("resent")).operation();
        semel.close();
        int sent = target.writes().size();

        start(STAMP, providerKey);

        assertError(send(unkeyed("/orders").intent("resent")), 409, "outcome_unknown");
        assertThat(journal(operation)).contains("resend");
        assertThat(target.writes()).hasSize(sent);
    }

    private void assertStaysUnknown(String operation, String intent) {
        eventually()
                .untilAsserted(() -> assertThat(semel.operation(operation).toString())
                        .contains("the route's stamp has changed since the write was sent")
                        .doesNotContain("too early"));
        assertError(send(unkeyed("/orders").intent(intent)), 409, "outcome_unknown");
        assertSentOnce();
    }

    private String lose(String intent, Fault fault) {
        target.script(fault);
        Reply lost = send(unkeyed("/orders").intent(intent));
        assertThat(lost.error()).isEqualTo("outcome_unknown");
        return lost.operation();
    }

    private void start(String... settings) throws IOException {
        if (semel != null) {
            semel.close();
        }
        Files.writeString(config, route(settings));
        semel = setup.start();
    }

    private static String route(String... settings) {
        return "routes:\n  - name: order\n    match: POST localhost/orders\n    timeout: 2s\n"
                + String.join("\n", settings).indent(4);
    }

    private static String lookUp(String sought) {
        return """
                lookup:
                  url: '"/orders?external_id=" + %1$s'
                  found: .body.items[] | select(.external_id == %1$s)
                  absent: .body.items == []
                  absent-after: 1ms""".formatted(sought);
    }
}
