package dev.semel.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Listener;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Semel;
import java.io.OutputStream;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Neither variables that were meant for the agent's SDK nor a collector in trouble get in an agent's way. */
class InheritedVariablesIT {
    /** Most of these would stop OpenTelemetry's SDK for Java from starting. */
    private static final Map<String, String> FOREIGN = Map.of(
            "OTEL_SERVICE_NAME", "billing-agent",
            "OTEL_RESOURCE_ATTRIBUTES", "service.name=billing-agent,service.version=9,team=100%,broken",
            "OTEL_TRACES_EXPORTER", "console,otlp",
            "OTEL_METRICS_EXPORTER", "prometheus",
            "OTEL_LOGS_EXPORTER", "otlp",
            "OTEL_PROPAGATORS", "xray",
            "OTEL_TRACES_SAMPLER", "jaeger_remote",
            "OTEL_BSP_MAX_QUEUE_SIZE", "lots",
            "OTEL_SDK_DISABLED", "false",
            "OTEL_EXPERIMENTAL_CONFIG_FILE", "otel.yaml");

    @AutoClose
    private final MockTarget target = MockTarget.http();

    @AutoClose
    private final MockCollector collector = new MockCollector(MockTarget.http());

    @Test
    void aShortRunSendsItsSpansUnderSemelsOwnName() {
        Command.Result run = run(collector.server().url(""));

        assertThat(run.out()).isEqualTo("billing-agent xray\n");
        assertThat(collector.spans())
                .hasSize(4)
                .allSatisfy(span -> assertThat(span.resource())
                        .containsEntry("service.name", "semel")
                        .containsEntry("team", "100%")
                        .doesNotContainEntry("service.version", "9"));
    }

    @Test
    void withoutAnEndpointTheyDoNothing() {
        Semel.Setup setup = Semel.with();
        FOREIGN.forEach(setup::env);
        try (Semel semel = setup.start()) {
            Reply reply = semel.agent()
                    .send(Request.post(target.url("/orders"), "{}")
                            .with("traceparent", Traced.traceparent(Traced.newTrace())));

            assertThat(semel.operation(reply.operation()).get("trace_id").isNull())
                    .isTrue();
            assertThat(semel.log()).doesNotContain(" warning ", " bug ");
        }
    }

    @Test
    void aCollectorThatRefusesCostsOneWarningWithoutItsWords() {
        collector
                .server()
                .on("POST /locked/v1/traces", export -> Reply.json(401, "{\"bad\":\"" + export.header("key") + "\"}"));

        assertThat(run(collector.server().url("/locked")).err()).containsOnlyOnce("the OTLP endpoint answers HTTP 401");
    }

    @Test
    void aCollectorThatResetsItsConnectionsCostsOneWarning() {
        try (Listener rude = new Listener(0, socket -> {
            socket.getInputStream().read();
            socket.setSoLinger(true, 0);
            socket.close();
        })) {
            assertThat(run("http://127.0.0.1:" + rude.port()).err()).containsOnlyOnce("Spans are dropped");
        }
    }

    @Test
    void aSilentCollectorDoesNotKeepSemelFromStopping() {
        try (Listener silent =
                new Listener(0, socket -> socket.getInputStream().transferTo(OutputStream.nullOutputStream()))) {
            assertThat(run("http://127.0.0.1:" + silent.port()).err())
                    .containsOnlyOnce("the OTLP endpoint does not answer");
        }
    }

    private Command.Result run(String endpoint) {
        String agent =
                "curl -fso /dev/null -d {} " + target.url("/orders") + " && echo $OTEL_SERVICE_NAME $OTEL_PROPAGATORS";
        Command.Result run = Semel.command("run", "--", "sh", "-c", agent)
                .env(FOREIGN)
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint)
                .env("OTEL_EXPORTER_OTLP_HEADERS", "key=c0llector")
                .run()
                .succeeded();
        assertThat(target.writes()).hasSize(1);
        assertThat(run.err()).doesNotContain("c0llector", " bug ");
        return run;
    }
}
