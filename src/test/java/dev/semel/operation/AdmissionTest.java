package dev.semel.operation;

import static dev.semel.operation.Lives.APPLIED;
import static dev.semel.operation.Lives.HOUR;
import static dev.semel.operation.Lives.LOST;
import static dev.semel.operation.Lives.REFUSED;
import static dev.semel.operation.Lives.T;
import static dev.semel.operation.Lives.UNSENT;
import static dev.semel.operation.Lives.ended;
import static dev.semel.operation.Lives.released;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private final Lives.Ask ask = new Lives.Ask();

    @Test
    void aRepeatIsSentOnlyWhereNoEffectIsProven() {
        assertThat(ask.meets(ask.first(), T).reason()).isEqualTo(Reason.IN_FLIGHT);
        assertThat(ask.meets(ask.after(APPLIED), T).reason()).isEqualTo(Reason.REPLAYED);
        assertThat(ask.meets(ask.after(new Outcome.Applied(null, "1", "201", Evidence.ANSWER, null)), T)
                        .reason())
                .isEqualTo(Reason.ALREADY_COMPLETED);
        assertThat(ask.meets(ask.after(LOST), T + 1_000 * HOUR).reason()).isEqualTo(Reason.OUTCOME_UNKNOWN);
        assertThat(ask.meets(ask.after(REFUSED), T).reason()).isEqualTo(Reason.FORWARDED);
        assertThat(ask.meets(ask.after(UNSENT), T).reason()).isEqualTo(Reason.FORWARDED);
    }

    @Test
    void aMereRepeatChangesNothing() {
        Operation unknown = ask.after(LOST);

        assertThat(ask.meets(unknown, T + 1)).isEqualTo(new Admission(Reason.OUTCOME_UNKNOWN, unknown, false));
    }

    @Test
    void parametersAreFrozenOnceThereMayBeAnEffect() {
        List<Operation> frozen = List.of(ask.first(), ask.after(APPLIED), ask.after(LOST));
        Operation failed = ask.after(REFUSED);
        ask.amount = 600;

        assertThat(frozen).extracting(each -> ask.meets(each, T).reason()).containsOnly(Reason.PARAMETERS_CHANGED);
        assertThat(ask.meets(failed, T).operation().revision().fingerprint()).isEqualTo("600");
    }

    @Test
    void anotherCredentialLearnsNothingAboutTheParameters() {
        Operation completed = ask.after(APPLIED);
        ask.credential = "bob";
        ask.amount = 600;

        assertThat(ask.meets(completed, T).reason()).isEqualTo(Reason.CREDENTIAL_CHANGED);
    }

    @Test
    void anAccountLetsARefreshedTokenSeeTheAnswer() {
        ask.account = "single";
        Operation completed = ask.after(APPLIED);
        ask.credential = "refreshed";

        assertThat(ask.meets(completed, T).reason()).isEqualTo(Reason.REPLAYED);
    }

    @Test
    void rewordingDoesNotGetAroundRetryAfter() {
        Operation throttled = ask.after(new Outcome.TryLater(T + 5_000, "429"));
        ask.memo = "please";

        assertThat(ask.meets(throttled, T + 4_999).reason()).isEqualTo(Reason.NOT_SENT);
        assertThat(ask.meets(throttled, T + 5_000).reason()).isEqualTo(Reason.FORWARDED);
    }

    @Test
    void onlyAttemptsThatLeftCountTowardsTheLimit() {
        ask.sendLimit = 1;
        Operation refused = ask.after(REFUSED);

        assertThat(ask.meets(ask.after(UNSENT), T).reason()).isEqualTo(Reason.FORWARDED);
        assertThat(ask.meets(refused, T).reason()).isEqualTo(Reason.ATTEMPTS_EXHAUSTED);
        assertThat(ask.meets(released(refused), T).reason()).isEqualTo(Reason.FORWARDED);
    }

    @Test
    void semelsProviderKeyChangesOnlyAfterARefusalOrARelease() {
        Operation attempt = ask.first();
        String key = attempt.sends().providerKey().value();

        assertThat(key).matches("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}");
        assertThat(nextKey(ended(attempt, new Outcome.TryLater(0, "429"))).value())
                .isEqualTo(key);
        assertThat(nextKey(ended(attempt, REFUSED)).value()).isNotEqualTo(key);
        assertThat(nextKey(released(ended(attempt, LOST))).value()).isNotEqualTo(key);
    }

    @Test
    void aClientsKeyAgesFromTheFirstTimeThatItLeft() {
        ask.clientKey = "order-731";

        assertThat(nextKey(ask.after(REFUSED)).firstSentAt()).isEqualTo(T);
        assertThat(nextKey(ask.after(UNSENT)).firstSentAt()).isEqualTo(T + 1);
    }

    private AttemptHistory.ProviderKey nextKey(Operation found) {
        return ask.meets(found, T + 1).operation().sends().providerKey();
    }
}
