package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An approval belongs to the parameters that the operator saw. */
class ApprovalIT extends OnEachLedger {
    @AutoClose
    private final MockTarget bank = MockTarget.http(Deployment.PAYMENTS_PORT);

    private final String intent = "payment/" + UUID.randomUUID();

    @ParameterizedTest
    @ValueSource(ints = {9000, 10})
    void anAmountChangedAfterApprovalNeedsANewDecision(int changed) {
        Reply held = send(payment(5000));
        assertError(held, 428, "approval_required");
        String shown = revision(held);
        assertThat(decide(held, "approve", shown).status()).isEqualTo(200);

        assertError(send(payment(changed)), 428, "approval_required");
        assertThat(decide(held, "approve", shown).status()).isEqualTo(409);
        assertError(send(payment(changed)), 428, "approval_required");
        assertThat(bank.requests()).isEmpty();

        assertThat(decide(held, "approve", revision(held)).status()).isEqualTo(200);
        assertCreated(send(payment(changed)));
        assertThat(bank.effects())
                .extracting(paid -> paid.path("total").intValue())
                .containsExactly(changed);
    }

    @Test
    void changingBackDoesNotReviveAnApproval() {
        Reply held = send(payment(5000));
        assertThat(decide(held, "approve", revision(held)).status()).isEqualTo(200);
        send(payment(9000));

        assertError(send(payment(5000)), 428, "approval_required");
        assertThat(bank.requests()).isEmpty();
    }

    @Test
    void whatWasApprovedOutlastsTheAnswerWithOrWithoutAKey() {
        Request keyless = Request.post(bank.url("/brief-payments"), "{\"memo\":\"" + intent + "\"}");
        Request keyed = keyless.intent(intent + "/keyed").json("{\"memo\":\"" + intent + "\",\"total\":1}");
        List<Reply> sent = Stream.of(keyless, keyed)
                .map(request -> {
                    Reply held = send(request);
                    decide(held, "approve", revision(held));
                    return send(request);
                })
                .toList();
        Reply successor = eventually().until(() -> send(keyless), reply -> reply.status() == 428);
        assertThat(successor.operation()).isNotEqualTo(sent.get(0).operation());

        assertError(eventually().until(() -> send(keyed), reply -> !reply.replayed()), 409, "already_completed");

        for (Reply each : sent) {
            JsonNode kept = semel().operation(each.operation());
            assertThat(kept.at("/parameters/body/memo").asText()).isEqualTo(intent);
            assertThat(kept.get("journal").findValuesAsText("operator")).contains("admin");
        }
        assertThat(bank.effects()).hasSize(2);
    }

    @Test
    void aDeniedWriteIsNotSent() {
        Reply held = send(payment(5000));
        assertThat(decide(held, "deny", revision(held)).status()).isEqualTo(200);

        assertError(send(payment(5000)), 403, "approval_denied");
        assertThat(bank.requests()).isEmpty();
    }

    @Test
    void anAmountAtTheThresholdNeedsNoApproval() {
        assertCreated(send(payment(1000)));
    }

    @Test
    void anAmountThatIsNoNumberNeedsApproval() {
        assertError(send(payment("\"5\"")), 428, "approval_required");
        assertThat(bank.requests()).isEmpty();
    }

    @Test
    void anotherWriteToThatHostIsRefused() {
        assertError(send(Request.post(bank.url("/v2/payments"), ORDER)), 403, "destination_denied");
        assertThat(bank.requests()).isEmpty();
    }

    private Request payment(Object total) {
        return Request.post(bank.url("/payments"), "{\"total\":" + total + "}").intent(intent);
    }

    private String revision(Reply held) {
        return semel().operation(held.operation()).path("revision").asText();
    }

    private Reply decide(Reply held, String decision, String revision) {
        return semel().api(
                        "/api/operations/" + held.operation() + "/" + decision, "{\"revision\":\"" + revision + "\"}");
    }
}
