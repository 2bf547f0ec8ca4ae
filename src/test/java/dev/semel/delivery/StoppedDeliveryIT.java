package dev.semel.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A delivery that has stopped is listed and counted with all else that needs a person. */
class StoppedDeliveryIT extends DeliveryScenario {
    private static final String CONFIG = """
            defaults: {deliver: true, account: '.headers["x-tenant"]'}
            routes:
              - {name: refund, match: POST localhost/refunds, approval: required}
              - {name: brief, match: POST localhost/brief, approval: required, deliver: {max-age: 1s}}
              - {name: once, match: POST localhost/once, deliver: {tries: 1}}
              - {name: plain, match: POST localhost/plain, approval: required, deliver: false}
            operators:
              - {name: all, token: token-of-the-operator-all, can: [view]}
              - {name: acme, token: token-of-the-operator-acme, can: [view], accounts: [acme]}
              - {name: refunds, token: token-of-the-operator-refunds, can: [view], routes: [refund]}
            """;

    @AutoClose
    private Semel semel;

    @AutoClose
    private RedisServer redis;

    @Override
    Semel semel() {
        return semel;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void itNeedsAPersonUntilItIsSentOrCancelled(boolean onRedis) {
        Semel.Setup setup = Semel.with().config(CONFIG);
        if (onRedis) {
            redis = RedisServer.start();
            setup.redis(redis).env("SEMEL_LEDGER_KEY", HexFormat.of().formatHex(SecureRandom.getSeed(32)));
        }
        semel = setup.start();
        // Its delivery stops while it still awaits approval, and it must count only once.
        String asking = send(write("/brief", "acme")).operation();
        target.script(Fault.refuse(401));
        Request refund = write("/refunds", "acme");
        String refused = send(refund).operation();
        decide(refused, "approve");
        await(refused, "/delivery/status", "credential_refused");
        target.script(Fault.drop());
        String unknown = send(write("/once", "globex")).operation();
        target.script(Fault.refuse(429), Fault.refuse(429));
        String tried = send(write("/once", "globex")).operation();
        await(tried, "/delivery/status", "tries_used");
        await(asking, "/delivery/status", "too_old");
        // This one is ready too, but nobody promised to deliver it.
        String approved = send(write("/plain", "acme")).operation();
        decide(approved, "approve");

        assertThat(waiting("all", "")).containsExactly(asking, refused, unknown, tried);
        assertThat(counts("all")).containsExactly(1, 1, 2);
        assertThat(waiting("acme", "")).containsExactly(asking, refused);
        assertThat(counts("acme")).containsExactly(1, 0, 1);
        assertThat(waiting("refunds", "")).containsExactly(refused);
        assertThat(counts("refunds")).containsExactly(0, 0, 1);
        assertThat(waiting("all", "&state=ready")).containsExactly(refused, tried);
        assertThat(waiting("all", "&state=completed")).isEmpty();
        assertThat(waiting("all", "&view=approved&limit=1")).containsExactly(refused);
        assertThat(waiting("all", "&view=all")).containsExactly(asking, refused, unknown, tried);
        assertThat(Stream.of(asking, refused, unknown, tried, approved))
                .map(id -> semel.operation(id).at("/delivery/stopped").asBoolean())
                .containsExactly(true, true, false, true, false);
        Patience.until("the gauge shows it", () -> semel.metric("semel_oldest_undelivered_seconds") > 0);
        assertThat(waiting("all", "&q=" + refund.header("Semel-Intent"))).containsExactly(refused);
        assertThat(waitingInTheTerminal())
                .containsSubsequence(asking, refused, unknown, tried)
                .containsPattern(tried + " +ready .delivery stopped");
        assertThat(waitingInTheTerminal("--view=approved")).contains(refused).doesNotContain(approved);

        assertThat(send(refund).status()).isEqualTo(201);
        decide(tried, "cancel");

        assertThat(waiting("all", "")).containsExactly(asking, unknown);
        assertThat(counts("all")).containsExactly(1, 1, 0);
        assertThat(counts("acme")).containsExactly(1, 0, 0);
        Patience.until("the gauge shows none", () -> semel.metric("semel_oldest_undelivered_seconds") == 0);
    }

    private Request write(String path, String account) {
        return write(path).with("X-Tenant", account);
    }

    private List<String> waiting(String operator, String filter) {
        return get(operator, "/api/operations?view=waiting&order=oldest" + filter)
                .findValuesAsText("operation_id");
    }

    private List<Integer> counts(String operator) {
        JsonNode counts = get(operator, "/api/counts");
        return List.of(
                counts.get("awaiting_approval").asInt(),
                counts.get("unknown").asInt(),
                counts.get("delivery_stopped").asInt());
    }

    private JsonNode get(String operator, String path) {
        var reply = semel.admin(Request.get(semel.adminUrl() + path).bearer("token-of-the-operator-" + operator));
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
        return reply.json();
    }

    private String waitingInTheTerminal(Object... options) {
        return Semel.command("ops", "list", "--waiting", "--admin-url", semel.adminUrl())
                .arguments(options)
                .env("SEMEL_ADMIN_TOKEN", semel.adminToken())
                .run()
                .succeeded()
                .out();
    }
}
