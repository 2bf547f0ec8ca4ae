package dev.semel.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.harness.RedisServer;
import dev.semel.harness.Scratch;
import dev.semel.harness.Unchecked;
import io.vertx.core.Future;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PausesTest {
    static Pauses change(OpenLedger ledger, String route, boolean pauses) {
        return ledger.call(it -> change(it, route, pauses));
    }

    private static Future<Pauses> change(Ledger ledger, String route, boolean pauses) {
        return ledger.changePauses(all -> all.with(new Pauses.Change(route, pauses, "ann", "Für Åse", ledger.now())));
    }

    @ParameterizedTest
    @EnumSource(StoreKind.class)
    void changesAtOnceAllCountAndOnlyInTheirNamespace(StoreKind kind) {
        String namespace = UUID.randomUUID().toString();
        try (OpenLedger one = kind.open(namespace);
                OpenLedger two = kind.open(namespace);
                OpenLedger stranger = kind.open(namespace + "-other")) {
            assertThat(two.call(Ledger::pauses)).isEqualTo(Pauses.NONE);
            one.call(it -> Future.all(IntStream.range(0, 5)
                    .mapToObj(i -> change(it, "route " + i, true))
                    .toList()));
            Pauses last = change(two, "route 3", false);

            assertThat(one.call(Ledger::pauses)).isEqualTo(last);
            assertThat(last.inForce())
                    .extracting(Pauses.Change::route)
                    .containsExactlyInAnyOrder("route 0", "route 1", "route 2", "route 4");
            assertThat(last.journal()).hasSize(6);
            assertThat(stranger.call(Ledger::pauses)).isEqualTo(Pauses.NONE);
        }
    }

    @Test
    void aSecondPauseWithoutANoteLeavesTheFirstInView() {
        Pauses.Change first = new Pauses.Change("refund", true, "ann", "It refunds the wrong orders", 1);
        Pauses twice = Pauses.NONE.with(first).with(new Pauses.Change("refund", true, "bo", "", 2));

        assertThat(twice.inForce()).containsExactly(first);
        assertThat(twice.journal()).hasSize(2);
    }

    @Test
    void aPauseOutlastsItsLineInTheJournal() {
        Pauses pauses = Pauses.NONE.with(new Pauses.Change("refund", true, "ann", "", 1));
        for (int i = 0; i < 200; i++) {
            pauses = pauses.with(new Pauses.Change(null, i % 2 == 0, "bo", "", 1));
        }

        assertThat(pauses.journal()).hasSize(100);
        assertThat(pauses.covers("refund")).isTrue();
        assertThat(pauses.covers("order")).isFalse();
    }

    @Test
    void aRedisThatIsEmptiedGetsItsPausesBackAndDamageIsNotTakenForNone() {
        try (RedisServer redis = RedisServer.start();
                OpenLedger witness = OpenLedger.redis(redis.url(), "default")) {
            change(witness, "refund", true);
            redis.call("FLUSHALL");

            assertThat(witness.call(Ledger::pauses).covers("refund")).isTrue();
            witness.call(it -> it.acceptLoss("ann"));
            try (OpenLedger newcomer = OpenLedger.redis(redis.url(), "default")) {
                assertThat(newcomer.call(Ledger::pauses).covers("refund")).isTrue();
                change(newcomer, "refund", false);
            }
            assertThat(witness.call(Ledger::pauses).covers("refund")).isFalse();

            redis.call("SET", "semel:{default:0}:pauses", "something else");
            assertThatThrownBy(() -> witness.call(Ledger::pauses)).hasMessageContaining("damaged");
        }
    }

    @Test
    void aFileThatIsDeletedGetsThemBackOnceThatIsAccepted() {
        Path file = Scratch.folder().resolve("ledger.db");
        try (OpenLedger witness = OpenLedger.sqlite(file, "default")) {
            change(witness, null, true);
            List.of("", "-wal", "-shm").forEach(end -> Unchecked.run(() -> Files.delete(Path.of(file + end))));

            assertThat(witness.<Boolean>call(it -> it.acceptLoss("ann"))).isTrue();
            assertThat(witness.call(Ledger::pauses).covers("refund")).isTrue();
            try (OpenLedger newcomer = OpenLedger.sqlite(file, "default")) {
                assertThat(newcomer.call(Ledger::pauses).covers("refund")).isTrue();
            }
        }
    }
}
