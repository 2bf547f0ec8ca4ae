package dev.semel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.Message;
import dev.semel.harness.MockTarget;
import dev.semel.harness.Ports;
import dev.semel.harness.Request;
import dev.semel.harness.Running;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import dev.semel.harness.Stall;
import dev.semel.harness.TestAuthority;
import dev.semel.harness.Unchecked;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** {@code semel run}, with a shell and curl as the agent. */
class RunIT {
    private static final String POST = "curl -sS -H 'Semel-Intent: order-1' -d total=5 \"$1\"";

    @AutoClose
    private final MockTarget target = MockTarget.https();

    private final Path home = Scratch.folder();

    @Test
    void aRepeatHasOneEffectAndIsSummedUp() {
        Command.Result result = shell(POST + "; " + POST + "; exit 7").run();

        assertThat(result.status()).as("%s", result).isEqualTo(7);
        assertThat(target.effects()).hasSize(1);
        assertThat(result.out()).isEqualTo(target.effects().get(0).toString().repeat(2));
        assertThat(result.err())
                .endsWith("semel: 2 requests: 1 forwarded, 1 replayed. To make it safe to run again, add --event NAME."
                        + " To see what was recorded, run: semel ops list --home "
                        + home + "\n");
    }

    @Test
    void itSaysThatAWriteSavedDuringAPauseNeedsARunningSemel() {
        Path routes = Scratch.file("semel.yaml", "defaults: {deliver: true}");
        run("true").run().succeeded();
        Semel.command("ops", "pause", "--all", "--home", home, "--namespace", "default")
                .run()
                .succeeded();

        assertThat(shell(POST).env("SEMEL_CONFIG", routes).run().succeeded().err())
                .contains("decision=paused", "Saved writes are delivered only while a Semel runs");
    }

    @Test
    void modelCallsAloneGetAWarning() {
        Command.Result result = run("curl", "-sS", "-d", "{}", target.url("/v1/chat/completions"))
                .run()
                .succeeded();

        assertThat(result.err()).contains("1 request: 1 passed. Warning: only model calls");
    }

    @Test
    void plainReadsAreNotTakenForModelCalls() {
        assertThat(run("curl", "-sS", target.url("/orders")).run().succeeded().err())
                .contains("1 passed. No write was recorded.")
                .doesNotContain("Warning");
    }

    @Test
    void opsListsTheNamespaceThatItIsGivenWhileAnotherIsServed() {
        shell(POST).env("SEMEL_NAMESPACE", "night").run().succeeded();

        try (Semel semel = Semel.with().flag("--home", home).start()) {
            int port = URI.create(semel.adminUrl().toString()).getPort();
            Command list = Semel.command("ops", "list", "--home", home, "--admin-port", port, "--namespace", "night");

            assertThat(list.run().succeeded().out()).contains("completed");
        }
    }

    @Test
    void anUnknownIsSettledByTheLastLinesCommandWithNoSemelRunning() {
        target.script(Fault.drop());
        String last = shell(POST).run().err().strip().replaceFirst("(?s).*\n", "");
        assertThat(last).endsWith("run: semel ops list --waiting --home " + home);

        Command.Result listed = ops("list", "--waiting", "--json").run().succeeded();
        JsonNode unknown = Message.parse(listed.out()).at("/items/0");
        String id = unknown.get("operation_id").asText();
        String version = Message.parse(ops("show", id, "--json").run().out())
                .get("version")
                .asText();
        ops("resolve", id, "--at-version", version, "--outcome", "not_applied", "--note", "Not in the CRM")
                .run()
                .succeeded();
        shell(POST).run().succeeded();

        assertThat(listed.err()).hasLineCount(1).contains("opens the ledger " + home.resolve("ledger.db"));
        assertThat(target.writes()).hasSize(2);
    }

    @Test
    void opsMakesNoLedgerWhereThereIsNone() {
        Command.Result result = ops("list").run();

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains("There is no ledger in " + home);
        assertThat(home).isEmptyDirectory();
    }

    private Command ops(Object... words) {
        return Semel.command("ops").arguments(words).arguments("--home", home, "--admin-port", Ports.free());
    }

    @Test
    void theCommandKeepsItsStreamsAndArguments() {
        Path file = Scratch.file("words", "expanded");
        List<String> words =
                List.of("-Dname=value", "-D-", "-Xmx1m", "-XX:+Odd", "@" + file, "${HOME}", "--help", "--", "");

        Command.Result result = run("sh", "-c", "cat; printf '[%s]' \"$@\"", "sh")
                .arguments(words.toArray())
                .run("größe\n")
                .succeeded();

        assertThat(result.out()).isEqualTo("größe\n[" + String.join("][", words) + "]");
        assertThat(result.err()).contains("warning: no request came through");
    }

    @Test
    void secretsAndWaysRoundTheProxyAreKeptFromTheCommand() {
        String yaml = "operators:\n  - {name: finance, token: \"${FINANCE_TOKEN}\", can: [view]}\n";
        Path temporary = Scratch.folder();

        Command.Result result = run("env")
                .env("SEMEL_CONFIG", Scratch.file("semel.yaml", yaml))
                .env("FINANCE_TOKEN", "hunter2-hunter2-hunter2-hunter2")
                .env("SEMEL_ADMIN_TOKEN", "hunter2-of-the-admin")
                .env("NO_PROXY", "localhost")
                .env("NODE_OPTIONS", "--no-warnings")
                .env("CRM_TOKEN", "the-agent's-own")
                .env("TMPDIR", temporary)
                .run()
                .succeeded();

        assertThat(result.out())
                .contains(
                        "CRM_TOKEN=the-agent's-own",
                        "NODE_OPTIONS=--no-warnings --require",
                        "SSL_CERT_FILE=" + temporary)
                .doesNotContain("hunter2", "NO_PROXY");
        assertThat(result.err())
                .contains("FINANCE_TOKEN is kept from", "NO_PROXY is unset")
                .doesNotContain("hunter2");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void theAgentsQuarkusSettingsAreNotSemels() {
        Path folder = Scratch.file(".env", "QUARKUS_HTTP_ROOT_PATH=/agent\nQUARKUS_LOG_LEVEL=nonsense\n")
                .getParent();
        Unchecked.run(() -> Files.writeString(
                Files.createDirectory(folder.resolve("config")).resolve("application.properties"),
                "quarkus.http.idle-timeout=nonsense\n"));

        Command.Result result = run("sh", "-c", "echo $QUARKUS_HTTP_SSL_PORT")
                .in(folder)
                .env("QUARKUS_HTTP_SSL_PORT", "nonsense")
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo("nonsense\n");
    }

    @Test
    void signalsReachTheCommand() {
        String script = "trap 'echo got USR1' USR1; trap 'exit 9' TERM;" + " echo waiting; while :; do sleep 0.1; done";
        try (Running running = shell(script).start()) {
            running.awaitOutput("waiting");
            running.signal("USR1");
            running.awaitOutput("got USR1");
            running.signal("TERM");

            assertThat(running.awaitExit().status()).isEqualTo(9);
        }
    }

    @Test
    void aWriteThatOutlivesItsCommandIsStoredForAnotherRunOnTheSameHome() {
        try (Stall stall = Fault.stall()) {
            target.script(stall);
            try (Running first = shell("exec " + POST).start();
                    Running second = shell("read go; " + POST + " -i -H 'Prefer: wait=60'")
                            .start()) {
                stall.awaitArrival();
                second.awaitOutput("Semel is listening");
                ProcessHandle curl = first.process().children().findFirst().orElseThrow();
                curl.destroyForcibly();
                curl.onExit().join();
                stall.release();

                assertThat(first.awaitExit().status()).isEqualTo(128 + 9);
                Unchecked.run(() -> second.process().getOutputStream().close());
                assertThat(second.awaitExit().succeeded().out()).containsIgnoringCase("Idempotent-Replayed: true");
            }
        }
        assertThat(target.writes()).hasSize(1);
    }

    @Test
    void theProxyThatTheCommandWouldHaveUsedIsChainedThrough() {
        try (MockTarget corporate = MockTarget.http();
                MockTarget far = MockTarget.http();
                MockTarget near = MockTarget.http()) {
            run("curl", "-fsS", "-d", "total=5", far.url("/orders"), near.url("/orders"))
                    .env("https_proxy", corporate.url(""))
                    .env("no_proxy", near.authority())
                    .run()
                    .succeeded();

            assertThat(corporate.requests()).extracting(Request::url).containsExactly(far.url("/orders"));
            assertThat(near.effects()).hasSize(1);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void sqliteIsLoadedFromTheHome() {
        String mapped =
                shell("grep libsqlitejdbc /proc/$PPID/maps").run().succeeded().out();

        assertThat(mapped.lines()).allMatch(line -> line.contains(home + "/sqlite-"));
    }

    @Test
    void aMissingProgramEndsAsInAShell() {
        Command.Result result = run("no-such-agent").run();

        assertThat(result.status()).isEqualTo(127);
        assertThat(result.err()).contains("no-such-agent was not found").doesNotContain("no request");
    }

    @Test
    void anArgumentThatWouldBeChangedIsRefused() {
        Command.Result result = Command.of("sh", "-c", "\"$@\" run -- echo \"$(printf 'J\\374rgen')\"", "sh")
                .arguments(Semel.launcher().toArray())
                .run();

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("not text in this locale");
    }

    @Test
    void noProgramIsRefused() {
        assertThat(run().run())
                .isEqualTo(new Command.Result(2, "", "Name the program to run, as in: semel run -- python agent.py\n"));
    }

    private Command shell(String script) {
        return run("sh", "-c", script, "sh", target.url("/orders"));
    }

    /** The target's CA comes from the environment, as it would for the command without Semel. */
    private Command run(Object... words) {
        return Semel.command("run", "--home", home, "--")
                .arguments(words)
                .env("CURL_CA_BUNDLE", TestAuthority.TRUSTED.pem());
    }
}
