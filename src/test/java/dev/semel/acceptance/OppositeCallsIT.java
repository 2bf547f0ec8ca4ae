package dev.semel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.Fault;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An event that stops, starts and stops again must not be told that its second stop was done. */
class OppositeCallsIT extends EventScenario {
    private static final String UNDONE = "may have undone it";

    @ParameterizedTest
    @CsvSource({
        "/machines/7/stop?t=5, /machines/7/start",
        "/machines/7/lock/, /machines/7/unlock/",
        "/v1/jobs/open-day:pause, /v1/jobs/open-day:resume",
        "/api/conversations.archive, /api/conversations.unarchive",
        "/machines/7/disable-backups, /machines/7/enable-backups"
    })
    void theSecondIsRefusedAndAnIntentSendsIt(String off, String on) {
        assertCreated(send(inRun(1, unkeyed(off))));
        assertReplay(send(inRun(1, unkeyed(off))), "ord_1");
        assertCreated(send(inRun(1, unkeyed(on))));

        Reply second = send(inRun(1, unkeyed(off)));

        assertError(second, 409, "already_completed");
        assertThat(second.text()).contains(UNDONE, "Semel-Intent");
        assertEffects(2);
        assertCreated(send(inRun(1, unkeyed(off).intent(event + "/2"))));
        assertError(send(inRun(1, unkeyed(on))), 409, "already_completed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /mcp     | {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"%s"}} | stop_vm     | start_vm
            /rpc     | {"jsonrpc":"2.0","id":1,"method":"%s"}                                | vm.stop     | vm.start
            /graphql | {"query":"mutation Do($i: ID!) { it: %s(id: $i) { id } }"}            | closeIssue  | reopenIssue
            """)
    void theVerbMayBeInTheBody(String path, String body, String off, String on) {
        target.on("POST " + path, call -> Reply.json(200, """
                {"jsonrpc":"2.0","id":1,"result":{"content":[]},"data":{"it":{"id":7}}}"""));
        Request first = inRun(1, Request.post(target.url(path), body.formatted(off)));
        send(first);
        assertThat(send(first).replayed()).isTrue();
        send(inRun(1, Request.post(target.url(path), body.formatted(on))));

        assertThat(send(first).text()).contains(UNDONE);
        assertThat(target.writes()).hasSize(2);
    }

    @Test
    void aJobThatStopsAndStartsCanBeRunAgain() {
        stopAndStart(1);

        for (int run = 2; run <= 3; run++) {
            assertReplay(send(inRun(run, unkeyed("/machines/7/stop"))), "ord_1");
            assertReplay(send(inRun(run, unkeyed("/machines/7/start"))), "ord_2");
        }
        assertError(send(inRun(3, unkeyed("/machines/7/stop"))), 409, "already_completed");
        assertEffects(2);
    }

    @Test
    void aRunThatIsResumedAtTheRefusedCallIsRefusedToo() {
        stopAndStart(1);
        send(inRun(1, unkeyed("/machines/7/stop")));

        assertError(send(inRun(2, unkeyed("/machines/7/stop"))), 409, "already_completed");
        assertEffects(2);
    }

    @Test
    void aResumedRunThatSendsTheStartItselfIsRefusedTheStop() {
        assertCreated(send(inRun(1, unkeyed("/machines/7/stop"))));
        assertCreated(send(inRun(2, unkeyed("/machines/7/start"))));
        assertReplay(send(inRun(3, unkeyed("/machines/7/stop"))), "ord_1");

        assertError(send(inRun(2, unkeyed("/machines/7/stop"))), 409, "already_completed");
        assertEffects(2);
    }

    @Test
    void aRunThatIsResumedAtAFailedStartIsRefusedTheStop() {
        assertCreated(send(inRun(1, unkeyed("/machines/7/stop"))));
        target.script(Fault.refuse(400));
        assertThat(send(inRun(1, unkeyed("/machines/7/start"))).status()).isEqualTo(400);
        assertCreated(send(inRun(2, unkeyed("/machines/7/start"))));

        assertError(send(inRun(2, unkeyed("/machines/7/stop"))), 409, "already_completed");
        assertEffects(2);
    }

    @Test
    void aRunThatOpensAnotherIssueIsStillAskedAboutItsRewording() {
        String close = "{\"issue\": 7, \"comment\": \"%s\"}";
        assertCreated(send(inRun(1, Request.post(target.url("/issues.close"), close.formatted("We have fixed it.")))));
        assertCreated(send(inRun(2, unkeyed("/issues.open"))));

        Request reworded = Request.post(target.url("/issues.close"), close.formatted("This is now fixed."));

        assertError(send(inRun(2, reworded)), 409, "possible_retry");
        assertEffects(2);
    }

    @Test
    void withoutALauncherNoRunIsKnownToBeNew() {
        send(inEvent(unkeyed("/machines/7/stop")));
        send(inEvent(unkeyed("/machines/7/start")));

        assertError(send(inEvent(unkeyed("/machines/7/stop"))), 409, "already_completed");
        assertReplay(send(inEvent(unkeyed("/machines/7/start"))), "ord_2");
    }

    @Test
    void anotherObjectVerbOrEventUndoesNothing() {
        send(inEvent(unkeyed("/machines/7/stop")));
        send(inEvent(unkeyed("/machines/8/start")));
        send(inEvent(unkeyed("/machines/7/pause")));
        send(inEvent(unkeyed("/machines/7/unlock")));
        send(inEvent(unkeyed("/machines/7/start-backup")));
        send(unkeyed("/machines/7/start").with("Semel-Event", event + "b"));

        assertReplay(send(inEvent(unkeyed("/machines/7/stop"))), "ord_1");
        assertEffects(6);
    }

    private void stopAndStart(int run) {
        assertCreated(send(inRun(run, unkeyed("/machines/7/stop"))));
        assertCreated(send(inRun(run, unkeyed("/machines/7/start"))));
    }
}
