package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.harness.RedisServer;
import dev.semel.harness.Scratch;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.JournalEntry;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Status;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Ledgers that version 0.1.0 wrote. Every later version must open these very files, so they are never made anew. */
class Format1Test {
    private final List<Operation> expected = Format1.operations();

    @Test
    void aRedisSnapshotIsStillUnderstood() throws IOException {
        Path snapshot = copy("dump.rdb");
        try (RedisServer redis = RedisServer.start("--appendonly", "no", "--dir", snapshot.getParent());
                OpenLedger ledger = OpenLedger.redis(redis.url(), Format1.NAMESPACE)) {
            check(ledger);
        }
    }

    @Test
    void aSqliteFileIsStillUnderstood() throws IOException {
        try (OpenLedger ledger = OpenLedger.sqlite(copy("ledger.db"), Format1.NAMESPACE)) {
            check(ledger);
        }
    }

    private void check(OpenLedger ledger) {
        for (Operation operation : expected) {
            assertThat(ledger.find(operation.id()))
                    .get()
                    .usingRecursiveComparison()
                    .ignoringFields("etag")
                    .isEqualTo(operation);
        }
        assertThat(list(ledger, Query.View.ALL, Set.of(), null, null)).isEqualTo(ids(expected));
        assertThat(list(ledger, Query.View.ALL, Set.of("orders"), "acme", null))
                .isEqualTo(ids(0, 2, 4, 6, 8, 10, 12, 14));
        assertThat(list(ledger, Query.View.ALL, Set.of(), null, "ord_LOOKUP")).isEqualTo(ids(13));
        assertThat(list(ledger, Query.View.POSSIBLE_DUPLICATES, Set.of("unmatched"), null, null))
                .isEqualTo(ids(15));
        assertThat(list(ledger, Query.View.SUPPRESSED, Set.of(), null, null)).isEqualTo(ids(12));
        for (int each : List.of(6, 8)) {
            assertThat(ledger.listAll(
                            Query.ofIntent(expected.get(each).subject().intent(), 5)))
                    .isEqualTo(ids(each));
        }
        assertThat(due(ledger, Ledger.Queue.LEASES)).isEqualTo(ids(5, 6));
        assertThat(due(ledger, Ledger.Queue.CHECKS)).isEqualTo(ids(7, 8, 9, 10));
        assertThat(due(ledger, Ledger.Queue.NOTICES)).isEqualTo(ids(0));
        assertThat(due(ledger, Ledger.Queue.UNKNOWN_NOTICES)).isEqualTo(ids(8, 10));
        assertThat(ledger.repeats(expected.get(12).id()))
                .extracting(JournalEntry::detail)
                .containsExactly("replayed");
        assertThat(ledger.condition().problem()).isNull();

        Operation unknown = ledger.reserve(expected.get(8)).current();
        assertThat(unknown.status()).isInstanceOf(Status.Unknown.class);
        assertThat(ledger.call(Ledger::census).get(State.UNKNOWN).count()).isEqualTo(4);
        ledger.change(unknown, it -> Sample.completed(it, "ord_late", ledger.now()));
        assertThat(ledger.call(Ledger::census).get(State.UNKNOWN).count()).isEqualTo(3);
    }

    private static List<OperationId> list(
            OpenLedger ledger, Query.View view, Set<String> routes, String account, String resultId) {
        return ledger.listAll(
                Query.inView(view, true, null, 5).within(routes, account).named(null, resultId));
    }

    private static List<OperationId> due(OpenLedger ledger, Ledger.Queue queue) {
        return ids(ledger.call(it -> it.due(queue, Long.MAX_VALUE, null, 20)).items());
    }

    private List<OperationId> ids(Integer... places) {
        return ids(List.of(places).stream().map(expected::get).toList());
    }

    private static List<OperationId> ids(List<Operation> operations) {
        return operations.stream().map(Operation::id).toList();
    }

    private static Path copy(String name) throws IOException {
        Path copy = Scratch.folder().resolve(name);
        try (InputStream fixture = Format1Test.class.getResourceAsStream("/ledger/format-1/" + name)) {
            Files.copy(fixture, copy);
        }
        return copy;
    }
}
