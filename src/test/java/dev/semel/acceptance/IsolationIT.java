package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.harness.Connection;
import dev.semel.harness.Fault;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.http.Limits;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.Policy;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What one request or answer makes costly costs only its own caller. */
class IsolationIT extends Scenario {
    private static final String SENTENCE = "Please send the forty crates to the warehouse before Friday!";
    private static final String ROUTES = """
            routes:
              - name: worded
                match: POST localhost/worded
                when: &words '.body.note | test("^(\\\\w+\\\\s?)+$")'
              - {name: counted, match: POST localhost/counted, stamp: '.body.all = [range(.body.total)]'}
              - {name: lines, match: POST localhost/lines, stamp: '.body.lines[].ref = $reference'}
              - name: judged
                match: POST localhost/judged
                outcomes: [{when: *words, state: failed}]
                lookup: {url: '"/found"', found: *words, absent: 'true', absent-after: 1ms}
            """;

    @AutoClose
    private static Semel semel;

    @AutoClose
    private static RedisServer redis;

    @BeforeAll
    static void start() {
        redis = RedisServer.start();
        semel = Semel.with().config(ROUTES).redis(redis).start();
    }

    @Override
    Semel semel() {
        return semel;
    }

    /** Each takes a second, so the last would be answered long after any test had given up. */
    @Test
    void othersAreServedWhileRunawaysWaitTheirTurn() {
        List<Connection> crowd = new ArrayList<>();
        try {
            for (int i = 0; i < 100; i++) {
                crowd.add(agent().begin(worded(SENTENCE)));
            }
            Reply refused = crowd.get(0).read();
            assertError(refused, 400, "bad_request");
            assertThat(refused.json().path("detail").asText()).contains("\"worded\"", "when (", "more than 1 s");
            assertNothingSent();

            assertCreated(send(worded("Forty crates")));
            assertCreated(send(longOrder().key("long")));
            assertThat(semel.metric("semel_requests_total", "route=worded", "decision=bad_request"))
                    .isLessThan(crowd.size());
        } finally {
            crowd.forEach(Connection::close);
        }
        eventually().until(() -> semel.metric("semel_requests_total", "decision=abandoned") > 0);
        assertEffects(2);
    }

    @Test
    void aStampThatExplodesLeavesNoTrace() {
        Reply refused = send(keyed("/counted").json("{\"total\":1e15}"));

        assertError(refused, 400, "bad_request");
        assertThat(refused.json().path("detail").asText()).contains("\"counted\"", "stamp (", "memory");
        assertNothingSent();
        assertCreated(send(keyed("/counted")));
    }

    @Test
    void aRunawayOnAnAnswerOrALookUpProvesNothing() {
        String note = "{\"note\":\"" + SENTENCE + "\"}";
        target.on("GET /found", request -> Reply.json(200, note));
        target.script(Fault.afterCommit(reply -> Reply.json(201, note)));

        Reply lost = send(keyed("/judged"));

        assertError(lost, 502, "outcome_unknown");
        assertThat(target.reads()).isNotEmpty();
        assertThat(semel.operation(lost.operation()).toString()).contains("when (", "more than 1 s");
        assertThat(status(lost.operation()).json().path("state").asText()).isEqualTo("unknown");
        assertSentOnce();
    }

    @Test
    void aWriteThatIsStampedElsewhereCarriesItsOwnReference() {
        target.script(Fault.afterCommit(reply -> Reply.json(201, "{}")));

        Reply created = send(longOrder());

        assertCreated(created);
        String reference = OperationId.parse(created.operation()).orElseThrow().reference();
        assertThat(target.writes().get(0).json().findValuesAsText("ref"))
                .hasSize(30_000)
                .containsOnly(reference);
    }

    @Test
    void aLargeCompressedAnswerIsDecodedForItsReplay() {
        String json = answerWith("text", "word ".repeat(100_000));

        assertThat(send(keyed("/orders").with("Accept-Encoding", "gzip")).status())
                .isEqualTo(201);
        Reply replay = send(keyed("/orders"));

        assertReplay(replay, "o-1");
        assertThat(replay.text()).isEqualTo(json);
    }

    @Test
    void aLargeAnswerWithASecretIsNotStoredInClear() {
        answerWith("client_secret", "Zq81kLm3Xv9".repeat(10_000));

        assertThat(send(keyed("/orders").with("Accept-Encoding", "gzip")).status())
                .isEqualTo(201);

        assertError(send(keyed("/orders")), 409, "already_completed");
    }

    @Test
    void thousandsOfRoutesAreServedAndMoreAreRefusedPlainly() {
        try (Semel crowded = Semel.with().config(routes(8_000)).start()) {
            assertError(crowded.agent().send(unkeyed("/v1/thing7999")), 400, "key_required");
            assertCreated(crowded.agent().send(unkeyed("/v1/thing8000")));
            assertThat(crowded.metric("semel_requests_total", "route=(other)", "decision=key_required"))
                    .isEqualTo(1);
        }
        assertThatThrownBy(() -> Policy.parse("semel.yaml", routes(10_001), Map.of(), Limits.DEFAULTS, "default"))
                .hasMessageContaining("semel.yaml:10002: a route takes the file past 10000 patterns");
        String dense = "routes: [" + "a,".repeat(400_000) + "a]";
        assertThatThrownBy(() -> Policy.parse("semel.yaml", dense, Map.of(), Limits.DEFAULTS, "default"))
                .hasMessageContaining("more than 100000 names and values");
    }

    private static String routes(int count) {
        return IntStream.range(0, count)
                .mapToObj("  - {match: POST localhost/v1/thing%d, key: .body.ref}\n"::formatted)
                .collect(Collectors.joining("", "routes:\n", ""));
    }

    private String answerWith(String name, String value) {
        String json = "{\"id\":\"o-1\",\"" + name + "\":\"" + value + "\"}";
        target.script(Fault.afterCommit(reply -> Reply.of(201)
                .body("application/json", gzip(json.getBytes(StandardCharsets.UTF_8)))
                .plus("Content-Encoding", "gzip")));
        return json;
    }

    private Request worded(String note) {
        return keyed("/worded").json("{\"note\":\"" + note + "\"}");
    }

    private Request longOrder() {
        String lines = String.join(",", Collections.nCopies(30_000, "{\"sku\":\"K-1\"}"));
        return unkeyed("/lines").json("{\"lines\":[" + lines + "]}");
    }
}
