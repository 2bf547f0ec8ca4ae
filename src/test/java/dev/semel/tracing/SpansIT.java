package dev.semel.tracing;

import static dev.semel.harness.Patience.eventually;
import static dev.semel.tracing.Traced.AGENTS_SPAN;
import static dev.semel.tracing.Traced.ROUTES;
import static dev.semel.tracing.Traced.newTrace;
import static dev.semel.tracing.Traced.traceparent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Ports;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import dev.semel.harness.TestAuthority;
import dev.semel.tracing.MockCollector.Span;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What is in the spans of a protected write, and what never is. */
class SpansIT {
    @AutoClose
    private static final MockCollector COLLECTOR =
            new MockCollector(MockTarget.https(Ports.free(), TestAuthority.TRUSTED.issue("localhost")));

    @AutoClose
    private static final RedisServer REDIS = RedisServer.start();

    @AutoClose
    private static final Semel SEMEL = Semel.with()
            .config(ROUTES)
            .redis(REDIS)
            .env("SEMEL_LEDGER_KEY", HexFormat.of().formatHex(SecureRandom.getSeed(32)))
            .flag("--trace-url", "https://traces.example.com/trace/{trace_id}")
            .env("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", COLLECTOR.server().url("/v1/traces"))
            .env("OTEL_EXPORTER_OTLP_CERTIFICATE", TestAuthority.TRUSTED.pem())
            .env("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Bearer%20c0llector, x-odd=a%2Cb\\c$d${e}+$$f=")
            .env("OTEL_SERVICE_NAME", "write-proxy")
            .env("OTEL_RESOURCE_ATTRIBUTES", "team=pay%20ments,plus=a+b")
            .env("OTEL_BSP_SCHEDULE_DELAY", 20)
            .start();

    @AutoClose
    private final MockTarget target = MockTarget.http(Ports.free());

    private final String trace = newTrace();

    @Test
    void aLostAndReconciledWriteIsOneSpanWithItsSteps() {
        target.script(Fault.drop());

        Reply reply = send(order("/looked-up", trace).with("Semel-Event", "ticket-7"));

        List<Span> spans = COLLECTOR.await(trace, "write looked-up");
        Span write = spans.get(spans.size() - 1);
        assertThat(write.parent()).isEqualTo(AGENTS_SPAN);
        assertThat(write.attributes())
                .containsEntry("semel.decision", "reconciled")
                .containsEntry("semel.state", "completed")
                .containsEntry("semel.operation", reply.operation())
                .containsEntry("semel.event", "ticket-7")
                .doesNotContainKey("error.type");
        assertThat(write.links()).isEmpty();
        assertThat(spans)
                .filteredOn(span -> span.parent().equals(write.id()))
                .extracting(Span::name)
                .containsSubsequence("ledger reserve", "attempt", "ledger record", "look-up", "ledger record");
        assertThat(named("attempt", spans).attributes()).containsEntry("error.type", "connection_lost");
        assertThat(named("look-up", spans).attributes()).containsEntry("semel.result", "found");
        assertThat(target.effects()).hasSize(1);
    }

    @Test
    void aReplayLinksToTheOriginalWhichTheRecordKeeps() {
        String later = newTrace();
        send(order("/orders", trace));

        Reply replay = send(order("/orders", later));

        Span original = named("write unmatched", COLLECTOR.await(trace, "write unmatched"));
        List<Span> spans = COLLECTOR.await(later, "write unmatched");
        assertThat(spans).extracting(Span::name).containsExactly("ledger reserve", "write unmatched");
        assertThat(spans.get(1).attributes()).containsEntry("semel.decision", "replayed");
        assertThat(spans.get(1).links()).containsExactly(trace + "-" + original.id());
        assertThat(SEMEL.operation(replay.operation()).get("trace_id").asText()).isEqualTo(trace);
        assertThat(Semel.command("ops", "show", replay.operation())
                        .env("SEMEL_ADMIN_URL", SEMEL.adminUrl())
                        .env("SEMEL_ADMIN_TOKEN", SEMEL.adminToken())
                        .run()
                        .succeeded()
                        .out())
                .contains("https://traces.example.com/trace/" + trace);
        assertThat(target.writes()).singleElement().satisfies(sent -> {
            assertThat(sent.headers("traceparent")).containsExactly(traceparent(trace));
        });
    }

    @Test
    void aLookUpInTheBackgroundBelongsToTheOriginalWrite() {
        target.script(Fault.drop()).script(MockTarget.matching("GET /orders"), Fault.refuse(400));

        assertThat(send(order("/looked-up", trace)).error()).isEqualTo("outcome_unknown");

        Span write = named("write looked-up", COLLECTOR.await(trace, "write looked-up"));
        assertThat(write.attributes()).containsEntry("error.type", "outcome_unknown");
        eventually()
                .untilAsserted(() -> assertThat(COLLECTOR.spans())
                        .filteredOn(span ->
                                span.parent().equals(write.id()) && span.name().equals("look-up"))
                        .extracting(span -> span.attributes().get("semel.result"))
                        .containsExactly("unknown", "found"));
    }

    @Test
    void aDeliveryAndItsPreconditionBelongToTheRequestThatWasSaved() {
        Request refund = Request.post("http://127.0.0.1:" + target.port() + "/refunds", "{}")
                .key("refund-1");
        String id = send(refund.with("traceparent", traceparent(trace))).operation();
        Span write = named("write refund", COLLECTOR.await(trace, "write refund"));

        SEMEL.api(
                "/api/operations/" + id + "/approve",
                "{\"revision\":" + SEMEL.operation(id).get("revision") + "}");

        List<Span> spans = COLLECTOR.await(trace, "delivery refund");
        Span delivery = named("delivery refund", spans);
        assertThat(write.attributes()).containsEntry("semel.decision", "approval_required");
        assertThat(delivery.parent()).isEqualTo(write.id());
        assertThat(delivery.attributes()).containsEntry("semel.state", "completed");
        assertThat(spans)
                .filteredOn(span -> span.parent().equals(delivery.id()))
                .extracting(Span::name)
                .containsSubsequence("precondition", "attempt");
        assertThat(SEMEL.operation(id).get("trace_id").asText()).isEqualTo(trace);
        assertThat(target.effects()).hasSize(1);
    }

    @Test
    void aResendUnderTheProviderKeyIsAStep() {
        target.script(Fault.drop());

        send(order("/keyed", trace));

        assertThat(named("resend", COLLECTOR.await(trace, "write keyed")).attributes())
                .containsEntry("semel.result", "applied")
                .containsEntry("http.response.status_code", "201");
    }

    @Test
    void aToolCallNamesItsOwnTrace() {
        String call = """
                {"jsonrpc":"2.0","id":1,"method":"tools/call",
                 "params":{"name":"create_order","arguments":{},"_meta":{"traceparent":"%s"}}}""".formatted(traceparent(trace));

        send(order("/mcp", newTrace()).json(call));

        assertThat(named("write unmatched", COLLECTOR.await(trace, "write unmatched"))
                        .parent())
                .isEqualTo(AGENTS_SPAN);
        assertThat(target.writes().get(0).text()).isEqualTo(call);
    }

    @Test
    void onlySampledWritesMakeSpans() {
        String unsampled = newTrace();
        Reply untraced = send(
                order("/unsampled", trace).key("a").with("traceparent", "00-" + unsampled + "-" + AGENTS_SPAN + "-00"));
        send(Request.get(target.url("/orders")).with("traceparent", traceparent(unsampled)));
        SEMEL.admin(Request.get(SEMEL.adminUrl() + "/api/operations").with("traceparent", traceparent(unsampled)));
        Reply orphan = send(order("/orphan", trace).key("b").with("traceparent", "00-nonsense"));
        send(order("/orders", trace));

        COLLECTOR.await(trace, "write unmatched");
        assertThat(SEMEL.operation(untraced.operation()).get("trace_id").isNull())
                .isTrue();
        assertThat(COLLECTOR.spans())
                .noneMatch(span -> span.trace().equals(unsampled))
                .allMatch(span -> span.name().matches("(write|delivery|ledger) .*|attempt|resend|look-up|precondition"))
                .filteredOn(span -> span.parent().isEmpty())
                .singleElement()
                .satisfies(root -> assertThat(root.attributes()).containsEntry("semel.operation", orphan.operation()));
    }

    @Test
    void nothingOfTheRequestOrItsAnswerIsExported() {
        target.script(Fault.answer(Reply.json(400, "{\"error\":\"s3cret\"}")));

        send(order("/hooks/s3cret?token=s3cret", trace)
                .key("s3cret")
                .bearer("s3cret")
                .with("tracestate", "vendor=s3cret")
                .with("baggage", "user=s3cret")
                .json("{\"note\":\"s3cret\"}"));

        assertThat(named("attempt", COLLECTOR.await(trace, "write unmatched")).attributes())
                .containsEntry("semel.result", "refused");
        assertThat(COLLECTOR.server().requests())
                .noneMatch(export -> export.text().contains("s3cret"));
    }

    @Test
    void theStandardVariablesNameTheServiceAndSignTheExport() {
        send(order("/orders", trace));

        assertThat(COLLECTOR.await(trace, "attempt").get(0).resource())
                .containsEntry("service.name", "write-proxy")
                .containsEntry("team", "pay ments")
                .containsEntry("plus", "a+b");
        Request export = COLLECTOR.server().requests().get(0);
        assertThat(export.header("Authorization")).isEqualTo("Bearer c0llector");
        assertThat(export.header("x-odd")).isEqualTo("a,b\\c$d${e}+$$f=");
        assertThat(SEMEL.log()).doesNotContain("c0llector", " bug ", " warning ");
    }

    private Request order(String path, String inTrace) {
        return Request.post(target.url(path), "{\"total\":40}")
                .key("order-1")
                .with("traceparent", traceparent(inTrace));
    }

    private static Reply send(Request request) {
        return SEMEL.agent().send(request);
    }

    private static Span named(String name, List<Span> spans) {
        return spans.stream()
                .filter(span -> span.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
