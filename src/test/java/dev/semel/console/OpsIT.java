package dev.semel.console;

import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.lastEntry;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.object;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.Message;
import dev.semel.harness.Ports;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OpsIT {
    private final Desk desk = SharedDesk.DESK;

    private Command.Result ops(Object... arguments) {
        return Semel.command("ops")
                .arguments(arguments)
                .env("SEMEL_ADMIN_URL", desk.semel().adminUrl())
                .env("SEMEL_HOME", desk.semel().home())
                .env("HTTP_PROXY", desk.semel().proxyUrl())
                .run();
    }

    private static Object[] offered(String shown, String start) {
        String line = shown.lines()
                .filter(text -> text.startsWith("  semel ops " + start))
                .findFirst()
                .orElseThrow();
        return line.substring("  semel ops ".length()).split(" ");
    }

    @Test
    void theCommandThatShowOffersApprovesOnlyWhatWasShown() {
        String intent = newIntent();
        JsonNode seen = desk.held(desk.payment(intent, 500));
        Object[] approveFirst = offered(ops("show", id(seen)).succeeded().out(), "approve");
        desk.held(desk.payment(intent, 900));

        Command.Result stale = ops(approveFirst);
        assertThat(stale.status()).isOne();
        assertThat(stale.err()).contains("not the operation's current revision");

        String shown = ops("show", id(seen)).succeeded().out();
        assertThat(shown).containsPattern("- body.amount +500\\R\\+ body.amount +900");
        assertThat(ops(offered(shown, "approve")).succeeded().out()).contains("is ready", "approved by admin");
    }

    @Test
    void aChangeInARedactedValueIsPointedOut() {
        String intent = newIntent();
        JsonNode seen = desk.held(desk.payment(intent, "{\"amount\":500,\"card\":\"one\"}", "acme"));
        desk.held(desk.payment(intent, "{\"amount\":500,\"card\":\"other\"}", "acme"));

        assertThat(ops("show", id(seen)).succeeded().out()).contains("in something that is not shown");
    }

    @Test
    void anUnknownIsResolvedWithTheVersionThatWasShown() {
        JsonNode seen = desk.lost(desk.order(5).intent(newIntent()));
        assertThat(ops("resolve", id(seen), "--outcome", "not-applied", "--note", "n")
                        .err())
                .contains("--at-version");

        JsonNode resolved = Message.parse(ops(
                        "resolve",
                        id(seen),
                        "--at-version",
                        seen.get("version"),
                        "--outcome",
                        "completed",
                        "--result-id",
                        "ord_x",
                        "--note",
                        "Seen in the CRM",
                        "--json")
                .succeeded()
                .out());

        assertThat(resolved.get("result_id").asText()).isEqualTo("ord_x");
        assertThat(lastEntry(desk.current(seen)).get("note").asText()).isEqualTo("Seen in the CRM");
    }

    @Test
    void aRedirectIsShownAsOneAndCanBeReleased() {
        desk.target().script(Fault.answer(Reply.of(302).plus("Location", "/login")));
        Request order = desk.order(6).intent(newIntent());
        String shown = ops("show", desk.send(order).operation()).succeeded().out();

        assertThat(shown).contains("was redirected by").doesNotContain("took effect");
        ops(offered(shown.substring(shown.indexOf("It had no effect")), "resolve"))
                .succeeded();
        assertThat(desk.send(order).status()).isEqualTo(201);
    }

    @Test
    void hostileTextStaysText() {
        String intent = newIntent();
        JsonNode seen = desk.held(desk.payment(
                intent, object().put("amount", 500).put("to", Desk.HOSTILE).put(Desk.HOSTILE, 1), "acme"));

        String table = ops("list", "--waiting", "--search", intent).succeeded().out();
        String shown = ops("show", id(seen)).succeeded().out();
        String json = ops("show", id(seen), "--json").succeeded().out();

        assertThat(table)
                .hasLineCount(2)
                .contains(id(seen), "<U+001B>[2J<U+202E>gnp.exe<U+200B><U+E0041><U+000A>Approved");
        assertThat(table + shown + json).matches("[ -~\\n]*").doesNotContain("\nApproved");
        assertThat(Message.parse(json).at("/parameters/body/to").asText()).isEqualTo(Desk.HOSTILE);
    }

    @Test
    void aHomeIsReadEvenIfAnotherHomesSemelHasThePort() {
        Path home = Scratch.folder();
        Semel.command("run", "--home", home, "--", "true").run().succeeded();
        desk.heldPayment();

        Command.Result listed = Semel.command(
                        "ops",
                        "list",
                        "--home",
                        home,
                        "--admin-port",
                        desk.semel().adminPort())
                .run()
                .succeeded();

        assertThat(listed.out()).isEqualTo("No operation matches.\n");
        assertThat(listed.err()).contains("opens the ledger " + home);
    }

    @Test
    void eachMistakeGetsOneSentence() {
        Command.Result stranger = ops("list", "--admin-token", "not-anybodys-token", "--json");
        assertThat(stranger.status()).isOne();
        assertThat(Message.parse(stranger.out()).get("code").asText()).isEqualTo("unauthorized");

        Command.Result nobody = ops("list", "--admin-url", "http://127.0.0.1:" + Ports.free());
        assertThat(nobody.status()).isEqualTo(2);
        assertThat(nobody.err()).hasLineCount(1).contains("Nothing listens");

        assertThat(ops("list", "--admin-url", "127.0.0.1:7412").err()).contains("must be a URL such as");
        assertThat(ops("approve", id(desk.heldPayment())).err()).contains("--revision");
    }
}
