package dev.semel.acceptance;

import static dev.semel.harness.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Command;
import dev.semel.harness.Fault;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Running;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The embedded ledger on a small file system, which is mounted in a namespace of the test's own. */
@Tag("tooling")
class FullDiskIT extends FullLedgerScenario {
    private static final String TOKEN = "a-token-for-the-full-disk";

    private final Path home = Scratch.folder();

    @AutoClose
    private Running mount;

    @AutoClose
    private Semel semel;

    @BeforeEach
    void start() throws IOException {
        // The harness reads the folder that lies under the mount.
        Files.writeString(home.resolve("admin-token"), TOKEN);
        String script = "mount -t tmpfs -o size=32m,mode=700 tmpfs \"$0\" && echo mounted && exec sleep infinity";
        mount = Command.of("unshare", "--mount", "sh", "-c", script, home).start();
        mount.awaitOutput("mounted");
        semel = setup().start();
    }

    @Override
    Semel semel() {
        return semel;
    }

    @Override
    void fill() {
        assertThat(inHome("cat /dev/zero >>filler").err()).contains("No space left");
    }

    @Override
    void makeRoom() {
        inHome("rm filler").succeeded();
    }

    @Test
    void pastItsReserveItStillReplaysAndHoldsResultsUntilThereIsRoom() {
        assertCreated(send(keyed("/orders")));
        semel.terminate();
        semel.running().awaitExit();
        semel.restart();
        target.script(Fault.afterCommit(reply -> {
            inHome("rm ledger.db-reserve").succeeded();
            fill();
            // More than the new write-ahead log can take, even from its start.
            return Reply.json(201, "{\"id\":\"ord_2\",\"text\":\"" + "word ".repeat(6000) + "\"}");
        }));
        Request last = unkeyed("/orders").key("last");

        assertThat(send(last).status()).isEqualTo(201);
        assertReplay(send(keyed("/orders")), "ord_1");
        assertError(send(last), 409, "in_flight");
        assertError(send(unkeyed("/orders").key("new")), 503, "ledger_unavailable");

        makeRoom();
        assertReplay(repeatWhile(last, "in_flight"), "ord_2");
        assertEffects(2);
    }

    @Test
    void aLedgerThatFillsTheDiskItselfStopsInTime() {
        answerLargely("/reports");
        int sent = 0;
        while (send(report(sent)).status() == 201) {
            sent++;
        }

        assertThat(send(report(sent)).text()).contains("is full");
        assertThat(send(report(0)).replayed()).isTrue();
        assertEffects(sent);
    }

    @Test
    void observationsLeaveMostOfTheDiskToProtectedWrites() {
        inHome("mount -o remount,size=112m .").succeeded();
        semel.close();
        semel = setup().config("routes: [{match: POST localhost/notes, action: observe}]")
                .start();
        answerLargely("/notes");

        for (int sent = 1; semel.metric("semel_observations_dropped_total") == 0; sent++) {
            assertThat(send(unkeyed("/notes").key("note-" + sent)).status()).isEqualTo(201);
            int seen = sent;
            eventually().until(() -> observed() + semel.metric("semel_observations_dropped_total") == seen);
        }

        long taken = Long.parseLong(inHome("stat -c %s observations.db").out().strip());
        long free =
                Long.parseLong(inHome("df -B1 --output=avail . | tail -1").out().strip());
        assertThat(taken).isGreaterThan(4 << 20);
        assertThat(free).isGreaterThan(taken + (64 << 20));
        eventually().until(() -> semel.log().contains("leave room for protected writes"));
        assertThat(send(keyed("/orders")).status()).isEqualTo(201);
        assertThat(send(keyed("/orders")).replayed()).isTrue();

        double before = observed();
        inHome("mount -o remount,size=160m .").succeeded();
        send(unkeyed("/notes").key("later"));
        eventually().until(() -> observed() > before);
    }

    private double observed() {
        return semel.metric("semel_observed_writes_total");
    }

    private Semel.Setup setup() {
        return Semel.with().flag("--home", home).env("SEMEL_ADMIN_TOKEN", TOKEN).under(inside());
    }

    private Request report(int number) {
        return unkeyed("/reports").key("report-" + number);
    }

    private String[] inside() {
        return new String[] {
            "nsenter", "--mount", "--target", Long.toString(mount.process().pid())
        };
    }

    private Command.Result inHome(String script) {
        return Command.of((Object[]) inside())
                .arguments("sh", "-c", "cd \"$0\" && " + script, home)
                .run();
    }
}
