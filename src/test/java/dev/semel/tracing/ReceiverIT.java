package dev.semel.tracing;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Ports;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import dev.semel.harness.Tools;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real receiver, the OpenTelemetry Collector's inside otel-tui, takes Semel's spans. The test reads its screen. */
@Tag("tooling")
class ReceiverIT {
    private final Path terminal = Scratch.folder().resolve("tmux");
    private final int http = Ports.free();
    private final int grpc = Ports.free();
    private long pid;

    @AutoClose
    private final MockTarget target = MockTarget.http();

    @BeforeEach
    void startReceiver() {
        String viewer = "AUTH_TOKEN=c0llector exec %s --host 127.0.0.1 --http %d --grpc %d --disable-internal-metrics"
                .formatted(Tools.program("collector", "otel-tui"), http, grpc);
        pid = Long.parseLong(tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", "-x", 240, "-y", 70, viewer)
                .strip());
        eventually().ignoreExceptions().untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), http).close());
    }

    /** The Collector outlives its terminal, because it takes a hang-up for a reload. tmux ends with it. */
    @AfterEach
    void stopReceiver() {
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http/protobuf", "grpc"})
    void itGetsTheSpansOfALostAndReconciledWrite(String protocol) {
        String trace = Traced.newTrace();
        target.script(Fault.drop());
        try (Semel semel = Semel.with()
                .config(Traced.ROUTES)
                .env("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:" + (protocol.equals("grpc") ? grpc : http))
                .env("OTEL_EXPORTER_OTLP_PROTOCOL", protocol)
                .env("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Bearer%20c0llector")
                .env("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
                .env("OTEL_BSP_SCHEDULE_DELAY", 600_000)
                .start()) {
            Reply reply = semel.agent()
                    .send(Request.post(target.url("/looked-up"), "{}")
                            .key("order-1")
                            .with("traceparent", Traced.traceparent(trace)));
            semel.terminate();
            semel.running().awaitExit();

            awaitScreen("semel (" + trace + ")");
            tmux("send-keys", "Enter");

            awaitScreen(
                    "write looked-up",
                    "ledger reserve",
                    "[!] attempt",
                    "look-up",
                    "ledger record",
                    "parent span id: " + Traced.AGENTS_SPAN,
                    "semel.decision: reconciled",
                    "semel.state: completed",
                    "semel.operation: " + reply.operation());
            assertThat(target.effects()).hasSize(1);
        }
    }

    private void awaitScreen(String... texts) {
        eventually().untilAsserted(() -> assertThat(tmux("capture-pane", "-p")).contains(texts));
    }

    private String tmux(Object... words) {
        return Command.of(Tools.program("collector", "tmux"), "-u", "-f", "/dev/null", "-S", terminal)
                .arguments(words)
                .run()
                .succeeded()
                .out();
    }
}
