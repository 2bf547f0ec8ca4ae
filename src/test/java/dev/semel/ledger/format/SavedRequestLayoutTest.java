package dev.semel.ledger.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.LaunchEvent;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.ledger.LedgerKey;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.AttemptTransitions;
import dev.semel.operation.DeliveryTransitions;
import dev.semel.operation.Operation;
import dev.semel.operation.OperatorTransitions;
import dev.semel.operation.Outcome;
import dev.semel.operation.parts.Obstacle;
import dev.semel.operation.parts.SavedRequest;
import dev.semel.policy.Policy;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Write;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SavedRequestLayoutTest {
    private static final Encryption KEYED = new Encryption(LedgerKey.parse(LedgerKey.generate()), List.of());
    private static final Encryption KEYLESS = new Encryption(null, List.of());
    private static final Request CALL = new Request(
            "POST",
            true,
            new Destination("pay.example.com", 443),
            "/refunds?n=\u00e9",
            Headers.of("Authorization", "Bearer s3cret"),
            new byte[4_000],
            new LaunchEvent("ticket-731", "1"));

    private final Operation waiting = waiting();

    @Test
    void itIsReadBackWholeAndNeverStoredInClear() {
        assertThat(through(KEYED, KEYED, waiting).saved())
                .usingRecursiveComparison()
                .isEqualTo(waiting.saved());
        for (Encryption each : List.of(KEYED, KEYLESS)) {
            byte[] record = RecordEncoder.encode(waiting, 1, 1, each).record();
            assertThat(new String(record, StandardCharsets.ISO_8859_1)).doesNotContain("s3cret");
        }
    }

    @Test
    void aProcessWithoutTheKeyHandsItOnAndSpendsNoTry() {
        Operation locked = through(KEYED, KEYLESS, waiting);
        assertThat(DeliveryTransitions.leave(locked, Obstacle.NO_KEY, locked.since() + 5_000))
                .isEmpty();

        Operation left = DeliveryTransitions.leave(locked, Obstacle.NO_KEY, locked.since() + 60_000)
                .orElseThrow();

        SavedRequest saved = through(KEYLESS, KEYED, left).saved();
        assertThat(saved.request()).usingRecursiveComparison().isEqualTo(CALL);
        assertThat(saved.obstacle()).isEqualTo(Obstacle.NO_KEY);
        assertThat(saved.tries()).isZero();
    }

    @Test
    void aProcessWithoutTheKeyCanEraseIt() {
        Operation cancelled = OperatorTransitions.cancel(
                        through(KEYED, KEYLESS, waiting), new OperatorTransitions.By("ada", "", waiting.since(), null))
                .orElseThrow();

        assertThat(RecordEncoder.encode(cancelled, 2, 1, KEYLESS).size()).isLessThan(CALL.body().length);
    }

    private static Operation through(Encryption writer, Encryption reader, Operation operation) {
        return RecordDecoder.decode(operation.id().slot(), RecordEncoder.encode(operation, 1, 1, writer), reader);
    }

    private static Operation waiting() {
        Policy policy = Policy.parse("semel.yaml", "defaults: {deliver: true}", Map.of(), Limits.DEFAULTS, "default");
        Write write = ((RouteDecision.Protect) policy.decide(CALL)).write();
        long now = 1_000_000;
        Admission first = Admission.first(write.proposal(), Arrival.at(now), now, new Random(1));
        Operation reserved = DeliveryTransitions.save(
                        first, write.proposal(), write.delivery().save(CALL, now, 0), now)
                .operation();
        return AttemptTransitions.settle(reserved, reserved, new Outcome.Unsent("refused"), now)
                .orElseThrow();
    }
}
