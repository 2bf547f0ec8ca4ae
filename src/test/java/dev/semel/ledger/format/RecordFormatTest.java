package dev.semel.ledger.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.semel.ledger.InClear;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.store.RecordCodec;
import dev.semel.ledger.store.RepeatJournal;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Properties of the stored format. {@code -Dsemel.seed=N} draws other cases. */
class RecordFormatTest {
    private static final RecordCodec CODEC = new RecordCodec(InClear.SECRETS, warning -> {});

    private static final long SEED = Long.getLong("semel.seed", 1);

    private final RandomOperations operations = new RandomOperations(SEED);

    @Test
    void everyOperationIsReadBackAsItWasWritten() {
        for (int i = 0; i < 500; i++) {
            Operation operation = operations.next();
            assertThat(CODEC.decode(operation.id().slot(), encode(operation)))
                    .as("seed %d, case %d", SEED, i)
                    .usingRecursiveComparison()
                    .withStrictTypeChecking()
                    .withEqualsForFields(
                            Object::equals, "marks", "journal", "routine", "asked", "aliases", "revision.hashes")
                    .isEqualTo(operation);
        }
    }

    @Test
    void aRecordThatIsReadBackNamesTheSameEntries() {
        for (int i = 0; i < 2000; i++) {
            Operation operation = operations.next();
            assertThat(Index.entriesOf(CODEC.decode(operation.id().slot(), encode(operation))))
                    .as("seed %d, case %d", SEED, i)
                    .isEqualTo(Index.entriesOf(operation))
                    .allMatch(entry -> entry.id().equals(operation.id()) && IndexEntry.isPosition(entry.position()));
        }
    }

    @Test
    void aRecordThatIsCutShortOrTooLongIsRefused() {
        for (int i = 0; i < 30; i++) {
            StoredRecord whole = encode(operations.next());
            for (int length = 0; length <= whole.record().length + 1; length++) {
                StoredRecord resized = new StoredRecord(Arrays.copyOf(whole.record(), length), whole.content());
                if (length != whole.record().length) {
                    assertThat(failureOf(resized)).isInstanceOf(LedgerUnavailable.class);
                }
            }
        }
    }

    @Test
    void damageGivesAnOperationOrARefusalButNoOtherFailure() {
        Random random = new Random(SEED);
        int refused = 0;
        for (int i = 0; i < 20_000; i++) {
            StoredRecord stored = encode(operations.next());
            byte[] victim = stored.content() != null && random.nextBoolean() ? stored.content() : stored.record();
            int at = random.nextInt(victim.length);
            Arrays.fill(victim, at, Math.min(victim.length, at + 1 + random.nextInt(6)), (byte) random.nextInt());
            Throwable failure = failureOf(stored);
            if (failure != null) {
                assertThat(failure).as("seed %d, case %d", SEED, i).isInstanceOf(LedgerUnavailable.class);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aLaterFormatAsksForANewerSemel() {
        StoredRecord stored = encode(operations.next());
        stored.record()[0] = 3;

        assertThatThrownBy(() -> CODEC.decode("ab", stored))
                .hasMessage("The record of op_ab is in format 3, which needs a newer Semel.");
    }

    @Test
    void aFieldOfALaterReleaseAsksForANewerSemel() {
        StoredRecord stored = encode(operations.next());
        byte[] known = stored.record();
        byte[] extended = Arrays.copyOf(known, known.length + 2);
        extended[known.length - 1] = 99;

        assertThatThrownBy(() -> CODEC.decode("ab", new StoredRecord(extended, stored.content())))
                .hasMessage("The record of op_ab has a field that needs a newer Semel.");
    }

    @Test
    void everyReasonFitsAJournaledRepeat() {
        assertThat(Reason.values())
                .allMatch(reason -> reason.code().length()
                        <= RepeatJournal.KEPT_BYTES / RepeatJournal.KEPT - IndexEntry.TIME_LENGTH);
    }

    private static StoredRecord encode(Operation operation) {
        return CODEC.encode(operation, operation.etag(), operation.requests());
    }

    private static Throwable failureOf(StoredRecord stored) {
        return catchThrowable(() -> CODEC.decode("0".repeat(32), stored));
    }
}
